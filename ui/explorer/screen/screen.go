// Package screen is what the explorer's frame and its screens know of each other.
package screen

import (
	"io"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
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

// Focus is what a screen is about just now. Any of it may be nil.
type Focus struct {
	Node    *model.Node
	Finding *model.Finding
	Trail   paint.Line // for the status line
}

// Frame is what a screen may ask for. Each open site has its own.
type Frame interface {
	Report() *model.Report
	Overview() about.Overview
	Session() *fetch.Session
	Theme() *paint.Theme
	Terminal() io.Writer
	Spinner() paint.Span
	// Area returns where the screen is drawn.
	Area() Rect

	Say(role paint.Role, words string)
	Ask(Question)
	// Offer has the next key pick one of some choices, or none.
	Offer(prompt string, choices []Binding)
	// Open shows the screen that a key opens.
	Open(key string)
	// Reveal closes all screens but the first, and hands that a place to show.
	Reveal(Place)
}

// Question is a line to be typed.
type Question struct {
	Prompt, Hint, Initial string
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
	// Edited says that an editor has had the terminal.
	Edited struct{ Err error }
)
