package report

import (
	"bytes"
	"fmt"

	"github.com/cardwalk/cardwalk/model/jsondoc"
)

const contextLines = 3

// stretch is whole lines, and what takes their place.
type stretch struct {
	start, end int
	fresh      []byte
}

func lineStart(text []byte, at int) int { return bytes.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text []byte, at int) int {
	if length := bytes.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length + 1
	}
	return len(text)
}

// stretches widens spans to their lines, and joins those that touch.
func stretches(before []byte, spans []jsondoc.Span) (all []stretch) {
	for i := 0; i < len(spans); {
		s := stretch{start: lineStart(before, spans[i].Start)}
		at := s.start
		for s.end = s.start; i < len(spans) &&
			(spans[i].Start <= s.end || lineStart(before, spans[i].Start) == s.end); i++ {
			s.fresh, at = append(append(s.fresh, before[at:spans[i].Start]...), spans[i].Text...), spans[i].End
			if at >= s.end {
				s.end = lineEnd(before, at)
			}
		}
		s.fresh = append(s.fresh, before[at:s.end]...)
		all = append(all, s.trimmed(before))
	}
	return all
}

// trimmed leaves out the lines at either end that stay as they are.
func (s stretch) trimmed(before []byte) stretch {
	for s.start < s.end {
		line := before[s.start:lineEnd(before, s.start)]
		if !bytes.Equal(line, s.fresh[:lineEnd(s.fresh, 0)]) {
			break
		}
		s.start, s.fresh = s.start+len(line), s.fresh[len(line):]
	}
	for s.start < s.end && len(s.fresh) > 0 {
		line := before[lineStart(before, s.end-1):s.end]
		if !bytes.Equal(line, s.fresh[lineStart(s.fresh, len(s.fresh)-1):]) {
			break
		}
		s.end, s.fresh = s.end-len(line), s.fresh[:len(s.fresh)-len(line)]
	}
	return s
}

// hunks writes known spans as a unified diff. go-udiff counts the lines from the top for each edit,
// which takes minutes on a large catalog.
func hunks(before []byte, spans []jsondoc.Span) string {
	var out, hunk bytes.Buffer
	var oldLine, newLine, oldCount, newCount, at int // the lines before the hunk, and in it; and how far it has come
	put := func(sign byte, text []byte) (count int) {
		for line := range bytes.Lines(text) {
			hunk.WriteByte(sign)
			hunk.Write(line)
			if line[len(line)-1] != '\n' {
				hunk.WriteString("\n\\ No newline at end of file\n")
			}
			count++
		}
		return count
	}
	keep := func(to int) {
		count := put(' ', before[at:to])
		oldCount, newCount, at = oldCount+count, newCount+count, to
	}
	all := stretches(before, spans)
	for i, s := range all {
		if hunk.Len() == 0 {
			from := s.start
			for range contextLines {
				from = max(at, lineStart(before, max(0, from-1)))
			}
			skipped := bytes.Count(before[at:from], []byte("\n"))
			oldLine, newLine, at = oldLine+skipped, newLine+skipped, from
		}
		keep(s.start)
		oldCount, newCount, at = oldCount+put('-', before[s.start:s.end]), newCount+put('+', s.fresh), s.end
		if i+1 < len(all) && bytes.Count(before[at:all[i+1].start], []byte("\n")) <= 2*contextLines {
			continue
		}
		for range contextLines {
			keep(lineEnd(before, at))
		}
		fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n%s", oldLine+min(1, oldCount), oldCount, newLine+min(1, newCount),
			newCount, hunk.Bytes())
		oldLine, newLine, oldCount, newCount = oldLine+oldCount, newLine+newCount, 0, 0
		hunk.Reset()
	}
	return out.String()
}
