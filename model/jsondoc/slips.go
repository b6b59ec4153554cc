package jsondoc

import (
	"bytes"
	"regexp"
	"slices"
)

// Slip is a mistake of syntax that leaves no doubt about what was meant.
type Slip string

// The slips.
const (
	TrailingComma Slip = "trailing-comma"
	Comment       Slip = "comment"
	Fence         Slip = "fence"
	CurlyQuotes   Slip = "curly-quotes"
)

var slipWords = map[Slip]struct {
	cause, fix string
	most       int // that are reported of one text
}{
	TrailingComma: {"a trailing comma", "Remove the comma after the last item.", 100},
	Comment:       {"a comment", "Remove the comment: JSON has none.", 100},
	Fence:         {"a Markdown fence", "Remove the fence lines around the JSON.", 1},
	CurlyQuotes:   {"curly quotes", `Retype each that opens or closes a string as a straight double quote (").`, 1},
}

// ParseLoosely is Parse that reads past slips. If another mistake stops it, that comes last among the errors.
func ParseLoosely(text []byte) (*Tree, []*SyntaxError) {
	tree, fatal := Parse(text)
	if fatal == nil {
		return tree, nil
	}
	if fatal.OverLimit {
		return nil, []*SyntaxError{fatal}
	}
	m := &mender{source: &Source{Text: text}, text: bytes.Clone(text), counts: map[Slip]int{}}
	m.mend()
	tree, fatal = Parse(m.text)
	slices.SortStableFunc(m.slips, func(a, b *SyntaxError) int { return a.At.Offset - b.At.Offset })
	if fatal != nil {
		fatal.At.Position = m.source.Position(fatal.At.Offset)
		before := slices.DeleteFunc(m.slips, func(slip *SyntaxError) bool { return slip.At.Offset >= fatal.At.Offset })
		return nil, append(before, fatal)
	}
	tree.source, tree.Slips = m.source, m.slips
	return tree, nil
}

// mender overwrites slips with as many bytes, so that every offset stays true.
type mender struct {
	source *Source
	text   []byte
	slips  []*SyntaxError
	counts map[Slip]int

	keepsSpans bool
	spans      []slipSpan
}

// slipSpan mends a slip for good.
type slipSpan struct {
	Span
	kind Slip
}

const curlyBytes = len("“")

func startsCurly(text []byte) bool {
	return bytes.HasPrefix(text, []byte("“")) || bytes.HasPrefix(text, []byte("”")) ||
		bytes.HasPrefix(text, []byte("„"))
}

func (m *mender) mend() {
	comma := -1 // where one stands that only white space has followed
	afterValue := false
	for at := 0; at < len(m.text); {
		rest := m.text[at:]
		switch c := rest[0]; {
		case c <= ' ':
			at++
			continue
		case c == '#' || bytes.HasPrefix(rest, []byte("//")):
			at = m.blank(Comment, at, lineLength(rest))
			continue
		case bytes.HasPrefix(rest, []byte("/*")):
			inside, _, _ := bytes.Cut(rest[2:], []byte("*/"))
			at = m.blank(Comment, at, min(len(inside)+4, len(rest)))
			continue
		case bytes.HasPrefix(rest, []byte("```")) || bytes.HasPrefix(rest, []byte("~~~")):
			at = m.blank(Fence, at, len(fence.Find(rest)))
			continue
		case c == ',' && afterValue:
			comma, afterValue = at, false
			at++
			continue
		case (c == '}' || c == ']') && comma >= 0:
			m.blank(TrailingComma, comma, 1)
		case c == '"' || startsCurly(rest):
			at = m.passString(at) - 1
		}
		comma, afterValue = -1, bytes.IndexByte([]byte("{[,:"), rest[0]) < 0
		at++
	}
}

var fence = regexp.MustCompile("^[`~]+\\w*")

func lineLength(text []byte) int {
	if end := bytes.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}

func (m *mender) note(slip Slip, at, length int) {
	if m.keepsSpans {
		m.spans = append(m.spans, slipSpan{Span{at, at + length, map[Slip]string{CurlyQuotes: `"`}[slip]}, slip})
	}
	m.counts[slip]++
	if words := slipWords[slip]; m.counts[slip] <= words.most {
		e := m.source.syntaxError(at, words.cause, words.fix)
		e.Slip, m.slips = slip, append(m.slips, e)
	}
}

// blank overwrites a slip with spaces, and returns where it ends.
func (m *mender) blank(slip Slip, at, length int) (end int) {
	m.note(slip, at, length)
	for i := range length {
		m.text[at+i] = ' '
	}
	return at + length
}

// passString straightens the quotes of the string at an offset, and returns where it ends.
func (m *mender) passString(start int) (end int) {
	from, curly := start+1, m.text[start] != '"'
	if curly {
		m.note(CurlyQuotes, start, curlyBytes)
		from = start + copy(m.text[start:], `  "`)
	}
	closing := -1 // the first curly quote that may close it
	at := from
	for ; at < len(m.text) && m.text[at] != '\n' && (!curly || closing < 0); at++ {
		switch rest := m.text[at:]; {
		case rest[0] == '\\':
			at++
		case rest[0] == '"' && (closing < 0 || endsString(rest[1:])):
			return at + 1
		case rest[0] == '"':
			return m.closeAt(closing)
		case closing < 0 && startsCurly(rest) && endsString(rest[curlyBytes:]):
			closing = at
		}
	}
	if closing < 0 {
		return min(at, len(m.text))
	}
	return m.closeAt(closing)
}

func (m *mender) closeAt(at int) (end int) {
	m.note(CurlyQuotes, at, curlyBytes)
	return at + copy(m.text[at:], `"  `)
}

var afterString = regexp.MustCompile(
	`^[ \t]+[“„]|^[ \t]*(?:[\r\n}\]]|//|/\*|$|[,:][ \t]*(?:[\r\n"“„”{}\[\]/\d-]|true|false|null|$))`)

// endsString reports whether what follows a quote is JSON going on, and not more of a sentence.
func endsString(rest []byte) bool { return afterString.Match(rest[:min(len(rest), 80)]) }
