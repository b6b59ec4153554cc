package browse

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

type tab int

const (
	aboutTab tab = iota
	sourceTab
	httpTab
)

var tabNames = []string{"About", "Source", "HTTP"}

// detailPane is the state of the pane that describes the row under the cursor.
type detailPane struct {
	tab         tab
	path        uint64 // of that row
	scroll, pan int
	scrolled    bool
	wraps       bool           // Source, its long lines
	sought      string         // in the text, in lower case
	found       int            // the line on which it last was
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
		*d = detailPane{tab: d.tab, wraps: d.wraps, path: r.path, source: d.source}
	}
}

func (d *detailPane) setTab(t tab) { d.tab, d.scroll, d.pan, d.openedAt = t, 0, 0, sourceSpot{} }

func (d *detailPane) clickTab(x int) {
	x -= len("+- ")
	for i, name := range tabNames {
		x -= len("[" + name + "] ")
		if x < 0 {
			d.setTab(tab(i))
			return
		}
	}
}

func (m *Model) cyclePane(step int) {
	switch next := m.detail.tab + tab(step); {
	case m.node() == nil:
	case !m.split.InDetail:
		m.split.InDetail = true
		if step < 0 {
			m.detail.setTab(httpTab)
		}
	case next < aboutTab || next > httpTab:
		m.split.InDetail = false
		m.detail.setTab(aboutTab)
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

// laidOut is the last page that was made whole, which most keys leave as it is.
type laidOut struct {
	of    pageKey
	lines []paint.Line
}

type pageKey struct {
	report *model.Report
	path   uint64
	tab    tab
	rung   int
	width  int
	whole  bool
}

// glance is as much of a text as a pane shows before it is scrolled.
// A cursor that passes over long texts lays out no more.
const glance = 5 << 10

func (m *Model) detailPage(at screen.Rect) screen.Page {
	r, d := m.tree.cursor, &m.detail
	if r == nil {
		return screen.Page{}
	}
	if d.tab == sourceTab && m.definition() == nil {
		return m.sourcePage(at)
	}
	key := pageKey{
		m.tree.report, r.path, d.tab, d.openRung(sheet.Rungs(r.node)), at.Width, m.split.InDetail || d.scrolled,
	}
	if m.laidOut.of != key {
		m.laidOut = laidOut{key, m.layOut(r, key)}
	}
	return screen.PageOf(m.laidOut.lines)
}

func (m *Model) layOut(r *row, key pageKey) []paint.Line {
	switch {
	case key.tab == sourceTab:
		return sheet.Source(m.definition(), key.width)
	case m.hasRungs():
		return sheet.Ladder(r.node, key.rung, key.width)
	case key.tab == httpTab && r.isItem && r.node.LinkedBy(r.index) != nil:
		return sheet.Exchange(r.node.LinkedBy(r.index), key.width)
	case key.tab == httpTab:
		return sheet.HTTP(m.node(), key.width)
	}
	thing := m.thing(r)
	if !key.whole {
		thing.Markdown, thing.Description = text.Clip(thing.Markdown, glance), text.Clip(thing.Description, glance)
	}
	return sheet.ThingWithFixes(thing, key.width)
}

func (m *Model) thing(r *row) about.Thing {
	switch {
	case r.isItem:
		return m.describer.Item(r.node, r.index)
	case isGroup(r.node):
		return about.Thing{Name: r.node.Name, Traits: []string{string(m.tree.by)}, Lists: m.describer.Items(r.node)}
	case r.parent == nil && r.index == 0:
		return m.describer.Site(m.tree.report, m.Overview())
	}
	return m.describer.Node(r.node)
}

// definition returns the JSON of the tool under the cursor, or nil if the row has none of its own.
func (m *Model) definition() []byte {
	if r := m.tree.cursor; r != nil && r.isItem {
		return m.thing(r).Definition
	}
	return nil
}

func (m *Model) detailBox(at screen.Rect) string {
	d := &m.detail
	lines, note := m.detailWindow(at.Inner())
	words := m.tree.filter.query
	if d.sought != "" {
		words = []string{d.sought}
	}
	for i := range lines {
		lines[i] = lines[i].Highlight(words)
	}
	if d.tab == sourceTab && d.openedAt.in != nil && m.definition() == nil {
		note = strings.TrimSpace(d.source.caption(d.openedAt.in, at.Width-len(note)-10) + "  " + note)
	} else if !m.laidOut.of.whole && note != "" {
		note = "tab reads on"
	}
	return screen.Box{
		Title: screen.Tabs(tabNames, int(d.tab)), Note: note, InUse: m.split.InDetail,
	}.Lines(m.Theme(), at, lines)
}

func (m *Model) wrapsSource() bool {
	return m.detail.wraps && m.detail.tab == sourceTab && m.definition() == nil
}

func (m *Model) detailWindow(at screen.Rect) (lines []paint.Line, note string) {
	if !m.wrapsSource() {
		return m.detailPage(at).Window(m.detail.scroll, at.Height)
	}
	page := m.sourcePage(screen.Rect{Width: at.Width * at.Height})
	for i := m.detail.scroll; i < page.Length && len(lines) < at.Height; i++ {
		const gutter = 4
		wrapped := page.Line(i).Wrap(at.Width - gutter)
		lines = slices.Concat(lines, wrapped[:1], paint.Hang(paint.Line{paint.Space(gutter)}, wrapped[1:]))
	}
	return lines, fmt.Sprintf("from %d of %d", m.detail.scroll+1, page.Length)
}

func (m *Model) askText() {
	from := m.detail.scroll
	m.Ask(screen.Question{
		Prompt: "Find: ", Hint: "in this text; then n and N go to the next and previous", Change: func(typed string) {
			m.detail.sought, m.detail.scroll, m.detail.found = strings.ToLower(typed), from, from-1
			m.seekText(1)
		},
	})
}

// seekText scrolls to the next line in some direction that holds what is sought, going round the end.
func (m *Model) seekText(step int) {
	d, page := &m.detail, m.detailPage(m.panes().Detail.Inner())
	if d.sought == "" {
		return
	}
	textOf := func(i int) string { return page.Line(i).String() }
	if d.tab == sourceTab && d.openedAt.in != nil && m.definition() == nil {
		textOf = d.source.textOf
	}
	for i := 1; i <= page.Length; i++ {
		line := ((d.found+i*step)%page.Length + page.Length) % page.Length
		if strings.Contains(strings.ToLower(textOf(line)), d.sought) {
			d.found, d.scroll = line, 0
			m.scrollDetail(line - 2)
			return
		}
	}
	m.Say(paint.Warning, "It is not in this text.")
}

func (m *Model) scrollDetail(rows int) {
	inner := m.panes().Detail.Inner()
	m.detail.scrolled = true
	page := m.detailPage(inner)
	if m.wrapsSource() { // the last line may fill the pane
		inner.Height = 1
	}
	m.detail.scroll = page.Clamp(m.detail.scroll+rows, inner.Height)
}

// openRung returns which rung the HTTP pane shows: the one that was chosen, or else the worst.
// -1 is the node's own document.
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
	return m.detail.tab == httpTab && m.node() != nil && m.node().Probed() != nil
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
