// Package browse is the first screen: a site's tree, and the detail of the row under the cursor.
package browse

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Model is the screen's state.
type Model struct {
	*shared
	list      treePane
	detail    detailPane
	groupings []grouping
}

// shared is what the screen and its two panes all work on.
type shared struct {
	screen.Frame
	split screen.Split
	tree  tree
}

// node returns the node under the cursor, or nil. A heading stands for its catalog.
func (s *shared) node() *model.Node {
	if s.tree.cursor == nil {
		return nil
	}
	if n := s.tree.cursor.node; isGroup(n) {
		return n.Parent
	}
	return s.tree.cursor.node
}

func (s *shared) panes() screen.Panes {
	if s.node() == nil {
		return screen.Panes{List: s.Area()}
	}
	return s.split.Panes(s.Area())
}

// New returns the screen.
func New(f screen.Frame) screen.Screen {
	s := &shared{Frame: f}
	s.tree.show(f.Report(), nil)
	return &Model{
		shared: s,
		list:   treePane{shared: s},
		detail: detailPane{shared: s, describer: about.Describer{Most: 30}},
	}
}

// prepared is a report, with the slow work on it done.
type prepared struct {
	report    *model.Report
	haystacks []model.Haystack
	columns   columns
	groupings []grouping
}

// Prepare returns the message that hands the screen a report. It is to be called off the main loop.
func Prepare(r *model.Report) tea.Msg {
	return prepared{r, haystacksOf(r), columnsOf(r), groupingsOf(r)}
}

// Update implements screen.Screen.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case prepared:
		m.list.columns, m.groupings = msg.columns, msg.groupings
		m.tree.show(msg.report, msg.haystacks)
	case tea.MouseMsg:
		m.point(msg)
	case screen.Place:
		m.reveal(msg)
	case screen.Settle:
		m.settle()
	}
	return nil
}

// View implements screen.Screen.
func (m *Model) View() string { return m.panes().Join(m.list.view, m.detail.view) }

// Focus implements screen.Screen.
func (m *Model) Focus() screen.Focus {
	spot := model.Spot{Node: m.node()}
	if r := m.tree.cursor; r != nil && r.isItem {
		spot.IsItem, spot.Index = true, r.index
	}
	focus := screen.Focus{Spot: spot, Finding: m.detail.finding(), Trail: m.list.breadcrumbs()}
	if focus.Finding != nil && (focus.Finding == m.detail.shown || spot.Node == nil) {
		focus.Findings = []*model.Finding{focus.Finding}
	} else if spot.Node != nil {
		focus.Findings = spot.Node.Findings
	}
	return focus
}

// settle brings what is on the screen in line with the cursor and the size.
func (m *Model) settle() {
	m.tree.settle(m.list.rowsArea().Height)
	m.detail.follow()
	if m.detail.tab == sourceTab {
		m.detail.openSource()
	}
}

func (m *Model) reveal(place screen.Place) {
	n := m.tree.current(place.Node)
	if n == nil {
		m.Say(paint.Faint, "The site no longer has that.")
		return
	}
	if place.IsItem {
		m.tree.setFilter(filter{})
	}
	m.tree.reveal(n)
	if r := m.tree.cursor; place.IsItem && place.Index < m.tree.childCount(r) {
		m.tree.setOpen(r, true)
		m.tree.jump(m.tree.child(r, place.Index))
	}
	m.detail.showFinding(place.Finding)
	m.split.InDetail = false
}

func (m *Model) move(rows int) {
	switch t := &m.tree; {
	case m.split.InDetail:
		m.detail.scrollBy(rows)
	case rows == -screen.FarAway:
		t.jump(t.first())
	case rows == screen.FarAway:
		t.jump(t.last())
	default:
		t.move(rows)
	}
}

func (m *Model) point(msg tea.MouseMsg) {
	panes := m.panes()
	onDetail := panes.Detail.Holds(msg)
	switch {
	case msg.Button != tea.MouseButtonLeft && onDetail:
		m.detail.scrollBy(screen.Wheel(msg))
	case msg.Button != tea.MouseButtonLeft:
		m.tree.move(screen.Wheel(msg))
	case onDetail:
		m.split.InDetail = true
		if msg.Y == panes.Detail.Y {
			m.detail.clickTab(msg.X - panes.Detail.X)
		}
	case panes.List.Inner().Holds(msg):
		m.clickRow(msg.Y - m.list.rowsArea().Y)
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
