// Package quietstart keeps Bubble Tea from asking the terminal for its background
// colour at start-up, which takes five seconds in a terminal that never answers.
//
// Bubble Tea asks in its package init, unless TERM is "dumb". This package imports
// only os and sorts before Bubble Tea by import path, so its init runs first.
package quietstart

import "os"

var term, hadTerm = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Undo puts TERM back. Call it first in main.
func Undo() {
	if hadTerm {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
