package browse

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// node returns the node under the cursor, or nil. A heading stands for its catalog.
func (m *Model) node() *model.Node {
	if m.tree.cursor == nil {
		return nil
	}
	if n := m.tree.cursor.node; isGroup(n) {
		return n.Parent
	}
	return m.tree.cursor.node
}

// finding returns the finding that the person is looking at, or nil.
func (m *Model) finding() *model.Finding {
	report := m.Report()
	if n := m.node(); n != nil && m.detail.shown != nil && m.detail.shown.Node == n {
		return m.detail.shown
	} else if n != nil && len(n.Findings) > 0 {
		return n.Findings[0]
	} else if n == nil && len(report.Findings) > 0 {
		return report.Findings[0]
	}
	return nil
}

func (m *Model) moveToSibling(step int) {
	if t := &m.tree; t.cursor != nil {
		t.jump(t.sibling(t.cursor, step))
	}
}

func (m *Model) fold(step int) {
	t := &m.tree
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
	t := &m.tree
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
		m.split.InDetail = true
	}
}

func (m *Model) foldAll(step int) {
	if step < 0 {
		m.unfoldTo(1)
	} else {
		m.unfoldTo(screen.FarAway)
	}
}

func (m *Model) foldToLevel(digit string) tea.Cmd {
	m.unfoldTo(int(digit[0] - '0'))
	return nil
}

func (m *Model) unfoldTo(levels int) {
	if m.tree.filter.active() {
		m.Say(paint.Faint, "The filter decides what is unfolded. esc clears it.")
		return
	}
	m.tree.unfoldTo(levels)
}

func (m *Model) focusOnRow() {
	t := &m.tree
	r := t.cursor
	for r != nil && (len(t.nodes(r)) == 0 || isGroup(r.node)) {
		r = r.parent
	}
	switch {
	case r == nil:
		m.Say(paint.Faint, "There is no catalog here to focus on.")
	case t.isFocus(r):
		t.setFocus(nil)
	default:
		t.setFocus(r)
	}
}

func (m *Model) hasProblems() bool { return m.Report().Counts.Problems() > 0 || m.failsVerdict() }

func (m *Model) failsVerdict() bool {
	return slices.ContainsFunc(m.Report().Verdicts, func(v model.Verdict) bool { return v.Result == model.Fail })
}

func (m *Model) seekProblem(step int) {
	t, counts := &m.tree, m.Report().Counts
	from := t.cursor
	found := t.seek(step, func(n *model.Node) bool { return n.Problem() != nil })
	cameRound := !found || from != nil && from.node != nil && (t.cursor.node.ID-from.node.ID)*step <= 0
	switch {
	case cameRound && counts.Errors == 0 && m.failsVerdict(): // no red row explains the red verdict
		m.Open("v")
	case found:
	case !m.hasProblems():
		m.Say(paint.Good, "No problems.")
	case t.filter.active() || t.focus != nil:
		m.Say(paint.Faint, "No problem among the rows that are shown. esc shows all.")
	default: // they are all about the site as a whole
		m.Open("P")
	}
}

func (m *Model) toggleProblemsOnly() {
	f := m.tree.filter
	f.problems = !f.problems
	m.tree.setFilter(f)
}

func (m *Model) cycleKind() {
	f := m.tree.filter
	f.kind = f.nextKind(m.Report())
	m.tree.setFilter(f)
}

func (m *Model) canGoBack() bool {
	return m.split.InDetail || m.split.Zoomed || m.tree.filter.active() || m.tree.focus != nil
}

func (m *Model) back() {
	switch t := &m.tree; {
	case m.split.InDetail && m.detail.sought != "":
		m.detail.sought = ""
	case m.split.InDetail || m.split.Zoomed:
		m.split.InDetail, m.split.Zoomed = false, false
	case t.filter.active():
		t.setFilter(filter{})
	default:
		t.setFocus(nil)
	}
}

func (m *Model) askFilter() {
	m.Ask(screen.Question{
		Prompt: "/", Hint: "enter keeps the filter, esc clears it", Initial: m.tree.filter.typed, Move: m.tree.move,
		Change: func(typed string) {
			f := m.tree.filter
			f.typed = typed
			m.tree.setFilter(f)
		},
	})
}

func (m *Model) askQuery() {
	m.Ask(screen.Question{
		Prompt: "Search the registry: ", Hint: "enter asks it, esc cancels", Accept: func(typed string) tea.Cmd {
			if registry := m.registry(); typed != "" && registry != nil {
				m.Session().Search(registry, typed)
				m.tree.reveal(registry)
				m.tree.setOpen(m.tree.cursor, true)
			}
			return nil
		},
	})
}

func (m *Model) canProbe() bool { return m.node() != nil && len(m.node().ProbeRefs()) > 0 }

func (m *Model) probe() {
	switch n := m.node(); {
	case m.canProbe():
		m.Session().Probe(n)
		m.tree.setOpen(m.tree.cursor, true)
	case n != nil && len(n.Endpoints()) > 0:
		m.Say(paint.Faint, "Its endpoint is "+n.Endpoints()[0].Outcome()+".")
	default:
		m.Say(paint.Faint, "There is no endpoint on this row to probe.")
	}
}

func (m *Model) consoleHint() string {
	switch n := m.node(); {
	case n == nil:
	case slices.ContainsFunc(n.Probed(), func(v model.EndpointView) bool {
		return v.Diagnosis != nil && v.Diagnosis.Liveness == model.NeedsSignIn
	}):
		return "sign in"
	case n.Kind == doc.KindAgentCard:
		return "talk"
	}
	return "call"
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
	return n != nil && n.Search() != nil && n.Search().More && !n.Search().Pending
}

func (m *Model) searchMore() {
	if !m.hasMoreResults() {
		m.Say(paint.Faint, "There are no more results to get.")
		return
	}
	m.Session().SearchMore(m.registry())
}
