package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/form"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

// formLines lays the form out: its rows, what there is to say of the one in focus, and what it sends.
func (e *editor) formLines(width, height int, inUse bool) []paint.Line {
	below := e.fieldHelp(width)
	sends := sheet.JSON(text.EscapeJSON([]byte(text.Clip(string(e.form.JSON()), 4000))), false)
	sent := paint.Hang(paint.Faint.Line("Sends "), sends.Wrap(width-len("Sends ")))
	if room := max(min(3, height/3), height-len(e.rows)-len(below)-1, 1); len(sent) > room {
		sent = append(sent[:room-1], paint.Join(sent[room-1].Cut(width-2), paint.Faint.Line(" …")))
	}
	below = append(below[:max(0, min(len(below), height-len(sent)-min(len(e.rows), 3)))], sent...)
	room := height - len(below)
	if room > len(e.rows) && e.rows != nil {
		below, room = append([]paint.Line{nil}, below...), room-1
	}
	e.cursor.Settle(len(e.rows), room)
	shown := e.rows[min(e.cursor.Top, len(e.rows)):max(0, min(len(e.rows), e.cursor.Top+room))]
	column := 0
	for _, f := range e.rows {
		column = max(column, min(label(f).Width()+2, width*2/5))
	}
	var lines []paint.Line
	for _, f := range shown {
		lines = append(lines, e.row(f, column, width, inUse && f == e.field()))
	}
	return append(lines, below...)
}

func label(f *form.Field) paint.Line {
	name := paint.Line{paint.Space(2 * f.Depth), paint.Strong.Of(f.Name)}
	switch {
	case f.IsVariant():
		return nil
	case f.IsItem() && !f.Sent():
		name[1] = paint.Faint.Of("+")
	case f.Required:
		name = append(name, paint.Accent.Of("*"))
	}
	return name
}

func (e *editor) problemOf(f *form.Field) *form.Problem {
	at := slices.IndexFunc(e.problems, func(p form.Problem) bool {
		return p.Field == f && (e.marksMissing || !p.Missing)
	})
	if at < 0 {
		return nil
	}
	return &e.problems[at]
}

func (e *editor) row(f *form.Field, column, width int, inFocus bool) paint.Line {
	lead := paint.Line{paint.Space(2)}
	if e.problemOf(f) != nil {
		lead = paint.Error.Line("✗ ")
	} else if inFocus {
		lead = paint.Accent.Line("> ")
	}
	room := width - column - 2
	value := valueOf(f)
	switch {
	case inFocus && f.IsTyped() && f.Typed == "":
		value = paint.Join(e.line.view(room), value)
	case inFocus && f.IsTyped():
		value = e.line.view(room)
	case inFocus && (f.Kind == form.Choice || f.Kind == form.Union):
		value = paint.Join(paint.Accent.Line("‹ "), value.Cut(room-4), paint.Accent.Line(" ›"))
	}
	return paint.Join(lead, label(f).Cut(column-1).Fit(column), value)
}

func valueOf(f *form.Field) paint.Line {
	switch holds := f.Kind == form.Object || f.Kind == form.List; {
	case f.Presence == form.Null:
		return paint.Literal.Line("null")
	case f.Kind == form.Union:
		return paint.Line{paint.Faint.Of("as "), paint.Plain.Of(f.Variant().Name)}
	case holds && f.Folded && f.Sent():
		return paint.Plain.Line("▸ filled in")
	case holds && f.Folded:
		return paint.Faint.Line("▸ not sent")
	case holds && f.Sent():
		return paint.Literal.Line(map[form.Kind]string{form.Object: "{ }", form.List: "[ ]"}[f.Kind])
	case !f.Sent() && f.Default != "":
		return paint.Faint.Line("not sent (default " + f.Default + ")")
	case !f.Sent() && f.IsItem():
		return paint.Faint.Line("another item")
	case !f.Sent() && f.IsFixed():
		return paint.Faint.Line("not sent; → makes it " + f.Options[0].Label)
	case !f.Sent() && f.IsNeeded():
		return paint.Faint.Line("required")
	case !f.Sent():
		return paint.Faint.Line("not sent")
	case f.Kind == form.Choice:
		return paint.Plain.Line(f.Options[f.Chosen].Label)
	case f.Typed == "":
		return paint.Literal.Line(`""`)
	}
	return paint.Plain.Line(toPictures.Replace(f.Typed))
}

// fieldHelp is always as high for one form, so that the rows stand still.
func (e *editor) fieldHelp(width int) []paint.Line {
	f := e.field()
	if f == nil {
		return paint.Faint.Wrap("It takes no arguments.", width)
	}
	const height = 3
	words := f.Words()
	kind := strings.TrimSuffix(words.Type+", "+words.Limits, ", ")
	if f.Kind == form.Free {
		kind += ", as JSON"
	}
	lines := []paint.Line{paint.Literal.Line(kind)}
	if p := cmp.Or(e.problemOf(f), e.problemOf(nil)); p != nil {
		lines = paint.Error.Wrap(p.Error(), width)
	}
	if words.Description != "" {
		lines = append(lines, paint.Faint.Wrap(words.Description, width)...)
	}
	return append(lines, make([]paint.Line, height)...)[:height]
}

// height returns how many lines the editor could use.
func (e *editor) height(width int) int {
	if e.json != nil {
		return max(e.json.LineCount(), 5) + 2
	}
	return len(e.rows) + len(e.fieldHelp(width)) + 2 + len(e.form.JSON())/max(1, width-8)
}

// view fills a pane, below some lines.
func (e *editor) view(theme *paint.Theme, at screen.Rect, above []paint.Line, inUse bool) string {
	above = above[:max(0, min(len(above), at.Height-min(e.height(at.Width), at.Height*2/3)))]
	room := at.Height - len(above)
	if e.json == nil {
		lines := make([]paint.Line, at.Height)
		copy(lines, slices.Concat(above, e.formLines(at.Width, room, inUse)))
		return theme.Render(at.Width, lines...)
	}
	remark := paint.Faint.Line("It is sent as it stands. ctrl+j breaks a line.")
	if e.remark != "" {
		remark = paint.Warning.Line(e.remark)
	}
	var parts []string
	if len(above) > 0 {
		parts = append(parts, theme.Render(at.Width, above...))
	}
	if room > 1 {
		e.json.SetWidth(at.Width)
		e.json.SetHeight(room - 1)
		e.json.Cursor.Style = theme.Style(paint.Plain)
		e.json.View()                   // which tells it its own length,
		*e.json, _ = e.json.Update(nil) // so that it can scroll to its cursor
		parts = append(parts, e.json.View())
	}
	return strings.Join(append(parts, theme.Render(at.Width, remark)), "\n")
}
