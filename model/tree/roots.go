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
	Node   *model.Node // nil if an entry lists it
	Twin   bool        // an equal catalog came first, and is shown in its place
}

// followsARD reports whether the root was reached only in ARD's ways.
func (r *Root) followsARD() bool {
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

func (g *grower) chooseRoots() {
	g.home = []string{address.Host(g.URL), address.Host(g.Origin)}
	var cards []*Root
	for _, f := range g.Finds {
		same := func(r *Root) bool { return sameDocument(r.Find, f) }
		if !f.Meant || !f.Found() || slices.ContainsFunc(g.Roots, same) || slices.ContainsFunc(cards, same) {
			continue
		}
		r := &Root{Find: f}
		for _, other := range g.Finds {
			if other.Found() && same(&Root{Find: other}) {
				r.Routes = append(r.Routes, other)
			}
		}
		if f.IsCatalog() {
			g.Roots = append(g.Roots, r)
		} else {
			cards = append(cards, r)
		}
	}
	for i, r := range g.Roots {
		g.home = append(g.home, address.Host(r.Document.URL))
		if catalog := r.Content.Catalog; catalog != nil && g.Form != model.Remote {
			g.home = append(g.home, address.Host(address.OfIdentity(catalog.HostIdentifier)))
		}
		first := slices.IndexFunc(g.Roots[:i], func(earlier *Root) bool { return equalCatalogs(earlier, r) })
		r.Twin = first >= 0
		r.Node = g.rootNode(r)
		if r.Twin {
			shown := g.Roots[first].Node
			shown.Extras.Edit().Twins = append(shown.Twins(), r.Document)
			g.shownAs[r.Node] = shown
		}
	}
	g.Roots = append(g.Roots, cards...)
	if len(g.Roots) > 0 && g.Roots[0].IsEndpoint() {
		g.rootEndpoint(g.Roots[0])
	}
}

// rootEndpoint makes the target's server the root, with its card beside it if it has one.
func (g *grower) rootEndpoint(r *Root) {
	r.Node = g.rootNode(r)
	g.Endpoint = r.Node
	_, authority, _ := strings.Cut(address.Origin(r.Ref.URL), "://")
	g.Endpoint.Name, g.Endpoint.Fit = authority+address.Path(r.Ref.URL), model.LiveEndpoint
	lead := model.Lead{Ref: g.Tried.Card(), Expect: doc.KindServerCard}
	d := g.Documents[lead.Ref]
	// Many servers answer for every path below their own.
	if d == nil || !d.OK() || d.Content.Kind != doc.KindServerCard {
		return
	}
	card := &Root{Find: model.Find{Lead: lead, Lookup: r.Lookup, Document: d, Content: d.Content, Meant: true}}
	card.Node = g.rootNode(card)
	g.Roots, g.EndpointCard = append(g.Roots, card), card.Node
}

func (g *grower) rootNode(r *Root) *model.Node {
	n := &model.Node{URL: r.Ref.URL, Document: r.Document, Content: r.Content, State: model.OK}
	if r.Expect == doc.KindRegistry {
		n.Name, n.Kind, n.State, n.Why = address.Host(n.URL), doc.KindRegistry, model.Skipped, notSearched
		n.Document = nil
	} else {
		n.URL = cmp.Or(r.Document.Path, n.URL)
		n.Name = cmp.Or(r.Content.Name, path.Base(cmp.Or(r.Document.Path, address.Path(r.Ref.URL))))
		n.Kind = r.Content.Kind
		if r.InPage != nil {
			n.Name = "Entries in the page"
		}
	}
	n.Key = keyOf(n.URL)
	n.Terms, n.Expanded = model.Terms{ARD: r.followsARD()}, true
	if r.Twin {
		g.twins = append(g.twins, n)
	} else {
		g.Top = append(g.Top, n)
	}
	return n
}
