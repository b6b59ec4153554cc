package sheet

import (
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Rungs returns the rungs of all of a node's probes, in order.
func Rungs(n *model.Node) (rungs []*model.Rung) {
	for _, view := range n.Probed() {
		if view.Diagnosis != nil {
			for i := range view.Diagnosis.Rungs {
				rungs = append(rungs, &view.Diagnosis.Rungs[i])
			}
		}
	}
	return rungs
}

// rung adds a rung's line, behind a lead of two columns.
func (s *sheet) rung(lead string, r *model.Rung) {
	const nameWidth = 27
	name := paint.Line{paint.Plain.Of(lead), paint.RungMark(r), paint.Plain.Of(" " + r.Name)}
	left := paint.Join(name.Fit(min(nameWidth+4, s.width*3/5)), paint.Faint.Line(" "+r.Status))
	s.add(paint.Spread(left, paint.Faint.Line(" "+text.Duration(r.Took)), s.width))
}

// Ladder shows a node's rungs, and below them the open one's request and answer. -1 opens the node's own document.
func Ladder(n *model.Node, open, width int) []paint.Line {
	rungs := Rungs(n)
	s := &sheet{width: width}
	lead := func(i int) string {
		if i == open {
			return "▾ "
		}
		return "▸ "
	}
	s.add(paint.Plain.Line(lead(-1) + "  its own document"))
	// A list of a hundred pages would push the open rung's answer out of sight.
	const around = 8
	for i := max(0, open-around); i < min(len(rungs), max(open, around)+around); i++ {
		s.rung(lead(i), rungs[i])
	}
	s.section()
	if open < 0 {
		s.add(HTTP(n, width)...)
		return s.lines
	}
	s.step(rungs[open].Step)
	return s.lines
}

func (s *sheet) step(step *model.Step) {
	for _, r := range step.Responses() {
		s.section()
		s.exchange(step.Method, r)
	}
	s.body("Sent", step.Sent)
	s.body("Answer", step.Text)
}

func (s *sheet) body(title string, body []byte) {
	if len(body) > 0 {
		s.heading(title, "")
		s.add(Source(body, s.width)...)
	}
}
