package tree

import (
	"cmp"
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

// grower gives a tree its nodes.
type grower struct {
	*Tree
	twins    []*model.Node
	expanded map[string]*model.Node // by its catalog's URL
}

// grow goes level by level, so that each catalog is expanded at its shallowest, first-listed entry.
func (g *grower) grow() {
	for _, r := range g.Roots {
		if r.Node != nil && r.InPage == nil {
			g.expanded[r.Document.URL] = g.Shown(r.Node)
		}
	}
	queue := slices.Concat(g.Top, g.twins)
	for _, r := range g.Roots {
		if r.Expect == doc.KindRegistry {
			r.Node = g.rootNode(r)
			queue = append(queue, r.Node)
		}
	}
	for total := 0; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		g.addChildren(parent, limits.Entries-total)
		total += len(parent.Children)
		for _, n := range parent.Children {
			if n.Kind == doc.KindRegistry || g.expand(n) {
				queue = append(queue, n)
			}
		}
	}
	g.addUnlistedCards()
	g.number(g.Top)
	g.Visible = slices.Clip(g.Nodes)
	g.number(g.twins)
	for _, twin := range g.twins {
		g.pair(twin, g.shownAs[twin])
	}
}

// expand puts a catalog's entries under n, unless they stand elsewhere, and reports whether it has.
func (g *grower) expand(n *model.Node) bool {
	if !model.Nests(n.Entry, n.Content) || n.Depth > limits.CatalogDepth {
		return false
	}
	terms := n.Listing()
	terms.Nested = true
	if d := n.Document; d != nil {
		n.SameAs = g.expanded[d.URL]
		if n.SameAs != nil {
			return false
		}
		g.expanded[d.URL] = n
		terms.External = g.IsStrangers(d)
		if path := address.Path(d.Asked); IsWellKnownCatalog(path) {
			terms.ARD = strings.HasSuffix(path, model.ARDPath)
		}
	}
	n.Terms, n.Expanded = terms, true
	return true
}

// IsWellKnownCatalog reports whether a path is one at which a catalog is looked for.
func IsWellKnownCatalog(path string) bool { return doc.KindAt(path) == doc.KindCatalog }

func (g *grower) addChildren(parent *model.Node, room int) {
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
			g.attach(n)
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
	if search := g.Searches[endpoint]; search != nil {
		parent.Extras.Edit().Search = search
		parent.Terms, parent.Expanded = model.Terms{ARD: true, External: true, Nested: true}, true
		for _, page := range search.Pages {
			list(page, page.Content.Catalog.Entries)
		}
	}
}

// addUnlistedCards gives a node to each card that discovery found and no entry lists.
func (g *grower) addUnlistedCards() {
	var listed func(nodes []*model.Node, r *Root) bool
	listed = func(nodes []*model.Node, r *Root) bool {
		return slices.ContainsFunc(nodes, func(n *model.Node) bool {
			return n.URL == r.Ref.URL || n.Document != nil && n.Document.URL == r.Document.URL || listed(n.Children, r)
		})
	}
	for _, r := range g.Roots {
		if r.Node == nil && !listed(g.Top, r) {
			r.Node = g.rootNode(r)
		}
	}
}

func (g *grower) number(nodes []*model.Node) {
	for _, n := range nodes {
		n.ID = len(g.Nodes)
		g.Nodes = append(g.Nodes, n)
		g.number(n.Children)
	}
}

// attach gives an entry's node its document, as far as the walk has got.
func (g *grower) attach(n *model.Node) {
	e, declared := n.Entry, n.Declared()
	ref, fetchable := n.ListedIn.Target(e)
	n.URL, n.State = cmp.Or(ref.URL, e.URL), model.Skipped
	switch {
	case e.Inline() != nil:
		n.State, n.Content = model.OK, e.Inline()
	case !fetchable:
		n.Why = "nothing to fetch"
	case declared == doc.KindRegistry:
		n.Kind, n.Why = doc.KindRegistry, notSearched
	default:
		n.Document = g.Fetched(ref, model.WantEntry(e))
		if n.Document != nil {
			n.State, n.Content = model.OK, n.Document.Read(e.Type.Reading())
			if !address.IsWeb(n.URL) {
				n.URL = n.Document.Name()
			}
		} else {
			n.State, n.Why = g.unasked(ref)
		}
	}
	n.Name = e.Name
	if n.Content != nil {
		n.Kind = n.Content.Kind
		if n.Kind != doc.KindHTML {
			n.Name = cmp.Or(n.Name, n.Content.Name)
		}
	}
	if n.Name == "" {
		n.Name = e.ShortName()
	}
}

// unasked explains a document that the graph lacks.
func (g *grower) unasked(ref model.Ref) (model.State, string) {
	switch {
	case !g.Done && g.Retrying[ref.URL]:
		return model.Pending, "trying again"
	case !g.Done:
		return model.Pending, "fetching"
	case g.Ended.Interrupted:
		return model.Skipped, "interrupted"
	}
	return model.Skipped, overTheLimit
}

// pair gives each node below a twin the one that is shown in its place.
func (g *grower) pair(hidden, shown *model.Node) {
	g.shownAs[hidden] = shown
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
		g.pair(n, match)
	}
}
