package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// What GitHub would turn into a link or a mention, and what is markup.
var markdownActive = regexp.MustCompile(
	"(?i)(?:https?://|www\\.|[\\w.+-]*@)[\\w./:%?=&~+@#-]*[\\w/]|[\\\\`*_{}\\[\\]()<>#|!~&$]")

// literal returns Markdown that shows s as it is.
func literal(s string) string {
	return markdownActive.ReplaceAllStringFunc(text.Clean(s), func(active string) string {
		switch active {
		case "<":
			return "&lt;"
		case ">":
			return "&gt;"
		}
		if len(active) == 1 {
			return `\` + active
		}
		return "`" + active + "`"
	})
}

type markdownWriter struct {
	out       io.Writer
	all       bool
	summaries []summary
}

func (w *markdownWriter) Write(r *model.Report) error {
	w.summaries = append(w.summaries, summarise(r))
	var b strings.Builder
	fmt.Fprintf(&b, "## cardwalk: %s\n\n%s.\n\n", literal(strings.TrimSpace(r.Target)), totals(r))
	if standIn := paint.StandIn(r.Site); standIn != "" {
		fmt.Fprintf(&b, "It %s.\n\n", literal(standIn))
	}
	b.WriteString("| Reader | Verdict | Why |\n|---|---|---|\n")
	for _, v := range r.Verdicts {
		fmt.Fprintf(&b, "| %s | %s | %s |\n", v.Reader, v.Result, literal(strings.Join(v.Reasons, " ")))
	}
	for _, g := range r.Groups {
		fmt.Fprintf(&b, "\n### %s\n\n| Where | What | Fix |\n|---|---|---|\n", groupTitle(g))
		shown, more := folded(g, w.all)
		for _, f := range shown {
			relative := *f
			relative.Document, _ = workingPath(f.Document, f.In != nil)
			fmt.Fprintf(&b, "| %s | %s | %s |\n",
				literal(paint.Where(&relative)), literal(subject(f)+f.Message), literal(f.Hint))
		}
		if more > 0 {
			fmt.Fprintf(&b, "\nAnd %d more; `--all` lists them.\n", more)
		}
	}
	b.WriteByte('\n')
	_, err := io.WriteString(w.out, b.String())
	return err
}

func (w *markdownWriter) Close() error {
	if len(w.summaries) < 2 {
		return nil
	}
	var b strings.Builder
	b.WriteString("## All targets\n\n" +
		"| Target | Resources | Errors | Warnings | External | ai-catalog | ard | agent-ready | |\n" +
		"|---|--:|--:|--:|--:|---|---|---|---|\n")
	for _, s := range w.summaries {
		fmt.Fprintf(&b, "| %s | %d | %d | %d | %d |",
			literal(s.target), s.resources, s.counts.Errors, s.counts.Warnings, s.counts.External)
		for _, v := range s.verdicts {
			fmt.Fprintf(&b, " %s |", v.Result)
		}
		fmt.Fprintf(&b, " %s |\n", s.remark)
	}
	_, err := io.WriteString(w.out, b.String())
	return err
}
