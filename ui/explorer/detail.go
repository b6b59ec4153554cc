package explorer

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/ui/paint"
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
	case !m.inDetail:
		if m.inDetail = true; step < 0 {
			m.detail.setTab(httpTab)
		}
	case next < summaryTab || next > httpTab:
		m.inDetail = false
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
		m.inDetail = false
	}
}

func (m *Model) detailPage(at rect) page {
	r := m.tree().cursor
	switch {
	case r == nil:
		return page{}
	case m.detail.tab == sourceTab:
		return m.sourcePage(at)
	case m.hasRungs():
		return pageOf(ladderLines(r.node, &m.detail, at.width))
	case m.detail.tab == httpTab:
		return pageOf(httpLines(r.node, at.width))
	case r.isItem:
		return pageOf(itemLines(r.node.Item(r.index), at.width, m.tree().filter.query))
	}
	return pageOf(summaryLines(r.node, at.width, m.tree().filter.query))
}

func (m *Model) detailBox(at rect) []paint.Line {
	var title paint.Line
	for i, name := range tabNames {
		if tab(i) == m.detail.tab {
			title = append(title, paint.Heading.Of("["+name+"] "))
		} else {
			title = append(title, paint.Faint.Of(" "+name+"  "))
		}
	}
	lines, note := m.detailPage(at.inner()).window(m.detail.scroll, at.inner().height)
	if m.detail.tab == sourceTab && m.detail.openedAt.in != nil {
		note = strings.TrimSpace(m.detail.source.caption(m.detail.openedAt.in, at.width-len(note)-10) + "  " + note)
	}
	return box(at, title, lines, note, m.inDetail)
}
