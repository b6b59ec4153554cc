package paint_test

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

func TestMain(m *testing.M) {
	Seed()
	m.Run()
}

func TestStandInsAreVisible(t *testing.T) {
	Equal(t, "line", paint.Plain.Line("a\x1b[2J\a\r\u009b\u202e\xff\nb").String(), "a␛[2J␇␍<U+009B><U+202E>\ufffd b")
}

func TestAnyTextKeepsItsColumns(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"a", "Bc ", "林", "🍐", "👩‍🌾", "⚠️", "é", "İ", "\x1b[31m", "\t", "\u202e", "\xff", "-",
	})
	rapid.Check(t, func(t *rapid.T) {
		words := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		columns := rapid.IntRange(2, 30).Draw(t, "columns")
		line := paint.Line{paint.Plain.Of(words), paint.Error.Of(words)}
		for _, fitted := range append(paint.Plain.Wrap(words, columns), line, line.Skip(3),
			line.Highlight([]string{"b", "林"})) {
			if shown := fitted.Fit(columns).String(); ansi.StringWidth(shown) != columns ||
				strings.ContainsFunc(shown, text.Unsafe) {
				t.Fatalf("%q does not fill %d columns safely", shown, columns)
			}
		}
	})
}
