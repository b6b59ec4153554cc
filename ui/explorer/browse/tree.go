package browse

import (
	"slices"

	"github.com/cardwalk/cardwalk/model"
)

// tree is the person's place in a report: cursor, folds, focus and filter. It outlives each report.
type tree struct {
	report *model.Report
	filter filter
	by     grouping
	groups map[*model.Node][]*model.Node // by catalog, as they are needed

	cursor *row   // nil only if no row is shown
	wanted []step // where the person put the cursor; that row may be yet to come
	line   int    // of the cursor in the window
	window []*row

	focus      *row
	focusTrail []step

	folds       map[uint64]bool // by path: those that the person opened or closed
	filterFolds map[uint64]bool // the same, for as long as a filter lasts
	openDepth   int             // rows less deep than this are open; 0 opens catalogs and no cards
}

func (t *tree) show(report *model.Report, haystacks []model.Haystack) {
	t.report, t.filter.haystacks = report, haystacks
	t.groups = map[*model.Node][]*model.Node{}
	t.filter.apply(report)
	t.focus = nil
	if focus, whole := t.follow(t.focusTrail); whole {
		t.focus = focus
	}
	t.relocate()
}

// relocate puts the cursor on the row that is wanted, or as near to it as what is shown allows.
func (t *tree) relocate() {
	t.cursor, _ = t.follow(t.wanted)
	inFocus := t.focus == nil
	for r := t.cursor; r != nil; r = r.parent {
		inFocus = inFocus || t.isFocus(r)
		if t.isFocus(r) {
			break
		}
		hidden := r.isItem && !t.filter.showsItem(r.node, r.index) || !r.isItem && !t.filter.shows(r.node, r.parent)
		if hidden || r.parent != nil && !t.isOpen(r.parent) {
			t.cursor = r.parent
		}
	}
	if t.cursor == nil || !inFocus {
		t.cursor = t.first()
	}
}

func (t *tree) moveTo(r *row) {
	if r != nil {
		t.cursor, t.wanted = r, r.trail()
	}
}

func (t *tree) move(rows int) {
	advance, sign := t.next, 1
	if rows < 0 {
		advance, sign = t.previous, -1
	}
	r := t.cursor
	for ; r != nil && rows != 0; rows -= sign {
		to := advance(r)
		if to == nil {
			break
		}
		r, t.line = to, t.line+sign
	}
	t.moveTo(r)
}

// jump moves to a row that may be far away, and keeps the window still if the row is in it.
func (t *tree) jump(r *row) {
	if r == nil {
		return
	}
	t.line = slices.IndexFunc(t.window, func(shown *row) bool { return shown.path == r.path })
	if t.line < 0 {
		t.line = len(t.window) / 2
	}
	t.moveTo(r)
}

// reveal moves to a node, and undoes whatever hides it.
func (t *tree) reveal(n *model.Node) {
	if !t.filter.shows(n, nil) {
		t.setFilter(filter{})
	}
	r, inFocus := t.rowOf(n), false
	for above := r; above != nil; above = above.parent {
		inFocus = inFocus || t.isFocus(above)
		if above != r {
			t.setOpen(above, true)
		}
	}
	if !inFocus {
		t.focus, t.focusTrail = nil, nil
	}
	t.jump(r)
}

// seek reveals the next node in the given direction that the filter shows and picks picks, going round the end.
func (t *tree) seek(step int, picks func(*model.Node) bool) bool {
	nodes, from := t.report.Nodes, 0
	if t.cursor != nil {
		from = t.cursor.node.ID
	}
	if t.focus != nil {
		top := t.focus.node
		end := top
		for len(end.Children) > 0 {
			end = end.Children[len(end.Children)-1]
		}
		nodes, from = nodes[top.ID:end.ID+1], max(0, min(from, end.ID)-top.ID)
	}
	for i := 1; i <= len(nodes); i++ {
		if n := nodes[(from+i*step+len(nodes))%len(nodes)]; picks(n) && t.filter.shows(n, nil) {
			t.reveal(n)
			return true
		}
	}
	return false
}

func (t *tree) ownFolds() *map[uint64]bool {
	if t.filter.active() {
		return &t.filterFolds
	}
	return &t.folds
}

func (t *tree) isOpen(r *row) bool {
	if t.childCount(r) == 0 {
		return false
	}
	if open, set := (*t.ownFolds())[r.path]; set {
		return open
	}
	switch {
	case t.filter.active():
		return t.filter.leadsOn(r.node)
	case t.openDepth > 0:
		return r.depth < t.openDepth
	}
	return len(r.node.Children) > 0 && !isGroup(r.node) || r.parent == nil
}

func (t *tree) setOpen(r *row, open bool) {
	folds := t.ownFolds()
	if *folds == nil {
		*folds = map[uint64]bool{}
	}
	(*folds)[r.path] = open
}

// unfoldTo shows the given number of levels below the top.
func (t *tree) unfoldTo(levels int) {
	if t.focus != nil {
		levels += t.focus.depth
	}
	t.folds, t.filterFolds, t.openDepth = nil, nil, levels
	t.relocate()
	t.moveTo(t.cursor)
}

func (t *tree) setFocus(r *row) {
	t.focus, t.focusTrail = r, r.trail()
	if r != nil {
		t.setOpen(r, true)
	} else if t.cursor != nil {
		for above := t.cursor.parent; above != nil; above = above.parent {
			t.setOpen(above, true)
		}
	}
	t.relocate()
}

// setFilter changes what is shown. A new filter puts the cursor on a match; the end of one leaves it where it is.
func (t *tree) setFilter(f filter) {
	f.haystacks = t.filter.haystacks
	f.apply(t.report)
	t.filter, t.filterFolds = f, nil
	if !f.active() && t.cursor != nil {
		for above := t.cursor.parent; above != nil; above = above.parent {
			t.setOpen(above, true)
		}
		t.moveTo(t.cursor)
	}
	t.relocate()
	if f.active() && t.cursor != nil && !f.matches(t.cursor.node) {
		t.cursor = t.first()
		t.seek(1, f.matches)
	}
}

// settle fills the window around the cursor, which keeps its line while rows come and go.
func (t *tree) settle(height int) {
	t.window = t.window[:0]
	if t.cursor == nil || height <= 0 {
		return
	}
	margin := min(2, (height-1)/2)
	above := max(margin, min(t.line, height-1-margin))
	var below []*row
	for r := t.next(t.cursor); r != nil && len(below) < height-1; r = t.next(r) {
		below = append(below, r)
	}
	above = max(above, height-1-len(below))
	for r := t.previous(t.cursor); r != nil && len(t.window) < above; r = t.previous(r) {
		t.window = append(t.window, r)
	}
	slices.Reverse(t.window)
	t.line = len(t.window)
	t.window = append(append(t.window, t.cursor), below[:min(len(below), height-1-t.line)]...)
}
