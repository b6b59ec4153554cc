package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"

	"github.com/cardwalk/cardwalk/fetch/draft"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

// Patch returns the drafts as a unified diff. Unless it is exact,
// what a terminal or a CI runner would act on is defused.
func Patch(drafts *draft.Set, exact bool) string {
	var b strings.Builder
	for _, f := range drafts.Files {
		if !f.Changed() {
			continue
		}
		name, _ := workingPath(f.Real(), true)
		if address.IsWeb(name) {
			name = hostOf(name) + address.Path(name)
		}
		name = text.Clean(name)
		if f.Local && strings.Contains(name, " ") {
			name += "\t" // where patch would else take the name to end
		}
		old, fresh := "a/"+name, "b/"+name
		if f.Before == nil {
			old = "/dev/null"
		}
		patch := "--- " + old + "\n+++ " + fresh + "\n" + hunks(f.Before, f.Spans())
		if exact && f.Local {
			b.WriteString(patch)
			continue
		}
		for line := range strings.Lines(patch) {
			words := strings.TrimRight(line, "\r\n")
			if startsCommand(words) {
				b.WriteString("│")
			}
			b.WriteString(defused(words) + line[len(words):])
		}
	}
	return b.String()
}

// WritePatch writes a patch, in colour if out is a terminal.
func WritePatch(out io.Writer, patch string) error {
	theme := paint.NewTheme(out)
	var b strings.Builder
	for line := range strings.Lines(patch) {
		words := strings.TrimRight(line, "\r\n")
		b.WriteString(theme.Around(sheet.PatchRole(words), words) + line[len(words):])
	}
	_, err := io.WriteString(out, b.String())
	return err
}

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
		touches := func(span jsondoc.Span) bool { return span.Start <= s.end || lineStart(before, span.Start) == s.end }
		for s.end = s.start; i < len(spans) && touches(spans[i]); i++ {
			s.fresh = append(append(s.fresh, before[at:spans[i].Start]...), spans[i].Text...)
			at = spans[i].End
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
		oldCount, newCount = oldCount+count, newCount+count
		at = to
	}
	all := stretches(before, spans)
	for i, s := range all {
		if hunk.Len() == 0 {
			from := s.start
			for range contextLines {
				from = max(at, lineStart(before, max(0, from-1)))
			}
			skipped := bytes.Count(before[at:from], []byte("\n"))
			oldLine, newLine = oldLine+skipped, newLine+skipped
			at = from
		}
		keep(s.start)
		oldCount += put('-', before[s.start:s.end])
		newCount += put('+', s.fresh)
		at = s.end
		if i+1 < len(all) && bytes.Count(before[at:all[i+1].start], []byte("\n")) <= 2*contextLines {
			continue
		}
		for range contextLines {
			keep(lineEnd(before, at))
		}
		fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n%s",
			oldLine+min(1, oldCount), oldCount, newLine+min(1, newCount), newCount, hunk.Bytes())
		oldLine, newLine = oldLine+oldCount, newLine+newCount
		oldCount, newCount = 0, 0
		hunk.Reset()
	}
	return out.String()
}
