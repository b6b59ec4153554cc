package model

import (
	"cmp"
	"strings"

	"github.com/cardwalk/cardwalk/model/doc"
)

// Query is words that must all occur, in any case, somewhere in a node's texts.
type Query []string

// ParseQuery splits what a person typed into words.
func ParseQuery(typed string) Query { return strings.Fields(strings.ToLower(typed)) }

// Haystack returns a node's texts in the form that Matches searches.
func Haystack(n *Node) string {
	var b strings.Builder
	for text := range n.Texts {
		b.WriteString(text)
		b.WriteByte('\n')
	}
	return strings.ToLower(b.String())
}

// Matches reports whether every word occurs in a text that is in lower case.
func (q Query) Matches(haystack string) bool {
	for _, word := range q {
		if !strings.Contains(haystack, word) {
			return false
		}
	}
	return true
}

// Matches is the answer to a search.
type Matches struct {
	Results  []doc.Result
	Asked    []string // the registries; none if the site's own entries were searched
	Cut      bool     // there are more than the limit
	Problems []string
}

// Search returns up to limit of a report's entries that match.
func (q Query) Search(r *Report, limit int) (matches Matches) {
	for _, n := range r.Nodes {
		if n.Entry == nil && !n.Kind.IsCard() || !q.Matches(Haystack(n)) {
			continue
		}
		if matches.Cut = len(matches.Results) == limit; matches.Cut {
			break
		}
		e := *cmp.Or(n.Entry, &doc.Entry{Type: doc.MediaType(n.Kind.MediaType())})
		if e.Name, e.URL = n.Name, n.URL; n.Content != nil {
			e.Description = cmp.Or(e.Description, n.Content.Description)
		}
		matches.Results = append(matches.Results, doc.Result{Entry: &e})
	}
	return matches
}
