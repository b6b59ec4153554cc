package browse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/discovery"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

func rowName(r *row) string {
	if r.isItem {
		return r.node.Item(r.index).Name
	}
	return r.node.Name
}

func (m *Model) treePane(at screen.Rect) string {
	t, inner := &m.tree, at.Inner()
	title := paint.Heading.Line("Catalog")
	if t.focus != nil {
		title = append(title, paint.Faint.Of(" focused on "), paint.Plain.Of(t.focus.node.Name))
	}
	if t.filter.active() {
		title = append(title, paint.Literal.Of(" "+t.filter.describe()), paint.Faint.Of(": "+text.Count(t.filter.count, "match")))
	}
	if t.cursor == nil {
		return screen.Box{Title: title, InUse: true}.Lines(m.Theme(), at, m.emptyState(inner.Width))
	}
	lines := m.banner(inner.Width)
	for i, r := range t.window {
		lines = append(lines, m.rowLine(r, inner.Width, i == t.line))
	}
	return screen.Box{Title: title, Note: fmt.Sprintf("%d of %d", t.cursor.node.ID+1, len(t.report.Nodes)), InUse: !m.split.InDetail}.Lines(m.Theme(), at, lines)
}

// siteProblems returns the errors and warnings that belong to no row.
func siteProblems(r *model.Report) (problems []*model.Finding) {
	for _, f := range r.Findings {
		if f.Node != nil {
			break
		}
		if f.Severity >= rules.Warning {
			problems = append(problems, f)
		}
	}
	return problems
}

// banner shows, above the rows, the first problem that belongs to none of them.
func (m *Model) banner(width int) []paint.Line {
	problems := siteProblems(m.Report())
	if len(problems) == 0 {
		return nil
	}
	f := problems[0]
	line := paint.Line{paint.Space(2), paint.Sign(f.Severity, false), paint.RoleOf(f.Severity, false).Of(" " + f.Label + ": "), paint.Plain.Of(f.Message)}
	return []paint.Line{paint.Spread(line, paint.Faint.Line(fmt.Sprintf("P shows %d", len(problems))), width)}
}

func (m *Model) emptyState(width int) (lines []paint.Line) {
	r := m.Report()
	switch {
	case len(r.Nodes) > 0:
		return paint.Faint.Wrap("Nothing matches. esc clears the filter.", width)
	case !r.Done:
		lines = []paint.Line{{m.Spinner(), paint.Plain.Of(" Looking for a catalog at " + strings.TrimSpace(r.Target))}, nil}
		for _, a := range r.Discovery {
			lines = append(lines, discovery.AttemptLine(m, a, width))
		}
		return lines
	}
	for _, f := range siteProblems(r) {
		lines = append(append(lines, sheet.Finding(f, width)...), nil)
	}
	return slices.Concat(lines, paint.Faint.Wrap("d shows what was tried, r tries again, and O opens another site or the demo.", width))
}

func (m *Model) rowLine(r *row, width int, selected bool) paint.Line {
	t := &m.tree
	const signsWidth, leastStatus = 7, 20
	needs, kindWidth := m.needs, 9
	// Long names get more than their usual share, but not at the cost of a fault's words.
	nameWidth := max(min(max(22, width*44/100), 40), min(signsWidth+needs.name, width-kindWidth-max(leastStatus, needs.fault)-4))
	marker, arrow, depth := "  ", "  ", r.depth
	if selected {
		marker = "> "
	}
	if t.isOpen(r) {
		arrow = "▾ "
	} else if t.childCount(r) > 0 {
		arrow = "▸ "
	}
	if t.focus != nil {
		depth -= t.focus.depth
	}
	glyph, kind, status := paint.Faint.Of("•"), "", paint.Line(nil)
	if r.isItem {
		item := r.node.Item(r.index)
		switch status = paint.Faint.Line(item.Description); item.Drift {
		case model.NotSeen:
			status = paint.Faint.Line(string(item.Drift))
		case model.NotInCard, model.NotOnServer:
			glyph, status = paint.Sign(rules.Warning, false), paint.Warning.Line(string(item.Drift))
		}
		kindWidth = 0
	} else if glyph, kind, status = paint.Glyph(r.node), paint.Kind(r.node), paint.Status(r.node); r.node.State == model.Pending {
		glyph = m.Spinner()
	}
	name := paint.Join(paint.Line{paint.Plain.Of(marker), paint.Space(min(2*depth, nameWidth/2)), paint.Faint.Of(arrow), glyph, paint.Space(1)},
		paint.Plain.Line(rowName(r)).Highlight(t.filter.query)).Fit(nameWidth)
	if selected && !m.split.InDetail {
		name = name.Selected()
	}
	line := paint.Join(name, paint.Line{paint.Space(1)}, paint.Accent.Line(kind).Fit(kindWidth), status.Highlight(t.filter.query))
	if d := r.node.Document; !r.isItem && d != nil && d.Exchange != nil && d.Path == "" && d.Failure == nil && line.Width()+8 <= width {
		return paint.Spread(line, paint.Faint.Line(text.Duration(d.Exchange.Ended.Sub(d.Exchange.Started))), width)
	}
	return line
}
