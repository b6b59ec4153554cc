// Package screen is what the explorer's frame and its screens know of each other.
package screen

import (
	"io"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/draft"
	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/compare"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Screen is what fills the frame, between its header and its status line.
type Screen interface {
	// Keys returns all of the screen's keys, whether or not they work now.
	Keys() []Binding
	// Update takes the mouse, and the messages of this package.
	Update(tea.Msg) tea.Cmd
	View() string
	// Focus returns what the person is looking at.
	Focus() Focus
}

// Typist is a screen that is typed into. While it is Typing, it gets every key that none of its own bindings takes.
type Typist interface {
	Typing() bool
	Type(tea.KeyMsg) tea.Cmd
}

// Focus is what a screen is about just now. Any of it may be nil.
type Focus struct {
	model.Spot
	Finding  *model.Finding
	Findings []*model.Finding // that a fix is to be for
	Trail    paint.Line       // for the status line
}

// Frame is what a screen may ask for. Each open site has its own.
type Frame interface {
	Report() *model.Report
	Overview() about.Overview
	// Diff returns how the site differs from the one that it is compared with, or nil.
	Diff() *compare.Diff
	Session() *fetch.Session
	Theme() *paint.Theme
	Terminal() io.Writer
	SignInTerms() signin.Terms
	// TargetWord returns what names the site on a command line.
	TargetWord() string
	Spinner() paint.Span
	// Area returns where the screen is drawn.
	Area() Rect

	Say(role paint.Role, words string)
	Ask(Question)
	// Offer has the next key pick one of some choices, or none.
	Offer(prompt string, choices []Binding)
	// Open shows the screen that a key opens.
	Open(key string)
	// Call opens the console on a spot, or says why there is none.
	Call(model.Spot)
	// Wrote notes fixes that have been written, so that they can be undone.
	Wrote(*draft.Set)
	// Leave closes the screen on top.
	Leave()
	// Reveal closes all screens but the first, and hands that a place to show.
	Reveal(Place)
}

// Question is a line to be typed.
type Question struct {
	Prompt, Hint, Initial string
	Hidden                bool                       // what is typed is not shown
	Accept                func(typed string) tea.Cmd // may be nil, as may the others
	Change                func(typed string)
	Move                  func(step int)
}

// The messages that a screen gets.
type (
	// Opened says that it has been put on the stack, above a screen with the given focus and keys.
	Opened struct {
		Focus
		Keys []Binding
	}
	// Settle follows every other message, since the size or the report may have changed.
	Settle struct{}
	// Place is a node or an item to show, with one of its findings if that is not nil.
	Place struct {
		model.Spot
		Finding *model.Finding
	}
)

// The messages that a screen's commands may send the frame.
type (
	// Notice is a line for the status line.
	Notice paint.Line
	// Edited says that an editor has had the terminal: for a site's file, or else for a screen, which is to get Then.
	Edited struct {
		Err  error
		Then tea.Msg
	}
)
