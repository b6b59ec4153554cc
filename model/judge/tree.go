package judge

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
)

const notSearched = "asked only when searched"

var (
	start   = jsondoc.Place{Position: jsondoc.Position{Line: 1, Column: 1}}
	keySeed = maphash.MakeSeed()
)

func keyOf(name string) uint64 { return maphash.String(keySeed, name) }

// growTree goes level by level, so that each catalog is expanded at its shallowest, first-listed entry.
func (s *session) growTree() {
	expanded := map[string]*model.Node{}
	for _, r := range s.roots {
		if r.node != nil && r.InPage == nil {
			expanded[r.Document.URL] = r.node
		}
	}
	queue := slices.Clone(s.report.Roots)
	for _, r := range s.roots {
		if r.Expect == doc.KindRegistry {
			r.node = s.rootNode(r)
			queue = append(queue, r.node)
		}
	}
	for total := 0; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		s.addChildren(parent, limits.Entries-total)
		total += len(parent.Children)
		for _, n := range parent.Children {
			if n.Kind == doc.KindRegistry || s.claim(n, expanded) {
				queue = append(queue, n)
			}
		}
	}
	s.addUnlistedCards()
	s.number(s.report.Roots)
}

// claim reports whether n is the node under which its catalog's entries stand.
func (s *session) claim(n *model.Node, expanded map[string]*model.Node) bool {
	if !model.Nests(n.Entry, n.Content) || n.Depth > limits.CatalogDepth {
		return false
	}
	t := s.terms[n.Parent]
	t.nested = true
	if d := n.Document; d != nil {
		if n.SameAs = expanded[d.URL]; n.SameAs != nil {
			return false
		}
		expanded[d.URL] = n
		t.external = s.isStrangers(d)
		if path := address.Path(d.Asked); isWellKnownCatalog(path) {
			t.ard = strings.HasSuffix(path, model.ARDPath)
		}
	}
	s.terms[n] = t
	return true
}

func isWellKnownCatalog(path string) bool {
	return strings.HasSuffix(path, model.AICatalogPath) || strings.HasSuffix(path, model.ARDPath)
}

// isStrangers reports whether a document is of another registrable domain, before and after its redirects.
func (s *session) isStrangers(d *model.Document) bool {
	return !d.Local && !slices.ContainsFunc(s.home, func(home string) bool {
		return address.Related(home, address.Host(d.URL)) || address.Related(home, address.Host(d.Asked))
	})
}

func (s *session) addChildren(parent *model.Node, room int) {
	seen := map[uint64]uint64{}
	list := func(in *model.Document, entries []*doc.Entry) {
		nodes := make([]model.Node, min(len(entries), room))
		for i := range nodes {
			n, e := &nodes[i], entries[i]
			*n = model.Node{Parent: parent, Depth: parent.Depth + 1, Entry: e, ListedIn: in, External: s.terms[parent].external}
			key := keyOf(cmp.Or(e.Identifier, e.URL))
			n.Key = key + seen[key]
			seen[key]++
			s.attach(n)
			parent.Children = append(parent.Children, n)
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
	if parent.Search = s.Searches[endpoint]; parent.Search != nil {
		s.terms[parent] = terms{ard: true, external: true, nested: true}
		for _, page := range parent.Search.Pages {
			list(page, page.Content.Catalog.Entries)
		}
	}
}

// attach gives an entry's node its document, as far as the walk has got.
func (s *session) attach(n *model.Node) {
	e, declared := n.Entry, n.Declared()
	ref, fetchable := n.ListedIn.Target(e)
	n.URL, n.State = cmp.Or(ref.URL, e.URL), model.Skipped
	switch {
	case e.Inline != nil:
		n.State, n.Content = model.OK, e.Inline
	case !fetchable:
		n.Why = "nothing to fetch"
	case declared == doc.KindRegistry:
		n.Kind, n.Why = doc.KindRegistry, notSearched
	default:
		if n.Document = s.fetched(ref, model.WantEntry(e)); n.Document != nil {
			n.State, n.Content = model.OK, n.Document.Read(declared)
			if !address.IsWeb(n.URL) {
				n.URL = n.Document.Name()
			}
		} else {
			n.State, n.Why = s.unasked(ref)
		}
	}
	if n.Name = e.Name; n.Content != nil {
		if n.Kind = n.Content.Kind; n.Kind != doc.KindHTML {
			n.Name = cmp.Or(n.Name, n.Content.Name)
		}
	}
	if n.Name == "" {
		n.Name = e.ShortName()
	}
}

// fetched returns a document once enough of it has been read.
func (s *session) fetched(ref model.Ref, want model.Want) *model.Document {
	if d := s.Documents[ref]; d != nil && d.Satisfies(want) {
		return d
	}
	return nil
}

// unasked explains a document that the graph lacks.
func (s *session) unasked(ref model.Ref) (model.State, string) {
	switch {
	case !s.report.Done && s.Retrying[ref.URL]:
		return model.Pending, "trying again"
	case !s.report.Done:
		return model.Pending, "fetching"
	case s.Ended.Interrupted:
		return model.Skipped, "interrupted"
	}
	return model.Skipped, "over the limit"
}

// addUnlistedCards gives a node to each card that discovery found and no entry lists.
func (s *session) addUnlistedCards() {
	var listed func(nodes []*model.Node, r *root) bool
	listed = func(nodes []*model.Node, r *root) bool {
		return slices.ContainsFunc(nodes, func(n *model.Node) bool {
			return n.URL == r.Ref.URL || n.Document != nil && n.Document.URL == r.Document.URL || listed(n.Children, r)
		})
	}
	for _, r := range s.roots {
		if r.node == nil && !listed(s.report.Roots, r) {
			r.node = s.rootNode(r)
		}
	}
}

func (s *session) number(nodes []*model.Node) {
	for _, n := range nodes {
		n.ID = len(s.report.Nodes)
		s.report.Nodes = append(s.report.Nodes, n)
		s.number(n.Children)
	}
}
