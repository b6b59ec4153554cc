package model

import (
	"net/http"
	"strings"

	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/sparse"
)

// Platform is the server software or hosting service that a response gives away.
type Platform string

// The platforms for which there is particular advice.
const (
	Nginx       Platform = "nginx"
	Apache      Platform = "Apache"
	Netlify     Platform = "Netlify"
	Vercel      Platform = "Vercel"
	Cloudflare  Platform = "Cloudflare"
	S3          Platform = "S3"
	Caddy       Platform = "Caddy"
	Next        Platform = "Next.js"
	Vite        Platform = "Vite"
	GitHubPages Platform = "GitHub Pages"
)

// BrowserOrigin is sent as the Origin, since many hosts send CORS headers only on request.
const BrowserOrigin = "https://cardwalk.invalid"

// Headers is what the rules need of a response's headers.
type Headers struct {
	Type        doc.MediaType
	AllowOrigin string
	Platform    Platform
	Challenge   bool // a bot wall answered, not the site
	SetsCookie  bool
	AllowsPost  bool
	extras      sparse.Part[headerExtras]
}

// headerExtras is what few responses have.
type headerExtras struct {
	encoding, location string
	links              []string
}

// Encoding returns a Content-Encoding that is still on the body, or "".
func (h Headers) Encoding() string { return h.extras.Get().encoding }

// Links returns the values of the Link header.
func (h Headers) Links() []string { return h.extras.Get().links }

// Location returns where a redirect leads, or "".
func (h Headers) Location() string { return h.extras.Get().location }

// SetLocation changes where a redirect leads.
func (h *Headers) SetLocation(location string) {
	if extras := h.extras.Get(); extras.location != location {
		extras.location = location
		h.extras.Set(extras)
	}
}

// A service behind Cloudflare keeps its own header, so Cloudflare comes last.
var platformSigns = []struct {
	platform       Platform
	header, server string
}{
	{GitHubPages, "X-Github-Request-Id", "github.com"},
	{Netlify, "X-Nf-Request-Id", "netlify"},
	{Vercel, "X-Vercel-Id", "vercel"},
	{S3, "X-Amz-Request-Id", "amazons3"},
	{Nginx, "", "nginx"},
	{Nginx, "", "openresty"},
	{Apache, "", "apache"},
	{Caddy, "", "caddy"},
	{Cloudflare, "Cf-Ray", "cloudflare"},
}

// ReadHeaders picks out what the rules need.
func ReadHeaders(h http.Header) Headers {
	read := Headers{
		Type:        doc.MediaType(h.Get("Content-Type")),
		AllowOrigin: strings.Join(h["Access-Control-Allow-Origin"], ", "),
		Challenge:   h["Cf-Mitigated"] != nil || h["X-Vercel-Mitigated"] != nil || h["X-Amzn-Waf-Action"] != nil,
		SetsCookie:  h["Set-Cookie"] != nil,
		AllowsPost:  strings.Contains(strings.ToUpper(h.Get("Allow")), "POST"),
	}
	if h["Content-Encoding"] != nil || h["Location"] != nil || h["Link"] != nil {
		read.extras.Set(headerExtras{h.Get("Content-Encoding"), h.Get("Location"), h["Link"]})
	}
	server := strings.ToLower(h.Get("Server"))
	for _, sign := range platformSigns {
		if h[sign.header] != nil || strings.HasPrefix(server, sign.server) {
			read.Platform = sign.platform
			break
		}
	}
	if read.Platform == "" && (h.Get("X-Powered-By") == string(Next) || h["X-Nextjs-Cache"] != nil) {
		read.Platform = Next
	}
	return read
}
