package text

import "github.com/agnivade/levenshtein"

// Nearest returns the choice that the fewest edits, and no more than most, turn word into.
func Nearest(word string, choices []string, most int) (nearest string, found bool) {
	for _, choice := range choices {
		if gap := len(word) - len(choice); gap > most || -gap > most {
			continue
		}
		if edits := levenshtein.ComputeDistance(word, choice); edits <= most {
			nearest, found, most = choice, true, edits-1
		}
	}
	return nearest, found
}
