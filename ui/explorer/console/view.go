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
func (m *Model) View() string { return m.desk.panes().Join(m.desk.leftPane, m.desk.resultPane) }

// panes gives the result all the room that the form does not need.
func (d *desk) panes() screen.Panes {
	area := d.Area()
	p := d.split.Panes(area)
	switch {
	case d.split.Zoomed:
	case p.Detail.X > 0:
		p.List.Width = min(p.List.Width, max(50, area.Width*2/5))
		p.Detail.X, p.Detail.Width = p.List.Width, area.Width-p.List.Width
	default:
		const border = 2
		needed := len(d.preface(p.List.Inner().Width, area.Height))
		if e := d.editing(); e != nil {
			needed += e.height(p.List.Inner().Width)
		}
		if !d.split.InDetail && (d.shown() == nil || d.question != nil || d.gate != nil) {
			p.List.Height = area.Height - 5
		}
		p.List.Height = max(3, min(p.List.Height, needed+border))
		p.Detail.Y, p.Detail.Height = area.Y+p.List.Height, area.Height-p.List.Height
	}
	return p
}

var verbs = map[doc.Sort]string{doc.Tool: "Call ", doc.Prompt: "Get ", doc.Resource: "Read ", doc.Template: "Read "}

func (d *desk) leftPane(at screen.Rect) string {
	inner, verb := at.Inner(), verbs[d.offer.Sort]
	switch {
	case d.message != nil:
		verb = "Ask "
	case d.list != nil:
		verb = ""
	}
	// A long name gives way to the host.
	host := paint.Line{paint.Faint.Of(" · "), paint.Accent.Of(d.peer.Host())}
	title := paint.Join(paint.Line{
		paint.Heading.Of(verb), paint.Strong.Of(d.name()),
	}.Cut(max(8, at.Width-6-host.Width())), host)
	box := screen.Box{Title: title, InUse: !d.split.InDetail}
	switch {
	case d.link.Ending == call.Running:
		box.Note = "connecting…"
	case d.offer.Destructive:
		box.Note = "destructive"
	}
	lines := d.preface(inner.Width, inner.Height)
	if e := d.editing(); e != nil {
		if e.json == nil && len(e.rows) > inner.Height/2 {
			box.Note = strings.TrimPrefix(fmt.Sprintf("%s · field %d of %d", box.Note, e.cursor.At+1, len(e.rows)),
				" · ")
		}
		return box.Around(d.Theme(), at, e.view(d.Theme(), inner, lines, box.InUse))
	}
	return box.Lines(d.Theme(), at, lines)
}

// preface returns the left pane's lines, but for those of an editor.
func (d *desk) preface(width, height int) []paint.Line {
	switch {
	case d.gate != nil:
		return d.gateLines(width)
	case d.question != nil && d.question.editor != nil:
		return append(paint.Accent.Wrap(d.peer.Host()+" asks: "+d.question.Message, width), nil)
	case d.question != nil:
		warning := paint.Warning.Wrap(d.name()+" says that it is destructive. Call it at "+d.peer.Host()+
			"? y calls it, n does not.", width)
		return slices.Concat(warning, []paint.Line{nil}, sheet.Source(d.last().request.Arguments, width))
	case d.message != nil:
		return d.messageLines(width)
	case d.list != nil:
		return d.listLines(width, height)
	}
	return nil
}

func (d *desk) messageLines(width int) []paint.Line {
	lines := []paint.Line{paint.Join(paint.Accent.Line("> "), d.message.view(width-2))}
	if d.task.Waits() && !d.last().running() {
		return append(lines, paint.Faint.Wrap("The agent has asked back. This answers it, on the same task.", width)...)
	}
	examples := d.peer.Examples()
	if examples == nil || d.attempts != nil {
		return lines
	}
	lines = append(lines, nil, paint.Faint.Line("Or start with one of its examples:"))
	const most = 8
	for i := max(0, d.opener-most); i < min(len(examples), max(most, d.opener)); i++ {
		role := paint.Plain
		if i+1 == d.opener {
			role = paint.Accent
		}
		lines = append(lines, paint.Hang(paint.Faint.Line("• "), role.Wrap(examples[i], width-2))...)
	}
	return lines
}

func (d *desk) listLines(width, height int) (lines []paint.Line) {
	if len(d.items) == 0 && d.link.Ending == call.Succeeded {
		return paint.Faint.Wrap("It lists no tool, prompt or resource.", width)
	}
	d.list.Settle(len(d.items), height)
	for i := d.list.Top; i < min(len(d.items), d.list.Top+height); i++ {
		item := d.items[i]
		words := paint.Join(paint.Plain.Line(item.Name).Fit(min(32, width/2)), paint.Line{paint.Space(1)})
		if item.Sort != doc.Tool {
			words = append(words, paint.Accent.Of(item.Sort.String()+" "))
		}
		lines = append(lines, d.list.Row(i, paint.Join(words, sheet.Gist(item.Description)), width))
	}
	return lines
}
