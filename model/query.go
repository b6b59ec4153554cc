package model

import (
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/doc"
)

// Query is words that must all occur, in any case, somewhere in a node's texts.
type Query []string

// ParseQuery splits what a person typed into words.
func ParseQuery(typed string) Query { return strings.Fields(strings.ToLower(typed)) }

// Haystack is the texts by which a person might look for a node, in lower case.
type Haystack struct {
	Own      string
	document *string // shared by the nodes that list one document
}

// Haystacks returns the haystack of each node of a report.
func Haystacks(r *Report) []Haystack {
	all, shared := make([]Haystack, len(r.Nodes)), map[*doc.Content]*string{}
	for i, n := range r.Nodes {
		own := []string{n.Name}
		if e := n.Entry; e != nil {
			own = slices.Concat(own, []string{e.Identifier, e.Description}, e.Tags, e.Queries(), e.Capabilities())
		}
		document := shared[n.Content]
		if document == nil || n.Kind == doc.KindEndpoint {
			document = new(documentTexts(n))
		}
		if n.Document != nil {
			shared[n.Content] = document
		}
		all[i] = Haystack{strings.ToLower(strings.Join(own, "\n")), document}
	}
	return all
}

func documentTexts(n *Node) string {
	var texts []string
	if c := n.Content; c != nil {
		texts = append([]string{c.Name, c.Description}, c.Tags...)
	}
	for i := range n.RowCount() {
		texts = append(texts, n.Item(i).Name)
	}
	return strings.ToLower(strings.Join(texts, "\n"))
}

// Matcher returns a function that says whether every word occurs in a haystack. It searches a long document only once.
func (q Query) Matcher() func(Haystack) bool {
	const long = 1 << 10
	type search struct {
		document *string
		word     int
	}
	known := map[search]bool{}
	inDocument := func(document *string, word int) bool {
		if len(*document) < long {
			return strings.Contains(*document, q[word])
		}
		found, done := known[search{document, word}]
		if !done {
			found = strings.Contains(*document, q[word])
			known[search{document, word}] = found
		}
		return found
	}
	return func(h Haystack) bool {
		for i, word := range q {
			if !strings.Contains(h.Own, word) && !inDocument(h.document, i) {
				return false
			}
		}
		return true
	}
}
