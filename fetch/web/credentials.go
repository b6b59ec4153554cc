package web

import (
	"bytes"
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"strings"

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

// Hide returns headers that are fit to show: without the user's values, or the site's cookies.
func (c Credentials) Hide(header http.Header) http.Header {
	if len(c.Header) == 0 && header["Set-Cookie"] == nil {
		return header
	}
	shown := header.Clone()
	for name, values := range shown {
		for i, value := range values {
			if values[i] = string(c.HideIn([]byte(value))); c.Header[name] != nil || name == "Set-Cookie" {
				values[i] = Hidden
			}
		}
	}
	return shown
}

// The values of these are no secrets, and occur in any report.
var ordinaryHeader = regexp.MustCompile(`^(Host|Origin|Referer|User-Agent|Cache-Control|Accept.*)$`)

// HideIn blanks the user's values in a text, such as an error page that repeats them.
func (c Credentials) HideIn(text []byte) []byte {
	const shortestSecret = 6
	for name, values := range c.Header {
		for _, value := range values {
			if secret := value[strings.LastIndexByte(value, ' ')+1:]; len(secret) >= shortestSecret && !ordinaryHeader.MatchString(name) {
				text = bytes.ReplaceAll(text, []byte(secret), []byte(Hidden))
			}
		}
	}
	return text
}
