package browse

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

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

func (m *Model) unfoldToDigit(digit string) tea.Cmd {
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

func (m *Model) cycleGrouping() {
	t, n := &m.tree, m.node()
	if len(m.groupings) == 1 && t.by == "" {
		m.Say(paint.Faint, "The entries do not differ by kind, tag or publisher.")
		return
	}
	t.by = m.groupings[(slices.Index(m.groupings, t.by)+1)%len(m.groupings)]
	clear(t.groups)
	t.setFocus(nil)
	t.reveal(n)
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
		Prompt: "/", Hint: "enter keeps the filter, esc clears it", Initial: m.tree.filter.typed,
		Move: m.tree.move, Change: m.tree.filterByWords,
	})
}
