package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// WriteFixed says what has been fixed, or as a patch would be; what --unsafe would fix; and what needs a person.
func WriteFixed(out io.Writer, fixed fetch.Fixed, asPatch, wasUnsafe bool) error {
	var lines []paint.Line
	section := func(role paint.Role, title string, more ...paint.Line) {
		if lines != nil {
			lines = append(lines, nil)
		}
		lines = append(append(lines, role.Line(title)), more...)
	}
	var files, refused []paint.Line
	for _, f := range fixed.Drafts.Files {
		if f.Changed() {
			files = append(files, paint.Faint.Line("  in  "+f.Name))
		} else if f.Problem != nil {
			refused = append(refused, paint.Line{
				paint.Faint.Of("  at  "), paint.Plain.Of(f.Name + ": " + f.Problem.Error()),
			})
		}
	}
	switch total, byRule := tally(fixed.Made); {
	case files == nil:
		section(paint.Strong, "Nothing was changed.")
	case asPatch:
		section(paint.Strong, "The patch mends "+text.Count(total, "finding")+":", append(byRule, files...)...)
	default:
		section(paint.Good, "Mended "+text.Count(total, "finding")+":", append(byRule, files...)...)
	}
	if refused != nil {
		section(paint.Error, "Left as it was:", refused...)
	}
	unsafe := map[*rules.Rule]int{}
	var left []model.Group
	for _, g := range fixed.Groups {
		g.Findings = slices.DeleteFunc(slices.Clone(g.Findings), func(f *model.Finding) bool {
			waits := f.Fix != nil && !f.Fix.Safe && !wasUnsafe && fixed.Drafts.Takes(f.In)
			if waits {
				unsafe[f.Rule]++
			}
			return waits
		})
		if len(g.Findings) > 0 && g.Severity >= rules.Warning && !g.External {
			left = append(left, g)
		}
	}
	if total, byRule := tally(unsafe); total > 0 {
		section(paint.Accent, fmt.Sprintf("--unsafe would mend %d more; add --diff to see how:", total), byRule...)
	}
	if left != nil {
		section(paint.Strong, "These need a person:", findings(left, false)...)
	}
	section(paint.Strong, totals(fixed.Report))
	return paint.NewTheme(out).Print(out, lines...)
}

func tally(counts map[*rules.Rule]int) (total int, lines []paint.Line) {
	for _, rule := range rules.All {
		if counts[rule] > 0 {
			total += counts[rule]
			lines = append(lines, paint.Plain.Line(fmt.Sprintf("%5d  %s", counts[rule], rule.ID)))
		}
	}
	return total, lines
}
