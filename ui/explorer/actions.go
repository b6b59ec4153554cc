package explorer

import (
	"math"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/ui/paint"
)

const farAway = math.MaxInt32

func (m *Model) tree() *tree { return &m.site().tree }

// node returns the node under the cursor, or nil.
func (m *Model) node() *model.Node {
	if m.site() == nil || m.tree().cursor == nil {
		return nil
	}
	return m.tree().cursor.node
}

// finding returns the finding that the person is looking at, or nil.
func (m *Model) finding() *model.Finding {
	report := m.site().report
	if slices.Contains(m.views, problemsView) {
		return m.problems.finding(report.Groups)
	}
	if n := m.node(); n != nil && m.detail.shown != nil && m.detail.shown.Node == n {
		return m.detail.shown
	} else if n != nil && len(n.Findings) > 0 {
		return n.Findings[0]
	} else if n == nil && len(report.Findings) > 0 {
		return report.Findings[0]
	}
	return nil
}

func (m *Model) pageRows() int {
	l := m.layout()
	switch m.scope() {
	case inDetail:
		return max(2, l.detail.inner().height-1)
	case inPage:
		return max(2, l.whole.inner().height-1)
	}
	return max(2, l.list.inner().height-1)
}

func (m *Model) move(rows int) { m.moveIn(m.scope(), rows) }

func (m *Model) moveIn(where scope, rows int) {
	l := m.layout()
	switch where {
	case inTree:
		m.tree().move(rows)
	case inProblems:
		m.problems.cursor += rows
	case inDetail:
		m.detail.scroll = m.detailPage(l.detail.inner()).clamp(m.detail.scroll+rows, l.detail.inner().height)
	default:
		m.scroll = m.viewPage(l.whole.inner().width).clamp(m.scroll+rows, l.whole.inner().height)
	}
}

func (m *Model) moveToEnd(step int) {
	switch t := m.tree(); {
	case m.scope() != inTree:
		m.move(step * farAway / 2)
	case step < 0:
		t.jump(t.first())
	default:
		t.jump(t.last())
	}
}

func (m *Model) moveToSibling(step int) {
	if t := m.tree(); t.cursor != nil {
		t.jump(t.sibling(t.cursor, step))
	}
}

