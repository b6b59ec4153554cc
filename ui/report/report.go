// Package report writes reports for people and for programs.
package report

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/page"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Writer writes the reports of one run, in order.
type Writer interface {
	Write(*model.Report) error
	// Close writes what follows the last report.
	Close() error
}

// Formats lists the forms of a report.
var Formats = []string{"text", "json", "github", "sarif", "markdown", "html"}

// Options say how reports are written.
type Options struct {
	Format string
	All    bool // spell out repeated findings too
}

// New returns a writer.
func New(o Options, out io.Writer) (Writer, error) {
	switch o.Format {
	case "text":
		return &textWriter{out: out, theme: paint.NewTheme(out), all: o.All}, nil
	case "json":
		return newJSONWriter(out), nil
	case "github":
		return &githubWriter{out: out, all: o.All}, nil
	case "sarif":
		return &sarifWriter{out: out}, nil
	case "markdown":
		return &markdownWriter{out: out, all: o.All}, nil
	case "html":
		return page.New(out), nil
	}
	return nil, fmt.Errorf("there is no format %q; choose from %s", o.Format, strings.Join(Formats, ", "))
}

// summary is what the closing table keeps of a report.
type summary struct {
	target    string
	resources int
	counts    model.Counts
	verdicts  []model.Verdict
	remark    string
}

func summarise(r *model.Report) summary {
	s := summary{target: strings.TrimSpace(r.Target), resources: len(r.Nodes), counts: r.Counts, verdicts: r.Verdicts}
	switch {
	case r.Interrupted:
		s.remark = "incomplete: interrupted"
	case r.Unreachable:
		s.remark = "could not be checked"
	}
	return s
}

// totals phrases a report's counts in one sentence.
func totals(r *model.Report) string {
	c := r.Counts
	parts := []string{
		text.Count(len(r.Nodes), "resource"), text.Count(c.Errors, "error"), text.Count(c.Warnings, "warning"),
		text.Count(c.Notes, "note"),
	}
	if c.External > 0 {
		parts = append(parts, fmt.Sprint(c.External, " external"))
	}
	if r.Ignored > 0 {
		parts = append(parts, fmt.Sprint(r.Ignored, " ignored"))
	}
	if r.Accepted > 0 {
		parts = append(parts, fmt.Sprint(r.Accepted, " accepted by the baseline"))
	}
	if r.Lapsed == 1 {
		parts = append(parts, "1 in the baseline no longer occurs")
	} else if r.Lapsed > 1 {
		parts = append(parts, fmt.Sprint(r.Lapsed, " in the baseline no longer occur"))
	}
	if remark := summarise(r).remark; remark != "" {
		parts = append(parts, remark)
	}
	return strings.Join(parts, ", ")
}

// workingPath returns a document's file relative to the working directory, and false if it is no file.
func workingPath(path string, wasRead bool) (string, bool) {
	isDNSName := strings.HasPrefix(path, "_") && !wasRead
	if address.IsWeb(path) || path == model.StandardInput || isDNSName {
		return path, false
	}
	if here, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(here, path); err == nil {
			path = relative
		}
	}
	return filepath.ToSlash(path), true
}

func hostOf(link string) string {
	_, host, _ := strings.Cut(address.Origin(link), "://")
	return host
}

// subject names the entry that a finding belongs to, as the start of a message.
func subject(f *model.Finding) string {
	if f.Node == nil || f.Node.Entry == nil {
		return ""
	}
	return text.Clip(f.Node.Name, 80) + ": "
}

// folded returns the findings of a group that are spelled out, and how many are not.
func folded(g model.Group, all bool) ([]*model.Finding, int) {
	if all {
		return g.Findings, 0
	}
	shown := min(len(g.Findings), model.Examples)
	return g.Findings[:shown], len(g.Findings) - shown
}

func groupTitle(g model.Group) string {
	title := g.Severity.String() + " " + g.Rule.ID
	if g.External {
		title += " (external)"
	}
	if len(g.Findings) > 1 {
		title += fmt.Sprintf(" ×%d", len(g.Findings))
	}
	return title
}
