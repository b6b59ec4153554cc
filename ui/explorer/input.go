package explorer

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// question is what the input line is asking for.
type question uint8

const (
	askNothing question = iota
	askWords
	askSite
	askSearch
)

var questions = map[question]struct{ prompt, hint string }{
	askWords:  {"/", "enter keeps the filter, esc clears it"},
	askSite:   {"Open: ", "a domain, URL, folder or file; enter alone opens the demo"},
	askSearch: {"Search the registry: ", "enter asks it, esc cancels"},
}

func (m *Model) ask(q question, initial string) {
	m.asking = q
	m.input.Cursor.SetMode(cursor.CursorStatic)
	m.input.Focus()
	m.input.SetValue(initial)
	m.input.CursorEnd()
}

func (m *Model) askFilter() {
	m.inDetail = false
	m.ask(askWords, m.tree().filter.typed)
}

func (m *Model) askQuery() {
	if m.registry() == nil {
		m.say(paint.Faint, "s searches a registry, and this row is none. / filters the tree.")
		return
	}
	m.ask(askSearch, "")
}

func (m *Model) answer(msg tea.KeyMsg) tea.Cmd {
	asked := m.asking
	switch {
	case msg.Type == tea.KeyEnter:
		m.asking = askNothing
		return m.accept(asked, strings.TrimSpace(m.input.Value()))
	case msg.Type == tea.KeyEsc && m.site() == nil:
		return tea.Quit
	case msg.Type == tea.KeyEsc:
		m.asking = askNothing
		m.input.Reset()
	case msg.Type == tea.KeyUp && asked == askWords:
		m.tree().move(-1)
	case msg.Type == tea.KeyDown && asked == askWords:
		m.tree().move(1)
	default:
		m.input, _ = m.input.Update(msg) // its commands only blink and read the clipboard
	}
	if asked == askWords && m.tree().filter.typed != m.input.Value() {
		f := m.tree().filter
		f.typed = m.input.Value()
		m.tree().setFilter(f)
	}
	return nil
}

func (m *Model) accept(asked question, typed string) tea.Cmd {
	switch {
	case asked == askSearch && typed != "" && m.registry() != nil:
		m.site().session.Search(m.registry(), typed)
		m.tree().reveal(m.registry())
		m.tree().setOpen(m.tree().cursor, true)
	case asked == askSite && (typed == "" || typed == "demo"):
		target, options, err := m.Demo()
		if err == nil {
			return m.open(target, options)
		}
		m.say(paint.Error, "The demo could not start: "+err.Error())
		m.ask(askSite, "")
	case asked == askSite:
		return m.open(fetch.ParseTarget(typed), m.Options.ForAnotherSite())
	}
	return nil
}

// inputLine draws the line that is being typed, scrolled so that the caret shows.
func (m *Model) inputLine(width int) paint.Line {
	typed, at := []rune(m.input.Value()+" "), m.input.Position()
	prompt := paint.Accent.Line(" " + questions[m.asking].prompt)
	before := paint.Line{paint.Plain.Of(string(typed[:at])), paint.Selection.Of(string(typed[at]))}
	return paint.Join(prompt, before.Skip(prompt.Width()+before.Width()-width), paint.Plain.Line(string(typed[at+1:])))
}
