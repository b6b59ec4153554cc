// Package discovery is the screen of the routes to a catalog, and of the requests in time.
package discovery

import (
	tea "github.com/charmbracelet/bubbletea"

	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

type discovery struct {
	screen.Frame
	scroll int
}

// New returns the screen.
func New(f screen.Frame) screen.Screen { return &discovery{Frame: f} }

func (d *discovery) Keys() []screen.Binding { return screen.Moves(d.Area().Inner().Height, d.move) }
func (d *discovery) Focus() screen.Focus    { return screen.Focus{} }
func (d *discovery) move(rows int)          { d.scroll = d.page().Clamp(d.scroll+rows, d.Area().Inner().Height) }

func (d *discovery) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.Opened:
		d.scroll = 0
	case tea.MouseMsg:
		d.move(screen.Wheel(msg))
	}
	return nil
}

func (d *discovery) View() string {
	lines, note := d.page().Window(d.scroll, d.Area().Inner().Height)
	return screen.Box{Title: paint.Heading.Line("Discovery"), Note: note, InUse: true}.Lines(d.Theme(), d.Area(), lines)
}

// shortURL leaves out what every URL of the site has in common.
func shortURL(r *model.Report, url string) string {
	if home := address.Origin(r.URL); address.Origin(url) == home && home != "" {
		return url[len(home):]
	}
	return strings.TrimPrefix(url, "https://")
}

// AttemptLine says in a line what discovery tried, and what came of it.
func AttemptLine(f screen.Frame, a model.Attempt, width int) paint.Line {
	glyph, role := paint.Faint.Of("–"), paint.Faint
	if a.Found {
		glyph, role = paint.Good.Of("✓"), paint.Plain
	} else if a.Pending {
		glyph = f.Spinner()
	}
	return paint.Join(paint.Line{paint.Space(2), glyph, paint.Space(1)}, role.Line(shortURL(f.Report(), a.URL)).Fit(min(width*55/100, 50)), role.Line(" "+a.Detail))
}

func (d *discovery) page() screen.Page {
	r, width := d.Report(), d.Area().Inner().Width
	var lines []paint.Line
	for _, route := range model.Routes {
		head := paint.Hang(paint.Heading.Line(string(route)).Fit(13), paint.Faint.Wrap(route.About(), width-13))
		for _, a := range r.Discovery {
			if a.Route == route {
				lines, head = append(append(lines, head...), AttemptLine(d, a, width)), nil
			}
		}
	}
	if len(r.Requests) == 0 {
		return screen.PageOf(lines)
	}
	start := r.Requests[0].Exchange.Queued
	span := max(r.LastAnswer.Sub(start), time.Millisecond)
	lines = append(lines, nil, paint.Line{paint.Heading.Of("Requests"), paint.Faint.Of("     " + text.Count(len(r.Requests), "request") + " in " + text.Duration(span) + "   · queued  ░ connecting  █ answering")})
	return screen.Page{Length: len(lines) + len(r.Requests), Line: func(i int) paint.Line {
		if i < len(lines) {
			return lines[i]
		}
		return d.requestLine(r.Requests[i-len(lines)], start, span, width)
	}}
}

func (d *discovery) requestLine(r *model.Response, start time.Time, span time.Duration, width int) paint.Line {
	role, _ := sheet.Status(r)
	status := strconv.Itoa(r.Status)
	if r.Failure != nil {
		status = " ✗ "
	} else if r.Absent() {
		role = paint.Faint
	}
	x := r.Exchange
	head := paint.Join(role.Line("  "+status+" "), paint.Plain.Line(cmp.Or(r.Path, shortURL(d.Report(), r.URL))).Fit(min(width*40/100, 56)), paint.Line{paint.Space(1)})
	took := paint.Faint.Line(text.Duration(x.Ended.Sub(x.Started)))
	room := width - head.Width() - 9
	column := func(t time.Time) int { return max(0, min(room-1, int(int64(room)*int64(t.Sub(start))/int64(span)))) }
	queued, started := column(x.Queued), column(x.Started)
	connected := max(started, column(x.Connected))
	bar := paint.Line{paint.Space(queued), paint.Faint.Repeat("·", started-queued), paint.Faint.Repeat("░", connected-started), role.Repeat("█", max(1, column(x.Ended)-connected))}
	return paint.Spread(paint.Join(head, bar), took, width)
}
