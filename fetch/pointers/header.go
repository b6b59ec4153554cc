// Package pointers finds where a site says that its catalog is: in headers, pages, robots.txt and DNS.
package pointers

import (
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// Pointer is a URL, as written, that is said to hold a catalog.
type Pointer struct {
	URL     string
	Rel     string // "ai-catalog", "ard" or ""
	At      jsondoc.Position
	Written string // the header, tag or line
}

// byRel returns a pointer for each catalog relation in a list of them.
func byRel(url, rels, written string, at jsondoc.Position) (found []Pointer) {
	named := strings.Fields(strings.ToLower(rels))
	for _, rel := range []string{"ai-catalog", "ard"} {
		if slices.Contains(named, rel) {
			found = append(found, Pointer{url, rel, at, written})
		}
	}
	return found
}

// InHeader reads the Link headers (RFC 8288) of the page at a URL.
func InHeader(page string, values []string) (found []Pointer) {
	for _, rest := range values {
		for {
			_, link, opened := strings.Cut(rest, "<")
			url, parameters, closed := strings.Cut(link, ">")
			if !opened || !closed {
				break
			}
			var named map[string]string
			named, rest = readParameters(parameters)
			about, err := address.Resolve(page, named["anchor"])
			if err == nil && (about == page || about == address.Origin(page)+"/") {
				written := "Link: <" + strings.TrimRight(strings.TrimSuffix(link, rest), ", ")
				found = append(found, byRel(url, named["rel"], written, jsondoc.Position{})...)
			}
		}
	}
	return found
}

// readParameters reads one link's parameters up to the comma that ends it. The first of a name counts.
func readParameters(s string) (named map[string]string, rest string) {
	named = map[string]string{}
	var parameter strings.Builder
	quoted := false
	end := func() {
		name, value, _ := strings.Cut(parameter.String(), "=")
		name = strings.ToLower(strings.TrimSpace(name))
		if _, seen := named[name]; !seen {
			named[name] = value
		}
		parameter.Reset()
	}
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case quoted && c == '\\' && i+1 < len(s):
			i++
			parameter.WriteByte(s[i])
		case c == '"':
			quoted = !quoted
		case !quoted && c == ';':
			end()
		case !quoted && c == ',':
			end()
			return named, s[i+1:]
		default:
			parameter.WriteByte(c)
		}
	}
	end()
	return named, ""
}
