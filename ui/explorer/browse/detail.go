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

// detailPane describes the row under the cursor.
type detailPane struct {
	*shared
	describer about.Describer
	tab       tab
	wraps     bool // Source, its long lines
	source    *source
	laidOut   laidOut
	reading
}

// reading is the person's place in the detail of one row.
type reading struct {
	path        uint64 // of that row
	scroll, pan int
	scrolled    bool
	sought      string         // in the text, in lower case
	found       int            // the line on which it last was
	shown       *model.Finding // that Problems has sent the person to
	swapped     bool           // Source shows the other of the entry and its document
	openedAt    sourceSpot

	rung      int // of a probe, that HTTP shows
	choseRung bool
}

// follow starts afresh when the cursor has moved to another row.
func (d *detailPane) follow() {
	if r := d.tree.cursor; r != nil && r.path != d.path {
		d.reading = reading{path: r.path}
	}
}

// showFinding turns to where a finding of the row lies. It may be nil.
func (d *detailPane) showFinding(f *model.Finding) {
	d.follow()
	d.setTab(aboutTab)
	if f != nil && f.At.Line > 0 {
		d.setTab(sourceTab)
	}
	d.shown, d.swapped = f, false
}

// finding returns the finding that the person is looking at, or nil.
func (d *detailPane) finding() *model.Finding {
	switch n := d.node(); {
	case n != nil && d.shown != nil && d.shown.Node == n:
		return d.shown
	case n != nil && len(n.Findings) > 0:
		return n.Findings[0]
	case n == nil && len(d.Report().Findings) > 0:
		return d.Report().Findings[0]
	}
	return nil
}

func (d *detailPane) setTab(t tab) {
	d.tab = t
	d.scroll, d.pan = 0, 0
	d.openedAt = sourceSpot{}
}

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

func (d *detailPane) cycleTab(step int) {
	switch next := d.tab + tab(step); {
	case d.node() == nil:
	case !d.split.InDetail:
		d.split.InDetail = true
		if step < 0 {
			d.setTab(httpTab)
		}
	case next < aboutTab || next > httpTab:
		d.split.InDetail = false
		d.setTab(aboutTab)
	default:
		d.setTab(next)
	}
}

func (d *detailPane) pickTab(letter string) tea.Cmd {
	d.setTab(tab(strings.Index("IST", letter)))
	return nil
}

