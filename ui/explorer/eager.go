package explorer

import (
	"io"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// eager puts each frame on the terminal as soon as it is made. Bubble Tea draws only on a
// timer that never stops, so its frame rate trades a delay on every key against CPU time
// when idle. With this, its timer can run once a second, and repeats what is already there.
type eager struct {
	*Model
	drawn []string
}

const fallbackFPS = 1

func (e *eager) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if _, resized := msg.(tea.WindowSizeMsg); resized { // also sent after an editor or a suspension has had the screen
		e.drawn = nil
	}
	_, cmd := e.Model.Update(msg)
	return e, cmd
}

func (e *eager) View() string {
	frame := e.Model.View()
	lines := make([]string, e.height)
	copy(lines, strings.Split(frame, "\n"))
	var changes strings.Builder
	for i, line := range lines {
		if i < len(e.drawn) && e.drawn[i] == line {
			continue
		}
		if changes.WriteString(ansi.CursorPosition(1, i+1) + line); ansi.StringWidth(line) < e.width {
			changes.WriteString(ansi.EraseLineRight)
		}
	}
	if e.drawn = lines; changes.Len() > 0 {
		_, _ = io.WriteString(e.Output, changes.String()) // a terminal that has gone ends the program through its input
	}
	return frame
}
