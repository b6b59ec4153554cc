package console

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/spinner"

	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

type tab int

const (
	resultTab tab = iota
	jsonTab
	wireTab
)

var tabNames = []string{"Result", "JSON", "Wire"}

// results is the state of the pane that shows what came back.
type results struct {
	tab      tab
	scroll   int
	scrolled bool // by the person, so a conversation no longer follows its end

	of    layout
	lines []paint.Line
}

// layout is what the lines of the pane depend on.
type layout struct {
	attempt        *attempt
	version, width int
	tab            tab
}

func (r *results) stale() { r.of = layout{} }

// outcome returns that of the call that shows, or else that of connecting.
func (d *desk) outcome() call.Outcome {
	if a := d.shown(); a != nil {
		return a.outcome
	}
	return d.link
}

func (d *desk) resultPage(width int) screen.Page {
	r, now := &d.results, layout{attempt: d.shown(), width: width, tab: d.results.tab}
	if now.attempt != nil {
		now.version = now.attempt.version
	}
	if r.of != now {
		r.of, r.lines = now, d.layOut(now)
	}
	return screen.PageOf(r.lines)
}

func (d *desk) layOut(of layout) (lines []paint.Line) {
	o := d.outcome()
	switch {
	case of.tab == wireTab && o.Steps != nil:
		return sheet.Wire(o, of.width)
	case of.tab == jsonTab && o.Results != nil:
		return sheet.Results(o, of.width)
	case of.tab != resultTab:
		return paint.Faint.Wrap("There is nothing yet.", of.width)
	case of.attempt == nil && o.Problem != "" && o.Ending != call.NeedsSignIn:
		return sheet.Outcome(o, of.width)
	case of.attempt == nil:
		return d.introduction(of.width)
	case d.message == nil:
		return sheet.Outcome(o, of.width)
	}
	for _, a := range d.attempts {
		lines = append(lines, paint.Hang(paint.Accent.Line("> "), paint.Strong.Wrap(a.request.Text, of.width-2))...)
		lines = append(append(lines, sheet.Outcome(a.outcome, of.width)...), nil)
	}
	return lines[:len(lines)-1]
}

func (d *desk) introduction(width int) []paint.Line {
	about := d.offer.Description
	if d.editor == nil {
		about = d.peer.Node.Description()
	}
	lines := paint.Faint.Wrap("Nothing has been sent.", width)
	if about != "" {
		lines = slices.Concat(paint.Plain.Wrap(about, width), []paint.Line{nil}, lines)
	}
	if _, found := call.Find(d.items, d.offer.Subject(), d.offer.Sort); !found && d.editor != nil &&
		d.link.Ending == call.Succeeded {
		lines = append(lines,
			paint.Warning.Wrap("The running server does not list this "+d.offer.Sort.String()+".", width)...)
	}
	if d.peer.Keys != nil {
		lines = append(lines,
			paint.Faint.Wrap("Its card declares "+d.peer.Keys[0].Name+"; ctrl+l asks for that.", width)...)
	}
	return lines
}

// activity is the line above the result of a call that runs, or nil.
func (d *desk) activity(width int) paint.Line {
	a := d.shown()
	if !a.running() {
		return nil
	}
	took, frames := time.Since(a.started), spinner.MiniDot.Frames
	lead := paint.Line{
		paint.Accent.Of(frames[int(took/(100*time.Millisecond))%len(frames)]),
		paint.Plain.Of(fmt.Sprintf(" %.1f s  ", took.Seconds())),
	}
	switch p := a.outcome.Progress; {
	case d.question != nil:
		return append(lead, paint.Faint.Of("waiting for you"))
	case !a.outcome.Sent:
		return append(lead, paint.Faint.Of("connecting"))
	case !p.Known:
		return append(lead, paint.Faint.Of("esc cancels"))
	case p.Total > 0:
		length := min(20, width/3)
		done := int(float64(length) * max(0, min(1, p.Done/p.Total)))
		lead = append(lead, paint.Accent.Repeat("━", done), paint.Faint.Repeat("─", length-done), paint.Space(1))
	}
	return append(lead, paint.Plain.Of(a.outcome.Progress.String()))
}

func (d *desk) resultPane(at screen.Rect) string {
	r, inner := &d.results, at.Inner()
	var lines []paint.Line
	if activity := d.activity(inner.Width); activity != nil {
		lines = append(lines, activity)
	}
	page, height := d.resultPage(inner.Width), inner.Height-len(lines)
	if d.message != nil && r.tab == resultTab && !r.scrolled && d.attempts != nil {
		r.scroll = page.Length
	}
	r.scroll = page.Clamp(r.scroll, height)
	window, position := page.Window(r.scroll, height)
	var notes []string
	if a := d.shown(); a != nil {
		if t := a.outcome.Task; t != nil && t.State != "" {
			notes = append(notes, "task "+text.Clip(t.ID, 8)+" "+t.State)
		} else if !a.running() {
			notes = append(notes, verdicts[a.outcome.Ending])
		}
		if a.outcome.Sent && !a.running() {
			notes = append(notes, text.Duration(a.outcome.Took))
		}
	}
	note := strings.Trim(strings.Join(append(notes, position), " · "), " ·")
	return screen.Box{Title: screen.Tabs(tabNames, int(r.tab)), Note: note, InUse: d.split.InDetail}.Lines(d.Theme(),
		at, append(lines, window...))
}

func (d *desk) scrollResult(rows int) {
	d.results.scroll, d.results.scrolled = max(0, d.results.scroll+rows), true
}

func (d *desk) cyclePane(step int) {
	r := &d.results
	switch next := r.tab + tab(step); {
	case !d.split.InDetail:
		d.split.InDetail = true
		if step < 0 {
			r.tab, r.scroll = wireTab, 0
		}
	case next < resultTab || next > wireTab:
		d.split.InDetail, d.split.Zoomed, r.tab, r.scroll = false, false, resultTab, 0
	default:
		r.tab, r.scroll = next, 0
	}
}
