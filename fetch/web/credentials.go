package web

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/cardwalk/cardwalk/model/address"
)

// Credentials are the user's headers, and the one origin that may see them.
type Credentials struct {
	Origin string
	Header http.Header
}

// attach adds the headers to a request for their origin, unless a redirect has led through another.
func (c Credentials) attach(next http.RoundTripper) http.RoundTripper {
	if len(c.Header) == 0 {
		return next
	}
	return layer(func(request *http.Request) (*http.Response, error) {
		call := callOf(request)
		origin := address.Origin(request.URL.String())
		// A remap may take them to this machine, and to no other.
		standsIn := call.remappedFrom == c.Origin && scopeOf(request) == address.Loopback
		call.atHome = call.atHome && c.Origin != "" && (origin == c.Origin || standsIn)
		if call.atHome {
			request = request.Clone(request.Context())
			maps.Copy(request.Header, c.Header)
			request.Host = cmp.Or(c.Header.Get("Host"), request.Host)
			call.sent = request.Header
		}
		return next.RoundTrip(request)
	})
}

// Hidden stands for a header value that is never shown.
const Hidden = "(hidden)"

// hide returns headers that are fit to show: without the user's values, or the site's cookies.
func (c Credentials) hide(header http.Header) http.Header {
	if len(c.Header) == 0 && header["Set-Cookie"] == nil {
		return header
	}
	shown := header.Clone()
	for name, values := range shown {
		if c.Header[name] != nil || name == "Set-Cookie" {
			shown[name] = slices.Repeat([]string{Hidden}, len(values))
		}
	}
	return shown
}

// reveal puts back into a URL the secrets that were blanked in it.
func (c *Client) reveal(next http.RoundTripper) http.RoundTripper {
	return layer(func(request *http.Request) (*http.Response, error) {
		if !c.Secrets.HasLinks() {
			return next.RoundTrip(request)
		}
		shown := request.URL.String()
		exact, err := url.Parse(c.Secrets.Reveal(shown))
		if err == nil && exact.String() != shown {
			request = request.WithContext(request.Context())
			request.URL, request.Host = exact, ""
		}
		return next.RoundTrip(request)
	})
}
