package explorer

import (
	"fmt"
	"slices"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// problemList is the place in the Problems view: a line for each group, and below it some or all of its findings.
type problemList struct {
	cursor, top int
	shown       map[groupKey]int // how many findings, where the person has changed that
}

type groupKey struct {
	rule     *rules.Rule
	severity rules.Severity
	external bool
}

func keyOf(g model.Group) groupKey { return groupKey{g.Rule, g.Severity, g.External} }

// extent returns how many of a group's findings are listed, and how many lines the group takes.
func (p *problemList) extent(g model.Group) (findings, lines int) {
	limit, set := p.shown[keyOf(g)]
	if !set && g.Severity > rules.Note {
		limit = model.Examples
	}
	findings = min(limit, len(g.Findings))
	if findings > 0 && findings < len(g.Findings) {
		return findings, findings + 2
	}
	return findings, findings + 1
}

func (p *problemList) length(groups []model.Group) (total int) {
	for _, g := range groups {
		_, lines := p.extent(g)
		total += lines
	}
	return total
}

// at returns the group that a line is in, and which of its lines that is: 0 for its title.
func (p *problemList) at(groups []model.Group, line int) (*model.Group, int) {
	for i, g := range groups {
		_, lines := p.extent(g)
		if line < lines {
			return &groups[i], line
		}
		line -= lines
	}
	return nil, 0
}

func (p *problemList) settle(groups []model.Group, height int) {
	length := p.length(groups)
	p.cursor = max(0, min(p.cursor, length-1))
	p.top = max(0, min(max(p.top, p.cursor-height+1), p.cursor, length-height))
}

// finding returns the finding under the cursor; on a title, the group's first.
func (p *problemList) finding(groups []model.Group) *model.Finding {
	g, line := p.at(groups, p.cursor)
	if g == nil {
		return nil
	}
	return g.Findings[min(max(0, line-1), len(g.Findings)-1)]
}

func (m *Model) foldProblems(step int) {
	p := &m.problems
	g, line := p.at(m.site().report.Groups, p.cursor)
	if g == nil {
		return
	}
	if p.shown == nil {
		p.shown = map[groupKey]int{}
	}
	if p.shown[keyOf(*g)] = farAway; step < 0 {
		p.shown[keyOf(*g)], p.cursor = 0, p.cursor-line
	}
}

func (m *Model) openProblem() {
	g, line := m.problems.at(m.site().report.Groups, m.problems.cursor)
	if g == nil {
		return
	}
	f := m.finding()
	switch listed, _ := m.problems.extent(*g); {
	case line > listed || line == 0 && listed == 0 && len(g.Findings) > 1:
		m.foldProblems(1)
	case f.Node == nil:
		m.toggleView(discoveryView)
	default:
		m.views = nil
		m.tree().reveal(f.Node)
		m.detail.follow(m.tree().cursor)
		if m.detail.setTab(summaryTab); f.At.Line > 0 {
			m.detail.setTab(sourceTab)
		}
		m.detail.shown, m.detail.swapped, m.inDetail = f, false, false
	}
}

func (m *Model) problemsPane(at rect) []paint.Line {
	r, p, inner := m.site().report, &m.problems, at.inner()
	title := paint.Heading.Line("Problems")
	if r.Ignored > 0 {
		title = append(title, paint.Faint.Of(fmt.Sprintf(" %d ignored", r.Ignored)))
	}
	if len(r.Groups) == 0 {
		return box(at, title, paint.Good.Wrap("Nothing has been found wrong. esc goes back.", inner.width), "", true)
	}
	lines, position := page{p.length(r.Groups), func(i int) paint.Line {
		line := p.line(r.Groups, i, inner.width-2)
		if i == p.cursor {
			return paint.Join(paint.Plain.Line("> "), line).Fit(inner.width).Selected()
		}
		return paint.Join(paint.Line{paint.Space(2)}, line)
	}}.window(p.top, inner.height)
	return box(at, title, lines, position, true)
}

func (p *problemList) line(groups []model.Group, index, width int) paint.Line {
	g, line := p.at(groups, index)
	switch listed, _ := p.extent(*g); {
	case line > listed:
		return paint.Faint.Line(fmt.Sprintf("    and %d more", len(g.Findings)-listed))
	case line > 0:
		f, owner := g.Findings[line-1], "the site"
		if f.Node != nil {
			owner = f.Node.Name
		}
		return paint.Join(paint.Plain.Line("    "+owner).Fit(min(width/2, 40)), paint.Faint.Line(" "+f.Label))
	default:
		arrow := "▸ "
		if listed > 0 {
			arrow = "▾ "
		}
		title := paint.Line{paint.Faint.Of(arrow), paint.Sign(g.Severity, g.External), paint.RoleOf(g.Severity, g.External).Of(" " + g.Rule.ID)}
		if len(g.Findings) > 1 {
			title = append(title, paint.Strong.Of(fmt.Sprintf(" ×%d", len(g.Findings))))
		}
		if g.External {
			title = append(title, paint.Faint.Of(" external"))
		}
		return title
	}
}

func (m *Model) problemDetail(at rect) []paint.Line {
	var lines []paint.Line
	if f, width := m.finding(), at.inner().width; f != nil {
		lines = slices.Concat(findingLines(f, width), []paint.Line{nil}, paint.Faint.Wrap(paint.Where(f), width), []paint.Line{nil}, paint.Faint.Wrap(f.Rule.Why, width))
	}
	return box(at, paint.Heading.Line("Finding"), lines, "", false)
}
