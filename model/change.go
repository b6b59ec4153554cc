package model

import (
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// Change is what a fix does to one document.
type Change struct {
	In    *Document
	Spans []jsondoc.Span // in order
	// CopyTo is the path of a new file that is to be as the document is, in place of spans.
	CopyTo string
}

// Changes returns what the finding's fix does, to its document and to that one's twins.
// It is nil if the fix has to wait for another.
func (f *Finding) Changes() (all []Change) {
	if f.Fix == nil {
		return nil
	}
	for twin := f; twin != nil; twin = twin.Twin {
		if twin.Fix == nil || f.Fix.Safe && !twin.Fix.Safe {
			continue
		}
		change := Change{In: twin.In, CopyTo: twin.Fix.CopyTo}
		for _, edit := range twin.Fix.Edits {
			spans := twin.In.Patcher.Spans(edit)
			if spans == nil {
				return nil
			}
			change.Spans = append(change.Spans, spans...)
		}
		jsondoc.SortSpans(change.Spans)
		// Slips that stand side by side each take the blanks between them.
		for i := 1; i < len(change.Spans); i++ {
			change.Spans[i].Start = max(change.Spans[i].Start, change.Spans[i-1].End)
			change.Spans[i].End = max(change.Spans[i].End, change.Spans[i].Start)
		}
		all = append(all, change)
	}
	return all
}

// FixTitle says in a line what the finding's fix does.
func (f *Finding) FixTitle() string {
	if f.Rule == rules.NotACatalog {
		return "Convert it into a catalog."
	}
	return text.Clip(strings.ReplaceAll(f.Hint, "\n", " "), 200)
}

// Fixable counts the findings with a safe fix, and those with an unsafe one.
func Fixable(findings []*Finding) (safe, unsafe int) {
	for _, f := range findings {
		switch {
		case f.Fix == nil:
		case f.Fix.Safe:
			safe++
		default:
			unsafe++
		}
	}
	return safe, unsafe
}
