package screen

import (
	"github.com/charmbracelet/bubbles/viewport"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/ui/paint"
)

// Pager is a screen of short text, or the part of one that scrolls.
type Pager struct {
	Frame
	// Text returns the title, and the lines at some width.
	Text func(width int) (title paint.Line, lines []paint.Line)

	title paint.Line
	port  viewport.Model
}

// Keys returns the keys that scroll.
func (p *Pager) Keys() []Binding { return Moves(p.port.Height, p.Scroll) }

// Scroll moves the text by some rows.
func (p *Pager) Scroll(rows int) { p.port.SetYOffset(p.port.YOffset + rows) }

// Update implements Screen.
func (p *Pager) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case Opened:
		p.port.GotoTop()
	case tea.MouseMsg:
		p.Scroll(Wheel(msg))
	case Settle:
		inner := p.Area().Inner()
		title, lines := p.Text(inner.Width)
		p.title = title
		p.port.Width, p.port.Height = inner.Width, inner.Height
		p.port.SetContent(p.Theme().Render(inner.Width, lines...))
		p.Scroll(0)
	}
	return nil
}

// View implements Screen.
func (p *Pager) View() string {
	note := position(p.port.YOffset, p.port.Height, p.port.TotalLineCount())
	return Box{Title: p.title, Note: note, InUse: true}.Around(p.Theme(), p.Area(), p.port.View())
}

// Focus implements Screen.
func (p *Pager) Focus() Focus { return Focus{} }
