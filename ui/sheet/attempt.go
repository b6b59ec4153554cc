package sheet

import (
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// ShortURL leaves out what every URL of the site has in common.
func ShortURL(r *model.Report, url string) string {
	if home := address.Origin(r.URL); address.Origin(url) == home && home != "" {
		return url[len(home):]
	}
	return strings.TrimPrefix(url, "https://")
}

// Attempt says in a line what discovery tried and what came of it, and below that what pointed there.
func Attempt(a model.Attempt, r *model.Report, spinner paint.Span, width int) []paint.Line {
	glyph, role := paint.Faint.Of("–"), paint.Faint
	if a.Found {
		glyph, role = paint.Good.Of("✓"), paint.Plain
	} else if a.Pending {
		glyph = spinner
	}
	url := role.Line(ShortURL(r, a.URL)).Fit(min(width*55/100, 50))
	lines := []paint.Line{paint.Join(paint.Line{glyph, paint.Space(1)}, url, role.Line(" "+a.Detail)).Cut(width)}
	if a.Evidence != "" {
		lines = append(lines, paint.Indent(2, paint.Literal.Wrap(oneLine(a.Evidence), width-2))...)
	}
	return lines
}
