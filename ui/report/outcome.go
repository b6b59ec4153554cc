package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

// CallPrinter writes a call as it goes on: the answer to Out, and progress to Err.
type CallPrinter struct {
	Out, Err io.Writer
	JSON     bool
	Shared   bool // both go to one terminal

	blocks, results, notes int // that have been written
	progress               call.Progress
	open, worded           bool   // the last line is not ended; it has more than blanks
	held                   string // words that may be the start of something to defuse
	err                    error
}

// Watch writes what is new in an outcome.
func (p *CallPrinter) Watch(o call.Outcome) {
	for _, note := range o.Notes[p.notes:] {
		p.aside(strings.TrimSpace("[" + note.Level + "] " + note.Text))
	}
	if o.Progress != p.progress {
		p.aside("[progress] " + o.Progress.String())
	}
	if p.JSON {
		for _, result := range o.Results[p.results:] {
			compact := jsontext.Value(result).Clone()
			// It cannot fail, since the result has been parsed.
			_ = compact.Compact(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
			p.write(string(text.EscapeJSON(bytes.ReplaceAll(compact, []byte("##["), []byte(`#\u0023[`)))) + "\n")
		}
	} else {
		for _, b := range o.Blocks[p.blocks:] {
			p.block(b)
		}
	}
	p.blocks, p.results, p.notes = len(o.Blocks), len(o.Results), len(o.Notes)
	p.progress = o.Progress
}

// Close writes the rest of an outcome that has ended.
func (p *CallPrinter) Close(o call.Outcome) error {
	p.Watch(o)
	p.endLine()
	return p.err
}

func (p *CallPrinter) aside(words string) {
	if p.Shared {
		p.endLine()
	}
	fmt.Fprintln(p.Err, paint.Plain.Line(words).String())
}

func (p *CallPrinter) write(s string) {
	_, err := io.WriteString(p.Out, s)
	p.err = cmp.Or(p.err, err)
}

func (p *CallPrinter) endLine() {
	if p.open || p.held != "" {
		p.words("\n")
	}
}

func (p *CallPrinter) block(b call.Block) {
	if !b.Continues {
		p.endLine()
	}
	if b.Title != "" && (b.Form == call.Words || b.Form == call.Data) {
		p.words("[" + text.Clean(b.Title) + "]\n")
	}
	switch b.Form {
	case call.Words:
		p.words(b.Text)
	case call.Data:
		p.words(string(text.EscapeJSON(sheet.Indented([]byte(b.Text)))))
	case call.Link:
		p.words("[link] " + text.Clean(b.Label()))
	case call.File:
		p.words("[" + text.Clean(b.Label()) + "; --format json has its bytes]")
	}
}

// words writes a site's text with its lines and tabs. What a terminal or a CI runner would act on is defused,
// also where a stream has cut it in two.
func (p *CallPrinter) words(s string) {
	s = p.held + s
	sure := len(strings.TrimRight(s, "#:\r"))
	s, p.held = s[:sure], s[sure:]
	var b strings.Builder
	for line := range strings.Lines(s) {
		words, ended := strings.CutSuffix(line, "\n")
		words = defused(strings.TrimSuffix(words, "\r"))
		if !p.worded && startsCommand(words) {
			words = "│" + words
		}
		p.open = !ended
		p.worded = !ended && (p.worded || strings.TrimSpace(words) != "")
		b.WriteString(words)
		if ended {
			b.WriteByte('\n')
		}
	}
	p.write(b.String())
}
