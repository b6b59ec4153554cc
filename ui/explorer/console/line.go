package console

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/ui/paint"
)

// line is a text that is being typed. It is drawn as our own spans, since it may have come from a site.
type line struct{ input textinput.Model }

// The input would turn these into blanks, and so send what was not typed.
var (
	toPictures   = strings.NewReplacer("\r\n", "␊", "\n", "␊", "\r", "␊", "\t", "␉")
	fromPictures = strings.NewReplacer("␊", "\n", "␉", "\t")
)

func newLine(words string) line {
	l := line{textinput.New()}
	l.input.Cursor.SetMode(cursor.CursorStatic)
	l.input.Focus()
	l.input.SetValue(toPictures.Replace(words))
	return l
}

func (l *line) value() string { return fromPictures.Replace(l.input.Value()) }

// press reports whether the key has changed the text.
func (l *line) press(msg tea.KeyMsg) bool {
	before := l.input.Value()
	if msg.Type == tea.KeyCtrlJ {
		msg = tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("\n")}
	}
	msg.Runes = []rune(toPictures.Replace(string(msg.Runes)))
	l.input, _ = l.input.Update(msg) // its commands only blink and read the clipboard
	return l.input.Value() != before
}

// view draws as much around the cursor as fits.
func (l *line) view(width int) paint.Line {
	runes, at := append([]rune(l.input.Value()), ' '), l.input.Position()
	before := paint.Plain.Line(string(runes[max(0, at-width):at]))
	under := paint.Selection.Line(string(runes[at]))
	after := paint.Plain.Line(string(runes[at+1 : min(len(runes), at+1+width)]))
	return paint.Join(before.Skip(before.Width()-width+3), under, after).Cut(width)
}
