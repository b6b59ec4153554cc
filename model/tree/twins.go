package tree

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

// equalCatalogs reports whether two roots list the same identifiers with the same links,
// so that the second could show nothing new.
func equalCatalogs(a, b *Root) bool {
	if a.Content.Catalog == nil || b.Content.Catalog == nil {
		return !a.Document.Cut && a.Document.Sums == b.Document.Sums
	}
	return len(a.Content.Catalog.Entries) == len(b.Content.Catalog.Entries) &&
		slices.Equal(linksOf(a.Document, a.Content), linksOf(b.Document, b.Content))
}

// linksOf spells out everything that a content in document d leads to, in sorted order.
func linksOf(d *model.Document, c *doc.Content) (all []string) {
	if c == nil {
		return nil
	}
	for _, endpoint := range c.Endpoints {
		all = append(all, endpoint.URL)
	}
	if c.Catalog != nil {
		for _, e := range c.Catalog.Entries {
			target, _ := d.Target(e)
			words := []string{e.Identifier, target.URL, e.Type.Meant(), e.Version, string(e.Digest())}
			all = append(all, strings.Join(append(words, linksOf(d, e.Inline())...), " "))
		}
	}
	slices.Sort(all)
	return all
}

// Shown returns the node itself or, for one of a twin, the node that is shown in its place.
func (t *Tree) Shown(n *model.Node) *model.Node { return cmp.Or(t.shownAs[n], n) }
