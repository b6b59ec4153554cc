// Package browse is the first screen: a site's tree, and the detail of the row under the cursor.
package browse

import (
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Model is the screen's state.
type Model struct {
	screen.Frame
	split     screen.Split
	tree      tree
	needs     columns
	groupings []grouping
	detail    detailPane
	describer about.Describer
	laidOut   laidOut
}

// columns is the room that the longest name, with its indent, and the longest kind need.
type columns struct{ name, kind int }

// New returns the screen.
func New(f screen.Frame) screen.Screen {
	m := &Model{Frame: f, describer: about.Describer{Most: 30}}
	m.tree.show(f.Report(), nil)
	return m
}

// prepared is a report, with the slow work on it done.
type prepared struct {
	report    *model.Report
	haystacks []model.Haystack
	needs     columns
	groupings []grouping
}

// Prepare returns the message that hands the screen a report. It is to be called off the main loop.
func Prepare(r *model.Report) tea.Msg {
	p := prepared{report: r, haystacks: haystacksOf(r), groupings: groupingsOf(r)}
	for s := range r.Spots() {
		depth, name := s.Node.Depth, s.Node.Name
		if s.IsItem {
			const folded = 24 // an item that may never be unfolded widens the column only so far
			depth, name = depth+1, text.Clip(s.Node.Item(s.Index).Name, folded)
		}
		p.needs = columns{
			max(p.needs.name, 2*depth+utf8.RuneCountInString(name)), max(p.needs.kind, len(s.Node.Label())),
		}
	}
	return p
}

// Update implements screen.Screen.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case prepared:
		m.needs, m.groupings = msg.needs, msg.groupings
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
	spot := model.Spot{Node: m.node()}
	if r := m.tree.cursor; r != nil && r.isItem {
		spot.IsItem, spot.Index = true, r.index
	}
	focus := screen.Focus{Spot: spot, Finding: m.finding(), Trail: m.breadcrumbs()}
	if focus.Finding != nil && (focus.Finding == m.detail.shown || spot.Node == nil) {
		focus.Findings = []*model.Finding{focus.Finding}
	} else if spot.Node != nil {
		focus.Findings = spot.Node.Findings
	}
	return focus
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
	m.detail.follow(m.tree.cursor)
	m.detail.setTab(aboutTab)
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
