package explorer

import (
	"fmt"

	"github.com/cardwalk/cardwalk/ui/paint"
)

const (
	minWidth, minHeight = 40, 12
	// From this width the panes stand side by side.
	sideBySideWidth = 110
	maxListWidth    = 110
)

type rect struct{ x, y, width, height int }

// inner returns what the border and its padding leave.
func (r rect) inner() rect { return rect{r.x + 2, r.y + 1, max(0, r.width-4), max(0, r.height-2)} }

func (r rect) holds(x, y int) bool {
	return x >= r.x && x < r.x+r.width && y >= r.y && y < r.y+r.height
}

type layout struct {
	whole, list, detail    rect
	showsList, showsDetail bool
}

func (m *Model) layout() layout {
	top := len(m.header())
	whole := rect{0, top, m.width, max(0, m.height-top-2)}
	l := layout{whole: whole, list: whole, detail: whole, showsList: true, showsDetail: true}
	switch inDetail := m.inDetail && m.view() == treeView; {
	case m.view() == treeView && m.node() == nil:
		l.showsDetail = false
	case m.zoomed:
		l.showsList, l.showsDetail = !inDetail, inDetail
	case m.width >= sideBySideWidth != m.flipped:
		l.list.width = min(whole.width*53/100, maxListWidth)
		l.detail.x, l.detail.width = l.list.width, whole.width-l.list.width
	default: // stacked, and the pane in use gets the larger share
		if l.list.height = whole.height * 58 / 100; inDetail {
			l.list.height = max(4, whole.height*30/100)
		}
		l.detail.y, l.detail.height = whole.y+l.list.height, whole.height-l.list.height
	}
	return l
}

// page is content of any length, of which only the lines that show are made.
type page struct {
	length int
	line   func(i int) paint.Line
}

func pageOf(lines []paint.Line) page {
	return page{len(lines), func(i int) paint.Line { return lines[i] }}
}

func (p page) clamp(scroll, height int) int { return max(0, min(scroll, p.length-height)) }

// window returns the lines that show, and a note for the border if there are others.
func (p page) window(scroll, height int) (lines []paint.Line, position string) {
	scroll = p.clamp(scroll, height)
	for i := scroll; i < min(p.length, scroll+height); i++ {
		lines = append(lines, p.line(i))
	}
	if p.length > height {
		position = fmt.Sprintf("%d-%d of %d", scroll+1, scroll+len(lines), p.length)
	}
	return lines, position
}

// box draws a pane. The one in use has a heavier border, so that colour is not the only sign.
func box(r rect, title paint.Line, lines []paint.Line, note string, inUse bool) []paint.Line {
	role, parts := paint.Faint, [...]string{"╭", "╮", "╰", "╯", "─", "│"}
	if inUse {
		role, parts = paint.Accent, [...]string{"┏", "┓", "┗", "┛", "━", "┃"}
	}
	edge := func(left, right string, before, after paint.Line) paint.Line {
		after = after.Cut(r.width - 4)
		before = before.Cut(r.width - 4 - after.Width())
		return paint.Join(paint.Line{role.Of(left + parts[4])}, before, paint.Line{role.Repeat(parts[4], r.width-4-before.Width()-after.Width())}, after, paint.Line{role.Of(parts[4] + right)})
	}
	padded := func(l paint.Line) paint.Line {
		if l.Width() == 0 {
			return nil
		}
		return paint.Join(paint.Line{paint.Space(1)}, l, paint.Line{paint.Space(1)})
	}
	out := make([]paint.Line, 0, r.height)
	out = append(out, edge(parts[0], parts[1], padded(title), nil))
	left, right := paint.Line{role.Of(parts[5]), paint.Space(1)}, paint.Line{paint.Space(1), role.Of(parts[5])}
	for i := range r.inner().height {
		var content paint.Line
		if i < len(lines) {
			content = lines[i]
		}
		out = append(out, paint.Join(left, content.Fit(r.inner().width), right))
	}
	return append(out, edge(parts[2], parts[3], nil, padded(paint.Faint.Line(note))))
}