func (d *detailPane) moveSideways(step int) {
	if d.tab == sourceTab {
		d.pan = max(0, d.pan+8*step)
	} else if !d.stepRung(step) && step < 0 {
		d.split.InDetail = false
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

func (d *detailPane) page(at screen.Rect) screen.Page {
	r := d.tree.cursor
	if r == nil {
		return screen.Page{}
	}
	if d.showsDocument() {
		return d.sourcePage(at)
	}
	key := pageKey{
		report: d.tree.report, path: r.path, tab: d.tab, rung: d.openRung(sheet.Rungs(r.node)),
		width: at.Width, whole: d.split.InDetail || d.scrolled,
	}
	if d.laidOut.of != key {
		d.laidOut = laidOut{key, d.layOut(r, key)}
	}
	return screen.PageOf(d.laidOut.lines)
}

func (d *detailPane) layOut(r *row, key pageKey) []paint.Line {
	switch {
	case key.tab == sourceTab:
		return sheet.Source(d.definition(), key.width)
	case d.hasRungs():
		return sheet.Ladder(r.node, key.rung, key.width)
	case key.tab == httpTab && r.isItem && r.node.LinkedBy(r.index) != nil:
		return sheet.Exchange(r.node.LinkedBy(r.index), key.width)
	case key.tab == httpTab:
		return sheet.HTTP(d.node(), key.width)
	}
	thing := d.thing(r)
	if !key.whole {
		thing.Markdown, thing.Description = text.Clip(thing.Markdown, glance), text.Clip(thing.Description, glance)
	}
	return sheet.ThingWithFixes(thing, key.width)
}

func (d *detailPane) thing(r *row) about.Thing {
	switch {
	case r.isItem:
		return d.describer.Item(r.node, r.index)
	case isGroup(r.node):
		return about.Thing{Name: r.node.Name, Traits: []string{string(d.tree.by)}, Lists: d.describer.Items(r.node)}
	case r.parent == nil && r.index == 0:
		return d.describer.Site(d.tree.report, d.Overview())
	}
	return d.describer.Node(r.node)
}

// definition returns the JSON of the tool under the cursor, or nil if the row has none of its own.
func (d *detailPane) definition() []byte {
	if r := d.tree.cursor; r != nil && r.isItem {
		return d.thing(r).Definition
	}
	return nil
}

func (d *detailPane) view(at screen.Rect) string {
	lines, note := d.window(at.Inner())
	words := d.tree.filter.query
	if d.sought != "" {
		words = []string{d.sought}
	}
	for i := range lines {
		lines[i] = lines[i].Highlight(words)
	}
	if d.showsDocument() && d.openedAt.in != nil {
		note = strings.TrimSpace(d.source.caption(d.openedAt.in, at.Width-len(note)-10) + "  " + note)
	} else if !d.laidOut.of.whole && note != "" {
		note = "tab reads on"
	}
	box := screen.Box{Title: screen.Tabs(tabNames, int(d.tab)), Note: note, InUse: d.split.InDetail}
	return box.Lines(d.Theme(), at, lines)
}

func (d *detailPane) window(at screen.Rect) (lines []paint.Line, note string) {
	if !d.wraps || !d.showsDocument() {
		return d.page(at).Window(d.scroll, at.Height)
	}
	page := d.sourcePage(screen.Rect{Width: at.Width * at.Height})
	for i := d.scroll; i < page.Length && len(lines) < at.Height; i++ {
		const gutter = 4
		wrapped := page.Line(i).Wrap(at.Width - gutter)
		lines = slices.Concat(lines, wrapped[:1], paint.Indent(gutter, wrapped[1:]))
	}
	return lines, fmt.Sprintf("from %d of %d", d.scroll+1, page.Length)
}

func (d *detailPane) askText() {
	from := d.scroll
	d.Ask(screen.Question{
		Prompt: "Find: ", Hint: "in this text; then n and N go to the next and previous",
		Change: func(typed string) {
			d.sought = strings.ToLower(typed)
			d.scroll, d.found = from, from-1
			d.seekText(1)
		},
	})
}

// seekText scrolls to the next line in some direction that holds what is sought, going round the end.
func (d *detailPane) seekText(step int) {
	page := d.page(d.panes().Detail.Inner())
	if d.sought == "" {
		return
	}
	textOf := func(i int) string { return page.Line(i).String() }
	if d.showsDocument() && d.openedAt.in != nil {
		textOf = d.source.textOf
	}
	for i := 1; i <= page.Length; i++ {
		line := ((d.found+i*step)%page.Length + page.Length) % page.Length
		if strings.Contains(strings.ToLower(textOf(line)), d.sought) {
			d.found, d.scroll = line, 0
			d.scrollBy(line - 2)
			return
		}
	}
	d.Say(paint.Warning, "It is not in this text.")
}

func (d *detailPane) scrollBy(rows int) {
	inner := d.panes().Detail.Inner()
	d.scrolled = true
	page := d.page(inner)
	if d.wraps && d.showsDocument() { // the last line may fill the pane
		inner.Height = 1
	}
	d.scroll = page.Clamp(d.scroll+rows, inner.Height)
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

func (d *detailPane) hasRungs() bool {
	return d.tab == httpTab && d.node() != nil && d.node().Probed() != nil
}

// stepRung opens the next or the previous rung, and reports whether there is one.
func (d *detailPane) stepRung(step int) bool {
	if !d.hasRungs() {
		return false
	}
	rungs := sheet.Rungs(d.node())
	next := d.openRung(rungs) + step
	if next < -1 || next >= len(rungs) {
		return false
	}
	d.rung, d.choseRung = next, true
	d.scroll = 0
	return true
}
