package sheet_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

func TestMain(m *testing.M) {
	Seed()
	m.Run()
}

func TestMarkdown(t *testing.T) {
	var got strings.Builder
	for _, line := range sheet.Markdown("# Graft\r\n\r\nCut *both* twigs\r\nwith a `knife` &amp; see [how](/a).\n\n"+
		"3. Bind them tightly with raffia\n   - wait\n\n```\n a < b\n```\n\n|Cut|Days|\n|-|-|\n|whip|20|\n"+
		"\n<b>raw</b>", 26) {
		got.WriteString(line.Trimmed().String() + "\n")
	}
	Equal(t, "the text", got.String(), "Graft\n\nCut both twigs with a\nknife & see how (/a).\n\n"+
		"3. Bind them tightly with\n   raffia\n   • wait\n\n│  a < b\n\nCut   Days\nwhip  20\n\n<b>raw</b>\n")
}

func TestAnyMarkdownFitsAndStaysText(t *testing.T) {
	pieces := []string{
		"\n", "\n\n", "> ", "- ", "1. ", "```", "    ", "|a|b|\n|-|-|\n", "|", "*", "**", "`", "[", "](x)", "<a>",
		"&#27;[2J", "\x1b]0;", "\t", "林檎", "word ", strings.Repeat("long", 20),
	}
	rapid.Check(t, func(t *rapid.T) {
		written := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60).Draw(t, "pieces"), "")
		width := rapid.IntRange(20, 80).Draw(t, "width")
		for _, line := range sheet.Markdown(written, width) {
			if line.Width() > width || strings.ContainsFunc(line.String(), text.Unsafe) {
				t.Fatalf("the line %q in %d columns", line.String(), width)
			}
		}
	})
}

func TestWhatWouldTakeLongToParseIsShownPlain(t *testing.T) {
	for name, rest := range map[string]string{
		"links":   strings.Repeat("[a](", 6000),
		"nesting": strings.Repeat("- ", 100) + "a",
		"cells":   strings.Repeat("|a", 300) + "\n" + strings.Repeat("|-", 300) + strings.Repeat("\na", 300),
	} {
		Equal(t, name, sheet.Markdown("# Graft\n\n"+rest, 80)[0].String(), "# Graft")
	}
}
