package explorer

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// keys returns the keys of the screen on top and then those of the frame's that it leaves free.
func (m *Model) keys() []screen.Binding {
	if m.choices != nil {
		return m.choices
	}
	keys := m.site().top().Keys()
	taken := map[string]bool{}
	for _, b := range keys {
		for _, k := range b.Keys() {
			taken[k] = taken[k] || b.Enabled()
		}
	}
	for _, b := range m.ownKeys(m.site()) {
		keys = append(keys, b.If(!taken[b.Keys()[0]] && (m.typist() == nil || b.Keys()[0] == "ctrl+z")))
	}
	return keys
}

// typist returns the screen on top if it is being typed into, or nil.
func (m *Model) typist() screen.Typist {
	if s := m.site(); s != nil && m.choices == nil {
		if t, is := s.top().Screen.(screen.Typist); is && t.Typing() {
			return t
		}
	}
	return nil
}

func (m *Model) ownKeys(s *site) []screen.Binding {
	bind, do := screen.Bind, screen.Do
	var screens []screen.Binding
	for _, o := range openers() {
		if o.about == "" {
			continue
		}
		hinted := len(s.stack) == 1
		if o.needs != nil {
			hinted = o.needs(s.top().Focus())
		}
		screens = append(screens, bind(o.key, o.key, o.about, do(func() { s.Open(o.key) })).
			If(o.key != changesKey || s.old != nil).Hinted(o.hint, hinted))
	}
	screens = append(screens,
		bind("esc,backspace", "esc", "close this screen", do(s.Leave)).If(len(s.stack) > 1).Hinted("back", true))
	return append(screen.Group("Screens", screens...), screen.Group("Explorer",
		bind("r", "r", "reload this row, what is below it and its catalog", do(s.reload)).Hinted("reload", true),
		bind("u", "u", "undo the last fix", do(s.undo)).Hinted("undo", len(s.written) > 0),
		bind("R", "R", "reload everything", do(s.reloadAll)),
		bind("w", "w", "write a recording of this site", do(s.askToRecord)),
		bind("O,:", "O", "open another site", do(m.askSite)),
		bind("[,]", "[ ]", "back, forward through the sites", screen.Either("[", m.switchSite)),
		bind("m", "m", "turn the mouse off, to select text; or on", screen.Start(m.toggleMouse)),
		bind("ctrl+z", "ctrl+z", "suspend", func(string) tea.Cmd { return tea.Suspend }),
		bind("?", "?", "these keys", do(func() { s.toggle(helpOpener()) })).Hinted("help", true),
		bind("q,ctrl+c", "q", "quit; ctrl+c too", func(string) tea.Cmd { return tea.Quit }).Hinted("quit", true),
	)...)
}

func (m *Model) press(msg tea.KeyMsg) tea.Cmd {
	switch {
	case msg.Type == tea.KeyCtrlC || msg.Type == tea.KeyEsc && m.site() == nil:
		return tea.Quit
	case msg.Type == tea.KeyRunes && len(msg.Runes) > 1 && !msg.Paste && !m.prompt.open: // keys that came in one read
		first := m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: msg.Runes[:1]})
		m.settle()
		return tea.Batch(first, m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: msg.Runes[1:]}))
	}
	m.notice = nil
	if m.prompt.open {
		return m.prompt.press(msg, m.width)
	}
	keys, typist := m.keys(), m.typist()
	m.choices = nil
	for _, b := range keys {
		if key.Matches(msg, b.Binding) {
			return b.Run(msg.String())
		}
	}
	if typist != nil {
		return typist.Type(msg)
	}
	return nil
}

// hints drops what does not fit, but never the last two: help and quit.
func (m *Model) hints() string {
	var hinted []key.Binding
	width := 0
	for _, b := range m.keys() {
		if shown, _, _ := strings.Cut(b.Help().Key, " "); b.Hint != "" && b.Enabled() {
			hinted = append(hinted, key.NewBinding(key.WithKeys(b.Keys()...), key.WithHelp(shown, b.Hint)))
			width += hintWidth(hinted[len(hinted)-1])
		}
	}
	for len(hinted) > 2 && width-1 > m.width {
		width -= hintWidth(hinted[len(hinted)-3])
		hinted = slices.Delete(hinted, len(hinted)-3, len(hinted)-2)
	}
	styles := help.Styles{ShortKey: m.theme.Style(paint.Accent), ShortDesc: m.theme.Style(paint.Faint)}
	bar := help.Model{ShortSeparator: "  ", Styles: styles}
	return " " + bar.ShortHelpView(hinted)
}

func hintWidth(b key.Binding) int { return lipgloss.Width(b.Help().Key+b.Help().Desc) + 3 }
