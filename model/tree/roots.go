package tree

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
)

// Root is a document that discovery found, with every find that led to it.
type Root struct {
	model.Find
	Routes []model.Find
	Node   *model.Node // shared with an equal catalog that came first
	Twin   bool
}

// FollowsARD reports whether the root was reached only in ARD's ways.
func (r *Root) FollowsARD() bool {
	return !slices.ContainsFunc(r.Routes, func(f model.Find) bool {
		return f.Rel != "ard" && f.InPage == nil && (f.Rel != "" || path.Base(address.Path(f.Ref.URL)) != "ard.json")
	})
}

func sameDocument(a, b model.Find) bool {
	if a.Document == nil || b.Document == nil {
		return a.Ref.URL == b.Ref.URL
	}
	return a.Document.URL == b.Document.URL && (a.InPage == nil) == (b.InPage == nil)
}

func (t *Tree) chooseRoots() {
	t.home = []string{address.Host(t.URL), address.Host(t.Origin)}
	var cards []*Root
	for _, f := range t.Finds {
		same := func(r *Root) bool { return sameDocument(r.Find, f) }
		if !f.Meant || !f.Found() || slices.ContainsFunc(t.Roots, same) || slices.ContainsFunc(cards, same) {
			continue
		}
		r := &Root{Find: f}
		for _, other := range t.Finds {
			if other.Found() && same(&Root{Find: other}) {
				r.Routes = append(r.Routes, other)
			}
		}
		if f.IsCatalog() {
			t.Roots = append(t.Roots, r)
		} else {
			cards = append(cards, r)
		}
	}
	for i, r := range t.Roots {
		t.home = append(t.home, address.Host(r.Document.URL))
		if catalog := r.Content.Catalog; catalog != nil && t.Form != model.Remote {
			t.home = append(t.home, address.Host(address.OfIdentity(catalog.HostIdentifier)))
		}
		if first := slices.IndexFunc(t.Roots[:i], func(earlier *Root) bool { return equalCatalogs(earlier, r) }); first >= 0 {
			r.Node, r.Twin = t.Roots[first].Node, true
			r.Node.Twins = append(r.Node.Twins, r.Document)
		} else {
			r.Node = t.rootNode(r)
		}
	}
	t.Roots = append(t.Roots, cards...)
}

// equalCatalogs reports whether two roots list the same identifiers with the same links,
// so that walking the second could show nothing new.
func equalCatalogs(a, b *Root) bool {
	if a.Content.Catalog == nil || b.Content.Catalog == nil {
		return !a.Document.Cut && slices.Equal(a.Document.Sums, b.Document.Sums)
	}
	links := func(r *Root) (all []string) {
		for _, e := range r.Content.Catalog.Entries {
			target, _ := r.Document.Target(e)
			all = append(all, e.Identifier+" "+target.URL+" "+e.Type.Meant()+" "+e.Version+string(e.Digest)+inlineLinks(e))
		}
		slices.Sort(all)
		return all
	}
	return len(a.Content.Catalog.Entries) == len(b.Content.Catalog.Entries) && slices.Equal(links(a), links(b))
}

func inlineLinks(e *doc.Entry) string {
	if e.Inline == nil {
		return ""
	}
	var b strings.Builder
	for _, fault := range e.Inline.Faults {
		b.WriteString(fault.Message)
	}
	if e.Inline.Catalog != nil {
		for _, inner := range e.Inline.Catalog.Entries {
			b.WriteString(inner.Identifier + inner.URL + inlineLinks(inner))
		}
	}
	return b.String()
}

func (t *Tree) rootNode(r *Root) *model.Node {
	n := &model.Node{URL: r.Ref.URL, Document: r.Document, Content: r.Content, State: model.OK}
	if r.Expect == doc.KindRegistry {
		n.Name, n.Kind, n.State, n.Why = address.Host(n.URL), doc.KindRegistry, model.Skipped, notSearched
		n.Document = nil
	} else {
		n.URL = cmp.Or(r.Document.Path, n.URL)
		n.Name, n.Kind = cmp.Or(r.Content.Name, path.Base(cmp.Or(r.Document.Path, address.Path(r.Ref.URL)))), r.Content.Kind
		if r.InPage != nil {
			n.Name = "Entries in the page"
		}
	}
	n.Key = keyOf(n.URL)
	n.Terms, n.Expanded = model.Terms{ARD: r.FollowsARD()}, true
	t.Top = append(t.Top, n)
	return n
}
