package model

import (
	"net/http"
	"strings"

	"github.com/cardwalk/cardwalk/model/doc"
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
	Encoding    string // a Content-Encoding that is still on the body
	Location    string
	Links       []string
	Platform    Platform
	Challenge   bool // a bot wall answered, not the site
	SetsCookie  bool
	AllowsPost  bool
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
		Encoding:    h.Get("Content-Encoding"),
		Location:    h.Get("Location"),
		Links:       h["Link"],
		Challenge:   h["Cf-Mitigated"] != nil || h["X-Vercel-Mitigated"] != nil || h["X-Amzn-Waf-Action"] != nil,
		SetsCookie:  h["Set-Cookie"] != nil,
		AllowsPost:  strings.Contains(strings.ToUpper(h.Get("Allow")), "POST"),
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
