package screen

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/ui/paint"
)

// Page is content of any length, of which only the lines that show are made.
type Page struct {
	Length int
	Line   func(i int) paint.Line
}

// PageOf returns a page of lines that are made already.
func PageOf(lines []paint.Line) Page {
	return Page{Length: len(lines), Line: func(i int) paint.Line { return lines[i] }}
}

// Clamp keeps a scroll position on the page.
func (p Page) Clamp(scroll, height int) int { return max(0, min(scroll, p.Length-height)) }

// Window returns the lines that show, and a note for the border if there are others.
func (p Page) Window(scroll, height int) (lines []paint.Line, note string) {
	scroll = p.Clamp(scroll, height)
	for i := scroll; i < min(p.Length, scroll+height); i++ {
		lines = append(lines, p.Line(i))
	}
	return lines, position(scroll, height, p.Length)
}

func position(scroll, height, length int) string {
	if length <= height {
		return ""
	}
	return fmt.Sprintf("%d-%d of %d", scroll+1, scroll+height, length)
}

// Cursor is a place in a list, with the first row that shows.
type Cursor struct{ At, Top int }

// CursorWidth is what the cursor takes of each row.
const CursorWidth = 2

// Settle keeps the cursor on the list, and in sight.
func (c *Cursor) Settle(length, height int) {
	c.At = max(0, min(c.At, length-1))
	c.Top = max(0, min(max(c.Top, c.At-height+1), c.At, length-height))
}

// Move moves by some rows. The cursor must then be settled.
func (c *Cursor) Move(rows int) { c.At += rows }

// Point follows the mouse in a pane, and reports whether the row under the cursor was clicked.
func (c *Cursor) Point(msg tea.MouseMsg, pane Rect) (again bool) {
	if msg.Button != tea.MouseButtonLeft || !pane.Inner().Holds(msg) {
		c.Move(Wheel(msg))
		return false
	}
	clicked := c.Top + msg.Y - pane.Inner().Y
	again = clicked == c.At
	c.At = clicked
	return again
}

// Window returns the rows of a list that show in a pane, with the cursor on its own, and a note for the border.
func (c *Cursor) Window(length int, inner Rect, row func(i, width int) paint.Line) (lines []paint.Line, note string) {
	marked := func(i int) paint.Line {
		line := row(i, inner.Width-CursorWidth)
		if i == c.At {
			return paint.Join(paint.Plain.Line("> "), line).Fit(inner.Width).Selected()
		}
		return paint.Join(paint.Line{paint.Space(CursorWidth)}, line)
	}
	return Page{length, marked}.Window(c.Top, inner.Height)
}
