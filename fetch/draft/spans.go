package draft

import (
	"slices"

	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// stretch is bytes that no fix has touched.
type stretch struct{ before, after, length int }

// replace makes spans in the draft, and keeps track of what is left of the file as it was.
func (f *File) replace(spans []jsondoc.Span) {
	var kept []stretch
	next, shift, from := 0, 0, 0
	for _, span := range append(slices.Clip(spans), jsondoc.Span{Start: len(f.After), End: len(f.After)}) {
		for ; next < len(f.kept); next++ {
			s := f.kept[next]
			if start, end := max(s.after, from), min(s.after+s.length, span.Start); start < end {
				kept = append(kept, stretch{s.before + start - s.after, start + shift, end - start})
			}
			if s.after+s.length > span.Start {
				break
			}
		}
		shift, from = shift+len(span.Text)-(span.End-span.Start), span.End
	}
	f.After, f.kept = jsondoc.Patched(f.After, spans), kept
	f.sum = sumOf(f.After)
}

// Spans returns what makes After of Before.
func (f *File) Spans() (spans []jsondoc.Span) {
	before, after := 0, 0
	for _, s := range append(slices.Clip(f.kept), stretch{len(f.Before), len(f.After), 0}) {
		if before < s.before || after < s.after {
			spans = append(spans, jsondoc.Span{Start: before, End: s.before, Text: string(f.After[after:s.after])})
		}
		before, after = s.before+s.length, s.after+s.length
	}
	return spans
}
