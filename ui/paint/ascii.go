package paint

import (
	"cmp"
	"slices"
	"strings"
)

// asciiSigns has a stand-in of the same width for each of our own signs and borders.
var asciiSigns = []string{
	"‹", "<",
	"✓", "+", "✗", "x", "▲", "!", "↺", "@", "·", ".", "•", "*", "–", "-", "×", "x", "▸", ">", "▾", "v", "›", ">",
	"←", "<", "→", ">", "↑", "^", "↓", "v", "█", "#", "░", ".", "▏", "|",
	"─", "-", "━", "=", "│", "|", "┃", "#", "├", "|", "└", "`",
	"╭", "+", "╮", "+", "╰", "+", "╯", "+", "┏", "#", "┓", "#", "┗", "#", "┛", "#",
}

// signsFor returns what replaces our signs where the locale names a character set other than UTF-8, and else nil.
func signsFor(getenv func(string) string) *strings.Replacer {
	locale := cmp.Or(getenv("LC_ALL"), getenv("LC_CTYPE"), getenv("LANG"))
	_, set, named := strings.Cut(strings.ToLower(locale), ".")
	if !named || strings.HasPrefix(strings.ReplaceAll(set, "-", ""), "utf8") {
		return nil
	}
	pairs := append(slices.Clone(asciiSigns), "…", "~")
	for i, dots := range []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏") { // the spinner
		pairs = append(pairs, string(dots), string(`|/-\`[i%4]))
	}
	for control := range rune(' ') {
		pairs = append(pairs, string('␀'+control), "?")
	}
	return strings.NewReplacer(pairs...)
}
