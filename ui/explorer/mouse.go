package explorer

import tea "github.com/charmbracelet/bubbletea"

const wheelRows = 3

func (m *Model) point(msg tea.MouseMsg) {
	if m.site() == nil || m.NoMouse || m.copying || m.asking != askNothing || msg.Action != tea.MouseActionPress {
		return
	}
	l, where := m.layout(), m.scope()
	if where&onRow != 0 {
		if where = inTree; l.showsDetail && l.detail.holds(msg.X, msg.Y) {
			where = inDetail
		}
	}
	switch {
	case msg.Button == tea.MouseButtonWheelUp:
		m.moveIn(where, -wheelRows)
	case msg.Button == tea.MouseButtonWheelDown:
		m.moveIn(where, wheelRows)
	case msg.Button != tea.MouseButtonLeft:
	case where == inDetail:
		if m.inDetail = true; msg.Y == l.detail.y {
			m.detail.clickTab(msg.X - l.detail.x)
		}
	case where == inTree && l.list.inner().holds(msg.X, msg.Y):
		m.clickRow(msg.Y - l.list.inner().y - len(m.banner(l.list.inner().width)))
	case where == inProblems && l.list.inner().holds(msg.X, msg.Y):
		if clicked := m.problems.top + msg.Y - l.list.inner().y; clicked == m.problems.cursor {
			m.openProblem()
		} else {
			m.problems.cursor = clicked
		}
	}
}

func (m *Model) clickRow(line int) {
	t := m.tree()
	switch {
	case line < 0 || line >= len(t.window):
	case line == t.line && !m.inDetail:
		m.activate()
	default:
		m.inDetail = false
		t.jump(t.window[line])
	}
}
