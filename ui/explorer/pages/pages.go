// Package pages holds the screens that are one short text.
package pages

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Verdicts returns the screen of the verdicts and their reasons.
func Verdicts(f screen.Frame) screen.Screen {
	return &screen.Pager{Frame: f, Text: func(width int) (paint.Line, []paint.Line) {
		return paint.Heading.Line("Verdicts"), verdictLines(f.Report(), width)
	}}
}

func verdictLines(r *model.Report, width int) (lines []paint.Line) {
	for _, v := range r.Verdicts {
		title := paint.Line{paint.Result(v.Result), paint.Strong.Of(" " + v.Reader + ": " + string(v.Result))}
		question := paint.Faint.Wrap("Would "+v.About+" accept the root catalog?", width-2)
		lines = append(append(lines, title), paint.Indent(2, question)...)
		for _, reason := range v.Reasons {
			lines = append(lines, paint.Plain.Hang(paint.Faint.Line("  • "), reason, width)...)
		}
		lines = append(lines, nil)
	}
	return append(lines, paint.Faint.Wrap("A verdict is about the root catalog alone. "+
		"Faults in what it links to are under Problems (P).", width)...)
}

// overlay is a page about the screen below it.
type overlay struct {
	screen.Pager
	below screen.Opened
}

func newOverlay(f screen.Frame, title string, lines func(below screen.Opened, width int) []paint.Line) screen.Screen {
	o := &overlay{}
	o.Pager = screen.Pager{Frame: f, Text: func(width int) (paint.Line, []paint.Line) {
		return paint.Heading.Line(title), lines(o.below, width)
	}}
	return o
}

func (o *overlay) Update(msg tea.Msg) tea.Cmd {
	if opened, is := msg.(screen.Opened); is {
		o.below = opened
	}
	return o.Pager.Update(msg)
}

// Rule returns the screen that explains the rule of the finding in focus.
func Rule(f screen.Frame) screen.Screen {
	return newOverlay(f, "Rule", func(below screen.Opened, width int) []paint.Line {
		return paint.Explain(below.Finding.Rule, width)
	})
}
