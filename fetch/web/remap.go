package web

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
)

// Remap sends whatever starts with one URL prefix to another. Both are spelled as address.Parse spells them.
type Remap struct{ Public, Local string }

// Remaps are the user's remaps, of which the longest that fits is used.
type Remaps []Remap

// Apply returns where a URL is sent instead, if anywhere.
func (all Remaps) Apply(link string) (string, bool) {
	return all.swap(link, func(r Remap) (from, to string) { return r.Public, r.Local })
}

func (all Remaps) swap(link string, ends func(Remap) (from, to string)) (swapped string, ok bool) {
	longest := 0
	for _, r := range all {
		from, to := ends(r)
		rest, fits := strings.CutPrefix(link, from)
		if !fits || len(from) <= longest || climbs(rest) {
			continue
		}
		switch {
		case strings.HasSuffix(to, "/"):
			rest = strings.TrimPrefix(rest, "/")
		case strings.HasSuffix(from, "/") && rest != "":
			rest = "/" + rest
		}
		swapped, ok, longest = to+rest, true, len(from)
	}
	return swapped, ok
}

// climbs reports whether a server might take the rest of a path to lead out of its prefix.
func climbs(rest string) bool {
	path, _, _ := strings.Cut(rest, "?")
	path, err := url.PathUnescape(path)
	isSeparator := func(r rune) bool { return strings.ContainsRune(`/\;`, r) }
	return err != nil || slices.Contains(strings.FieldsFunc(path, isSeparator), "..")
}

// route returns the URL that goes on the wire, and its reach.
func (c *Client) route(link string, r reach) (string, reach) {
	if local, ok := c.Remaps.Apply(link); ok {
		return local, named
	}
	return link, r
}

// remap changes where a request goes, and leaves the layers above with the public URL.
func (c *Client) remap(next http.RoundTripper) http.RoundTripper {
	if len(c.Remaps) == 0 {
		return next
	}
	return layer(func(request *http.Request) (*http.Response, error) {
		call, public := callOf(request), request.URL.String()
		local, reach := c.route(public, call.reach)
		if reach != named {
			return next.RoundTrip(request)
		}
		moved := request.WithContext(request.Context())
		var err error
		moved.URL, err = address.Parse(local)
		if err != nil {
			return nil, source.Malformed
		}
		moved.Host = ""
		call.reach, call.remappedFrom = named, address.Origin(public)
		response, err := next.RoundTrip(moved)
		if failure, ok := errors.AsType[*model.Failure](err); ok && failure.Cause != model.Unfinished {
			return nil, failuref(failure.Cause, "it is remapped to %s, and %s", local, failure.Detail)
		}
		if err == nil {
			c.restoreLocation(response, local)
		}
		return response, err
	})
}

// restoreLocation makes a redirect within the local prefix one within the public prefix.
func (c *Client) restoreLocation(response *http.Response, local string) {
	location := response.Header.Get("Location")
	target, err := address.Resolve(local, location)
	if location == "" || err != nil {
		return
	}
	if public, ok := c.Remaps.swap(target, func(r Remap) (from, to string) { return r.Local, r.Public }); ok {
		response.Header.Set("Location", public)
	}
}
