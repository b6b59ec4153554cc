package browse

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/ui/explorer/screen"
)

func (m *Model) point(msg tea.MouseMsg) {
	panes := m.panes()
	onDetail := panes.Detail.Holds(msg)
	switch {
	case msg.Button != tea.MouseButtonLeft && onDetail:
		m.scrollDetail(screen.Wheel(msg))
	case msg.Button != tea.MouseButtonLeft:
		m.tree.move(screen.Wheel(msg))
	case onDetail:
		m.split.InDetail = true
		if msg.Y == panes.Detail.Y {
			m.detail.clickTab(msg.X - panes.Detail.X)
		}
	case panes.List.Inner().Holds(msg):
		m.clickRow(msg.Y - panes.List.Inner().Y - len(m.banner(panes.List.Inner().Width)))
	}
}

func (m *Model) clickRow(line int) {
	t := &m.tree
	switch {
	case line < 0 || line >= len(t.window):
	case line == t.line && !m.split.InDetail:
		m.activate()
	default:
		m.split.InDetail = false
		t.jump(t.window[line])
	}
}
