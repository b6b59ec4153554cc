package sheet

import (
	"cmp"
	"strings"

	"github.com/cardwalk/cardwalk/model/compare"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// LevelSign returns the sign and the colour of a level of change.
func LevelSign(level compare.Level) (string, paint.Role) {
	switch level {
	case compare.Breaking:
		return "✗", paint.Error
	case compare.Changed:
		return "~", paint.Warning
	case compare.Added:
		return "+", paint.Good
	default:
		return "?", paint.Faint
	}
}

// Change says what has changed, and of which item.
func Change(c compare.Change) paint.Line {
	if c.Item == "" {
		return paint.Plain.Line(c.What)
	}
	return paint.Line{paint.Accent.Of(c.Item), paint.Plain.Of(": "), paint.Plain.Of(c.What)}
}

// Difference returns how the two sides of a change differ, in brackets too so that it needs no colour. It may be nil.
func Difference(c compare.Change) (line paint.Line) {
	switch {
	case c.Old == "" && c.New == "":
		return nil
	case !c.Prose && (c.Old == "" || c.New == "") && !strings.HasSuffix(c.What, "changed"):
		return paint.Plain.Line(c.Old + c.New)
	case !c.Prose:
		return paint.Line{
			paint.Plain.Of(cmp.Or(c.Old, "none")), paint.Faint.Of(" → "), paint.Strong.Of(cmp.Or(c.New, "none")),
		}
	}
	for i, s := range c.Words() {
		if i > 0 {
			line = append(line, paint.Space(1))
		}
		switch {
		case s.Gone:
			line = append(line, paint.Error.Of("[-"+s.Text+"-]"))
		case s.Come:
			line = append(line, paint.Good.Of("{+"+s.Text+"+}"))
		default:
			line = append(line, paint.Plain.Of(s.Text))
		}
	}
	return line
}
