// Package browse is the first screen: a site's tree, and the detail of the row under the cursor.
package browse

import (
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Model is the screen's state.
type Model struct {
	screen.Frame
	split  screen.Split
	tree   tree
	needs  columns
	detail detailPane
}

// columns is the room that the longest name, with its indent, and the longest fault need.
type columns struct{ name, fault int }

// New returns the screen.
func New(f screen.Frame) screen.Screen {
	m := &Model{Frame: f}
	m.tree.show(f.Report(), nil)
	return m
}

// prepared is a report, with the slow work on it done.
type prepared struct {
	report    *model.Report
	haystacks []model.Haystack
	needs     columns
}

// Prepare returns the message that hands the screen a report. It is to be called off the main loop.
func Prepare(r *model.Report) tea.Msg {
	p := prepared{report: r, haystacks: haystacksOf(r)}
	for _, n := range r.Nodes {
		p.needs.name = max(p.needs.name, 2*n.Depth+utf8.RuneCountInString(n.Name))
		if own := n.Problem(); own != nil {
			p.needs.fault = max(p.needs.fault, len(own.Label))
		}
	}
	return p
}

// Update implements screen.Screen.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case prepared:
		m.needs = msg.needs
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
func (m *Model) View() string { return m.panes().Join(m.treePane, m.detailBox) }

// Focus implements screen.Screen.
func (m *Model) Focus() screen.Focus {
	return screen.Focus{Node: m.node(), Finding: m.finding(), Trail: m.breadcrumbs()}
}

func (m *Model) panes() screen.Panes {
	if m.node() == nil {
		return screen.Panes{List: m.Area()}
	}
	return m.split.Panes(m.Area())
}

// settle brings what is on the screen in line with the cursor and the size.
func (m *Model) settle() {
	panes := m.panes()
	m.tree.settle(panes.List.Inner().Height - len(m.banner(panes.List.Inner().Width)))
	m.detail.follow(m.tree.cursor)
	if m.detail.tab == sourceTab {
		m.openSource(panes.Detail.Inner().Height)
	}
}

func (m *Model) reveal(place screen.Place) {
	m.tree.reveal(place.Node)
	m.detail.follow(m.tree.cursor)
	m.detail.setTab(summaryTab)
	if place.Finding != nil && place.Finding.At.Line > 0 {
		m.detail.setTab(sourceTab)
	}
	m.detail.shown, m.detail.swapped, m.split.InDetail = place.Finding, false, false
}

func (m *Model) move(rows int) {
	switch t := &m.tree; {
	case m.split.InDetail:
		m.scrollDetail(rows)
	case rows == -screen.FarAway:
		t.jump(t.first())
	case rows == screen.FarAway:
		t.jump(t.last())
	default:
		t.move(rows)
	}
}

func (m *Model) breadcrumbs() (crumbs paint.Line) {
	for r := m.tree.cursor; r != nil; r = r.parent {
		crumb := paint.Plain.Line(rowName(r)).Cut(32)
		if crumbs != nil {
			crumb = append(crumb, paint.Faint.Of(" › "))
		}
		crumbs = paint.Join(crumb, crumbs)
	}
	return crumbs
}
