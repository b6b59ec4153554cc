// Package problems is the screen of all findings, by rule.
package problems

import (
	"cmp"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/ui/explorer/outside"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

// problemList is the place in the Problems view: a line for each group, and below it some or all of its findings.
type problemList struct {
	screen.Frame
	split  screen.Split
	cursor screen.Cursor
	shown  map[groupKey]int // how many findings, where the person has changed that
}

// New returns the screen.
func New(f screen.Frame) screen.Screen { return &problemList{Frame: f, shown: map[groupKey]int{}} }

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

func (p *problemList) length() (total int) {
	for _, g := range p.Report().Groups {
		_, lines := p.extent(g)
		total += lines
	}
	return total
}

// at returns the group that a line is in, and which of its lines that is: 0 for its title.
func (p *problemList) at(line int) (*model.Group, int) {
	groups := p.Report().Groups
	for i, g := range groups {
		_, lines := p.extent(g)
		if line < lines {
			return &groups[i], line
		}
		line -= lines
	}
	return nil, 0
}

// finding returns the finding under the cursor; on a title, the group's first.
func (p *problemList) finding() *model.Finding {
	g, line := p.at(p.cursor.At)
	if g == nil {
		return nil
	}
	return g.Findings[min(max(0, line-1), len(g.Findings)-1)]
}

// Keys implements screen.Screen.
func (p *problemList) Keys() []screen.Binding {
	own := screen.Group("In Problems",
		screen.Bind("enter", "enter", "go to the place, or unfold the repeats", screen.Do(p.open)).
			Hinted("go there", true),
		screen.Bind("left,h,right,l, ", "←→ h l", "fold, unfold", screen.Either("left,h", p.fold)).Hinted("fold", true),
	)
	moves := screen.Moves(p.panes().List.Inner().Height, p.cursor.Move)
	return slices.Concat(moves, p.split.Keys(), own, outside.EditKey(p, p.edit))
}

func (p *problemList) panes() screen.Panes { return p.split.Panes(p.Area()) }

func (p *problemList) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.MouseMsg:
		if p.cursor.Point(msg, p.panes().List) {
			p.open()
		}
	case screen.Settle:
		p.cursor.Settle(p.length(), p.panes().List.Inner().Height)
	}
	return nil
}

func (p *problemList) View() string { return p.panes().Join(p.list, p.detail) }

func (p *problemList) Focus() screen.Focus {
	focus := screen.Focus{Finding: p.finding()}
	if g, line := p.at(p.cursor.At); g != nil {
		focus.Findings = g.Findings
		if listed, _ := p.extent(*g); line > 0 && line <= listed {
			focus.Findings = g.Findings[line-1 : line]
		}
	}
	return focus
}

func (p *problemList) edit() tea.Cmd {
	f := cmp.Or(p.finding(), &model.Finding{})
	return outside.Edit(p, f.In, f.At.Position)
}

func (p *problemList) fold(step int) {
	g, line := p.at(p.cursor.At)
	if g == nil {
		return
	}
	p.shown[keyOf(*g)] = screen.FarAway
	if step < 0 {
		p.shown[keyOf(*g)] = 0
		p.cursor.Move(-line)
	}
}

func (p *problemList) open() {
	g, line := p.at(p.cursor.At)
	if g == nil {
		return
	}
	f := p.finding()
	switch listed, _ := p.extent(*g); {
	case line > listed || line == 0 && listed == 0 && len(g.Findings) > 1:
		p.fold(1)
	case f.Node == nil:
		p.Open("d")
	default:
		p.Reveal(screen.Place{Spot: model.Spot{Node: f.Node}, Finding: f})
	}
}

func (p *problemList) list(at screen.Rect) string {
	r, inner := p.Report(), at.Inner()
	box := screen.Box{Title: paint.Heading.Line("Problems"), InUse: true}
	if r.Ignored > 0 {
		box.Title = append(box.Title, paint.Faint.Of(fmt.Sprintf(" %d ignored", r.Ignored)))
	}
	if len(r.Groups) == 0 {
		return box.Lines(p.Theme(), at, paint.Good.Wrap("Nothing has been found wrong. esc goes back.", inner.Width))
	}
	var lines []paint.Line
	lines, box.Note = p.cursor.Window(p.length(), inner, p.line)
	return box.Lines(p.Theme(), at, lines)
}

func (p *problemList) line(index, width int) paint.Line {
	g, line := p.at(index)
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
		title := paint.Join(paint.Faint.Line(arrow), paint.Fault(g.Severity, g.External, g.Rule.ID))
		if len(g.Findings) > 1 {
			title = append(title, paint.Strong.Of(fmt.Sprintf(" ×%d", len(g.Findings))))
		}
		if g.External {
			title = append(title, paint.Faint.Of(" external"))
		}
		return title
	}
}

func (p *problemList) detail(at screen.Rect) string {
	var lines []paint.Line
	if f, width := p.finding(), at.Inner().Width; f != nil {
		lines = slices.Concat(sheet.Finding(f, width, true), []paint.Line{nil},
			paint.Faint.Wrap(paint.Where(f), width), []paint.Line{nil}, paint.Faint.Wrap(f.Rule.Why, width))
	}
	return screen.Box{Title: paint.Heading.Line("Finding")}.Lines(p.Theme(), at, lines)
}
