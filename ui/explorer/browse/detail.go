package browse

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

type tab int

const (
	summaryTab tab = iota
	sourceTab
	httpTab
)

var tabNames = []string{"Summary", "Source", "HTTP"}

// detailPane is the state of the pane that describes the row under the cursor.
type detailPane struct {
	tab         tab
	path        uint64 // of that row
	scroll, pan int
	shown       *model.Finding // that Problems has sent the person to
	swapped     bool           // Source shows the other of the entry and its document

	rung      int // of a probe, that HTTP shows
	choseRung bool

	source   *source
	openedAt sourceSpot
}

// follow starts afresh when the cursor has moved to another row.
func (d *detailPane) follow(r *row) {
	if r != nil && r.path != d.path {
		*d = detailPane{tab: d.tab, path: r.path, source: d.source}
	}
}

func (d *detailPane) setTab(t tab) { d.tab, d.scroll, d.pan, d.openedAt = t, 0, 0, sourceSpot{} }

func (d *detailPane) clickTab(x int) {
	x -= len("+- ")
	for i, name := range tabNames {
		if x -= len("[" + name + "] "); x < 0 {
			d.setTab(tab(i))
			return
		}
	}
}

func (m *Model) cyclePane(step int) {
	switch next := m.detail.tab + tab(step); {
	case m.node() == nil:
	case !m.split.InDetail:
		if m.split.InDetail = true; step < 0 {
			m.detail.setTab(httpTab)
		}
	case next < summaryTab || next > httpTab:
		m.split.InDetail = false
		m.detail.setTab(summaryTab)
	default:
		m.detail.setTab(next)
	}
}

func (m *Model) pickTab(letter string) tea.Cmd {
	m.detail.setTab(tab(strings.Index("IST", letter)))
	return nil
}

func (m *Model) pan(step int) {
	if m.detail.tab == sourceTab {
		m.detail.pan = max(0, m.detail.pan+8*step)
	} else if !m.stepRung(step) && step < 0 {
		m.split.InDetail = false
	}
}

func (m *Model) detailPage(at screen.Rect) screen.Page {
	r := m.tree.cursor
	switch {
	case r == nil:
		return screen.Page{}
	case m.detail.tab == sourceTab:
		return m.sourcePage(at)
	case m.hasRungs():
		return screen.PageOf(sheet.Ladder(r.node, m.detail.openRung(sheet.Rungs(r.node)), at.Width))
	case m.detail.tab == httpTab:
		return screen.PageOf(sheet.HTTP(r.node, at.Width))
	case r.isItem:
		return screen.PageOf(sheet.Item(r.node.Item(r.index), at.Width, m.tree.filter.query))
	}
	return screen.PageOf(sheet.Summary(r.node, at.Width, m.tree.filter.query))
}

func (m *Model) detailBox(at screen.Rect) string {
	var title paint.Line
	for i, name := range tabNames {
		if tab(i) == m.detail.tab {
			title = append(title, paint.Heading.Of("["+name+"] "))
		} else {
			title = append(title, paint.Faint.Of(" "+name+"  "))
		}
	}
	lines, note := m.detailPage(at.Inner()).Window(m.detail.scroll, at.Inner().Height)
	if m.detail.tab == sourceTab && m.detail.openedAt.in != nil {
		note = strings.TrimSpace(m.detail.source.caption(m.detail.openedAt.in, at.Width-len(note)-10) + "  " + note)
	}
	return screen.Box{Title: title, Note: note, InUse: m.split.InDetail}.Lines(m.Theme(), at, lines)
}

func (m *Model) scrollDetail(rows int) {
	inner := m.panes().Detail.Inner()
	m.detail.scroll = m.detailPage(inner).Clamp(m.detail.scroll+rows, inner.Height)
}

// openRung returns which rung the HTTP pane shows: the one that was chosen, or else the worst. -1 is the node's own document.
func (d *detailPane) openRung(rungs []*model.Rung) int {
	if d.choseRung {
		return min(d.rung, len(rungs)-1)
	}
	open, worst := -1, rules.Note
	for i, r := range rungs {
		if r.Severity() > worst {
			open, worst = i, r.Severity()
		}
	}
	return open
}

func (m *Model) hasRungs() bool {
	return m.detail.tab == httpTab && m.node() != nil && m.node().Probed != nil
}

// stepRung opens the next or the previous rung, and reports whether there is one.
func (m *Model) stepRung(step int) bool {
	if !m.hasRungs() {
		return false
	}
	rungs := sheet.Rungs(m.node())
	next := m.detail.openRung(rungs) + step
	if next < -1 || next >= len(rungs) {
		return false
	}
	m.detail.rung, m.detail.choseRung, m.detail.scroll = next, true, 0
	return true
}
