package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

var (
	githubData     = strings.NewReplacer("%", "%25", "\n", "%0A", "##[", "## [")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// githubWriter writes the workflow commands that GitHub Actions turns into annotations.
type githubWriter struct {
	out       io.Writer
	all       bool
	summaries []summary
}

func (w *githubWriter) Write(r *model.Report) error {
	w.summaries = append(w.summaries, summarise(r))
	var b strings.Builder
	for _, g := range r.Groups {
		level := g.Severity.String()
		if g.Severity == rules.Note || g.External {
			level = "notice"
		}
		// A run shows only ten annotations of each level, so the notes must not crowd out each other.
		shown, more := g.Findings, 0
		if g.Severity == rules.Note {
			shown, more = folded(g, w.all)
		}
		for _, f := range shown {
			annotate(&b, level, f)
		}
		if more > 0 {
			fmt.Fprintf(&b, "and %d more notes of %s\n", more, g.Rule.ID)
		}
	}
	if _, err := io.WriteString(w.out, b.String()); err != nil {
		return err
	}
	title := paint.Plain.Line("cardwalk " + strings.TrimSpace(r.Target) + ": " + totals(r))
	return paint.Uncoloured().Print(w.out, append([]paint.Line{title}, verdicts(r)...)...)
}

func annotate(b *strings.Builder, level string, f *model.Finding) {
	message, place := text.Clean(subject(f)+f.Message)+"\n"+text.CleanLines(f.Hint), ""
	if path, inFile := workingPath(f.Document, f.In != nil); inFile {
		file := githubProperty.Replace(text.Clean(path))
		place = fmt.Sprintf("file=%s,line=%d,col=%d,", file, max(f.At.Line, 1), max(f.At.Column, 1))
	} else {
		message = text.Clean(paint.Where(f)) + "\n" + message
	}
	fmt.Fprintf(b, "::%s %stitle=%s::%s\n", level, place, f.Rule.ID, githubData.Replace(strings.TrimSpace(message)))
}

func (w *githubWriter) Close() error { return closingTable(w.out, paint.Uncoloured(), w.summaries) }
