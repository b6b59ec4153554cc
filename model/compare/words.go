package compare

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Stretch is a part of a text that both sides have, or only one.
type Stretch struct {
	Text       string
	Gone, Come bool
}

var (
	wordOrBlank = regexp.MustCompile(`\S+\s*|\s+`)
	invisible   = regexp.MustCompile(`[\p{Cf}\x{E0100}-\x{E01EF}]`)
)

// Words returns a change of prose as its words, with a few that have stayed around each that has not.
func (c Change) Words() (all []Stretch) {
	const around = 8
	split := func(s string) (words, bare []string) {
		s = invisible.ReplaceAllStringFunc(s, func(r string) string { return fmt.Sprintf("<%U>", []rune(r)[0]) })
		words = wordOrBlank.FindAllString(s, -1)
		for _, w := range words {
			bare = append(bare, strings.TrimSpace(w))
		}
		return words, bare
	}
	olds, oldBare := split(c.Old)
	news, newBare := split(c.New)
	diffs := lcs.DiffLines(oldBare, newBare)
	if len(diffs) == 0 {
		return []Stretch{{Text: "(only in its white space)"}}
	}
	keep := func(words []string, head, tail int) {
		if len(words) > head+tail+1 {
			words = slices.Concat(words[:head], []string{"… "}, words[len(words)-tail:])
		}
		all = append(all, Stretch{Text: strings.Join(words, "")})
	}
	at, head := 0, 0
	for _, d := range diffs {
		keep(news[at:d.ReplStart], head, around)
		all = append(all,
			Stretch{Text: strings.Join(olds[d.Start:d.End], ""), Gone: true},
			Stretch{Text: strings.Join(news[d.ReplStart:d.ReplEnd], ""), Come: true})
		at, head = d.ReplEnd, around
	}
	keep(news[at:], around, 0)
	for i := range all {
		all[i].Text = strings.Join(strings.Fields(all[i].Text), " ")
	}
	return slices.DeleteFunc(all, func(s Stretch) bool { return s.Text == "" })
}
