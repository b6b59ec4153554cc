// Package paint turns text into terminal output. Every span is cleaned as it is made,
// so nothing that a site wrote can act on a terminal.
package paint

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/cardwalk/cardwalk/model/text"
)

// maxSpan is more than any screen shows of one value.
const maxSpan = 8 << 10

// Span is cleaned text in one role.
type Span struct {
	text  string
	width int
	role  Role
}

// Of makes a span.
func (r Role) Of(s string) Span {
	s = Defuse(text.Clip(s, maxSpan))
	if !isASCII(s) {
		s = strings.Map(dropJoiners, s)
	}
	return Span{s, width(s), r}
}

// Defuse cleans a line, and breaks what CI runners take for a command anywhere in one.
func Defuse(s string) string { return strings.ReplaceAll(text.Clean(s), "##[", "## [") }

// dropJoiners breaks emoji sequences into their parts, since terminals disagree on how wide the whole is.
func dropJoiners(r rune) rune {
	if r == 0x200d || r == 0xfe0f || r >= 0x1f3fb && r <= 0x1f3ff {
		return -1
	}
	return r
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= 0x80 {
			return false
		}
	}
	return true
}

func width(s string) int {
	if isASCII(s) {
		return len(s)
	}
	return ansi.StringWidth(s)
}

// Role returns what the span is to the reader.
func (s Span) Role() Role { return s.role }

func (s Span) String() string { return s.text }

// Space returns n blanks.
func Space(n int) Span { return Plain.Repeat(" ", n) }

// Repeat returns n of a glyph of our own that is one column wide.
func (r Role) Repeat(glyph string, n int) Span {
	n = max(n, 0)
	return Span{strings.Repeat(glyph, n), n, r}
}

// Line is one row of output.
type Line []Span

// Line makes a line of one span.
func (r Role) Line(s string) Line { return Line{r.Of(s)} }

// Join puts lines end to end.
func Join(lines ...Line) Line { return slices.Concat(lines...) }

// Width returns the columns that the line takes.
func (l Line) Width() (total int) {
	for _, s := range l {
		total += s.width
	}
	return total
}

// String returns the line without colour.
func (l Line) String() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.text)
	}
	return b.String()
}

// Cut shortens the line to at most the given columns, and marks the cut.
func (l Line) Cut(columns int) Line {
	if l.Width() <= columns {
		return l
	}
	var cut Line
	for _, s := range l {
		if s.width < columns {
			cut, columns = append(cut, s), columns-s.width
			continue
		}
		if columns > 0 {
			kept := ansi.Truncate(s.text, columns-1, "") + "…"
			cut = append(cut, Span{kept, width(kept), s.role})
		}
		break
	}
	return cut
}

// Fit cuts or pads the line to exactly the given columns.
func (l Line) Fit(columns int) Line {
	l = slices.Clip(l.Cut(columns))
	return append(l, Space(columns-l.Width()))
}

// Skip drops the line's first columns.
func (l Line) Skip(columns int) (rest Line) {
	for _, s := range l {
		if columns > 0 && s.width > columns {
			kept := ansi.TruncateLeft(s.text, columns, "")
			rest = append(rest, Span{kept, width(kept), s.role})
		} else if columns <= 0 {
			rest = append(rest, s)
		}
		columns -= s.width
	}
	return rest
}

// Spread puts right at the end of a line of the given columns. left gives way.
func Spread(left, right Line, columns int) Line {
	return Join(left.Cut(columns-right.Width()-1).Fit(max(0, columns-right.Width())), right).Cut(columns)
}

// Selected returns the line as the cursor shows it.
func (l Line) Selected() Line {
	selected := slices.Clone(l)
	for i := range selected {
		selected[i].role = Selection
	}
	return selected
}

// Highlight marks where any of the words, which are in lower case, occurs.
func (l Line) Highlight(words []string) (marked Line) {
	if len(words) == 0 {
		return l
	}
	for _, s := range l {
		rest, lower := s.text, strings.ToLower(s.text)
		for len(lower) == len(rest) { // else offsets in the one say nothing about the other
			at, size := len(rest), 0
			for _, word := range words {
				if i := strings.Index(lower, word); i >= 0 && i < at {
					at, size = i, len(word)
				}
			}
			if size == 0 {
				break
			}
			marked = append(marked, s.role.Of(rest[:at]), Match.Of(rest[at:at+size]))
			rest, lower = rest[at+size:], lower[at+size:]
		}
		marked = append(marked, s.role.Of(rest))
	}
	return marked
}

// Wrap breaks a text, which may have several lines, to the given columns.
func (r Role) Wrap(s string, columns int) (lines []Line) {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text.Clip(s, maxSpan/2)), "\n") {
		whole := r.Of(strings.TrimSuffix(paragraph, "\r"))
		if whole.width <= columns {
			lines = append(lines, Line{whole})
			continue
		}
		for part := range strings.SplitSeq(ansi.Wrap(whole.text, max(columns, 2), ""), "\n") {
			lines = append(lines, Line{{part, width(part), r}})
		}
	}
	return lines
}

// Hang puts head before the first of some lines, and as many blanks before the others.
func Hang(head Line, lines []Line) []Line {
	indent := Line{Space(head.Width())}
	for i := range lines {
		lines[i], head = Join(head, lines[i]), indent
	}
	return lines
}

// Indent puts some blanks before each line.
func Indent(columns int, lines []Line) []Line { return Hang(Line{Space(columns)}, lines) }

// Hang wraps a text in the columns that a head leaves, and hangs it from that.
func (r Role) Hang(head Line, s string, columns int) []Line {
	return Hang(head, r.Wrap(s, columns-head.Width()))
}

// Wrap breaks a line of several spans to the given columns, between words where it can.
func (l Line) Wrap(columns int) (lines []Line) {
	columns = max(columns, 2)
	var line Line
	used := 0
	end := func() { lines, line, used = append(lines, line), nil, 0 }
	for _, s := range l {
		for word := range strings.SplitAfterSeq(s.text, " ") {
			letters := width(strings.TrimSuffix(word, " "))
			if used > 0 && used+letters > columns && letters <= columns {
				end()
			}
			for used+letters > columns {
				head := ansi.Truncate(word, columns-used, "")
				line, word = append(line, Span{head, width(head), s.role}), word[len(head):]
				letters -= width(head)
				if used == 0 && head == "" {
					word, letters = "", 0 // one letter that is wider than the line
				}
				end()
			}
			if used+letters == columns {
				word = strings.TrimSuffix(word, " ")
			}
			line, used = append(line, Span{word, width(word), s.role}), used+width(word)
		}
	}
	return append(lines, line)
}

// Trimmed returns the line without blanks at its end.
func (l Line) Trimmed() Line {
	for i, s := range slices.Backward(l) {
		if kept := strings.TrimRight(s.text, " "); kept != "" {
			return append(l[:i:i], Span{kept, width(kept), s.role})
		}
	}
	return nil
}
