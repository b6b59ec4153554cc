package browse

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

// treePane draws the rows.
type treePane struct {
	*shared
	columns columns
}

// columns is the room that the longest name, with its indent, and the longest kind need.
type columns struct{ name, kind int }

func columnsOf(r *model.Report) (c columns) {
	for s := range r.Spots() {
		depth, name := s.Node.Depth, s.Node.Name
		if s.IsItem {
			const folded = 24 // an item that may never be unfolded widens the column only so far
			depth, name = depth+1, text.Clip(s.Node.Item(s.Index).Name, folded)
		}
		c.name = max(c.name, 2*depth+utf8.RuneCountInString(name))
		c.kind = max(c.kind, len(s.Node.Label()))
	}
	return c
}

// rowsArea returns what the border and the banner leave.
func (p *treePane) rowsArea() screen.Rect {
	at := p.panes().List.Inner()
	banner := len(p.banner(at.Width))
	at.Y += banner
	at.Height -= banner
	return at
}

func rowName(r *row) string {
	if r.isItem {
		return r.node.Item(r.index).Name
	}
	return r.node.Name
}

func (p *treePane) breadcrumbs() (crumbs paint.Line) {
	for r := p.tree.cursor; r != nil; r = r.parent {
		crumb := paint.Plain.Line(rowName(r)).Cut(32)
		if crumbs != nil {
			crumb = append(crumb, paint.Faint.Of(" › "))
		}
		crumbs = paint.Join(crumb, crumbs)
	}
	return crumbs
}

func (p *treePane) view(at screen.Rect) string {
	t, inner := &p.tree, at.Inner()
	title := paint.Heading.Line("Catalog")
	if t.focus != nil {
		title = append(title, paint.Faint.Of(" focused on "), paint.Plain.Of(t.focus.node.Name))
	}
	if t.by != "" {
		title = append(title, paint.Faint.Of(" by "), paint.Plain.Of(string(t.by)))
	}
	if t.filter.active() {
		title = append(title, paint.Literal.Of(" "+t.filter.describe()),
			paint.Faint.Of(": "+text.Count(t.filter.count, "match")))
	}
	if t.cursor == nil {
		return screen.Box{Title: title, InUse: true}.Lines(p.Theme(), at, p.emptyState(inner.Width))
	}
	lines := p.banner(inner.Width)
	for i, r := range t.window {
		lines = append(lines, p.rowLine(r, inner.Width, i == t.line))
	}
	note := fmt.Sprintf("%d of %d", t.cursor.node.ID+1, len(t.report.Nodes))
	return screen.Box{Title: title, Note: note, InUse: !p.split.InDetail}.Lines(p.Theme(), at, lines)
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
func (p *treePane) banner(width int) []paint.Line {
	problems := siteProblems(p.Report())
	if len(problems) == 0 {
		return nil
	}
	f := problems[0]
	label := paint.Fault(f.Severity, false, f.Label+": ")
	line := paint.Join(paint.Line{paint.Space(2)}, label, paint.Plain.Line(f.Message))
	return []paint.Line{paint.Spread(line, paint.Faint.Line(fmt.Sprintf("P shows %d", len(problems))), width)}
}

func (p *treePane) emptyState(width int) (lines []paint.Line) {
	r := p.Report()
	switch {
	case len(r.Nodes) > 0:
		return paint.Faint.Wrap("Nothing matches. esc clears the filter.", width)
	case !r.Done:
		looking := paint.Plain.Of(" Looking for a catalog at " + strings.TrimSpace(r.Target))
		lines = []paint.Line{{p.Spinner(), looking}, nil}
		for _, a := range r.Discovery {
			lines = append(lines, sheet.Attempt(a, r, p.Spinner(), width)...)
		}
		return lines
	}
	for _, f := range siteProblems(r) {
		lines = append(append(lines, sheet.Finding(f, width, false)...), nil)
	}
	return slices.Concat(lines,
		paint.Faint.Wrap("d shows what was tried, r tries again, and O opens another site or the demo.", width))
}

// signsWidth is that of the cursor, the arrow and the mark before a name.
const signsWidth = 6

// cells is what a row says.
type cells struct {
	mark   paint.Span
	kind   string
	status paint.Line // which a long name may not crowd out
	gist   string
}

func (p *treePane) cellsOf(r *row) cells {
	n := r.node
	switch {
	case r.isItem:
		return itemCells(n, r.index)
	case isGroup(n):
		count := paint.Faint.Line(text.Count(len(n.Children), "entry") + "  ")
		return cells{mark: paint.Glyph(n), status: paint.Join(count, paint.Tally(n.Below(), false))}
	case n.State == model.Pending:
		return cells{p.Spinner(), n.Label(), paint.Status(n), n.Description()}
	}
	return cells{paint.Glyph(n), n.Label(), paint.Status(n), n.Description()}
}

func itemCells(n *model.Node, index int) cells {
	item := about.BriefItem(n, index)
	c := cells{mark: paint.Faint.Of("•"), gist: item.Description}
	if sort := n.Item(index).Sort; sort != doc.Tool {
		c.status = paint.Accent.Line(sort.String())
	}
	if n.Item(index).Effect == doc.Destructive {
		c.mark = paint.Warning.Of("!")
	}
	if item.Problem != "" {
		c.mark, c.status = paint.Sign(item.Severity, false), paint.RoleOf(item.Severity, false).Line(item.Problem)
	}
	return c
}

func (p *treePane) rowLine(r *row, width int, selected bool) paint.Line {
	t, c := &p.tree, p.cellsOf(r)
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
	indent := paint.Space(min(2*depth, width/4))
	signs := paint.Line{paint.Plain.Of(marker), indent, paint.Faint.Of(arrow), c.mark, paint.Space(1)}
	name := paint.Join(signs, paint.Plain.Line(rowName(r)).Highlight(t.filter.query))
	kind := paint.Accent.Line(" " + c.kind).Fit(p.columns.kind + 2)
	if c.kind == "" {
		kind = paint.Line{paint.Space(1)}
	}
	// The names line up, but a longer one takes the room of its description before it is cut.
	column := min(signsWidth+p.columns.name+2, width*52/100)
	name = name.Fit(max(column, min(name.Width(), width-kind.Width()-c.status.Width())))
	if selected && !p.split.InDetail {
		name = name.Selected()
	}
	line := paint.Join(name, kind, c.status.Highlight(t.filter.query))
	const leastGist = 12
	if c.gist == "" || width-line.Width() < leastGist {
		return line
	}
	if c.status != nil {
		line = append(line, paint.Faint.Of(" · "))
	}
	return paint.Join(line, sheet.Gist(c.gist).Highlight(t.filter.query))
}
