package screen

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

// Binding is one line of the tables that feed dispatch, the hint bar, the help and the manual.
type Binding struct {
	key.Binding
	Group string
	Run   Action
	Hint  string // a word for the hint bar, if it is to be there now
}

// Action is what a key does.
type Action func(pressed string) tea.Cmd

// Bind binds keys, which are separated by commas.
func Bind(keys, shown, about string, run Action) Binding {
	bound := key.NewBinding(key.WithKeys(strings.Split(keys, ",")...), key.WithHelp(shown, about))
	return Binding{Binding: bound, Run: run}
}

// If has a key work only on a condition.
func (b Binding) If(works bool) Binding {
	b.SetEnabled(works && b.Enabled())
	return b
}

// Hinted puts a key into the hint bar, if it is of use now.
func (b Binding) Hinted(word string, useful bool) Binding {
	if useful {
		b.Hint = word
	}
	return b
}

// Do adapts an action that starts no work.
func Do(action func()) Action {
	return func(string) tea.Cmd {
		action()
		return nil
	}
}

// Start adapts an action that starts work.
func Start(action func() tea.Cmd) Action { return func(string) tea.Cmd { return action() } }

// Either adapts an action to a pair of directions: -1 for the keys listed, else +1.
func Either(backward string, action func(step int)) Action {
	return func(pressed string) tea.Cmd {
		if slices.Contains(strings.Split(backward, ","), pressed) {
			action(-1)
		} else {
			action(1)
		}
		return nil
	}
}

// Group names the heading under which keys are listed.
func Group(name string, members ...Binding) []Binding {
	for i := range members {
		members[i].Group = name
	}
	return members
}

// FarAway is more rows than anything has.
const FarAway = 1 << 29

// Moves returns the keys that move by rows, in a pane of some height.
func Moves(height int, move func(rows int)) []Binding {
	page := max(2, height-1)
	by := func(rows int) func(int) { return func(step int) { move(step * rows) } }
	return Group("Move",
		Bind("up,k,down,j", "↑↓ k j", "up, down", Either("up,k", move)).Hinted("move", true),
		Bind("pgup,pgdown,ctrl+b,ctrl+f", "pgup pgdn", "a page up, down", Either("pgup,ctrl+b", by(page))),
		Bind("ctrl+u,ctrl+d", "ctrl+u ctrl+d", "half a page up, down", Either("ctrl+u", by(page/2))),
		Bind("g,home,G,end", "g G", "to the top, the bottom", Either("g,home", by(FarAway))),
	)
}

// Wheel returns by how many rows a mouse message scrolls.
func Wheel(msg tea.MouseMsg) int {
	const rows = 3
	return map[tea.MouseButton]int{tea.MouseButtonWheelUp: -rows, tea.MouseButtonWheelDown: rows}[msg.Button]
}
