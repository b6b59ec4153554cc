package sheet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// shownBytes of an answer are laid out. The rest is saved or copied, not read in a pane.
const shownBytes = 96 << 10

const onlyTheStart = "This is only its start. ctrl+s saves all of it."

// Outcome shows what a call has brought so far.
func Outcome(o call.Outcome, width int) []paint.Line {
	s := &sheet{width: width}
	if o.Ending == call.Failed && o.Problem == "" {
		s.paragraph(paint.Error, "✗ The tool says that it failed.")
	}
	if o.Ending == call.Running {
		s.notes(o.Notes[max(0, len(o.Notes)-5):])
	}
	s.blocks(o.Blocks)
	s.section()
	switch {
	case o.Fit == nil:
	case !o.Fit.Checked:
		s.paragraph(paint.Faint, "Not checked: its outputSchema cannot be loaded, or would take too long.")
	case o.Fit.Misfit == "":
		s.paragraph(paint.Good, "✓ fits outputSchema")
	default:
		s.paragraph(paint.Error, "✗ does not fit outputSchema: "+o.Fit.Misfit)
	}
	switch {
	case o.Ending == call.Cancelled || o.Ending == call.NeedsSignIn:
		s.paragraph(paint.Warning, text.Sentence(o.Problem))
	case o.Problem != "":
		s.paragraph(paint.Error, "✗ "+text.Sentence(o.Problem))
	case o.Ending == call.Succeeded && o.Blocks == nil:
		s.paragraph(paint.Faint, "The answer is empty.")
	}
	if o.Ending != call.Running && o.Task == nil && o.Notes != nil {
		s.heading("Log", text.Count(len(o.Notes), "message"))
		s.notes(o.Notes[max(0, len(o.Notes)-200):])
	}
	return s.lines
}

func (s *sheet) notes(notes []call.Note) {
	for _, note := range notes {
		if note.Text != "" {
			s.add(paint.Faint.Hang(paint.Accent.Line(note.Level+" "), note.Text, s.width)...)
		}
	}
}

func (s *sheet) blocks(blocks []call.Block) {
	room := shownBytes
	for i := 0; i < len(blocks); i++ {
		b := blocks[i]
		var words strings.Builder
		words.WriteString(b.Text[:min(len(b.Text), room+1)])
		for ; i+1 < len(blocks) && blocks[i+1].Continues; i++ {
			words.WriteString(text.Clip(blocks[i+1].Text, max(0, room+1-words.Len())))
		}
		s.section()
		switch b.Form {
		case call.Words:
			s.paragraph(paint.Accent, b.Title)
			s.prose(paint.Plain, text.Clip(words.String(), room))
			room -= words.Len()
		case call.Data:
			s.paragraph(paint.Accent, b.Title)
			s.add(sourceUpTo([]byte(b.Text[:min(len(b.Text), 4*room)]), s.width, room)...)
			room -= len(b.Text)
		case call.Link:
			s.add(paint.Plain.Hang(paint.Accent.Line("→ "), b.Label(), s.width)...)
		case call.File:
			s.add(paint.Line{paint.Literal.Of(b.Label()), paint.Faint.Of("  ctrl+s saves it")}.Wrap(s.width)...)
		}
		const least = 50 // that a block counts for
		room -= least
		if room <= 0 {
			s.paragraph(paint.Faint, onlyTheStart)
			return
		}
	}
}

// Results shows the start of a call's results as they came.
func Results(o call.Outcome, width int) []paint.Line {
	s, room := &sheet{width: width}, shownBytes
	for _, result := range o.Results {
		s.section()
		s.add(sourceUpTo(result, width, room)...)
		room -= len(result)
		if room <= 0 {
			s.paragraph(paint.Faint, onlyTheStart)
			break
		}
	}
	return s.lines
}

// Wire shows a call's requests with their answers, the call itself first, and what the server sent of its own accord.
func Wire(o call.Outcome, width int) []paint.Line {
	s := &sheet{width: width}
	first := max(0, slices.IndexFunc(o.Steps, func(step *model.Step) bool { return step.Stage == model.Invoke }))
	s.steps(o.Steps[first:])
	for _, heard := range o.Heard[:min(len(o.Heard), 100)] {
		s.divider("from the server", heard.At.Format("15:04:05.000"))
		s.add(sourceUpTo(heard.Raw, width, 2<<10)...)
	}
	if first > 0 {
		s.heading("Before the call", "")
		s.steps(o.Steps[:first])
	}
	return s.lines
}

func (s *sheet) steps(steps []*model.Step) {
	for _, step := range steps[:min(len(steps), maxListed)] {
		when := text.Duration(step.Took)
		if step.Exchange != nil {
			when = step.Exchange.Started.Format("15:04:05.000") + ", " + when
		}
		s.divider(cmp.Or(step.Call, step.Method), when)
		s.step(step)
	}
	s.more(len(steps))
}

func (s *sheet) divider(title, note string) {
	s.section()
	head := paint.Line{paint.Faint.Of("── "), paint.Heading.Of(title), paint.Faint.Of(" " + note + " ")}
	s.add(append(head, paint.Faint.Repeat("─", s.width-head.Width())))
}
