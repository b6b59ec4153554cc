package tree

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

const notSearched = "asked only when searched"

var keySeed = maphash.MakeSeed()

func keyOf(name string) uint64 { return maphash.String(keySeed, name) }

// grow goes level by level, so that each catalog is expanded at its shallowest, first-listed entry.
func (t *Tree) grow() {
	expanded := map[string]*model.Node{}
	for _, r := range t.Roots {
		if r.Node != nil && r.InPage == nil {
			expanded[r.Document.URL] = t.Shown(r.Node)
		}
	}
	queue := slices.Concat(t.Top, t.twins)
	for _, r := range t.Roots {
		if r.Expect == doc.KindRegistry {
			r.Node = t.rootNode(r)
			queue = append(queue, r.Node)
		}
	}
	for total := 0; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		t.addChildren(parent, limits.Entries-total)
		total += len(parent.Children)
		for _, n := range parent.Children {
			if n.Kind == doc.KindRegistry || t.expand(n, expanded) {
				queue = append(queue, n)
			}
		}
	}
	t.addUnlistedCards()
	t.number(t.Top)
	t.Visible = slices.Clip(t.Nodes)
	t.number(t.twins)
	for _, twin := range t.twins {
		t.pair(twin, t.shownAs[twin])
	}
}

// expand puts a catalog's entries under n, unless they stand elsewhere, and reports whether it has.
func (t *Tree) expand(n *model.Node, expanded map[string]*model.Node) bool {
	if !model.Nests(n.Entry, n.Content) || n.Depth > limits.CatalogDepth {
		return false
	}
	terms := n.Listing()
	terms.Nested = true
	if d := n.Document; d != nil {
		n.SameAs = expanded[d.URL]
		if n.SameAs != nil {
			return false
		}
		expanded[d.URL] = n
		terms.External = t.IsStrangers(d)
		if path := address.Path(d.Asked); IsWellKnownCatalog(path) {
			terms.ARD = strings.HasSuffix(path, model.ARDPath)
		}
	}
	n.Terms, n.Expanded = terms, true
	return true
}

// IsWellKnownCatalog reports whether a path is one at which a catalog is looked for.
func IsWellKnownCatalog(path string) bool { return doc.KindAt(path) == doc.KindCatalog }

// IsStrangers reports whether a document is of another registrable domain, before and after its redirects.
func (t *Tree) IsStrangers(d *model.Document) bool {
	return !d.Local && !slices.ContainsFunc(t.home, func(home string) bool {
		return address.Related(home, address.Host(d.URL)) || address.Related(home, address.Host(d.Asked))
	})
}

func (t *Tree) addChildren(parent *model.Node, room int) {
	seen := map[uint64]uint64{}
	list := func(in *model.Document, entries []*doc.Entry) {
		nodes := make([]model.Node, min(len(entries), room))
		for i := range nodes {
			n, e := &nodes[i], entries[i]
			*n = model.Node{
				Parent: parent, Depth: parent.Depth + 1, Entry: e, ListedIn: in, External: parent.Terms.External,
			}
			key := keyOf(e.Key())
			n.Key = key + seen[key]
			seen[key]++
			t.attach(n)
			parent.Children = append(parent.Children, n)
		}
		if len(seen) < len(parent.Children) {
			for i := range nodes {
				nodes[i].Release = seen[keyOf(nodes[i].Entry.Key())] > 1
			}
		}
	}
	if parent.Kind != doc.KindRegistry {
		if catalog := parent.Content.Catalog; catalog != nil {
			list(parent.Holder(), catalog.Entries)
		}
		return
	}
	// A referral back to a registry further up would repeat its results for ever.
	endpoint := parent.SearchRef().URL
	for above := parent.Parent; above != nil; above = above.Parent {
		if above.Kind == doc.KindRegistry && above.SearchRef().URL == endpoint {
			return
		}
	}
	if search := t.Searches[endpoint]; search != nil {
		parent.Extras.Edit().Search = search
		parent.Terms, parent.Expanded = model.Terms{ARD: true, External: true, Nested: true}, true
		for _, page := range search.Pages {
			list(page, page.Content.Catalog.Entries)
		}
	}
}

// addUnlistedCards gives a node to each card that discovery found and no entry lists.
func (t *Tree) addUnlistedCards() {
	var listed func(nodes []*model.Node, r *Root) bool
	listed = func(nodes []*model.Node, r *Root) bool {
		return slices.ContainsFunc(nodes, func(n *model.Node) bool {
			return n.URL == r.Ref.URL || n.Document != nil && n.Document.URL == r.Document.URL || listed(n.Children, r)
		})
	}
	for _, r := range t.Roots {
		if r.Node == nil && !listed(t.Top, r) {
			r.Node = t.rootNode(r)
		}
	}
}

func (t *Tree) number(nodes []*model.Node) {
	for _, n := range nodes {
		n.ID = len(t.Nodes)
		t.Nodes = append(t.Nodes, n)
		t.number(n.Children)
	}
}
