// Package hosting knows how to change what a web server or hosting service sends.
package hosting

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// Header is one header of a response.
type Header struct{ Name, Value string }

// OpenCORS lets a page of any origin read a response.
var OpenCORS = []Header{{"Access-Control-Allow-Origin", "*"}}

// ServerCardCORS is what SEP-2127 requires of a server card.
var ServerCardCORS = []Header{
	OpenCORS[0],
	{"Access-Control-Allow-Methods", "GET"},
	{"Access-Control-Allow-Headers", "Content-Type, If-None-Match"},
	{"Access-Control-Expose-Headers", "ETag"},
}

// Serving is how one document is to be served, and which of that has to change.
type Serving struct {
	Type                 string
	CORS                 []Header
	WrongType, WrongCORS bool
}

func (s Serving) changes() (headers []Header) {
	if s.WrongType {
		headers = append(headers, Header{"Content-Type", s.Type})
	}
	if s.WrongCORS {
		headers = append(headers, s.CORS...)
	}
	return headers
}

func lines(headers []Header, format string) string {
	var b strings.Builder
	for _, h := range headers {
		fmt.Fprintf(&b, "\n"+format, h.Name, h.Value)
	}
	return b.String()
}

// The settings are meant to be pasted, so they are given only for a path and a type in which no
// sign means anything there.
var (
	plainPath = regexp.MustCompile(`^/[\pL\pN ._~/@+,=:()!-]*$`)
	plainType = regexp.MustCompile(`^[a-z0-9.+/-]*$`)

	vercelSigns = regexp.MustCompile(`[:()+]`)
)

// Advice says how to serve a document so, in one block for the platform that served it.
func Advice(d *model.Document, s Serving) string {
	escaped, changes := address.Path(d.URL), s.changes()
	decoded, _ := url.PathUnescape(escaped)
	anywhere := lines(changes, "%s: %s")
	switch {
	case address.IsCodeHost(address.Host(d.URL)):
		return "A code host cannot set headers. Publish the file on a site of your own, with:" + anywhere
	case d.Platform == model.GitHubPages:
		return `GitHub Pages cannot set headers. ` +
			`Put a small document into the entry's "data", or use a host or CDN that sends:` + anywhere
	case !plainPath.MatchString(decoded) || !plainType.MatchString(s.Type):
	case d.Platform == model.Nginx:
		return nginx(decoded, s)
	case d.Platform == model.Apache:
		return apache(decoded, s)
	case d.Platform == model.S3:
		return s3(decoded, s)
	case d.Platform == model.Vercel:
		return "On Vercel, add this once to \"headers\" in vercel.json:\n" + sourceRule(escaped, changes, "")
	case strings.Contains(escaped, ":"): // which _headers takes for a placeholder
	case d.Platform == model.Netlify:
		return "On Netlify, add this once to _headers. That does not reach functions, which set their own.\n" +
			escaped + lines(changes, "  %s: %s")
	case d.Platform == model.Cloudflare:
		return "On Cloudflare Pages, add this once to _headers. " +
			"That does not reach functions, Workers or an origin behind the proxy, which set their own.\n" +
			escaped + lines(changes, "  %s: %s")
	}
	return "Serve it with:" + anywhere
}

// CORSAdvice is Advice for the CORS headers. A path gets one block, so it refers to the type's if there is one.
func CORSAdvice(d *model.Document, s Serving) string {
	if s.WrongType {
		return "The fix for served-type on this path does this too. It sends:" + lines(s.CORS, "%s: %s")
	}
	return Advice(d, s)
}

// sourceRule is one path's headers, in the form that Vercel and Next.js share.
func sourceRule(escaped string, headers []Header, indent string) string {
	source := jsondoc.Quote(vercelSigns.ReplaceAllString(escaped, `\$0`))
	list := strings.TrimSuffix(lines(headers, indent+`  {"key": "%s", "value": "%s"},`), ",")
	return indent + `{"source": ` + source + `, "headers": [` + list + "\n" + indent + "]}"
}

// nginx says all that the path needs, since it gets nothing more from the location that serves it today.
func nginx(path string, s Serving) string {
	return "In nginx, give the path this one block. " +
		"Repeat in it the root, proxy_pass and other add_header lines that serve it today; " +
		"behind proxy_pass, the application sets the type.\n" + nginxLocation(path, s.Type, s.CORS)
}

func nginxLocation(path, mediaType string, cors []Header) string {
	block := fmt.Sprintf("location = \"%s\" {", path)
	if strings.Contains(mediaType, ";") {
		mediaType = `"` + mediaType + `"`
	}
	if mediaType != "" {
		block += "\n  types { }\n  default_type " + mediaType + ";"
	}
	return block + lines(cors, `  add_header %s "%s" always;`) + "\n}"
}

func apache(file string, s Serving) string {
	block, needs := fmt.Sprintf("<Files \"%s\">", path.Base(file)), ""
	if s.WrongType {
		block += "\n  ForceType " + s.Type
	}
	if s.WrongCORS {
		block, needs = block+lines(s.CORS, `  Header set %s "%s"`), " It needs mod_headers."
	}
	return fmt.Sprintf("In Apache, add this once to the .htaccess in %s.%s\n%s\n</Files>",
		strings.TrimSuffix(path.Dir(file), "/")+"/", needs, block)
}

func s3(path string, s Serving) string {
	var steps []string
	if s.WrongType {
		steps = append(steps, fmt.Sprintf("On S3, upload it with its type:\n"+
			"aws s3 cp FILE 's3://BUCKET%s' --content-type '%s'", path, s.Type))
	}
	if s.WrongCORS {
		steps = append(steps, "On S3, give the bucket this CORS rule:\n"+
			`[{"AllowedOrigins": ["*"], "AllowedMethods": ["GET"], "AllowedHeaders": ["Content-Type", `+
			`"If-None-Match"], "ExposeHeaders": ["ETag"]}]`)
	}
	return strings.Join(steps, "\n")
}
