package outside

import (
	"os"

	"github.com/atotto/clipboard"
	"github.com/aymanbagabas/go-osc52/v2"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Terminals drop a longer OSC 52 sequence without a word.
const maxTerminalCopy = 74 << 10

// Copy puts what extract returns on the clipboard, or else sends it to the terminal.
func Copy(f screen.Frame, what string, extract func() (string, error)) tea.Cmd {
	return put(f, what, func() (string, error) {
		copied, err := extract()
		return text.CleanLines(copied), err // it may well be pasted into a terminal
	})
}

// CopyExactly is Copy for a text that is clean already, and whose tabs and line ends matter.
func CopyExactly(f screen.Frame, what, clean string) tea.Cmd {
	return put(f, what, func() (string, error) { return clean, nil })
}

func put(f screen.Frame, what string, extract func() (string, error)) tea.Cmd {
	terminal := f.Terminal()
	return func() tea.Msg {
		copied, err := extract()
		if err != nil {
			return screen.Notice(paint.Warning.Line("Nothing was copied: " + err.Error() + "."))
		}
		if os.Getenv("SSH_CONNECTION") == "" && clipboard.WriteAll(copied) == nil {
			return screen.Notice(paint.Good.Line("Copied " + what + "."))
		}
		if len(copied) > maxTerminalCopy {
			return screen.Notice(paint.Warning.Line(
				"Nothing was copied: there is no clipboard, and it is too long to send to the terminal."))
		}
		if _, err := osc52.New(copied).WriteTo(terminal); err != nil {
			return screen.Notice(paint.Error.Line("Nothing was copied: " + err.Error()))
		}
		return screen.Notice(paint.Plain.Line("Sent " + what + " to the terminal; it is copied if that allows OSC 52."))
	}
}
