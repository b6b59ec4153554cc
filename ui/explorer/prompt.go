package explorer

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// prompt is the line on which a question is answered.
type prompt struct {
	screen.Question
	open  bool
	input textinput.Model
}

func newPrompt(theme *paint.Theme) prompt {
	input := textinput.New()
	input.PromptStyle, input.Cursor.Style = theme.Style(paint.Accent), theme.Style(paint.Plain)
	input.Cursor.SetMode(cursor.CursorStatic)
	input.Focus()
	return prompt{input: input}
}

func (p *prompt) ask(q screen.Question) {
	p.Question, p.open = q, true
	p.input.Prompt = " " + text.Clean(q.Prompt)
	p.input.EchoMode, p.input.CharLimit = textinput.EchoNormal, 2000
	if q.Hidden {
		p.input.EchoMode, p.input.CharLimit = textinput.EchoPassword, 16<<10
	}
	p.input.SetValue(q.Initial)
	p.input.CursorEnd()
}

func (p *prompt) press(msg tea.KeyMsg, width int) tea.Cmd {
	before := p.input.Value()
	switch {
	case msg.Type == tea.KeyEnter:
		p.open = false
		if p.Accept != nil {
			return p.Accept(strings.TrimSpace(before))
		}
	case msg.Type == tea.KeyEsc:
		p.open = false
		p.input.Reset()
	case msg.Type == tea.KeyUp && p.Move != nil:
		p.Move(-1)
	case msg.Type == tea.KeyDown && p.Move != nil:
		p.Move(1)
	default:
		p.input.Width = max(1, width-len(p.input.Prompt)-2)
		p.input, _ = p.input.Update(msg) // its commands only blink and read the clipboard
	}
	if p.Change != nil && p.input.Value() != before {
		p.Change(p.input.Value())
	}
	return nil
}

func (p *prompt) view(width int) string {
	return lipgloss.NewStyle().MaxWidth(width).Render(p.input.View())
}
