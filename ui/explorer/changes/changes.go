// Package changes is the screen that lays a site over an older one.
package changes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/compare"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/report"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

type changeList struct {
	screen.Frame
	split  screen.Split
	cursor screen.Cursor
	scroll int
	all    bool // unchanged resources are listed too

	diff *compare.Diff // nil until the walk has ended
	rows []*compare.Row

	page      screen.Page // of the row under the cursor
	pageRow   *compare.Row
	pageWidth int
}

// New returns the screen.
func New(f screen.Frame) screen.Screen { return &changeList{Frame: f} }

func (c *changeList) row() *compare.Row {
	if len(c.rows) == 0 {
		return nil
	}
	return c.rows[min(max(0, c.cursor.At), len(c.rows)-1)]
}

// pickRows takes the rows that have changes, and those above them.
func (c *changeList) pickRows() {
	c.rows = nil
	if c.diff == nil {
		return
	}
	wanted := -1 // the depth of the latest row that is listed
	for _, row := range slices.Backward(c.diff.Rows) {
		if c.all || row.Changes != nil || row.Depth < wanted {
			c.rows = append(c.rows, row)
			wanted = row.Depth
		}
	}
	slices.Reverse(c.rows)
}

func (c *changeList) toggleAll() {
	c.all = !c.all
	c.pickRows()
}

// Keys implements screen.Screen.
func (c *changeList) Keys() []screen.Binding {
	own := screen.Group("In Changes",
		screen.Bind("tab", "tab", "to the other pane", screen.Do(func() { c.split.InDetail = !c.split.InDetail })).
			Hinted("pane", true),
		screen.Bind("a", "a", "with or without what has not changed", screen.Do(c.toggleAll)).Hinted("all", true),
		screen.Bind("enter", "enter", "show it in the tree", screen.Do(c.reveal)).
			If(c.row() != nil && c.row().New != nil).Hinted("show in the tree", true),
	)
	return slices.Concat(screen.Moves(c.panes().List.Inner().Height, c.move), c.split.Keys(), own)
}

func (c *changeList) move(rows int) {
	if c.split.InDetail {
		c.scroll += rows
	} else {
		c.cursor.Move(rows)
	}
}

func (c *changeList) reveal() {
	if row := c.row(); row != nil && row.New != nil {
		c.Reveal(screen.Place{Spot: model.Spot{Node: row.New}})
	}
}

func (c *changeList) panes() screen.Panes { return c.split.Panes(c.Area()) }

func (c *changeList) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.MouseMsg:
		if c.panes().Detail.Holds(msg) {
			c.scroll += screen.Wheel(msg)
		} else if c.cursor.Point(msg, c.panes().List) {
			c.reveal()
		}
	case screen.Settle:
		if c.diff != c.Diff() {
			c.diff = c.Diff()
			c.pickRows()
		}
		c.cursor.Settle(len(c.rows), c.panes().List.Inner().Height)
		inner := c.panes().Detail.Inner()
		if row := c.row(); row != c.pageRow || inner.Width != c.pageWidth {
			c.page = screen.PageOf(describe(row, max(20, inner.Width)))
			c.pageRow, c.pageWidth = row, inner.Width
			c.scroll = 0
		}
		c.scroll = c.page.Clamp(c.scroll, inner.Height)
	}
	return nil
}

func (c *changeList) Focus() screen.Focus { return screen.Focus{} }

func (c *changeList) View() string { return c.panes().Join(c.list, c.detail) }

func (c *changeList) list(at screen.Rect) string {
	box, inner := screen.Box{Title: paint.Heading.Line("Changes"), InUse: !c.split.InDetail}, at.Inner()
	if c.diff == nil {
		return box.Lines(c.Theme(), at,
			paint.Faint.Wrap("Nothing can be compared until the site has been read.", inner.Width))
	}
	box.Title = append(box.Title,
		paint.Faint.Of(" since "+cmp.Or(c.diff.Old.Recording, c.diff.Old.Target)+": "+report.DiffTotals(c.diff)))
	if len(c.rows) == 0 {
		return box.Lines(c.Theme(), at, paint.Good.Wrap("Nothing has changed. esc shows the site.", inner.Width))
	}
	var lines []paint.Line
	lines, box.Note = c.cursor.Window(len(c.rows), inner, c.line)
	return box.Lines(c.Theme(), at, lines)
}

func (c *changeList) line(index, width int) paint.Line {
	row := c.rows[index]
	indent := paint.Space(2 * min(row.Depth, 8))
	if row.Changes == nil {
		return paint.Line{indent, paint.Faint.Of("· " + row.Node().Name)}
	}
	first := row.Changes[0]
	sign, role := sheet.LevelSign(first.Level)
	what := strings.TrimPrefix(first.Item+": "+first.What, ": ")
	if more := len(row.Changes) - 1; more > 0 {
		what = fmt.Sprintf("%s +%d", what, more)
	}
	name := paint.Line{indent, role.Of(sign + " "), paint.Plain.Of(row.Node().Name)}
	return paint.Join(name.Fit(min(width*2/5, 40)), role.Line(" "+what))
}

func describe(row *compare.Row, width int) (lines []paint.Line) {
	if row == nil {
		return nil
	}
	lines = append(paint.Heading.Wrap(row.Node().Name, width), paint.Faint.Wrap(row.Node().Identifier(), width)...)
	if row.Changes == nil {
		return append(lines, nil, paint.Faint.Line("It has not changed itself."))
	}
	for _, change := range row.Changes {
		sign, role := sheet.LevelSign(change.Level)
		title := paint.Join(role.Line(string(change.Level)+" "), sheet.Change(change))
		lines = append(append(lines, nil), paint.Hang(role.Line(sign+" "), title.Wrap(width-2))...)
		if difference := sheet.Difference(change); difference != nil {
			lines = append(lines, paint.Indent(2, difference.Wrap(width-2))...)
		}
	}
	return lines
}

func (c *changeList) detail(at screen.Rect) string {
	lines, note := c.page.Window(c.scroll, at.Inner().Height)
	box := screen.Box{Title: paint.Heading.Line("What differs"), Note: note, InUse: c.split.InDetail}
	return box.Lines(c.Theme(), at, lines)
}
