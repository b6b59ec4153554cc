package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/ui/paint"
)

const maxNameColumn = 52

type textWriter struct {
	out       io.Writer
	theme     *paint.Theme
	all       bool
	summaries []summary
}

func (w *textWriter) Write(r *model.Report) error {
	var lines []paint.Line
	w.summaries = append(w.summaries, summarise(r))
	if len(w.summaries) > 1 {
		lines = append(lines, nil)
	}
	lines = append(lines, paint.Line{paint.Faint.Of("cardwalk "), paint.Heading.Of(strings.TrimSpace(r.Target))})
	if standIn := paint.StandIn(r.Site); standIn != "" {
		lines = append(lines, paint.Faint.Line(standIn))
	}
	for _, a := range r.Discovery {
		if a.Found {
			lines = append(lines, paint.Faint.Line(fmt.Sprintf("%-12s %s: %s", a.Route, a.URL, a.Detail)))
		}
	}
	closing := append([]paint.Line{paint.Strong.Line(totals(r))}, fixable(r)...)
	for _, section := range [][]paint.Line{tree(r), findings(r.Groups, w.all), verdicts(r), closing} {
		if len(section) > 0 {
			lines = append(append(lines, nil), section...)
		}
	}
	return w.theme.Print(w.out, lines...)
}

func fixable(r *model.Report) []paint.Line {
	verb := "mends"
	if r.Path == "" {
		verb = "prints a patch for"
	}
	var offer string
	switch safe, unsafe := model.Fixable(r.Findings); {
	case safe > 0 && unsafe > 0:
		offer = fmt.Sprintf("`cardwalk fix` %s %d of these, and with --unsafe %d more.", verb, safe, unsafe)
	case safe > 0:
		offer = fmt.Sprintf("`cardwalk fix` %s %d of these.", verb, safe)
	case unsafe > 0:
		offer = fmt.Sprintf("`cardwalk fix --unsafe` %s %d of these.", verb, unsafe)
	default:
		return nil
	}
	return []paint.Line{paint.Accent.Line(offer)}
}

func tree(r *model.Report) []paint.Line {
	lines := make([]paint.Line, 0, len(r.Nodes))
	column := 0
	var grow func(nodes []*model.Node, stem string)
	grow = func(nodes []*model.Node, stem string) {
		for i, n := range nodes {
			branch, below := "├─ ", "│  "
			if n.Parent == nil {
				branch, below = "", ""
			} else if i == len(nodes)-1 {
				branch, below = "└─ ", "   "
			}
			line := paint.Line{paint.Faint.Of(stem + branch), paint.Glyph(n), paint.Space(1), paint.Plain.Of(n.Name)}
			lines = append(lines, line)
			column = max(column, min(line.Width(), maxNameColumn))
			grow(n.Children, stem+below)
		}
	}
	grow(r.Roots, "")
	for i, n := range r.Nodes {
		kind := paint.Line{paint.Space(column - lines[i].Width()), paint.Accent.Of(fmt.Sprintf("  %-9s ", n.Label()))}
		lines[i] = paint.Join(lines[i], kind, paint.Status(n))
	}
	return lines
}

func findings(groups []model.Group, all bool) (lines []paint.Line) {
	for i, g := range groups {
		if i > 0 {
			lines = append(lines, nil)
		}
		lines = append(lines, paint.Fault(g.Severity, g.External, groupTitle(g)))
		shown, more := folded(g, all)
		for _, f := range shown {
			// Each line starts with words of our own, so that no site can start one.
			lines = append(lines,
				paint.Line{paint.Faint.Of("  at  "), paint.Strong.Of(paint.Where(f))},
				paint.Line{paint.Faint.Of("    │ "), paint.Plain.Of(subject(f) + f.Message)})
			if f.Rung != nil {
				lines = append(lines, paint.Faint.Line("    │ step: "+paint.RungRequest(f.Rung)))
			}
			lead := "    │ fix: "
			for hint := range strings.Lines(f.Hint) {
				lines = append(lines, paint.Line{paint.Faint.Of(lead), paint.Plain.Of(strings.TrimSuffix(hint, "\n"))})
				lead = "    │      "
			}
		}
		if more > 0 {
			lines = append(lines, paint.Faint.Line(fmt.Sprintf("  and %d more (--all lists them)", more)))
		}
	}
	return lines
}

func verdicts(r *model.Report) (lines []paint.Line) {
	for _, v := range r.Verdicts {
		head := paint.Line{paint.Result(v.Result), paint.Plain.Of(fmt.Sprintf(" %-11s  %-7s", v.Reader, v.Result))}
		for _, reason := range v.Reasons {
			lines = append(lines, append(head, paint.Faint.Of(" │ "+reason)))
			head = paint.Line{paint.Space(head.Width())}
		}
	}
	return lines
}

func (w *textWriter) Close() error { return closingTable(w.out, w.theme, w.summaries) }

func closingTable(out io.Writer, theme *paint.Theme, all []summary) error {
	if len(all) < 2 {
		return nil
	}
	column := len("target") + 2
	for _, s := range all {
		column = max(column, paint.Plain.Line(s.target).Width()+2)
	}
	header := paint.Join(paint.Strong.Line("  target").Fit(2+column),
		paint.Strong.Line("resources  errors  warnings  external"))
	for _, v := range all[0].verdicts {
		header = append(header, paint.Strong.Of(fmt.Sprintf("  %-*s", len(model.Unknown), v.Reader)))
	}
	lines := []paint.Line{nil, header}
	for _, s := range all {
		mark := paint.Good.Of("✓ ")
		if s.counts.Errors > 0 || s.remark != "" {
			mark = paint.Error.Of("✗ ")
		}
		counts := fmt.Sprintf("%9d  %6d  %8d  %8d", s.resources, s.counts.Errors, s.counts.Warnings, s.counts.External)
		line := paint.Join(paint.Line{mark}, paint.Plain.Line(s.target).Fit(column), paint.Plain.Line(counts))
		for _, v := range s.verdicts {
			line = append(line, paint.Plain.Of(fmt.Sprintf("  %-*s", max(len(v.Reader), len(model.Unknown)), v.Result)))
		}
		lines = append(lines, append(line, paint.Faint.Of("  "+s.remark)))
	}
	return theme.Print(out, lines...)
}
