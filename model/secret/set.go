package secret

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// word starts what stands for a secret. That has only letters, so that a URL, a host or a name stays well-formed.
const word = "hidden"

// Set is the secrets of a run. A nil Set has none. It may be used from any goroutine.
type Set struct {
	secrets []string // longest first
	starts  [256]bool
	links   *links
}

// With returns a set that has more secrets, and shares its links with s.
func (s *Set) With(secrets ...string) *Set {
	more := &Set{links: &links{byRest: map[string][]link{}}}
	if s != nil {
		more.secrets, more.links = slices.Clone(s.secrets), s.links
	}
	more.secrets = slices.DeleteFunc(append(more.secrets, secrets...), func(secret string) bool { return len(secret) < Shortest })
	slices.SortFunc(more.secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	more.secrets = slices.Compact(more.secrets)
	for _, secret := range more.secrets {
		more.starts[secret[0]], more.starts['%'], more.starts['\\'], more.starts['&'] = true, true, true, true
	}
	return more
}

// Any reports whether there is a secret.
func (s *Set) Any() bool { return s != nil && len(s.secrets) > 0 }

// Blank returns a site's text with each secret overwritten by as many bytes, so that every offset stays true.
// from is where the text came from, as it is shown. The text itself is not changed.
func (s *Set) Blank(text []byte, from string) []byte {
	if s == nil || len(s.secrets) == 0 {
		return text
	}
	var shown []byte
	var spots []int
	for at := 0; at < len(text); at++ {
		if !s.starts[text[at]] {
			continue
		}
		for i, secret := range s.secrets {
			length := spelling(text[at:], secret)
			if length == 0 {
				continue
			}
			if shown == nil {
				shown = bytes.Clone(text)
			}
			s.overwrite(shown[at:at+length], i)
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
	if s == nil || len(s.secrets) == 0 {
		return text
	}
	return string(s.Blank([]byte(text), from))
}

// Header is Blank for a response's headers.
func (s *Set) Header(header http.Header, from string) http.Header {
	if s == nil || len(s.secrets) == 0 {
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

func (s *Set) overwrite(span []byte, index int) {
	for i := copy(span, word); i < len(span); i++ {
		span[i] = 'x'
	}
	// Two names that differ only by secrets of one length must stay two.
	if rank := index - slices.IndexFunc(s.secrets, func(other string) bool { return len(other) == len(s.secrets[index]) }); rank > 0 {
		span[len(span)-1] = byte('0' + rank%10)
	}
}
