// Package outside hands things to the browser, the editor and the clipboard.
package outside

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
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

func init() { browser.Stdout, browser.Stderr = nil, nil } // a browser's chatter would tear the screen

// Browse opens a link, if it is on the web.
func Browse(f screen.Frame, link string) tea.Cmd {
	url, err := address.Resolve("", link)
	if err != nil {
		f.Say(paint.Faint, "This row has no http or https URL to open.")
		return nil
	}
	f.Say(paint.Faint, "Opening the browser…")
	return func() tea.Msg {
		if err := browser.OpenURL(url); err != nil {
			return screen.Notice(paint.Error.Line("No browser was opened: " + err.Error()))
		}
		return screen.Notice(paint.Good.Line("Handed the URL to the browser."))
	}
}

// Edit opens a document at a position, if it is a local file. It may be nil.
func Edit(f screen.Frame, in *model.Document, at jsondoc.Position) tea.Cmd {
	if in == nil || in.Path == "" || in.Path == model.StandardInput {
		f.Say(paint.Faint, "There is no local file to edit here.")
		return nil
	}
	command, err := editorCommand(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")), in.Path, at)
	if err != nil {
		f.Say(paint.Warning, err.Error())
		return nil
	}
	return tea.ExecProcess(exec.Command(command[0], command[1:]...), func(err error) tea.Msg { return screen.Edited{Err: err} })
}

// EditKey binds the key that edits.
func EditKey(f screen.Frame, edit func() tea.Cmd) []screen.Binding {
	return screen.Group("Take away", screen.Bind("e", "e", "edit the local file at the finding's line", screen.Start(edit)).Hinted("edit", f.Report().Path != ""))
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
