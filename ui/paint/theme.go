package paint

import (
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Role is what a piece of text is for. The theme decides how that looks.
type Role uint8

// The roles.
const (
	Plain Role = iota
	Strong
	Emphasis
	Faint
	Accent
	Heading
	Good
	Warning
	Error
	Literal
	Match
	Selection
	roleCount
)

// Theme holds the escape sequences of each role.
type Theme struct {
	open, end [roleCount]string
	styles    map[Role]lipgloss.Style
	profile   termenv.Profile
	signs     *strings.Replacer // nil under UTF-8
}

// Uncoloured returns the theme for what is never a terminal.
func Uncoloured() *Theme { return &Theme{signs: signsFor(os.Getenv)} }

// NewTheme returns the theme for what w is: a terminal of so many colours, or none.
//
// The colours are mid-tones that read on white and on black alike, because
// many terminals, and all inside tmux, do not say which they are.
func NewTheme(w io.Writer) *Theme {
	r := lipgloss.NewRenderer(w)
	colour := func(of256, of16 string) lipgloss.Style {
		return r.NewStyle().Foreground(lipgloss.CompleteColor{TrueColor: of256, ANSI256: of256, ANSI: of16})
	}
	t, faint := Uncoloured(), colour("244", "")
	if r.ColorProfile() == termenv.ANSI { // some palettes make their grey the background
		faint = r.NewStyle().Faint(true)
	}
	t.profile = r.ColorProfile()
	t.styles = map[Role]lipgloss.Style{
		Plain:     r.NewStyle(),
		Strong:    r.NewStyle().Bold(true),
		Emphasis:  r.NewStyle().Italic(true),
		Faint:     faint,
		Accent:    colour("32", "6"),
		Heading:   colour("32", "6").Bold(true),
		Good:      colour("29", "2"),
		Warning:   colour("130", "3"),
		Error:     colour("197", "1"),
		Literal:   colour("134", "5"),
		Match:     colour("134", "5").Bold(true).Underline(true),
		Selection: r.NewStyle().Reverse(true),
	}
	for role, style := range t.styles {
		// Styling is slow and a frame has hundreds of spans, so it is done once.
		t.open[role], t.end[role], _ = strings.Cut(style.Render("§"), "§")
	}
	return t
}

// Style returns a role's style, for what lipgloss and bubbles draw. A site's text never goes that way uncleaned.
func (t *Theme) Style(r Role) lipgloss.Style { return t.styles[r] }

// Profile returns how many colours the terminal has.
func (t *Theme) Profile() termenv.Profile { return t.profile }

// Signs puts our signs into the locale's character set.
func (t *Theme) Signs(s string) string {
	if t.signs == nil {
		return s
	}
	return t.signs.Replace(s)
}

// Render returns lines as one text, each cut or padded to the given columns.
func (t *Theme) Render(columns int, lines ...Line) string {
	var b strings.Builder
	b.Grow(len(lines) * columns * 2)
	for i, l := range lines {
		if i > 0 {
			b.WriteByte('\n')
		}
		t.write(&b, l.Fit(columns))
	}
	return b.String()
}

func (t *Theme) write(b *strings.Builder, l Line) {
	current := Plain
	for _, s := range l {
		if s.role != current && s.text != "" {
			b.WriteString(t.end[current])
			b.WriteString(t.open[s.role])
			current = s.role
		}
		b.WriteString(t.Signs(s.text))
	}
	b.WriteString(t.end[current])
}

// Around colours a text that is clean already, and may be longer than a span.
func (t *Theme) Around(r Role, clean string) string { return t.open[r] + clean + t.end[r] }

// Print writes lines to w, each with its newline.
func (t *Theme) Print(w io.Writer, lines ...Line) error {
	var b strings.Builder
	for _, l := range lines {
		t.write(&b, l)
		b.WriteByte('\n')
	}
	_, err := io.WriteString(w, b.String())
	return err
}
