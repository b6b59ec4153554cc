// Package outside hands things to the browser, the editor and the clipboard.
package outside

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/mattn/go-shellwords"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/ui/browser"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Browse opens a link, if it is on the web.
func Browse(f screen.Frame, link string) tea.Cmd {
	url, err := address.Resolve("", link)
	if err != nil {
		f.Say(paint.Faint, "This row has no http or https URL to open.")
		return nil
	}
	f.Say(paint.Faint, "Opening the browser…")
	return func() tea.Msg {
		if err := browser.Open(url); err != nil {
			return screen.Notice(paint.Error.Line("No browser was opened: " + err.Error()))
		}
		return screen.Notice(paint.Good.Line("Handed the URL to the browser."))
	}
}

// Edit opens a document, which may be nil, at a position if it is a local file.
func Edit(f screen.Frame, in *model.Document, at jsondoc.Position) tea.Cmd {
	if in == nil || in.Path == "" || in.Path == model.StandardInput || f.Report().Recording != "" {
		f.Say(paint.Faint, "There is no local file to edit here.")
		return nil
	}
	command, err := editorCommand(chosenEditor(), in.Path, at)
	if err != nil {
		f.Say(paint.Warning, err.Error())
		return nil
	}
	return tea.ExecProcess(exec.Command(command[0], command[1:]...), func(err error) tea.Msg {
		return screen.Edited{Err: err}
	})
}

// EditText has the editor change a text, in a file that only the user can read, and hands the result to then.
func EditText(f screen.Frame, name string, content []byte, then func([]byte) tea.Msg) tea.Cmd {
	file, err := os.CreateTemp("", "*-"+name)
	if err != nil {
		f.Say(paint.Error, "There is no file to edit it in: "+err.Error())
		return nil
	}
	_, err = file.Write(content)
	command, unset := editorCommand(chosenEditor(), file.Name(), jsondoc.Position{})
	err = errors.Join(err, file.Close(), unset)
	if err != nil {
		_ = os.Remove(file.Name())
		f.Say(paint.Warning, strings.Replace(err.Error(), file.Name(), "it", 1))
		return nil
	}
	return tea.ExecProcess(exec.Command(command[0], command[1:]...), func(err error) tea.Msg {
		defer os.Remove(file.Name())
		if err == nil {
			content, err = os.ReadFile(file.Name())
		}
		if err != nil {
			return screen.Edited{Err: err}
		}
		content, _ = jsondoc.Decode(content)
		return screen.Edited{Then: then(content)}
	})
}

// EditKey binds the key that edits.
func EditKey(f screen.Frame, edit func() tea.Cmd) []screen.Binding {
	key := screen.Bind("e", "e", "edit the local file at the finding's line", screen.Start(edit))
	return screen.Group("Take away", key.Hinted("edit", f.Report().Path != "" && f.Report().Recording == ""))
}

func chosenEditor() string { return cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")) }

func editorCommand(editor, path string, at jsondoc.Position) ([]string, error) {
	command, err := shellwords.Parse(editor)
	if _, missing := exec.LookPath(editor); missing == nil { // a path with spaces, unquoted
		command, err = []string{editor}, nil
	}
	if err != nil || len(command) == 0 {
		return nil, fmt.Errorf("set $VISUAL or $EDITOR to your editor to open %s", path)
	}
	path, err = filepath.Abs(path) // so that no file name is taken for an option
	if err != nil {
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
