package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

// View implements screen.Screen.
func (m *Model) View() string {
	return m.current.panes().Join(m.current.leftPane, m.current.results.view)
}

// panes gives the result all the room that the form does not need.
func (c *callee) panes() screen.Panes {
	area := c.Area()
	p := c.split.Panes(area)
	switch {
	case c.split.Zoomed:
	case p.Detail.X > 0:
		p.List.Width = min(p.List.Width, max(50, area.Width*2/5))
		p.Detail.X, p.Detail.Width = p.List.Width, area.Width-p.List.Width
	default:
		const border = 2
		needed := len(c.leftLines(p.List.Inner().Width, area.Height))
		if e := c.editing(); e != nil {
			needed += e.height(p.List.Inner().Width)
		}
		if !c.split.InDetail && (c.shown() == nil || c.question != nil || c.signIn != nil) {
			p.List.Height = area.Height - 5
		}
		p.List.Height = max(3, min(p.List.Height, needed+border))
		p.Detail.Y, p.Detail.Height = area.Y+p.List.Height, area.Height-p.List.Height
	}
	return p
}

var verbs = map[doc.Sort]string{doc.Tool: "Call ", doc.Prompt: "Get ", doc.Resource: "Read ", doc.Template: "Read "}

func (c *callee) leftPane(at screen.Rect) string {
	inner, verb := at.Inner(), verbs[c.offer.Sort]
	switch {
	case c.message != nil:
		verb = "Ask "
	case c.list != nil:
		verb = ""
	}
	// A long name gives way to the host.
	host := paint.Line{paint.Faint.Of(" · "), paint.Accent.Of(c.peer.Host())}
	name := paint.Line{paint.Heading.Of(verb), paint.Strong.Of(c.name())}
	title := paint.Join(name.Cut(max(8, at.Width-6-host.Width())), host)
	box := screen.Box{Title: title, InUse: !c.split.InDetail}
	switch {
	case c.connection.Ending == call.Running:
		box.Note = "connecting…"
	case c.offer.Destructive:
		box.Note = "destructive"
	}
	lines := c.leftLines(inner.Width, inner.Height)
	if e := c.editing(); e != nil {
		if e.json == nil && len(e.rows) > inner.Height/2 {
			position := fmt.Sprintf("field %d of %d", e.cursor.At+1, len(e.rows))
			box.Note = strings.TrimPrefix(box.Note+" · "+position, " · ")
		}
		return box.Around(c.Theme(), at, e.view(c.Theme(), inner, lines, box.InUse))
	}
	return box.Lines(c.Theme(), at, lines)
}

// leftLines returns the left pane's lines, but for those of an editor.
func (c *callee) leftLines(width, height int) []paint.Line {
	switch {
	case c.signIn != nil:
		return c.signIn.lines(width)
	case c.question != nil && c.question.editor != nil:
		return append(paint.Accent.Wrap(c.peer.Host()+" asks: "+c.question.Message, width), nil)
	case c.question != nil:
		warning := c.name() + " says that it is destructive. Call it at " + c.peer.Host() + "? y calls it, n does not."
		arguments := sheet.Source(c.last().request.Arguments, width)
		return slices.Concat(paint.Warning.Wrap(warning, width), []paint.Line{nil}, arguments)
	case c.message != nil:
		return c.messageLines(width)
	case c.list != nil:
		return c.listLines(width, height)
	}
	return nil
}

func (c *callee) messageLines(width int) []paint.Line {
	lines := []paint.Line{paint.Join(paint.Accent.Line("> "), c.message.view(width-2))}
	if c.task.Waits() && !c.last().running() {
		return append(lines, paint.Faint.Wrap("The agent has asked back. This answers it, on the same task.", width)...)
	}
	examples := c.peer.Examples()
	if examples == nil || c.attempts != nil {
		return lines
	}
	lines = append(lines, nil, paint.Faint.Line("Or start with one of its examples:"))
	const most = 8
	for i := max(0, c.example-most); i < min(len(examples), max(most, c.example)); i++ {
		role := paint.Plain
		if i+1 == c.example {
			role = paint.Accent
		}
		lines = append(lines, role.Hang(paint.Faint.Line("• "), examples[i], width)...)
	}
	return lines
}

func (c *callee) listLines(width, height int) (lines []paint.Line) {
	if len(c.items) == 0 && c.connection.Ending == call.Succeeded {
		return paint.Faint.Wrap("It lists no tool, prompt or resource.", width)
	}
	c.list.Settle(len(c.items), height)
	lines, _ = c.list.Window(len(c.items), screen.Rect{Width: width, Height: height}, func(i, _ int) paint.Line {
		item := c.items[i]
		words := paint.Join(paint.Plain.Line(item.Name).Fit(min(32, width/2)), paint.Line{paint.Space(1)})
		if item.Sort != doc.Tool {
			words = append(words, paint.Accent.Of(item.Sort.String()+" "))
		}
		return paint.Join(words, sheet.Gist(item.Description))
	})
	return lines
}
