package browse

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

// A document whose lines are longer than this on average is taken to be minified.
const minifiedLine = 200

// source is a document cut into lines. The lines are ranges of the text as it
// was served, so a finding's offset lands right however they are laid out.
type source struct {
	text            []byte
	lines           []sourceLine
	isJSON, laidOut bool

	report *model.Report
	marks  []*model.Finding // by offset
}

type sourceLine struct{ start, end, indent int32 }

func newSource(d *model.Document) *source {
	trimmed := bytes.TrimSpace(d.Text)
	s := &source{text: d.Text, isJSON: d.Content.Format == doc.JSON && !bytes.HasPrefix(trimmed, []byte("<"))}
	breaks := bytes.Count(trimmed, []byte("\n"))
	s.laidOut = s.isJSON && (len(s.text) > minifiedLine*(breaks+1) || breaks == 0 && len(s.text) > 60)
	if s.laidOut {
		s.layOut()
		return s
	}
	s.lines = make([]sourceLine, 0, breaks+2)
	start := 0
	for line := range bytes.Lines(s.text) {
		end := start + len(bytes.TrimRight(line, "\r\n"))
		s.lines = append(s.lines, sourceLine{start: int32(start), end: int32(end)})
		start += len(line)
	}
	return s
}

// layOut gives each member and element a line. It asks nothing of the text, since broken JSON has to be shown too.
func (s *source) layOut() {
	text := s.text
	s.lines = make([]sourceLine, 0, len(text)/24)
	start, indent := 0, 0
	end := func(at int) {
		for start < at && text[start] <= ' ' {
			start++
		}
		if start < at {
			s.lines = append(s.lines, sourceLine{int32(start), int32(at), int32(indent)})
		}
		start = at
	}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = sheet.StringEnd(text, i) - 1
		case '{', '[':
			if i+1 < len(text) && text[i+1] == text[i]+2 { // {} and []
				i++
				continue
			}
			end(i + 1)
			indent++
		case '}', ']':
			end(i)
			indent = max(0, indent-1)
		case ',':
			end(i + 1)
		}
	}
	end(len(text))
}

func (s *source) lineAt(offset int) int {
	return max(0, sort.Search(len(s.lines), func(i int) bool { return int(s.lines[i].start) > offset })-1)
}

func (s *source) textOf(line int) string {
	return string(s.text[s.lines[line].start:s.lines[line].end])
}

// mark picks out the findings that lie in the document.
func (s *source) mark(report *model.Report, d *model.Document) {
	if s.report == report {
		return
	}
	s.report, s.marks = report, nil
	for _, f := range report.Findings {
		if f.In != nil && f.At.Line > 0 && f.In.URL == d.URL {
			s.marks = append(s.marks, f)
		}
	}
	slices.SortStableFunc(s.marks, func(a, b *model.Finding) int { return cmp.Compare(a.At.Offset, b.At.Offset) })
}

// worstOn returns the worst finding on a line, or nil.
func (s *source) worstOn(line int) (worst *model.Finding) {
	first := sort.Search(len(s.marks), func(i int) bool { return s.marks[i].At.Offset >= int(s.lines[line].start) })
	for _, f := range s.marks[first:] {
		if line+1 < len(s.lines) && f.At.Offset >= int(s.lines[line+1].start) {
			break
		}
		if worst == nil || f.Severity > worst.Severity {
			worst = f
		}
	}
	return worst
}

// colour draws the first columns of a line.
func (s *source) colour(line, columns int) paint.Line {
	l := s.lines[line]
	text := s.text[l.start:min(int(l.end), int(l.start)+columns*utf8.UTFMax)]
	indent := paint.Line{paint.Space(2 * min(int(l.indent), 40))}
	if !s.isJSON {
		return append(indent, paint.Plain.Of(strings.ReplaceAll(string(text), "\t", "  ")))
	}
	return append(indent, sheet.JSON(text, s.laidOut)...)
}

// caption names the document in at most the given columns, keeping the end of its name.
func (s *source) caption(d *model.Document, columns int) string {
	name := paint.Plain.Line(d.Name())
	if s.laidOut {
		name = append(name, paint.Plain.Of(" (laid out)"))
	}
	if d.Cut {
		name = append(name, paint.Plain.Of(" (its start)"))
	}
	if over := name.Width() - columns; over > 0 {
		return "…" + name.Skip(over+1).String()
	}
	return name.String()
}
