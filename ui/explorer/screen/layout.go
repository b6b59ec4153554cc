package screen

import (
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/cardwalk/cardwalk/ui/paint"
)

const (
	// From this width two panes stand side by side.
	sideBySideWidth = 110
	maxListWidth    = 110
)

// Rect is a part of the terminal.
type Rect struct{ X, Y, Width, Height int }

// Inner returns what a border and its padding leave.
func (r Rect) Inner() Rect { return Rect{r.X + 2, r.Y + 1, max(0, r.Width-4), max(0, r.Height-2)} }

// Holds reports whether the mouse is in the rectangle.
func (r Rect) Holds(at tea.MouseMsg) bool {
	return at.X >= r.X && at.X < r.X+r.Width && at.Y >= r.Y && at.Y < r.Y+r.Height
}

// Split shares an area between a list and the detail of its row.
type Split struct {
	InDetail bool
	Zoomed   bool
	flipped  bool // laid out the other way than the width suggests
}

// Panes is where the two stand. One that is hidden is empty.
type Panes struct{ List, Detail Rect }

// Panes lays an area out.
func (s *Split) Panes(area Rect) Panes {
	p := Panes{area, area}
	switch {
	case s.Zoomed && s.InDetail:
		p.List = Rect{}
	case s.Zoomed:
		p.Detail = Rect{}
	case area.Width >= sideBySideWidth != s.flipped:
		p.List.Width = min(area.Width*53/100, maxListWidth)
		p.Detail.X, p.Detail.Width = p.List.Width, area.Width-p.List.Width
	default: // stacked, and the pane in use gets the larger share
		p.List.Height = area.Height * 58 / 100
		if s.InDetail {
			p.List.Height = max(4, area.Height*30/100)
		}
		p.Detail.Y, p.Detail.Height = area.Y+p.List.Height, area.Height-p.List.Height
	}
	return p
}

// Keys returns the keys that change the layout.
func (s *Split) Keys() []Binding {
	return Group("Panes",
		Bind("z", "z", "fill the screen with this pane", Do(func() { s.Zoomed = !s.Zoomed })).
			Hinted("zoom", s.InDetail),
		Bind("|", "|", "panes side by side, or stacked", Do(func() { s.flipped = !s.flipped })),
	)
}

// Join draws the panes that show.
func (p Panes) Join(list, detail func(Rect) string) string {
	switch {
	case p.Detail.Width == 0:
		return list(p.List)
	case p.List.Width == 0:
		return detail(p.Detail)
	case p.Detail.X > 0:
		return lipgloss.JoinHorizontal(lipgloss.Top, list(p.List), detail(p.Detail))
	}
	return lipgloss.JoinVertical(lipgloss.Left, list(p.List), detail(p.Detail))
}

// Box is a pane's border. The one in use is heavier, so that colour is not the only sign.
type Box struct {
	Title paint.Line
	Note  string
	InUse bool
}

// Lines draws the box around as many lines as fit.
func (b Box) Lines(theme *paint.Theme, at Rect, lines []paint.Line) string {
	shown := make([]paint.Line, at.Inner().Height)
	copy(shown, lines)
	return b.Around(theme, at, theme.Render(at.Inner().Width, shown...))
}

// Around draws the box around a text that fills it.
func (b Box) Around(theme *paint.Theme, at Rect, body string) string {
	role, border := paint.Faint, lipgloss.RoundedBorder()
	if b.InUse {
		role, border = paint.Accent, lipgloss.ThickBorder()
	}
	// lipgloss puts no words into a border, so it draws only the sides.
	edge := func(left, right string, before, after paint.Line) string {
		after = padded(after).Cut(at.Width - 4)
		before = padded(before).Cut(at.Width - 4 - after.Width())
		rule := paint.Line{role.Repeat(border.Top, at.Width-4-before.Width()-after.Width())}
		return theme.Render(at.Width,
			paint.Join(role.Line(left+border.Top), before, rule, after, role.Line(border.Top+right)))
	}
	sides := theme.Style(paint.Plain).Border(border, false, true).
		BorderForeground(theme.Style(role).GetForeground()).Padding(0, 1)
	return edge(border.TopLeft, border.TopRight, b.Title, nil) + "\n" + sides.Render(body) + "\n" +
		edge(border.BottomLeft, border.BottomRight, nil, paint.Faint.Line(b.Note))
}

func padded(l paint.Line) paint.Line {
	if l.Width() == 0 {
		return nil
	}
	return paint.Join(paint.Line{paint.Space(1)}, l, paint.Line{paint.Space(1)})
}

// Tabs draws some names, of which one is chosen.
func Tabs(names []string, chosen int) (line paint.Line) {
	for i, name := range names {
		if i == chosen {
			line = append(line, paint.Heading.Of("["+name+"] "))
		} else {
			line = append(line, paint.Faint.Of(" "+name+"  "))
		}
	}
	return line
}
