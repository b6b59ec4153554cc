package secret

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model/address"
)

// A link with a secret in it is shown blanked, and has to be asked for as it was written. Only a URL that
// someone who knew the secret wrote is restored, so nobody gets a secret by linking to its blanked form.

const (
	longestLink = 8 << 10
	// Clients add this many segments at most to a URL that they were given, as A2A does for a task.
	addedSegments = 4
)

type links struct {
	any    atomic.Bool
	mu     sync.Mutex
	byRest map[string][]link // by what follows the origin, as it is shown
}

type link struct{ shownOrigin, origin, rest string }

// A JSON string may have spaces in it, and other texts end a link there.
var linkEnds = []string{"\"\r\n<>", "\"\r\n<>' \t`"}

func (s *Set) rememberLinks(text, shown []byte, spots []int, from string) {
	for _, ends := range linkEnds {
		end := 0
		for _, at := range spots {
			if at < end {
				continue
			}
			start := end + bytes.LastIndexAny(shown[end:at], ends) + 1
			end = len(shown)
			if length := bytes.IndexAny(shown[at:], ends); length >= 0 {
				end = at + length
			}
			if end-start <= longestLink {
				s.Remember(resolve(from, shown[start:end]), s.Reveal(resolve(from, text[start:end])))
			}
		}
	}
}

func resolve(base string, written []byte) string {
	if plain, err := jsontext.AppendUnquote(nil, `"`+string(written)+`"`); err == nil {
		written = plain
	}
	link := strings.ReplaceAll(string(written), "&amp;", "&")
	url, err := address.Resolve(base, link)
	if start := strings.Index(link, "http"); err != nil && start > 0 { // as in "Agentmap:https://…"
		url, _ = address.Resolve(base, link[start:])
	}
	return url
}

// Remember says which URL a blanked one stands for.
func (s *Set) Remember(shown, exact string) {
	if shown == "" || exact == "" || shown == exact {
		return
	}
	s.links.add(shown, exact)
	// What lies below a path that has a secret in it has that secret too.
	shown, exact = address.Origin(shown)+address.Path(shown), address.Origin(exact)+address.Path(exact)
	for shown != exact {
		at := strings.LastIndexByte(shown, '/')
		below := shown[max(at, 0):]
		if at < len(address.Origin(shown)) || !strings.HasSuffix(exact, below) {
			s.links.add(shown, exact)
			return
		}
		shown, exact = shown[:at], strings.TrimSuffix(exact, below)
	}
}

func (l *links) add(shown, exact string) {
	shownOrigin, origin := address.Origin(shown), address.Origin(exact)
	rest, to := shown[len(shownOrigin):], link{shownOrigin, origin, exact[len(origin):]}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Contains(l.byRest[rest], to) {
		l.byRest[rest] = append(l.byRest[rest], to)
		l.any.Store(true)
	}
}

func (l *links) find(origin, rest string) (string, bool) {
	local := origin == "file://" || address.ScopeOfURL(origin) == address.Loopback
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, to := range l.byRest[rest] {
		if to.shownOrigin == origin {
			return to.origin + to.rest, true
		}
	}
	if all := l.byRest[rest]; len(all) > 0 && local { // a folder or development server that stands in
		return origin + all[0].rest, true
	}
	return "", false
}

// HasLinks reports whether there is any URL to reveal.
func (s *Set) HasLinks() bool { return s != nil && s.links.any.Load() }

// Reveal returns the URL that is to be asked for one that is shown.
func (s *Set) Reveal(shown string) string {
	if !s.HasLinks() || !MayBeBlanked(shown) {
		return shown
	}
	origin, path := address.Origin(shown), address.Path(shown)
	query := shown[len(origin)+len(path):]
	for end, steps := len(path), 0; end >= 0 && query != "" && steps <= addedSegments; steps++ {
		for _, base := range []string{path[:end], path[:min(end+1, len(path))]} {
			if exact, found := s.links.find(origin, base+query); found {
				start, exactQuery, _ := strings.Cut(exact, "?")
				return start + path[len(base):] + "?" + exactQuery
			}
		}
		end = strings.LastIndexByte(path[:end], '/')
	}
	for end := len(path); end >= 0; end = strings.LastIndexByte(path[:end], '/') {
		if exact, found := s.links.find(origin, path[:end]); found {
			return exact + path[end:] + query
		}
	}
	return shown
}
