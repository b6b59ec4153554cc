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

	cursor *row       // nil only if no row is shown
	wanted []waypoint // where the person put the cursor; that row may be yet to come
	line   int        // of the cursor in the window
	window []*row

	focus      *row
	focusTrail []waypoint

	folds       map[uint64]bool // by path: those that the person opened or closed
	filterFolds map[uint64]bool // the same, for as long as a filter lasts
	openDepth   int             // rows less deep than this are open; 0 opens catalogs and no cards
}

func (t *tree) show(report *model.Report, haystacks []model.Haystack) {
	t.report = report
	t.filter.haystacks = haystacks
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
	inFocus := t.focus == nil || t.inFocus(t.cursor)
	for r := t.cursor; r != nil && !t.isFocus(r); r = r.parent {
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

func (t *tree) moveToSibling(step int) {
	if t.cursor != nil {
		t.jump(t.sibling(t.cursor, step))
	}
}

// fold closes the cursor's row or opens it; if it is so already, it moves out of it or into it.
func (t *tree) fold(step int) {
	switch r := t.cursor; {
	case r == nil:
	case t.childCount(r) > 0 && t.isOpen(r) == (step < 0):
		t.setOpen(r, step > 0)
		t.moveTo(r)
	case step < 0 && !t.isFocus(r):
		t.jump(r.parent)
	case step > 0 && t.isOpen(r):
		t.move(1)
	}
}

// reveal moves to a node, and undoes whatever hides it.
func (t *tree) reveal(n *model.Node) {
	if !t.filter.shows(n, nil) {
		t.setFilter(filter{})
	}
	r := t.rowOf(n)
	t.openAbove(r)
	if !t.inFocus(r) {
		t.focus, t.focusTrail = nil, nil
	}
	t.jump(r)
}

// seek reveals the next node in a direction that is wanted and that the filter shows, going round the end.
func (t *tree) seek(step int, wanted func(*model.Node) bool) bool {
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
		if n := nodes[(from+i*step+len(nodes))%len(nodes)]; wanted(n) && t.filter.shows(n, nil) {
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

func (t *tree) openAbove(r *row) {
	for above := r.parent; above != nil; above = above.parent {
		t.setOpen(above, true)
	}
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
		t.openAbove(t.cursor)
	}
	t.relocate()
}

// setFilter changes what is shown. A new filter puts the cursor on a match; the end of one leaves it where it is.
func (t *tree) setFilter(f filter) {
	f.haystacks = t.filter.haystacks
	f.apply(t.report)
	t.filter, t.filterFolds = f, nil
	if !f.active() && t.cursor != nil {
		t.openAbove(t.cursor)
		t.moveTo(t.cursor)
	}
	t.relocate()
	if f.active() && t.cursor != nil && !f.matches(t.cursor.node) {
		t.cursor = t.first()
		t.seek(1, f.matches)
	}
}

func (t *tree) filterByWords(typed string) {
	f := t.filter
	f.typed = typed
	t.setFilter(f)
}

func (t *tree) toggleProblemsOnly() {
	f := t.filter
	f.problems = !f.problems
	t.setFilter(f)
}

func (t *tree) cycleKind() {
	f := t.filter
	f.kind = f.nextKind(t.report)
	t.setFilter(f)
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
