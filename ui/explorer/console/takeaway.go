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
	"github.com/cardwalk/cardwalk/ui/sheet"
)

func (d *desk) copyCommand() tea.Cmd {
	request := d.composed()
	if d.editor != nil {
		if _, err := d.editor.arguments(); err != nil {
			d.Say(paint.Error, "Nothing was copied: "+err.Error()+".")
			return nil
		}
	} else if request.Text == "" && d.shown() != nil {
		request = d.shown().request
	}
	entry := d.peer.Name()
	if n := d.peer.Node; n.Parent == nil && len(d.Report().Nodes) == 1 {
		entry = ""
	}
	command := request.Command(d.TargetWord(), entry)
	return outside.Copy(d, "the command", func() (string, error) { return command, nil })
}

// content returns what the pane shows, whole: the words of the answer, or its JSON.
func (d *desk) content() (extension string, extract func() []byte) {
	o := d.outcome()
	if d.results.tab != resultTab {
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

func (d *desk) copyResult() tea.Cmd {
	_, extract := d.content()
	return outside.Copy(d, "the answer", func() (string, error) { return string(extract()), nil })
}

// file is something to save.
type file struct {
	name    string
	content func() ([]byte, error)
}

// save asks for the name of each file in the answer, or else saves what the pane shows. No name comes from the site.
func (d *desk) save() {
	var files []file
	stem := cmp.Or(text.Slug(text.Clip(d.name(), 60)), "answer")
	for _, b := range d.outcome().Blocks {
		if b.Form == call.File && d.results.tab == resultTab {
			files = append(files, file{fmt.Sprint(stem, "-", len(files)+1, extensionOf(b.Type)), b.Bytes})
		}
	}
	if files == nil {
		extension, extract := d.content()
		files = []file{{stem + extension, func() ([]byte, error) { return extract(), nil }}}
	}
	d.saveEach(files)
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

func (d *desk) saveEach(files []file) {
	d.Ask(screen.Question{
		Prompt: "Save as: ", Initial: files[0].name, Hint: "no file is replaced; esc stops",
		Accept: func(name string) tea.Cmd {
			content, err := files[0].content()
			if err == nil {
				err = disk.Write(name, content, disk.Terms{})
			}
			switch {
			case errors.Is(err, fs.ErrExist):
				d.Say(paint.Error, name+" exists.")
				d.saveEach(files)
			case err != nil:
				d.Say(paint.Error, "Nothing was saved: "+err.Error())
			default:
				d.Say(paint.Good, "Saved "+name+".")
				if len(files) > 1 {
					d.saveEach(files[1:])
				}
			}
			return nil
		},
	})
}

func (d *desk) editOutside() tea.Cmd {
	e := d.editing()
	return outside.EditText(d, "arguments.json", append(sheet.Indented(e.written()), '\n'),
		func(edited []byte) tea.Msg {
			return news{d.Model, func() tea.Cmd {
				e.load(edited)
				if e.json == nil && e.problems != nil { // it may be wrong on purpose
					e.showJSON(edited)
				}
				return nil
			}}
		})
}
