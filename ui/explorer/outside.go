package explorer

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/mattn/go-shellwords"
	"github.com/pkg/browser"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/ui/paint"
)

func init() { browser.Stdout, browser.Stderr = nil, nil } // a browser's chatter would tear the screen

func (m *Model) browse() tea.Cmd {
	link := ""
	if n := m.node(); n != nil {
		link = n.URL
		if r := m.tree().cursor; r.isItem && address.IsWeb(rowName(r)) {
			link = rowName(r)
		}
	}
	url, err := address.Resolve("", link)
	if err != nil {
		m.say(paint.Faint, "This row has no http or https URL to open.")
		return nil
	}
	m.say(paint.Faint, "Opening the browser…")
	return func() tea.Msg {
		if err := browser.OpenURL(url); err != nil {
			return noticeMsg(paint.Error.Line("No browser was opened: " + err.Error()))
		}
		return noticeMsg(paint.Good.Line("Handed the URL to the browser."))
	}
}

type editedMsg struct{ err error }

func (m *Model) edit() tea.Cmd {
	spot := m.spot()
	if f := m.finding(); m.view() == problemsView && f != nil {
		spot = sourceSpot{in: f.In, at: f.At.Position}
	}
	if n := m.node(); spot.in == nil && n != nil && m.view() == treeView {
		spot.in = n.Document // an empty file
	}
	if spot.in == nil || spot.in.Path == "" || spot.in.Path == model.StandardInput {
		m.say(paint.Faint, "There is no local file to edit here.")
		return nil
	}
	command, err := editorCommand(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")), spot.in.Path, spot.at)
	if err != nil {
		m.say(paint.Warning, err.Error())
		return nil
	}
	return tea.ExecProcess(exec.Command(command[0], command[1:]...), func(err error) tea.Msg { return editedMsg{err} })
}

func (m *Model) edited(msg editedMsg) tea.Cmd {
	if msg.err != nil {
		m.say(paint.Error, "The editor failed: "+msg.err.Error())
	} else if !m.site().watching {
		m.reloadAll()
	}
	return m.mouseMode()
}

func editorCommand(editor, path string, at jsondoc.Position) ([]string, error) {
	command, err := shellwords.Parse(editor)
	if _, missing := exec.LookPath(editor); missing == nil { // a path with spaces, unquoted
		command, err = []string{editor}, nil
	}
	if err != nil || len(command) == 0 {
		return nil, fmt.Errorf("set $VISUAL or $EDITOR to your editor to open %s", path)
	}
	if path, err = filepath.Abs(path); err != nil { // so that no file name is taken for an option
		return nil, err
	}
	line := max(at.Line, 1)
	place := fmt.Sprintf("%s:%d:%d", path, line, max(at.Column, 1))
	switch strings.TrimSuffix(filepath.Base(command[0]), ".exe") {
	case "code", "code-insiders", "codium", "cursor", "windsurf":
		return append(command, "--goto", place), nil
	case "subl", "zed", "hx", "helix":
		return append(command, place), nil
	case "idea", "goland", "webstorm", "mate", "kate":
		return append(command, "--line", fmt.Sprint(line), path), nil
	case "notepad":
		return append(command, path), nil
	}
	return append(command, fmt.Sprint("+", line), path), nil
}
