package model

import (
	"path"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Route is a way in which a site can point at its catalog.
type Route string

// The routes.
const (
	Given      Route = "given"
	WellKnown  Route = "well-known"
	LinkHeader Route = "link-header"
	HTMLLink   Route = "html-link"
	JSONLD     Route = "json-ld"
	Robots     Route = "robots"
	DNSTXT     Route = "dns-txt"
	DNSSRV     Route = "dns-srv"
	DNSSVCB    Route = "dns-svcb"
)

// Routes lists the routes in the order in which they are shown.
var Routes = []Route{Given, WellKnown, LinkHeader, HTMLLink, JSONLD, Robots, DNSTXT, DNSSRV, DNSSVCB}

var routeWords = map[Route]struct{ pointer, about string }{
	Given: {"the target", "The URL or file that you named."},
	WellKnown: {
		"the well-known path",
		"A fixed path that every client knows, so no pointer is needed. Cards have such paths too.",
	},
	LinkHeader: {
		"the Link header",
		`A Link header on a page, with rel="ai-catalog" or rel="ard". AI Catalog clients look here first.`,
	},
	HTMLLink: {"the <link> tag", `A <link> tag in a page, with rel="ai-catalog" or rel="ard".`},
	JSONLD:   {"the JSON-LD", "ARD entries written into the page itself, as JSON-LD."},
	Robots:   {"the Agentmap line in robots.txt", "An Agentmap line in robots.txt, which works like Sitemap."},
	DNSTXT: {
		"the DNS TXT record", "A TXT record that holds the catalog's URL, for a site whose web root is not one's own.",
	},
	DNSSRV: {
		"the DNS SRV record", "An SRV record that names a registry. It is reported, and asked only when you search.",
	},
	DNSSVCB: {"the DNS SVCB record", "SVCB records that name the host of the entries, or a registry."},
}

// IsFixed reports whether the route leads to a URL that is known without a pointer.
func (r Route) IsFixed() bool { return r == Given || r == WellKnown }

// Pointer names what was followed on the route.
func (r Route) Pointer() string { return routeWords[r].pointer }

// About says in a sentence what the route is.
func (r Route) About() string { return routeWords[r].about }

// The well-known paths of catalogs.
const (
	AICatalogPath = doc.AICatalogPath
	ARDPath       = doc.ARDPath
)

// Lookup is one place where discovery looks: a path, a page, robots.txt or a DNS name.
type Lookup struct {
	Route  Route
	URL    string
	Below  bool // under the target's path, not at its origin
	Done   bool
	Detail string
	Leads  []Lead
	// What was searched for pointers, or else that DNS gave no answer.
	Searched   *Document
	Unanswered bool
}

// Lead is a URL that a look-up points at.
type Lead struct {
	Ref     Ref
	Expect  doc.Kind
	Guessed bool // nothing promised that there is something
	Rel     string
	Written string    // the pointer, as the site has it
	In      *Document // that holds the pointer; nil for a DNS record
	At      jsondoc.Place
	InPage  *Document // the entries themselves, in place of a URL
}

// Find is a lead with what came of it.
type Find struct {
	Lead
	Lookup   *Lookup
	Document *Document    // nil while it is being fetched
	Content  *doc.Content // nil if nothing is there that is, or tries to be, what was looked for
	Meant    bool         // it is about the target, not about another part of the site
}

// Found reports whether the lead led somewhere.
func (f Find) Found() bool { return f.Content != nil || f.Expect == doc.KindRegistry }

// IsCatalog reports whether the find stands where a root catalog should, sound or not.
func (f Find) IsCatalog() bool {
	return f.Content != nil && f.Expect == doc.KindCatalog && (f.Lookup.Route != Given || !f.isLoneDocument())
}

// isLoneDocument reports whether what was given is a document of another kind, and not in a catalog's place.
func (f Find) isLoneDocument() bool {
	kind := f.Content.Kind
	if kind.IsCard() || f.Content == liveEndpoint {
		return true
	}
	return kind.IsDocument() && kind != doc.KindCatalog && !f.Content.Doubtful &&
		doc.KindAt(address.Path(f.Ref.URL)) != doc.KindCatalog
}

var liveEndpoint = &doc.Content{Kind: doc.KindEndpoint}

// IsEndpoint reports whether the find is the target, and that is a running MCP server.
func (f Find) IsEndpoint() bool { return f.Content == liveEndpoint }

// Finds says what each lead has led to so far.
func (g *Graph) Finds() []Find {
	finds := make([]Find, 0, len(g.Lookups))
	for i := range g.Lookups {
		for _, lead := range g.Lookups[i].Leads {
			f := Find{Lead: lead, Lookup: &g.Lookups[i], Document: lead.InPage}
			if f.Document == nil {
				f.Document = g.Documents[lead.Ref]
			}
			finds = append(finds, f)
		}
	}
	catchAll := catchAllBodies(finds)
	var given, below bool
	for i := range finds {
		f := &finds[i]
		f.Content = f.read(catchAll)
		switch pending := f.Document == nil; {
		case f.Lookup.Route == Given && g.Probes[g.Tried.Ref] != nil:
			tried := g.Probes[g.Tried.Ref]
			if tried.FoundMCP() {
				f.Content = liveEndpoint
			}
			given = tried.FoundMCP() || tried.Pending()
		case f.Lookup.Route == Given:
			given = f.Content != nil || pending && LooksLikeDocument(f.Ref.URL)
		case f.Lookup.Route == WellKnown && f.Lookup.Below && f.Expect == doc.KindCatalog:
			below = below || f.Content != nil || pending
		}
	}
	for i := range finds {
		l := finds[i].Lookup
		finds[i].Meant = l.Route == Given || !given && (l.Below || !below)
	}
	return finds
}

// LooksLikeDocument reports whether a URL that was given names a JSON file, not a page or a folder.
func LooksLikeDocument(url string) bool {
	return strings.HasSuffix(strings.ToLower(address.Path(url)), ".json")
}

func (f *Find) read(catchAll []trust.Digest) *doc.Content {
	c := f.Document.Read(f.Expect)
	if c == nil {
		return nil
	}
	// JSON of an unknown shape, or broken JSON, where a catalog should be is an attempt at one.
	attempt := c.Kind == doc.KindOther &&
		(c.Format == doc.JSON || f.Document.Type.Format() == doc.JSON || f.Document.Path != "")
	guessable := c.Resembles() != doc.ErrorBody && !slices.Contains(catchAll, f.Document.Sums.Of(trust.SHA256))
	found := false
	switch {
	case f.Lookup.Route == Given:
		found = c.Kind.IsDocument() || f.Document.Path != "" || attempt && LooksLikeDocument(f.Ref.URL)
	case f.Expect.IsCard():
		c = f.atCardPath(c)
		found = guessable &&
			(c.Kind.IsCard() || attempt && c.Syntax() != nil || c.Format == doc.JSON && len(c.Members()) > 0)
	case f.Expect != doc.KindCatalog:
		found = guessable &&
			(c.Kind == f.Expect && c.Dialect != doc.SkillMetadata || c.Format == doc.JSON && c.Syntax() != nil)
	case f.Guessed:
		found = c.Kind == doc.KindCatalog ||
			guessable && (attempt || c.Format == doc.JSON && c.Kind != doc.KindEndpoint)
	default:
		found = c.Kind == doc.KindCatalog || attempt && guessable
	}
	if !found {
		return nil
	}
	return c
}

// atCardPath returns what stands at a card's path.
// Other formats use two of them, so there nothing is assumed to be a card.
func (f *Find) atCardPath(asCard *doc.Content) *doc.Content {
	name := path.Base(f.Ref.URL)
	if name == "agent.json" || name == "mcp.json" && len(asCard.Endpoints) == 0 {
		return f.Document.Content
	}
	return asCard
}

// catchAllBodies returns the bodies that stand at well-known paths of different kinds:
// they are the site's answer to anything.
func catchAllBodies(finds []Find) (bodies []trust.Digest) {
	kinds := map[trust.Digest]doc.Kind{}
	for _, f := range finds {
		if !f.Guessed || f.Document == nil || !f.Document.OK() || f.Document.Content.Kind == f.Expect ||
			f.Document.Cut {
			continue
		}
		sum := f.Document.Sums.Of(trust.SHA256)
		if earlier, seen := kinds[sum]; seen && earlier != f.Expect {
			bodies = append(bodies, sum)
		}
		kinds[sum] = f.Expect
	}
	return bodies
}
