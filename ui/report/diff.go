package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/compare"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

// DiffFormats are the forms in which a comparison can be written.
var DiffFormats = []string{"text", "json", "markdown"}

// WriteDiff writes a comparison in one of DiffFormats.
func WriteDiff(out io.Writer, d *compare.Diff, format string) error {
	switch format {
	case "json":
		buffered := bufio.NewWriter(out)
		for _, c := range d.Changes {
			if err := writeJSON(buffered, c); err != nil {
				return err
			}
		}
		return buffered.Flush()
	case "markdown":
		_, err := io.WriteString(out, diffAsMarkdown(d))
		return err
	}
	return paint.NewTheme(out).Print(out, diffAsText(d)...)
}

func diffAsText(d *compare.Diff) []paint.Line {
	from, to := paint.Heading.Of(side(d.Old)), paint.Heading.Of(side(d.New))
	lines := []paint.Line{{paint.Faint.Of("cardwalk diff "), from, paint.Faint.Of(" → "), to}}
	for i, c := range d.Changes {
		sign, role := sheet.LevelSign(c.Level)
		newLevel := i == 0 || c.Level != d.Changes[i-1].Level
		if newLevel {
			lines = append(lines, nil, role.Line(fmt.Sprintf("%s %s ×%d", sign, c.Level, d.Count(c.Level))))
		}
		// Each line starts with words of our own, so that no site can start one.
		if newLevel || c.Identifier != d.Changes[i-1].Identifier {
			lines = append(lines, paint.Line{
				paint.Faint.Of("  in  "), paint.Strong.Of(c.Name), paint.Faint.Of("  " + c.Identifier),
			})
		}
		lines = append(lines, paint.Join(role.Line("    "+sign+" "), sheet.Change(c)))
		if difference := sheet.Difference(c); difference != nil {
			lines = append(lines, paint.Join(paint.Faint.Line("      │ "), difference))
		}
	}
	return append(lines, nil, paint.Strong.Line(DiffTotals(d)))
}

func side(r *model.Report) string { return strings.TrimSpace(cmp.Or(r.Recording, r.Target)) }

// DiffTotals phrases a comparison's counts.
func DiffTotals(d *compare.Diff) string {
	var parts []string
	for _, level := range compare.Levels {
		if count := d.Count(level); count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", level))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "No changes") + " in " + text.Count(len(d.Rows), "resource")
}

func diffAsMarkdown(d *compare.Diff) string {
	var b strings.Builder
	fmt.Fprintf(&b, "## cardwalk: %s → %s\n\n%s.\n", literal(side(d.Old)), literal(side(d.New)), DiffTotals(d))
	for i, c := range d.Changes {
		if i == 0 || c.Level != d.Changes[i-1].Level {
			fmt.Fprintf(&b, "\n### %s ×%d\n\n| Resource | Item | What | Old → new |\n|---|---|---|---|\n",
				c.Level, d.Count(c.Level))
		}
		difference := literal(sheet.Difference(c).String())
		if c.Prose && c.Old+c.New != "" {
			var parts []string
			for _, s := range c.Words() {
				switch words := literal(s.Text); {
				case s.Gone:
					parts = append(parts, "<del>"+words+"</del>")
				case s.Come:
					parts = append(parts, "<ins>"+words+"</ins>")
				default:
					parts = append(parts, words)
				}
			}
			difference = strings.Join(parts, " ")
		}
		fmt.Fprintf(&b, "| %s | %s | %s | %s |\n", literal(c.Name), literal(c.Item), literal(c.What), difference)
	}
	return b.String()
}
