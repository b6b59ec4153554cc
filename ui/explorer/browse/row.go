package browse

import (
	"cmp"
	"slices"

	"github.com/cardwalk/cardwalk/model"
)

// row is one place in the tree. Rows are made on demand, by stepping from a
// neighbour, so no key costs more on a large tree than on a small one.
type row struct {
	parent *row
	node   *model.Node // for an item, the node that has it
	isItem bool
	index  int // among its siblings
	depth  int
	key    uint64 // tells it from its siblings, from one report to the next
	path   uint64 // tells it from every other row
}

// nodes returns the nodes that stand directly below r, which is nil for the top of the tree.
func (t *tree) nodes(r *row) []*model.Node {
	switch {
	case r == nil:
		return t.report.Roots
	case r.isItem || r.node.Cycle:
		return nil
	case r.node.SameAs != nil:
		return t.grouped(r.node.SameAs)
	}
	return t.grouped(r.node)
}

func (t *tree) childCount(r *row) int {
	if nodes := t.nodes(r); r == nil || r.isItem || len(nodes) > 0 {
		return len(nodes)
	}
	return r.node.RowCount()
}

func (t *tree) child(parent *row, index int) *row {
	r := &row{parent: parent, index: index}
	if nodes := t.nodes(parent); len(nodes) > 0 {
		r.node, r.key = nodes[index], nodes[index].Key
	} else {
		r.node, r.isItem, r.key = parent.node, true, uint64(index)+1
	}
	r.path = r.key
	if parent != nil {
		r.depth, r.path = parent.depth+1, parent.path*0x100000001b3+r.key
	}
	return r
}

// scan returns the first child of parent that the filter shows, going from index in the direction of step.
func (t *tree) scan(parent *row, index, step int) *row {
	nodes := t.nodes(parent)
	for count := t.childCount(parent); index >= 0 && index < count; index += step {
		if len(nodes) > 0 && t.filter.shows(nodes[index], parent) ||
			len(nodes) == 0 && t.filter.showsItem(parent.node, index) {
			return t.child(parent, index)
		}
	}
	return nil
}

func (t *tree) isFocus(r *row) bool { return t.focus != nil && r.path == t.focus.path }

// inFocus reports whether a row is the focus or below it.
func (t *tree) inFocus(r *row) bool {
	for r != nil && !t.isFocus(r) {
		r = r.parent
	}
	return r != nil
}

func (t *tree) sibling(r *row, step int) *row {
	if t.isFocus(r) {
		return nil
	}
	return t.scan(r.parent, r.index+step, step)
}

func (t *tree) first() *row {
	if t.focus != nil {
		return t.focus
	}
	return t.scan(nil, 0, 1)
}

func (t *tree) last() *row {
	if t.focus != nil {
		return t.deepest(t.focus)
	}
	return t.deepest(t.scan(nil, len(t.report.Roots)-1, -1))
}

// deepest returns the last row that is shown at or below r.
func (t *tree) deepest(r *row) *row {
	for r != nil && t.isOpen(r) {
		below := t.scan(r, t.childCount(r)-1, -1)
		if below == nil {
			break
		}
		r = below
	}
	return r
}

func (t *tree) next(r *row) *row {
	if t.isOpen(r) {
		if below := t.scan(r, 0, 1); below != nil {
			return below
		}
	}
	for ; r != nil && !t.isFocus(r); r = r.parent {
		if after := t.sibling(r, 1); after != nil {
			return after
		}
	}
	return nil
}

func (t *tree) previous(r *row) *row {
	if before := t.sibling(r, -1); before != nil || t.isFocus(r) {
		return t.deepest(before)
	}
	return r.parent
}

// waypoint is a row's key with where it last stood.
type waypoint struct {
	key   uint64
	index int
}

// trail returns the way from the top of the tree to r.
func (r *row) trail() (trail []waypoint) {
	for ; r != nil; r = r.parent {
		trail = append(trail, waypoint{r.key, r.index})
	}
	slices.Reverse(trail)
	return trail
}

// follow goes along a trail as far as the present report allows, and reports whether that is to its end.
func (t *tree) follow(trail []waypoint) (r *row, whole bool) {
	for _, s := range trail {
		count, index := t.childCount(r), s.index
		if index >= count || t.child(r, index).key != s.key {
			index = slices.IndexFunc(t.nodes(r), func(n *model.Node) bool { return n.Key == s.key })
		}
		if index < 0 && count > 0 { // it was removed or renamed, so its neighbour is the next best
			return t.child(r, min(s.index, count-1)), false
		} else if index < 0 {
			return r, false
		}
		r = t.child(r, index)
	}
	return r, true
}

// rowOf returns the row at which a node stands in the report.
func (t *tree) rowOf(n *model.Node) *row {
	var parent *row
	if n.Parent != nil {
		parent = t.rowOf(n.Parent)
	}
	find := func(among []*model.Node) (int, bool) {
		return slices.BinarySearchFunc(among, n.ID, func(sibling *model.Node, id int) int { return sibling.ID - id })
	}
	if groups := t.nodes(parent); isGroup(groups[0]) {
		parent = t.child(parent, slices.IndexFunc(groups, func(g *model.Node) bool {
			_, holds := find(g.Children)
			return holds
		}))
	}
	index, _ := find(t.nodes(parent))
	return t.child(parent, index)
}

// current returns the node of the present report that stands for one of an earlier report, or nil.
func (t *tree) current(n *model.Node) *model.Node {
	siblings := t.report.Roots
	if n.Parent != nil {
		siblings = cmp.Or(t.current(n.Parent), &model.Node{}).Children
	}
	if i := slices.IndexFunc(siblings, func(sibling *model.Node) bool { return sibling.Key == n.Key }); i >= 0 {
		return siblings[i]
	}
	return nil
}
