package web

import (
	"bytes"
	"net/http"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
)

// Version is the program's version, from its build information.
var Version = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
})

// UserAgent says who is asking.
var UserAgent = sync.OnceValue(func() string { return "cardwalk/" + Version() + " (AI catalog explorer)" })

// Credentials are the user's headers, and the one origin that may see them.
type Credentials struct {
	Origin string
	Header http.Header
}

// Add puts the headers into a request's.
func (c Credentials) Add(request *http.Request) {
	for name, values := range c.Header {
		if request.Header[name] = values; name == "Host" {
			request.Host = values[0]
		}
	}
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
