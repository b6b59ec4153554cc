package console

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch/disk"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/outside"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

func (c *callee) copyCommand() tea.Cmd {
	request := c.composed()
	if c.editor != nil {
		if _, err := c.editor.arguments(); err != nil {
			c.Say(paint.Error, "Nothing was copied: "+err.Error()+".")
			return nil
		}
	} else if request.Text == "" && c.shown() != nil {
		request = c.shown().request
	}
	entry := c.peer.Name()
	if n := c.peer.Node; n.Parent == nil && len(c.Report().Nodes) == 1 {
		entry = ""
	}
	command := request.Command(c.TargetWord(), entry)
	return outside.Copy(c, "the command", func() (string, error) { return command, nil })
}

// content returns what the pane shows, whole: the words of the answer, or its JSON.
func (r *resultPane) content() (extension string, extract func() []byte) {
	o := r.callee.outcome()
	if r.tab != resultTab {
		return ".json", func() []byte { return append(bytes.Join(o.Results, []byte("\n")), '\n') }
	}
	return ".txt", func() (all []byte) {
		for i, b := range o.Blocks {
			if i > 0 && !b.Continues {
				all = append(all, '\n')
			}
			if b.Form == call.Words || b.Form == call.Data {
				all = append(all, b.Text...)
			} else {
				all = append(all, b.Label()...)
			}
		}
		return all
	}
}

func (r *resultPane) copy() tea.Cmd {
	_, extract := r.content()
	return outside.Copy(r.callee, "the answer", func() (string, error) { return string(extract()), nil })
}

// file is something to save.
type file struct {
	name    string
	content func() ([]byte, error)
}

// save asks for the name of each file in the answer, or else saves what the pane shows. No name comes from the site.
func (r *resultPane) save() {
	var files []file
	stem := cmp.Or(text.Slug(text.Clip(r.callee.name(), 60)), "answer")
	for _, b := range r.callee.outcome().Blocks {
		if b.Form == call.File && r.tab == resultTab {
			files = append(files, file{fmt.Sprint(stem, "-", len(files)+1, extensionOf(b.Type)), b.Bytes})
		}
	}
	if files == nil {
		extension, extract := r.content()
		files = []file{{stem + extension, func() ([]byte, error) { return extract(), nil }}}
	}
	saveEach(r.callee, files)
}

func extensionOf(mediaType string) string {
	kind, subtype, _ := strings.Cut(doc.MediaType(mediaType).Essence(), "/")
	subtype, _, _ = strings.Cut(strings.TrimPrefix(subtype, "x-"), "+")
	known := []string{
		"png", "jpeg", "gif", "webp", "svg", "wav", "ogg", "flac", "mp3", "mp4", "pdf", "json", "zip", "gzip", "csv",
	}
	switch {
	case slices.Contains(known, subtype):
		return "." + subtype
	case kind == "audio" && subtype == "mpeg":
		return ".mp3"
	case kind == "text":
		return ".txt"
	}
	return ".bin"
}

func saveEach(f screen.Frame, files []file) {
	f.Ask(screen.Question{
		Prompt: "Save as: ", Initial: files[0].name, Hint: "no file is replaced; esc stops",
		Accept: func(name string) tea.Cmd {
			content, err := files[0].content()
			if err == nil {
				err = disk.Write(name, content, disk.Terms{})
			}
			switch {
			case errors.Is(err, fs.ErrExist):
				f.Say(paint.Error, name+" exists.")
				saveEach(f, files)
			case err != nil:
				f.Say(paint.Error, "Nothing was saved: "+err.Error())
			default:
				f.Say(paint.Good, "Saved "+name+".")
				if len(files) > 1 {
					saveEach(f, files[1:])
				}
			}
			return nil
		},
	})
}
