package secret

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
)

// word starts what stands for a secret. That has only letters, so that a URL, a host or a name stays well-formed.
const word = "hidden"

// MayBeBlanked reports whether a text has what stands for a secret in it.
func MayBeBlanked(text string) bool { return strings.Contains(text, word[:Shortest-1]) }

// Set is the secrets of a run. A nil Set has none. It may be used from any goroutine.
type Set struct {
	known atomic.Pointer[known]
	links *links
}

// known does not change once made.
type known struct {
	secrets []string // longest first
	starts  [256]bool
}

// With returns a set that has more secrets, and shares its links with s.
func (s *Set) With(secrets ...string) *Set {
	more := &Set{links: &links{byRest: map[string][]link{}}}
	more.known.Store(&known{})
	if s != nil {
		more.links = s.links
		more.known.Store(s.known.Load())
	}
	more.Add(secrets...)
	return more
}

// Add adds secrets that a run has come by on its way. The set must not be nil.
func (s *Set) Add(secrets ...string) {
	for {
		old := s.known.Load()
		all := slices.DeleteFunc(slices.Concat(old.secrets, secrets), func(secret string) bool {
			return len(secret) < Shortest
		})
		slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
		k := &known{secrets: slices.Compact(all)}
		for _, secret := range k.secrets {
			k.starts[secret[0]], k.starts['%'], k.starts['\\'], k.starts['&'] = true, true, true, true
		}
		if s.known.CompareAndSwap(old, k) {
			return
		}
	}
}

// Any reports whether there is a secret.
func (s *Set) Any() bool { return s != nil && len(s.known.Load().secrets) > 0 }

// Blank returns a site's text with each secret overwritten by as many bytes, so that every offset stays true.
// from is where the text came from, as it is shown. The text itself is not changed.
func (s *Set) Blank(text []byte, from string) []byte {
	if !s.Any() {
		return text
	}
	k := s.known.Load()
	var shown []byte
	var spots []int
	for at := 0; at < len(text); at++ {
		if !k.starts[text[at]] {
			continue
		}
		for i, secret := range k.secrets {
			length := spelling(text[at:], secret)
			if length == 0 {
				continue
			}
			if shown == nil {
				shown = bytes.Clone(text)
			}
			k.overwrite(shown[at:at+length], i)
			spots = append(spots, at)
			at += length - 1
			break
		}
	}
	if shown == nil {
		return text
	}
	s.rememberLinks(text, shown, spots, from)
	return shown
}

// Text is Blank for a string.
func (s *Set) Text(text, from string) string {
	if !s.Any() {
		return text
	}
	return string(s.Blank([]byte(text), from))
}

// Header is Blank for a response's headers.
func (s *Set) Header(header http.Header, from string) http.Header {
	if !s.Any() {
		return header
	}
	shown := make(http.Header, len(header))
	for name, values := range header {
		for _, value := range values {
			shown[name] = append(shown[name], s.Text(value, from))
		}
	}
	return shown
}

func (k *known) overwrite(span []byte, index int) {
	for i := copy(span, word); i < len(span); i++ {
		span[i] = 'x'
	}
	// Two names that differ only by secrets of one length must stay two.
	asLong := func(other string) bool { return len(other) == len(k.secrets[index]) }
	if rank := index - slices.IndexFunc(k.secrets, asLong); rank > 0 {
		span[len(span)-1] = byte('0' + rank%10)
	}
}
