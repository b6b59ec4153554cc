package report

import (
	"cmp"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

// Match is an entry that a search found.
type Match struct {
	Identifier  string   `json:"identifier"`
	DisplayName string   `json:"displayName,omitempty"`
	Type        string   `json:"type,omitempty"`
	URL         string   `json:"url,omitempty"`
	Description string   `json:"description,omitempty"`
	Version     string   `json:"version,omitempty"`
	Tags        []string `json:"tags,omitempty"`
}

// MatchOf converts an entry.
func MatchOf(e *doc.Entry) Match {
	return Match{e.Identifier, e.Name, string(e.Type), e.URL, e.Description, e.Version, e.Tags}
}

// MatchesAsJSON writes one entry a line: a registry's as it sent them.
func MatchesAsJSON(out io.Writer, matches model.Matches) (err error) {
	for _, r := range matches.Results {
		if sent := jsontext.Value(r.JSON); sent.IsValid() {
			err = writeJSON(out, sent)
		} else {
			err = writeJSON(out, MatchOf(r.Entry))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// MatchesAsText writes each entry in a few lines.
func MatchesAsText(out io.Writer, matches model.Matches) error {
	var lines []paint.Line
	for i, r := range matches.Results {
		lines = append(lines, paint.Line{
			paint.Faint.Of("• "), paint.Strong.Of(cmp.Or(r.Name, r.ShortName())),
			paint.Accent.Of("  " + string(r.Type)),
		})
		for _, detail := range []string{sheet.Gist(r.Description).String(), r.Identifier, r.URL} {
			if detail != "" {
				lines = append(lines, paint.Line{paint.Faint.Of("  │ "), paint.Plain.Of(detail)})
			}
		}
		if matches.Why != nil {
			lines = append(lines, paint.Line{paint.Faint.Of("  │ matched: "), paint.Literal.Of(matches.Why[i])})
		}
	}
	source := "the site's own entries"
	if len(matches.Asked) > 0 {
		source = strings.Join(matches.Asked, ", ")
	}
	lines = append(lines, paint.Faint.Line(text.Count(len(matches.Results), "result")+" from "+source))
	return paint.NewTheme(out).Print(out, lines...)
}
