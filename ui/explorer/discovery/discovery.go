// Package discovery is the screen of the routes to a catalog, and of the requests in time.
package discovery

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

type discovery struct {
	screen.Frame
	cursor screen.Cursor
	routes []row
	opened *screen.Pager // the row that is open, or nil
}

// row is a line of the routes, with the attempt that it opens to.
type row struct {
	line    paint.Line
	attempt *model.Attempt // nil for a gap
}

// New returns the screen.
func New(f screen.Frame) screen.Screen { return &discovery{Frame: f} }

func (d *discovery) Focus() screen.Focus { return screen.Focus{} }

func (d *discovery) Keys() []screen.Binding {
	const group = "In Discovery"
	if d.opened != nil {
		back := screen.Bind("esc,backspace,enter,left,h", "esc", "close the row", screen.Do(func() { d.opened = nil }))
		return append(d.opened.Keys(), screen.Group(group, back.Hinted("close", true))...)
	}
	open := screen.Bind("enter,right,l", "enter", "open the row to its request and answer", screen.Do(d.open))
	moves := screen.Moves(d.Area().Inner().Height, d.cursor.Move)
	return append(moves, screen.Group(group, open.Hinted("open", true))...)
}

func (d *discovery) Update(msg tea.Msg) tea.Cmd {
	if _, is := msg.(screen.Opened); is {
		d.opened = nil
	}
	if d.opened != nil {
		return d.opened.Update(msg)
	}
	switch msg := msg.(type) {
	case tea.MouseMsg:
		if d.cursor.Point(msg, d.Area()) {
			d.open()
		}
	case screen.Settle:
		d.layOut(d.Area().Inner().Width - screen.CursorWidth)
		d.cursor.Settle(d.length(), d.Area().Inner().Height)
	}
	return nil
}

func (d *discovery) span() (start time.Time, length time.Duration) {
	r := d.Report()
	start = r.Requests[0].Exchange.Queued
	return start, max(r.LastAnswer.Sub(start), time.Millisecond)
}

func (d *discovery) layOut(width int) {
	const routeWidth = 13
	r := d.Report()
	d.routes = nil
	for _, route := range model.Routes {
		head := paint.Faint.Hang(paint.Heading.Line(string(route)).Fit(routeWidth), route.About(), width)
		for i, a := range r.Discovery {
			if a.Route != route {
				continue
			}
			attempt := paint.Indent(2, sheet.Attempt(a, r, d.Spinner(), width-2))
			for _, line := range append(head, attempt...) {
				d.routes = append(d.routes, row{line, &r.Discovery[i]})
			}
			head = nil
		}
	}
	if len(r.Requests) > 0 {
		_, length := d.span()
		legend := "     " + text.Count(len(r.Requests), "request") + " in " + text.Duration(length) +
			"   · queued  ░ connecting  █ answering"
		d.routes = append(d.routes, row{}, row{line: paint.Line{paint.Heading.Of("Requests"), paint.Faint.Of(legend)}})
	}
}

func (d *discovery) open() {
	var a model.Attempt
	switch at := d.cursor.At; {
	case at < len(d.routes) && d.routes[at].attempt != nil:
		a = *d.routes[at].attempt
	case at >= len(d.routes) && len(d.Report().Requests) > 0:
		a.Document = &model.Document{Response: d.Report().Requests[at-len(d.routes)]}
	default:
		return
	}
	d.opened = &screen.Pager{Frame: d.Frame, Text: func(width int) (title paint.Line, lines []paint.Line) {
		if a.Route != "" {
			lines = slices.Concat(paint.Plain.Wrap(a.Route.About(), width), []paint.Line{nil},
				sheet.Attempt(a, d.Report(), d.Spinner(), width), []paint.Line{nil})
		}
		title = paint.Line{paint.Heading.Of("Discovery"), paint.Faint.Of(" › " + cmp.Or(string(a.Route), "a request"))}
		return title, append(lines, sheet.Exchange(a.Document, width)...)
	}}
}

func (d *discovery) View() string {
	if d.opened != nil {
		return d.opened.View()
	}
	lines, note := d.cursor.Window(d.length(), d.Area().Inner(), d.line)
	return screen.Box{Title: paint.Heading.Line("Discovery"), Note: note, InUse: true}.Lines(d.Theme(), d.Area(), lines)
}

func (d *discovery) length() int { return len(d.routes) + len(d.Report().Requests) }

func (d *discovery) line(index, width int) paint.Line {
	if index < len(d.routes) {
		return d.routes[index].line
	}
	return d.requestLine(d.Report().Requests[index-len(d.routes)], width)
}

func (d *discovery) requestLine(r *model.Response, width int) paint.Line {
	start, span := d.span()
	role, _ := sheet.Status(r)
	status := strconv.Itoa(r.Status)
	if r.Failure != nil {
		status = " ✗ "
	} else if r.Absent() {
		role = paint.Faint
	}
	x := r.Exchange
	name := paint.Plain.Line(cmp.Or(r.Path, sheet.ShortURL(d.Report(), r.URL)))
	head := paint.Join(role.Line("  "+status+" "), name.Fit(min(width*40/100, 56)), paint.Line{paint.Space(1)})
	took := paint.Faint.Line(text.Duration(x.Ended.Sub(x.Started)))
	room := width - head.Width() - 9
	column := func(t time.Time) int { return max(0, min(room-1, int(int64(room)*int64(t.Sub(start))/int64(span)))) }
	queued, started := column(x.Queued), column(x.Started)
	connected := max(started, column(x.Connected))
	bar := paint.Line{
		paint.Space(queued), paint.Faint.Repeat("·", started-queued), paint.Faint.Repeat("░", connected-started),
		role.Repeat("█", max(1, column(x.Ended)-connected)),
	}
	return paint.Spread(paint.Join(head, bar), took, width)
}
