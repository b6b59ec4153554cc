package explorer

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/bubbles/progress"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

const minWidth, minHeight = 40, 12

// View draws the frame around the screen on top.
func (m *Model) View() string {
	s := m.site()
	switch {
	case m.width < minWidth || m.height < minHeight:
		words := fmt.Sprintf("The window is too small: cardwalk needs %dx%d. q quits.", minWidth, minHeight)
		lines := paint.Plain.Wrap(words, m.width)
		return m.theme.Render(m.width, lines[:min(len(lines), m.height)]...)
	case s == nil:
		return m.welcome()
	}
	var footer string
	if m.prompt.open {
		footer = m.prompt.view(m.width) + "\n" +
			m.theme.Render(m.width, paint.Join(m.notice, paint.Faint.Line(" "+m.prompt.Hint)))
	} else {
		footer = m.statusLine() + "\n" + m.hints()
	}
	return m.theme.Signs(m.theme.Render(m.width, s.header()...) + "\n" + s.top().View() + "\n" + footer)
}

// header is one line if that is room enough, and says less before it takes two.
func (s *site) header() []paint.Line {
	m, r := s.frame, s.report
	name := paint.Line{paint.Heading.Of(" cardwalk  "), paint.Strong.Of(strings.TrimSpace(r.Target))}
	var verdicts paint.Line
	for _, v := range r.Verdicts {
		verdicts = append(verdicts, paint.Faint.Of("  "+v.Reader+" "), paint.Result(v.Result))
	}
	verdicts = append(verdicts, paint.Space(1))
	gap := paint.Line{paint.Space(2)}
	long := paint.Join(paint.Faint.Line(text.Count(len(r.Nodes), "resource")), gap, paint.Tally(r.Counts, true))
	short := paint.Tally(r.Counts, false)
	standIn := paint.Faint.Line(" " + paint.StandIn(r.Site))
	if r.Recording != "" {
		standIn = paint.Join(paint.Warning.Line(" "+paint.Recording(r.Started)+" "), standIn)
	}

	// The choice rests on widths that do not change, so the panes do not jump while the counts grow.
	const longWidth, shortWidth, verdictsWidth = 42, 10, 37
	counts, room := long, m.width-name.Width()-verdictsWidth-2
	offers := paint.Join(paint.Faint.Line(strings.Join(s.overview.Offers, " · ")), gap, short)
	if s.overview.Offers != nil && offers.Width() <= room {
		counts = offers
	} else if room < longWidth {
		counts = short
	}
	if counts.Width() > room {
		counts = paint.Tally(model.Counts{Errors: r.Counts.Errors, Warnings: r.Counts.Warnings}, false)
	}
	if room < shortWidth {
		return []paint.Line{
			paint.Spread(name, append(short, paint.Space(1)), m.width), paint.Spread(standIn, verdicts, m.width),
		}
	}
	lines := []paint.Line{paint.Spread(paint.Join(name, gap, counts), verdicts, m.width)}
	if standIn.Width() > 1 {
		lines = append(lines, standIn)
	}
	return lines
}

func (m *Model) statusLine() string {
	s, left := m.site(), m.notice
	if left == nil {
		left = s.top().Focus().Trail
	}
	left = paint.Join(paint.Line{paint.Space(1)}, left)
	r, right := s.report, paint.Faint.Line("done in "+text.Duration(s.report.Took)+" ")
	if s.watching {
		right = paint.Faint.Line("watching ")
	}
	if r.Done {
		return m.theme.Render(m.width, paint.Spread(left, right, m.width))
	}
	const barWidth = 10
	done := len(r.Nodes) - r.Pending
	count := paint.Faint.Line(fmt.Sprintf(" %d/%d ", done, len(r.Nodes)))
	bar := progress.New(progress.WithWidth(barWidth), progress.WithoutPercentage(), progress.WithSolidFill("32"),
		progress.WithFillCharacters('━', '─'), progress.WithColorProfile(m.theme.Profile()))
	bar.EmptyColor = "244"
	room := m.width - barWidth - count.Width()
	return m.theme.Render(room, paint.Spread(left, paint.Line{s.Spinner(), paint.Space(1)}, room)) +
		bar.ViewAs(float64(done)/float64(max(1, len(r.Nodes)))) + m.theme.Render(count.Width(), count)
}

func (m *Model) welcome() string {
	say := func(role paint.Role, words string) string {
		return m.theme.Render(m.width, paint.Indent(1, role.Wrap(words, min(m.width-2, 72)))...)
	}
	return strings.Join([]string{
		"", say(paint.Heading, "cardwalk"),
		say(paint.Plain, "See what a site offers to AI agents, and what is broken."),
		"", m.prompt.view(m.width), "",
		say(paint.Faint, "Type a domain, a URL, localhost:3000, a folder or a file.\n"+
			"Press enter alone for the demo, which needs no network. esc quits."),
		"", m.theme.Render(m.width, paint.Join(paint.Line{paint.Space(1)}, m.notice)),
	}, "\n")
}
