package hosting

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// Host is a server or service whose settings can be written for a whole site.
type Host struct {
	ID       string
	Platform model.Platform
	Where    string // its settings go
	write    func([]Path) string
}

// Hosts are all of those.
var Hosts = []Host{
	{"nginx", model.Nginx, "Put this into the server block. " +
		"A location inherits no add_header once it has its own, so repeat the others there.", forNginx},
	{"apache", model.Apache,
		"Put this into the web root's .htaccess, or into the virtual host. It needs mod_headers.", forApache},
	{"caddy", model.Caddy, "Put this into the site's block in the Caddyfile.", forCaddy},
	{"netlify", model.Netlify, "Put this into _headers, in the folder that is published.", forHeadersFile},
	{"cloudflare", model.Cloudflare, "Put this into _headers, in the folder that is published. " +
		"Pages takes at most 100 paths there.", forHeadersFile},
	{"vercel", model.Vercel, "Merge this into vercel.json.", forVercel},
	{"next", model.Next, "Merge this into next.config.js.", forNext},
	{"vite", model.Vite, "Merge this into vite.config.js. " +
		"It holds for the development and preview servers, not for the host of the build.", forVite},
}

// HostOf returns the host that a platform is, or nil.
func HostOf(platform model.Platform) *Host {
	if i := slices.IndexFunc(Hosts, func(h Host) bool { return h.Platform == platform }); i >= 0 {
		return &Hosts[i]
	}
	return nil
}

// Path is how one document is to be served. The first header is its type.
type Path struct {
	Escaped, Plain string
	Headers        []Header
}

// Settings returns one block for all of a site's own documents, and the paths that no block can name safely.
func (h Host) Settings(r *model.Report) (block string, leftOut []string, err error) {
	var paths []Path
	for _, p := range pathsOf(r) {
		// _headers takes a colon for a placeholder.
		if plainPath.MatchString(p.Plain) && plainType.MatchString(doc.MediaType(p.Headers[0].Value).Essence()) &&
			(!strings.Contains(p.Plain, ":") || h.Platform != model.Netlify && h.Platform != model.Cloudflare) {
			paths = append(paths, p)
		} else {
			leftOut = append(leftOut, p.Escaped)
		}
	}
	if paths == nil {
		return "", leftOut, errors.New(r.Target + " has no catalog or card to serve")
	}
	return h.write(paths), leftOut, nil
}

func pathsOf(r *model.Report) (paths []Path) {
	seen := map[string]bool{}
	add := func(d *model.Document, mediaType string, kind doc.Kind) {
		if d == nil || !d.OK() || mediaType == "" || !d.Local && (r.Form != model.Remote || !r.IsOwnOrigin(d.URL)) {
			return
		}
		p := Path{Escaped: address.Path(d.URL), Headers: OpenCORS}
		if d.Path != "" && address.IsWeb(d.Base) { // below the folder at which the site is published
			p.Escaped = address.Path(d.Base)
		}
		p.Plain, _ = url.PathUnescape(p.Escaped)
		if kind == doc.KindServerCard {
			p.Headers = ServerCardCORS
		}
		if strings.HasPrefix(mediaType, "text/") {
			mediaType += "; charset=utf-8"
		}
		p.Headers = append([]Header{{"Content-Type", mediaType}}, p.Headers...)
		if !seen[p.Plain] {
			seen[p.Plain] = true
			paths = append(paths, p)
		}
	}
	for _, n := range r.Roots {
		if n.Kind == doc.KindCatalog && n.Document.Content.Kind != doc.KindHTML {
			for _, d := range append([]*model.Document{n.Document}, n.Twins()...) {
				add(d, "application/json", n.Kind)
			}
		}
	}
	for _, n := range r.Nodes {
		if n.Entry != nil && n.Fit == model.Fits && n.Kind != doc.KindHTML && n.Content != nil {
			declared := doc.MediaType(n.Entry.Type.Meant())
			if !declared.Valid() || n.Kind.IsCore() && declared.IsPlain() {
				declared = doc.MediaType(n.Content.MediaType())
			}
			add(n.Document, string(declared), n.Kind)
		}
	}
	for _, n := range r.Roots {
		if n.Kind.IsCard() {
			add(n.Document, "application/json", n.Kind)
		}
	}
	return paths
}

func each(paths []Path, separator string, write func(Path) string) string {
	blocks := make([]string, len(paths))
	for i, p := range paths {
		blocks[i] = write(p)
	}
	return strings.Join(blocks, separator)
}

func forNginx(paths []Path) string {
	return each(paths, "\n", func(p Path) string { return nginxLocation(p.Plain, p.Headers[0].Value, p.Headers[1:]) })
}

func forApache(paths []Path) string {
	return each(paths, "\n", func(p Path) string {
		return `<If "%{REQUEST_URI} == '` + p.Plain + `'">` + lines(p.Headers, `  Header set %s "%s"`) + "\n</If>"
	})
}

func forCaddy(paths []Path) string {
	return each(paths, "\n", func(p Path) string {
		return `header "` + p.Plain + `" {` + lines(p.Headers, "\t%s \"%s\"") + "\n\tdefer\n}"
	})
}

func forHeadersFile(paths []Path) string {
	return each(paths, "\n", func(p Path) string { return p.Escaped + lines(p.Headers, "  %s: %s") })
}

func sourceList(paths []Path) string {
	rules := each(paths, ",\n", func(p Path) string { return sourceRule(p.Escaped, p.Headers, "    ") })
	return "[\n" + rules + "\n  ]"
}

func forVercel(paths []Path) string { return "{\n  \"headers\": " + sourceList(paths) + "\n}" }

func forNext(paths []Path) string {
	return "module.exports = {\n  headers: async () => " + sourceList(paths) + ",\n};"
}

func forVite(paths []Path) string {
	return "const agentHeaders = {\n" + each(paths, "\n", func(p Path) string {
		return "  " + jsondoc.Quote(p.Escaped) + ": {" + lines(p.Headers, `    "%s": "%s",`) + "\n  },"
	}) + `
};

function serveToAgents(server) {
  server.middlewares.use((request, response, next) => {
    const headers = agentHeaders[request.url.split("?")[0]] ?? {};
    for (const name in headers) response.setHeader(name, headers[name]);
    next();
  });
}

export default {
  plugins: [{ name: "agent-headers", configureServer: serveToAgents, configurePreviewServer: serveToAgents }],
};`
}
