// Package sheet lays out what is known of a thing, for a terminal of some width.
package sheet

import (
	"fmt"
	"path"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

const (
	labelWidth = 13
	// No list in a pane runs on for longer; the tree and Problems have the rest.
	maxListed = 30
)

// sheet lays out labelled values and paragraphs, with one blank line between sections.
type sheet struct {
	width     int
	lines     []paint.Line
	gap       bool
	withFixes bool
}

func (s *sheet) add(lines ...paint.Line) {
	if s.gap && len(s.lines) > 0 && len(lines) > 0 {
		s.lines = append(s.lines, nil)
	}
	s.lines, s.gap = append(s.lines, lines...), s.gap && len(lines) == 0
}

func (s *sheet) section() { s.gap = true }

func (s *sheet) wrap(role paint.Role, words string, width int) (lines []paint.Line) {
	if words == "" {
		return nil
	}
	return role.Wrap(words, width)
}

func (s *sheet) paragraph(role paint.Role, words string) { s.add(s.wrap(role, words, s.width)...) }

func (s *sheet) field(label string, role paint.Role, value string) {
	head := paint.Faint.Line(label)
	if value != "" && head.Width() >= labelWidth {
		s.add(head)
		head = nil
	}
	s.add(paint.Hang(head.Fit(labelWidth), s.wrap(role, text.Clip(value, 1000), s.width-labelWidth))...)
}

func (s *sheet) more(all int) {
	if all > maxListed {
		s.paragraph(paint.Faint, fmt.Sprintf("and %d more", all-maxListed))
	}
}

func (s *sheet) findings(findings []*model.Finding) {
	for _, f := range findings {
		s.section()
		s.add(Finding(f, s.width, s.withFixes)...)
	}
}

// Finding spells a finding out, and in the explorer its fix too.
func Finding(f *model.Finding, width int, withFix bool) []paint.Line {
	role := paint.RoleOf(f.Severity, f.External)
	title := paint.Line{
		paint.Sign(f.Severity, f.External), role.Of(" " + f.Rule.ID), paint.Faint.Of("  " + path.Base(paint.Where(f))),
	}
	if f.External {
		title = append(title, paint.Faint.Of("  in another publisher's catalog"))
	}
	lines := append([]paint.Line{title},
		paint.Hang(paint.Line{paint.Space(2)}, paint.Plain.Wrap(f.Message, width-2))...)
	if f.Hint != "" {
		lines = append(lines, paint.Hang(paint.Good.Line("  → "), paint.Plain.Wrap(f.Hint, width-4))...)
	}
	if withFix && f.Fix != nil {
		offer := "  F shows this fix"
		if !f.Fix.Safe {
			offer += ", which is unsafe"
		}
		lines = append(append(lines, smallDiff(f, width)...), paint.Faint.Line(offer))
	}
	return lines
}
