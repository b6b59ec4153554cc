package explorer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// View draws the screen.
func (m *Model) View() string {
	var b strings.Builder
	b.Grow(m.width * m.height * 2)
	lines := m.screen()
	for i, line := range lines[:min(len(lines), m.height)] {
		if i > 0 {
			b.WriteByte('\n')
		}
		m.theme.Append(&b, line.Cut(m.width))
	}
	return b.String()
}

func (m *Model) screen() []paint.Line {
	switch {
	case m.width < minWidth || m.height < minHeight:
		return paint.Plain.Wrap(fmt.Sprintf("The window is too small: cardwalk needs %dx%d. q quits.", minWidth, minHeight), m.width)
	case m.site() == nil:
		return m.welcome()
	}
	footer := []paint.Line{m.statusLine(), m.hints(m.width)}
	if m.asking != askNothing {
		footer = []paint.Line{m.inputLine(m.width), paint.Join(m.notice, paint.Faint.Line(" "+questions[m.asking].hint))}
	}
	return slices.Concat(m.header(), m.body(m.layout()), footer)
}

func (m *Model) body(l layout) []paint.Line {
	var list, detail []paint.Line
	switch m.view() {
	case treeView:
		if l.showsList {
			list = m.treePane(l.list)
		}
		if l.showsDetail {
			detail = m.detailBox(l.detail)
		}
	case problemsView:
		if list = m.problemsPane(l.list); l.showsDetail {
			detail = m.problemDetail(l.detail)
		}
	default:
		lines, position := m.viewPage(l.whole.inner().width).window(m.scroll, l.whole.inner().height)
		return box(l.whole, paint.Heading.Line(viewTitles[m.view()]), lines, position, true)
	}
	if l.detail.x == 0 {
		return append(list, detail...)
	}
	for i := range list {
		list[i] = paint.Join(list[i], detail[i])
	}
	return list
}

var viewTitles = map[view]string{discoveryView: "Discovery", verdictsView: "Verdicts", explainView: "Rule", helpView: "Keys"}

func (m *Model) viewPage(width int) page {
	switch m.view() {
	case discoveryView:
		return m.discoveryPage(width)
	case verdictsView:
		return pageOf(m.verdictLines(width))
	case explainView:
		if f := m.finding(); f != nil {
			return pageOf(paint.Explain(f.Rule, width))
		}
		return pageOf(paint.Faint.Wrap("The finding has gone. esc goes back.", width))
	}
	return pageOf(m.helpLines(width))
}

func (m *Model) verdictLines(width int) (lines []paint.Line) {
	for _, v := range m.site().report.Verdicts {
		lines = append(lines, paint.Line{paint.Result(v.Result), paint.Strong.Of(" " + v.Reader + ": " + string(v.Result))})
		indent := paint.Line{paint.Space(2)}
		lines = append(lines, paint.Hang(indent, paint.Faint.Wrap("Would "+v.About+" accept the root catalog?", width-2))...)
		for _, reason := range v.Reasons {
			lines = append(lines, paint.Hang(paint.Faint.Line("  • "), paint.Plain.Wrap(reason, width-4))...)
		}
		lines = append(lines, nil)
	}
	return append(lines, paint.Faint.Wrap("A verdict is about the root catalog alone. Faults in what it links to are under Problems (P).", width)...)
}

// header is one line if that is room enough, and says less before it takes two.
func (m *Model) header() []paint.Line {
	r := m.site().report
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

	// The choice rests on widths that do not change, so the panes do not jump while the counts grow.
	const longWidth, shortWidth, verdictsWidth = 42, 10, 37
	counts, room := long, m.width-name.Width()-verdictsWidth-2
	if room < longWidth {
		counts = short
	}
	if own := (model.Counts{Errors: r.Counts.Errors, Warnings: r.Counts.Warnings}); counts.Width() > room {
		counts = paint.Tally(own, false)
	}
	if room < shortWidth {
		return []paint.Line{paint.Spread(name, append(short, paint.Space(1)), m.width), paint.Spread(standIn, verdicts, m.width)}
	}
	lines := []paint.Line{paint.Spread(paint.Join(name, gap, counts), verdicts, m.width)}
	if standIn.Width() > 1 {
		lines = append(lines, standIn)
	}
	return lines
}

func (m *Model) statusLine() paint.Line {
	s, left := m.site(), m.notice
	switch {
	case m.copying:
		left = paint.Accent.Line("Copy what?")
	case left == nil && m.view() == treeView:
		left = m.breadcrumbs()
	}
	var right paint.Line
	if r := s.report; !r.Done {
		const barWidth = 10
		done := len(r.Nodes) - r.Pending
		filled := barWidth * done / max(1, len(r.Nodes))
		right = paint.Line{paint.Accent.Of(m.spinner.View() + " "), paint.Accent.Repeat("━", filled), paint.Faint.Repeat("─", barWidth-filled), paint.Faint.Of(fmt.Sprintf(" %d/%d ", done, len(r.Nodes)))}
	} else if s.watching {
		right = paint.Faint.Line("watching ")
	} else {
		right = paint.Faint.Line("done in " + duration(r.Took) + " ")
	}
	return paint.Spread(paint.Join(paint.Line{paint.Space(1)}, left), right, m.width)
}

func (m *Model) breadcrumbs() (crumbs paint.Line) {
	for r := m.tree().cursor; r != nil; r = r.parent {
		crumb := paint.Plain.Line(rowName(r)).Cut(32)
		if crumbs != nil {
			crumb = append(crumb, paint.Faint.Of(" › "))
		}
		crumbs = paint.Join(crumb, crumbs)
	}
	return crumbs
}

func (m *Model) welcome() []paint.Line {
	width := min(m.width-2, 72)
	indent := paint.Line{paint.Space(1)}
	return slices.Concat(
		[]paint.Line{nil, paint.Heading.Line(" cardwalk")},
		paint.Hang(indent, paint.Plain.Wrap("See what a site offers to AI agents, and what is broken.", width)),
		[]paint.Line{nil, m.inputLine(m.width), nil},
		paint.Hang(indent, paint.Faint.Wrap("Type a domain, a URL, localhost:3000, a folder or a file.\nPress enter alone for the demo, which needs no network. esc quits.", width)),
		[]paint.Line{nil, paint.Join(indent, m.notice)},
	)
}
