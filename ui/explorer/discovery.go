package explorer

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// shortURL leaves out what every URL of the site has in common.
func (m *Model) shortURL(url string) string {
	if home := address.Origin(m.site().report.URL); address.Origin(url) == home && home != "" {
		return url[len(home):]
	}
	return strings.TrimPrefix(url, "https://")
}

func (m *Model) attemptLine(a model.Attempt, width int) paint.Line {
	glyph, role := paint.Faint.Of("–"), paint.Faint
	if a.Found {
		glyph, role = paint.Good.Of("✓"), paint.Plain
	} else if a.Pending {
		glyph = paint.Accent.Of(m.spinner.View())
	}
	return paint.Join(paint.Line{paint.Space(2), glyph, paint.Space(1)}, role.Line(m.shortURL(a.URL)).Fit(min(width*55/100, 50)), role.Line(" "+a.Detail))
}

func (m *Model) discoveryPage(width int) page {
	r := m.site().report
	var lines []paint.Line
	for _, route := range model.Routes {
		head := paint.Hang(paint.Heading.Line(string(route)).Fit(13), paint.Faint.Wrap(route.About(), width-13))
		for _, a := range r.Discovery {
			if a.Route == route {
				lines, head = append(append(lines, head...), m.attemptLine(a, width)), nil
			}
		}
	}
	if len(r.Requests) == 0 {
		return pageOf(lines)
	}
	start := r.Requests[0].Exchange.Queued
	span := max(r.LastAnswer.Sub(start), time.Millisecond)
	lines = append(lines, nil, paint.Line{paint.Heading.Of("Requests"), paint.Faint.Of("     " + text.Count(len(r.Requests), "request") + " in " + duration(span) + "   · queued  ░ connecting  █ answering")})
	return page{len(lines) + len(r.Requests), func(i int) paint.Line {
		if i < len(lines) {
			return lines[i]
		}
		return m.requestLine(r.Requests[i-len(lines)], start, span, width)
	}}
}

func (m *Model) requestLine(r *model.Response, start time.Time, span time.Duration, width int) paint.Line {
	role, _ := statusOf(r)
	status := strconv.Itoa(r.Status)
	if r.Failure != nil {
		status = " ✗ "
	} else if r.Absent() {
		role = paint.Faint
	}
	x := r.Exchange
	head := paint.Join(role.Line("  "+status+" "), paint.Plain.Line(cmp.Or(r.Path, m.shortURL(r.URL))).Fit(min(width*40/100, 56)), paint.Line{paint.Space(1)})
	took := paint.Faint.Line(duration(x.Ended.Sub(x.Started)))
	room := width - head.Width() - 9
	column := func(t time.Time) int { return max(0, min(room-1, int(int64(room)*int64(t.Sub(start))/int64(span)))) }
	queued, started := column(x.Queued), column(x.Started)
	connected := max(started, column(x.Connected))
	bar := paint.Line{paint.Space(queued), paint.Faint.Repeat("·", started-queued), paint.Faint.Repeat("░", connected-started), role.Repeat("█", max(1, column(x.Ended)-connected))}
	return paint.Spread(paint.Join(head, bar), took, width)
}
