// Package answers is the screen on which the site's own entries and tools are ranked by a question.
package answers

import (
	"cmp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/rank"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

type answers struct {
	screen.Frame
	split     screen.Split
	cursor    screen.Cursor
	describer about.Describer

	question string
	ranked   ranked
}

// ranked is the answer to a question, from one report.
type ranked struct {
	owner    *answers // every open site has such a screen, and all get the message
	question string
	report   *model.Report
	hits     []rank.Hit
}

// New returns the screen.
func New(f screen.Frame) screen.Screen {
	return &answers{Frame: f, describer: about.Describer{Most: 30}}
}

func (a *answers) Keys() []screen.Binding {
	own := screen.Group("In Answers",
		screen.Bind("enter", "enter", "show it in the tree", screen.Do(a.reveal)).Hinted("go there", a.hit() != nil),
		screen.Bind("s,/", "s", "ask another question", screen.Do(a.ask)).Hinted("ask again", true),
	)
	return slices.Concat(screen.Moves(a.panes().List.Inner().Height, a.cursor.Move), own, a.split.Keys())
}

func (a *answers) panes() screen.Panes {
	if a.hit() == nil {
		return screen.Panes{List: a.Area()}
	}
	return a.split.Panes(a.Area())
}

func (a *answers) hit() *rank.Hit {
	if a.cursor.At < 0 || a.cursor.At >= len(a.ranked.hits) {
		return nil
	}
	return &a.ranked.hits[a.cursor.At]
}

func (a *answers) Focus() screen.Focus { return screen.Focus{} }

func (a *answers) ask() {
	a.Ask(screen.Question{
		Prompt: "Ask the site: ", Hint: "in plain words; enter alone keeps the last answers",
		Accept: func(typed string) tea.Cmd {
			a.question = cmp.Or(typed, a.question)
			if a.question != a.ranked.question {
				a.cursor = screen.Cursor{}
			}
			question, report := a.question, a.Report()
			return func() tea.Msg { return ranked{a, question, report, rank.Rank(report, question)} }
		},
	})
}

func (a *answers) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.Opened:
		a.ask()
	case ranked:
		if msg.owner == a && msg.question == a.question {
			a.ranked = msg
		}
	case tea.MouseMsg:
		if a.cursor.Point(msg, a.panes().List) {
			a.reveal()
		}
	case screen.Settle:
		a.cursor.Settle(len(a.ranked.hits), a.panes().List.Inner().Height)
	}
	return nil
}

func (a *answers) reveal() {
	if hit := a.hit(); hit != nil {
		a.Reveal(screen.Place{Spot: hit.Spot})
	}
}

func (a *answers) View() string { return a.panes().Join(a.list, a.detail) }

func (a *answers) list(at screen.Rect) string {
	hits, inner := a.ranked.hits, at.Inner()
	box := screen.Box{Title: paint.Line{paint.Heading.Of("Answers"), paint.Literal.Of(" " + a.question)}, InUse: true}
	lines := paint.Faint.Wrap("Say what you want done. "+
		"The site's entries and tools are ranked by your words; nothing is sent to it.", inner.Width)
	switch {
	case a.question != a.ranked.question:
		lines = paint.Faint.Wrap("Ranking…", inner.Width)
	case len(hits) > 0:
		lines, box.Note = a.cursor.Window(len(hits), inner, a.line)
	case a.question != "":
		lines = paint.Faint.Wrap("None of these words is in the site's entries or tools. s asks again.", inner.Width)
	}
	if r := a.ranked.report; r != nil && !r.Done {
		box.Title = append(box.Title, paint.Faint.Of(" from what had come so far"))
	}
	return box.Lines(a.Theme(), at, lines)
}

func (a *answers) line(index, width int) paint.Line {
	hit := a.ranked.hits[index]
	name, kind := paint.Plain.Line(hit.Node.Name), hit.Node.Label()
	if hit.IsItem {
		name = paint.Line{paint.Plain.Of(hit.Node.Item(hit.Index).Name), paint.Faint.Of("  " + hit.Node.Name)}
		kind = hit.Node.Noun(hit.Index)
	}
	return paint.Join(name.Fit(min(width*55/100, 50)), paint.Accent.Line(" "+kind).Fit(11),
		paint.Literal.Line(strings.Join(hit.Words, " ")))
}

func (a *answers) detail(at screen.Rect) string {
	hit := a.hit()
	thing := a.describer.At(hit.Spot)
	thing.Markdown = text.Clip(thing.Markdown, 100*at.Height)
	lines := sheet.Thing(thing, at.Inner().Width)
	for i := range lines[:min(len(lines), at.Height)] {
		lines[i] = lines[i].Highlight(hit.Words)
	}
	return screen.Box{Title: paint.Heading.Line("About")}.Lines(a.Theme(), at, lines)
}
