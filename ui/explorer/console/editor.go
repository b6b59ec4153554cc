package console

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textarea"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/form"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

// editor is arguments in the making: as a form, or as JSON.
type editor struct {
	form         *form.Form
	rows         []*form.Field
	problems     []form.Problem
	cursor       screen.Cursor
	line         line
	marksMissing bool // since it was to be sent

	json   *textarea.Model // nil while the form shows
	remark string          // what is wrong with that
}

func newEditor(schema []byte) *editor {
	e := &editor{form: form.New(schema)}
	e.load([]byte("{}"))
	return e
}

// load shows arguments in the form, or else as JSON.
func (e *editor) load(arguments []byte) {
	filled := e.form.With(arguments)
	if filled == nil {
		e.showJSON(arguments)
		return
	}
	e.form, e.json = filled, nil
	e.changed()
	e.focus()
}

func (e *editor) showJSON(arguments []byte) {
	area := textarea.New()
	area.Prompt, area.ShowLineNumbers = "", false
	area.MaxHeight, area.MaxWidth = 0, 0
	area.FocusedStyle = textarea.Style{}
	area.KeyMap.InsertNewline.SetKeys("ctrl+j")
	area.Cursor.SetMode(cursor.CursorStatic)
	area.Focus()
	const longest = 5000 // lines, well within what a textarea holds
	if indented := sheet.Indented(arguments); bytes.Count(indented, []byte("\n")) < longest {
		arguments = indented
	}
	area.SetValue(string(text.EscapeJSON(bytes.TrimSpace(bytes.ReplaceAll(arguments, []byte("\r"), nil)))))
	e.json = &area
	e.changed()
}

// toggle goes between the form and its JSON, and says why if it cannot.
func (e *editor) toggle() (problem string) {
	switch {
	case e.json == nil:
		e.showJSON(e.form.JSON())
	case !e.form.Fits():
		return "No form fits this schema."
	case e.form.With(e.written()) == nil:
		return "The form cannot hold this JSON, so it stays as it is."
	default:
		e.load(e.written())
	}
	return ""
}

// written returns the arguments as they stand, sound or not.
func (e *editor) written() []byte {
	if e.json != nil {
		return []byte(e.json.Value())
	}
	return e.form.JSON()
}

// arguments returns what is to be sent, or else moves to what is in the way. JSON may break the schema on purpose.
func (e *editor) arguments() ([]byte, error) {
	if e.json != nil {
		return e.written(), call.CheckArguments(e.written())
	}
	if e.problems == nil {
		return e.written(), nil
	}
	e.marksMissing = true
	if at := slices.Index(e.rows, e.problems[0].Field); at >= 0 {
		e.move(at - e.cursor.At)
	}
	return nil, e.problems[0]
}

func (e *editor) changed() {
	if e.json == nil {
		e.rows, e.problems = e.form.Rows(), e.form.Problems()
		e.cursor.At = max(0, min(e.cursor.At, len(e.rows)-1))
		return
	}
	e.remark = ""
	if err := call.CheckArguments(e.written()); err != nil {
		e.remark = text.Sentence(err.Error())
	} else if misfit := e.form.Check(e.written()).Misfit; misfit != "" {
		e.remark = "It breaks the schema, and will be sent all the same: " + misfit
	}
}

// field returns the field under the cursor, or nil.
func (e *editor) field() *form.Field {
	if e.json != nil || e.rows == nil {
		return nil
	}
	return e.rows[e.cursor.At]
}

func (e *editor) focus() { e.line = newLine(cmp.Or(e.field(), &form.Field{}).Typed) }

func (e *editor) move(rows int) {
	e.cursor.At = max(0, min(e.cursor.At+rows, len(e.rows)-1))
	e.focus()
}

func (e *editor) turns() bool { return e.field() != nil && !e.field().IsTyped() }

func (e *editor) turn(step int) {
	e.field().Turn(step)
	e.changed()
}

func (e *editor) clear() {
	e.field().Clear()
	e.changed()
	e.focus()
}

func (e *editor) press(msg tea.KeyMsg) {
	switch f := e.field(); {
	case e.json != nil:
		msg.Runes = []rune(string(text.EscapeJSON([]byte(string(msg.Runes)))))
		*e.json, _ = e.json.Update(msg) // its commands only blink and read the clipboard
	case f == nil:
	case f.IsTyped():
		if !e.line.press(msg) {
			return
		}
		f.Type(e.line.value())
	case msg.Type == tea.KeySpace:
		f.Turn(1)
	case msg.Type == tea.KeyRunes:
		f.Seek(string(msg.Runes))
	case msg.Type == tea.KeyBackspace && f.Kind == form.Choice && f.Sent():
		f.Clear()
	}
	e.changed()
}
