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

// pair gives each node below a twin the one that is shown in its place.
func (t *Tree) pair(hidden, shown *model.Node) {
	t.shownAs[hidden] = shown
	if len(hidden.Children) == 0 {
		return
	}
	type release struct{ key, version string }
	candidates := map[release][]*model.Node{}
	for _, n := range shown.Children {
		key := release{n.Entry.Key(), n.Entry.Version}
		candidates[key] = append(candidates[key], n)
	}
	for _, n := range hidden.Children {
		key, match := release{n.Entry.Key(), n.Entry.Version}, shown
		if same := candidates[key]; len(same) > 0 {
			match, candidates[key] = same[0], same[1:]
		}
		t.pair(n, match)
	}
}

// Shown returns the node itself or, for one of a twin, the node that is shown in its place.
func (t *Tree) Shown(n *model.Node) *model.Node { return cmp.Or(t.shownAs[n], n) }
