package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
)

// matching says which node of one side stands for which of the other.
type matching struct {
	top  []*Row
	rows map[*model.Node]*Row
	// Both go by whether it is the new side.
	sides  map[bool]*model.Report
	unread map[bool]*model.Node // a catalog that the side alone lists, and that may hold all that it seems to lack
}

// name is what a resource is known by. Only its key has to agree.
type name struct{ key, version, link string }

// loosenings leave ever more out of a name.
var loosenings = []func(name) name{
	func(n name) name { return n },
	func(n name) name { return name{key: n.key, version: n.version} },
	func(n name) name { return name{key: n.key, link: n.link} },
	func(n name) name { return name{key: n.key} },
}

func (l links) name(n *model.Node) name {
	switch {
	case n.Entry != nil:
		return name{l.plain(n.Entry.Key()), n.Entry.Version, l.plain(n.URL)}
	case n.ID == 0 &&
		(n.Kind == doc.KindCatalog || n.Kind == doc.KindOther || !strings.Contains(n.URL, "/.well-known/")):
		return name{}
	}
	return name{key: "root " + address.Path(n.URL)}
}

// resources returns what a report lists, each thing once. A registry's results are not the site's.
func resources(r *model.Report, l links) (nodes []*model.Node) {
	seen, left := map[name]bool{}, map[*model.Node]bool{}
	for _, n := range r.Nodes {
		if n.Parent != nil && (left[n.Parent] || n.Parent.Kind == doc.KindRegistry) {
			left[n] = true
			continue
		}
		secondCatalog := n.Parent == nil && n.ID > 0 && n.Kind == doc.KindCatalog
		if its := l.name(n); !seen[its] && !secondCatalog {
			nodes, seen[its] = append(nodes, n), true
		}
	}
	return nodes
}

func match(before, after *model.Report, l links) *matching {
	m := &matching{
		rows: map[*model.Node]*Row{}, unread: map[bool]*model.Node{},
		sides: map[bool]*model.Report{false: before, true: after},
	}
	olds, news := resources(before, l), resources(after, l)
	old, fresh := single(before), single(after)
	if old != nil && fresh == nil {
		fresh = l.counterpart(old, news)
	} else if old == nil && fresh != nil {
		old = l.counterpart(fresh, olds)
	}
	if old != nil && fresh != nil {
		m.top = []*Row{{Old: old, New: fresh}}
		return m
	}
	for _, loosen := range loosenings {
		m.pair(olds, news, func(n *model.Node) name { return loosen(l.name(n)) }, l)
	}
	for _, n := range news {
		m.place(n, cmp.Or(m.rows[n], &Row{New: n}))
	}
	for _, n := range olds {
		if m.rows[n] == nil {
			m.place(n, &Row{Old: n})
		}
	}
	return m
}

// pair joins the nodes that are alone so far and have one name, in an order that their catalogs do not decide.
func (m *matching) pair(olds, news []*model.Node, nameOf func(*model.Node) name, l links) {
	alone := func(all []*model.Node) []*model.Node {
		all = slices.DeleteFunc(slices.Clone(all), func(n *model.Node) bool { return m.rows[n] != nil })
		if len(all) < len(olds) || len(all) < len(news) { // not the first time, when no name repeats
			slices.SortFunc(all, func(a, b *model.Node) int {
				return cmp.Or(cmp.Compare(l.name(a).version, l.name(b).version),
					cmp.Compare(l.name(a).link, l.name(b).link))
			})
		}
		return all
	}
	waiting := map[name][]*model.Node{}
	for _, n := range alone(olds) {
		waiting[nameOf(n)] = append(waiting[nameOf(n)], n)
	}
	for _, n := range alone(news) {
		if same := waiting[nameOf(n)]; len(same) > 0 {
			row := &Row{Old: same[0], New: n}
			m.rows[same[0]], m.rows[n], waiting[nameOf(n)] = row, row, same[1:]
		}
	}
}

func (m *matching) place(n *model.Node, row *Row) {
	m.rows[n] = row
	if (row.Old == nil || row.New == nil) && isUnread(n) && n.State != model.Dead && n.Declared() == doc.KindCatalog {
		m.unread[row.New != nil] = n
	}
	for above := n.Parent; above != nil; above = above.Parent {
		if parent := m.rows[above]; parent != nil {
			parent.children = append(parent.children, row)
			return
		}
	}
	m.top = append(m.top, row)
}

// isUnread reports whether it cannot be told what a node holds.
func isUnread(n *model.Node) bool {
	return n.State != model.OK || n.Content == nil || n.Content.Syntax() != nil && n.Content.Format == doc.JSON
}

// hiddenBy names what keeps it from being known whether the other side has a row's resource, or returns "".
func (m *matching) hiddenBy(row *Row) string {
	isGone, root := row.New == nil, row.Node()
	for above := root.Parent; above != nil; root, above = above, above.Parent {
		other := cmp.Or(m.rows[above], &Row{}).Old
		if isGone {
			other = cmp.Or(m.rows[above], &Row{}).New
		}
		if other != nil && isUnread(other) {
			return other.Name
		}
	}
	if above := m.rows[root]; root.Document != nil && (above == nil || above.Old == nil || above.New == nil) {
		path := address.Path(root.Document.Asked)
		for _, a := range m.sides[isGone].Discovery {
			if d := a.Document; d != nil && address.Path(d.Asked) == path && !d.OK() && !d.Absent() {
				return path
			}
		}
	}
	if catalog := m.unread[isGone]; catalog != nil {
		return catalog.Name
	}
	return ""
}

// single returns the card or the endpoint that a target is, or nil if it is a site.
func single(r *model.Report) *model.Node {
	if len(r.Roots) == 0 {
		return nil
	}
	root := r.Roots[0]
	if root.Kind == doc.KindEndpoint || root.Kind.IsCard() && (r.Form == model.File || root.Document.Asked == r.URL) {
		return root
	}
	return nil
}

// counterpart returns the resource of a site that has the link, the endpoint or else the name of a single one, or nil.
func (l links) counterpart(one *model.Node, all []*model.Node) *model.Node {
	own := map[string]bool{}
	for _, e := range one.Endpoints() {
		own[l.plain(e.Address())] = true
	}
	isOwn := func(e model.EndpointView) bool { return own[l.plain(e.Address())] }
	byLink := func(n *model.Node) bool { return l.plain(n.URL) == l.plain(one.URL) }
	byEndpoint := func(n *model.Node) bool { return slices.ContainsFunc(n.Endpoints(), isOwn) }
	byName := func(n *model.Node) bool {
		return n.Kind.IsCard() && n.Content != nil && n.Content.Name != "" && n.Content.Name == one.Content.Name
	}
	for _, fits := range []func(*model.Node) bool{byLink, byEndpoint, byName} {
		if i := slices.IndexFunc(all, fits); i >= 0 {
			return all[i]
		}
	}
	return nil
}
