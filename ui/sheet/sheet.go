// Package sheet lays out what is known of a thing, for a terminal of some width.
package sheet

import (
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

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
	s.lines = append(s.lines, lines...)
	s.gap = s.gap && len(lines) == 0
}

func (s *sheet) section() { s.gap = true }

// wrap makes no line of no words.
func wrap(role paint.Role, words string, width int) []paint.Line {
	if words == "" {
		return nil
	}
	return role.Wrap(words, width)
}

func (s *sheet) paragraph(role paint.Role, words string) { s.add(wrap(role, words, s.width)...) }

// prose adds a text of any length.
func (s *sheet) prose(role paint.Role, words string) {
	for line := range strings.Lines(strings.TrimSpace(words)) {
		s.add(spans(role, strings.TrimRight(line, "\r\n")).Wrap(s.width)...)
	}
}

// spans makes a line of a text that may be longer than a span.
func spans(role paint.Role, words string) (line paint.Line) {
	for rest := strings.ReplaceAll(words, "\t", "  "); rest != ""; {
		end := min(len(rest), 2000)
		for end < len(rest) && !utf8.RuneStart(rest[end]) {
			end++
		}
		line, rest = append(line, role.Of(rest[:end])), rest[end:]
	}
	return line
}

func (s *sheet) heading(title, note string) {
	s.section()
	s.add(paint.Line{paint.Heading.Of(title), paint.Faint.Of("  " + note)}.Cut(s.width))
}

func (s *sheet) field(label string, role paint.Role, value string) {
	head := paint.Faint.Line(label)
	if value != "" && head.Width() >= labelWidth {
		s.add(head)
		head = nil
	}
	s.add(paint.Hang(head.Fit(labelWidth), wrap(role, text.Clip(value, 1000), s.width-labelWidth))...)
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
	title := append(paint.Fault(f.Severity, f.External, f.Rule.ID), paint.Faint.Of("  "+path.Base(paint.Where(f))))
	if f.External {
		title = append(title, paint.Faint.Of("  in another publisher's catalog"))
	}
	lines := append([]paint.Line{title}, paint.Indent(2, paint.Plain.Wrap(f.Message, width-2))...)
	if f.Hint != "" {
		lines = append(lines, paint.Plain.Hang(paint.Good.Line("  → "), f.Hint, width)...)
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
