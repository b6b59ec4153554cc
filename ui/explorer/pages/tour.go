package pages

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/tour"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

type tourScreen struct {
	screen.Pager
	steps  []tour.Step
	report *model.Report // that they were made from
	at     int
}

// Tour returns the screen that steps through how an agent finds the site.
func Tour(f screen.Frame) screen.Screen {
	t := &tourScreen{}
	t.Pager = screen.Pager{Frame: f, Text: t.text}
	return t
}

func (t *tourScreen) step() tour.Step {
	if r := t.Report(); r != t.report {
		t.report, t.steps = r, tour.Steps(r)
	}
	return t.steps[min(t.at, len(t.steps)-1)]
}

func (t *tourScreen) Keys() []screen.Binding {
	n, calls := t.step().Node, t.step().Call
	return append(screen.Group("In the tour",
		screen.Bind("left,h,right,l, ", "←→ space", "the previous, next step", screen.Either("left,h", t.turn)).
			Hinted("step", true),
		screen.Bind("enter", "enter", "show it in the tree", screen.Do(func() {
			t.Reveal(screen.Place{Spot: model.Spot{Node: n}})
		})).If(n != nil && !calls).Hinted("show in the tree", true),
		screen.Bind("enter,c", "enter c", "at the last step: make the call", screen.Do(func() {
			t.Call(model.Spot{Node: n, IsItem: n.ItemCount() > 0})
		})).If(calls).Hinted("try it", true),
		screen.Bind("p", "p", "ask the running server", screen.Do(func() { t.Session().Probe(n) })).
			If(n != nil && n.ProbeRefs() != nil).Hinted("probe", true),
	), t.Pager.Keys()...)
}

func (t *tourScreen) turn(step int) {
	t.at = max(0, min(t.at+step, len(t.steps)-1))
	t.Scroll(-screen.FarAway)
}

func (t *tourScreen) text(width int) (title paint.Line, lines []paint.Line) {
	const readable, roomy = 100, 27 // columns and lines
	s := t.step()
	at := min(t.at, len(t.steps)-1) + 1
	title = paint.Line{
		paint.Heading.Of("Tour "), paint.Accent.Repeat("•", at), paint.Faint.Repeat("·", len(t.steps)-at),
		paint.Faint.Of(fmt.Sprintf(" %d of %d", at, len(t.steps))),
	}
	margin := max(0, (width-readable)/2)
	width = min(width, readable)
	lines = slices.Concat([]paint.Line{paint.Heading.Line(s.Title), nil}, paint.Plain.Wrap(s.Text, width),
		[]paint.Line{nil}, t.evidence(s, width))
	if t.Area().Height >= roomy {
		lines = append([]paint.Line{nil}, lines...)
	}
	return title, paint.Indent(margin, lines)
}

func (t *tourScreen) evidence(s tour.Step, width int) (lines []paint.Line) {
	const routeWidth = 12
	for _, a := range s.Attempts {
		route := paint.Accent.Line(string(a.Route)).Fit(routeWidth)
		lines = append(lines, paint.Hang(route, sheet.Attempt(a, t.Report(), t.Spinner(), width-routeWidth))...)
	}
	if s.Node != nil && s.Attempts != nil && s.Node.Document != nil {
		lines = append(append(lines, nil), sheet.Exchange(s.Node.Document, width)...)
	}
	lines = append(lines, sheet.Source(s.Source, width)...)
	lines = append(lines, sheet.Lists(s.Things, width)...)
	if s.Example != nil {
		lines = slices.Concat(lines, []paint.Line{nil, {paint.Faint.Repeat("─", width)}},
			sheet.Thing(*s.Example, width))
	}
	for _, f := range s.Findings {
		title := paint.Line{
			paint.Sign(f.Severity, false), paint.Strong.Of(" " + cmp.Or(f.Node, &model.Node{Name: "The site"}).Name),
			paint.RoleOf(f.Severity, false).Of("  " + f.Label),
		}
		lines = slices.Concat(lines, []paint.Line{title},
			paint.Indent(2, paint.Plain.Wrap(f.Rule.Why, width-2)), []paint.Line{nil})
	}
	return lines
}