func (m *Model) fold(step int) {
	t := m.tree()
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

func (m *Model) activate() {
	t := m.tree()
	switch r := t.cursor; {
	case r == nil:
	case r.node.Cycle:
		t.reveal(r.node.SameAs)
	case t.childCount(r) > 0:
		t.setOpen(r, !t.isOpen(r))
		t.moveTo(r)
	case r.node.Kind == doc.KindRegistry:
		m.askQuery()
	default:
		m.inDetail = true
	}
}

func (m *Model) foldAll(step int) {
	if step < 0 {
		m.unfoldTo(1)
	} else {
		m.unfoldTo(farAway / 2)
	}
}

func (m *Model) foldToLevel(digit string) tea.Cmd {
	m.unfoldTo(int(digit[0] - '0'))
	return nil
}

func (m *Model) unfoldTo(levels int) {
	if m.tree().filter.active() {
		m.say(paint.Faint, "The filter decides what is unfolded. esc clears it.")
		return
	}
	m.tree().unfoldTo(levels)
}

func (m *Model) focusOnRow() {
	t := m.tree()
	r := t.cursor
	for r != nil && len(t.nodes(r)) == 0 {
		r = r.parent
	}
	switch {
	case r == nil:
		m.say(paint.Faint, "There is no catalog here to focus on.")
	case t.isFocus(r):
		t.setFocus(nil)
	default:
		t.setFocus(r)
	}
}

func (m *Model) hasProblems() bool { return m.site().report.Counts.Problems() > 0 || m.failsVerdict() }

func (m *Model) failsVerdict() bool {
	return slices.ContainsFunc(m.site().report.Verdicts, func(v model.Verdict) bool { return v.Result == model.Fail })
}

func (m *Model) seekProblem(step int) {
	t, counts := m.tree(), m.site().report.Counts
	from := t.cursor
	found := t.seek(step, func(n *model.Node) bool { return n.Problem() != nil })
	cameRound := !found || from != nil && from.node != nil && (t.cursor.node.ID-from.node.ID)*step <= 0
	switch {
	case cameRound && counts.Errors == 0 && m.failsVerdict(): // no red row explains the red verdict
		m.toggleView(verdictsView)
	case found:
	case !m.hasProblems():
		m.say(paint.Good, "No problems.")
	case t.filter.active() || t.focus != nil:
		m.say(paint.Faint, "No problem among the rows that are shown. esc shows all.")
	default: // they are all about the site as a whole
		m.toggleView(problemsView)
	}
}

func (m *Model) toggleProblemsOnly() {
	f := m.tree().filter
	f.problems = !f.problems
	m.tree().setFilter(f)
}

func (m *Model) cycleKind() {
	f := m.tree().filter
	f.kind = f.nextKind(m.site().report)
	m.tree().setFilter(f)
}

func (m *Model) toggleView(v view) {
	switch m.scroll = 0; {
	case m.view() == v:
		m.views = m.views[:len(m.views)-1]
	case m.view() != treeView && v != problemsView && m.views[0] == problemsView:
		m.views = []view{problemsView, v}
	default:
		m.views = []view{v}
	}
}

func (m *Model) explainRule() {
	if m.finding() == nil {
		m.say(paint.Faint, "There is no finding here to explain.")
		return
	}
	m.toggleView(explainView)
}

func (m *Model) canGoBack() bool {
	return m.scope() != inTree || m.zoomed || m.tree().filter.active() || m.tree().focus != nil
}

func (m *Model) back() {
	switch t := m.tree(); {
	case m.view() != treeView:
		m.toggleView(m.view())
	case m.inDetail || m.zoomed:
		m.inDetail, m.zoomed = false, false
	case t.filter.active():
		t.setFilter(filter{})
	default:
		t.setFocus(nil)
	}
}

func (m *Model) reload() {
	n := m.node()
	if n == nil || n.Parent == nil || m.view() != treeView {
		m.reloadAll()
		return
	}
	m.site().session.Reload(n)
	m.site().reloaded = true
	m.say(paint.Faint, "Reloading "+n.Name+"…")
}

func (m *Model) reloadAll() {
	m.site().session.ReloadAll()
	m.site().reloaded = true
	m.say(paint.Faint, "Reloading…")
}

func (m *Model) canProbe() bool { return m.node() != nil && len(m.node().ProbeRefs()) > 0 }

func (m *Model) probe() {
	switch n := m.node(); {
	case m.canProbe():
		m.site().session.Probe(n)
		m.tree().setOpen(m.tree().cursor, true)
	case n != nil && len(n.Endpoints()) > 0:
		m.say(paint.Faint, "Its endpoint is "+n.Endpoints()[0].Outcome()+".")
	default:
		m.say(paint.Faint, "There is no endpoint on this row to probe.")
	}
}

// registry returns the registry that the cursor is on, or whose result it is on, or nil.
func (m *Model) registry() *model.Node {
	for n := m.node(); n != nil; n = n.Parent {
		if n.Kind == doc.KindRegistry {
			return n
		}
	}
	return nil
}

func (m *Model) hasMoreResults() bool {
	n := m.registry()
	return n != nil && n.Search != nil && n.Search.More && !n.Search.Pending
}

func (m *Model) searchMore() {
	if !m.hasMoreResults() {
		m.say(paint.Faint, "There are no more results to get.")
		return
	}
	m.site().session.SearchMore(m.registry())
}

func (m *Model) toggleMouse() tea.Cmd {
	if m.NoMouse = !m.NoMouse; m.NoMouse {
		m.say(paint.Faint, "The mouse is off, so text can be selected.")
	} else {
		m.say(paint.Faint, "The mouse is on.")
	}
	return m.mouseMode()
}

func (m *Model) mouseMode() tea.Cmd {
	if m.NoMouse {
		return tea.DisableMouse
	}
	return tea.EnableMouseCellMotion
}
