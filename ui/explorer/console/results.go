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

// resultPane shows what has come back from a callee.
type resultPane struct {
	callee   *callee
	tab      tab
	scroll   int
	scrolled bool // by the person, so a conversation no longer follows its end

	laidOutFor layout
	lines      []paint.Line
}

// layout is what the lines of the pane depend on.
type layout struct {
	attempt        *attempt
	version, width int
	tab            tab
}

func (r *resultPane) invalidate() { r.laidOutFor = layout{} }

func (r *resultPane) page(width int) screen.Page {
	now := layout{attempt: r.callee.shown(), width: width, tab: r.tab}
	if now.attempt != nil {
		now.version = now.attempt.version
	}
	if r.laidOutFor != now {
		r.laidOutFor, r.lines = now, r.layOut(now)
	}
	return screen.PageOf(r.lines)
}

func (r *resultPane) layOut(of layout) (lines []paint.Line) {
	c := r.callee
	o := c.outcome()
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
		return r.introduction(of.width)
	case c.message == nil:
		return sheet.Outcome(o, of.width)
	}
	for _, a := range c.attempts {
		lines = append(lines, paint.Strong.Hang(paint.Accent.Line("> "), a.request.Text, of.width)...)
		lines = append(append(lines, sheet.Outcome(a.outcome, of.width)...), nil)
	}
	return lines[:len(lines)-1]
}

func (r *resultPane) introduction(width int) []paint.Line {
	c := r.callee
	about := c.offer.Description
	if c.editor == nil {
		about = c.peer.Node.Description()
	}
	lines := paint.Faint.Wrap("Nothing has been sent.", width)
	if about != "" {
		lines = slices.Concat(paint.Plain.Wrap(about, width), []paint.Line{nil}, lines)
	}
	_, listed := call.Find(c.items, c.offer.Subject(), c.offer.Sort)
	if !listed && c.editor != nil && c.connection.Ending == call.Succeeded {
		lines = append(lines,
			paint.Warning.Wrap("The running server does not list this "+c.offer.Sort.String()+".", width)...)
	}
	if c.peer.Keys != nil {
		lines = append(lines,
			paint.Faint.Wrap("Its card declares "+c.peer.Keys[0].Name+"; ctrl+l asks for that.", width)...)
	}
	return lines
}

// activity is the line above the result of a call that runs, or nil.
func (r *resultPane) activity(width int) paint.Line {
	a := r.callee.shown()
	if !a.running() {
		return nil
	}
	took, frames := time.Since(a.started), spinner.MiniDot.Frames
	lead := paint.Line{
		paint.Accent.Of(frames[int(took/(100*time.Millisecond))%len(frames)]),
		paint.Plain.Of(fmt.Sprintf(" %.1f s  ", took.Seconds())),
	}
	switch p := a.outcome.Progress; {
	case r.callee.question != nil:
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

func (r *resultPane) view(at screen.Rect) string {
	c, inner := r.callee, at.Inner()
	var lines []paint.Line
	if activity := r.activity(inner.Width); activity != nil {
		lines = append(lines, activity)
	}
	page, height := r.page(inner.Width), inner.Height-len(lines)
	if c.message != nil && r.tab == resultTab && !r.scrolled && c.attempts != nil {
		r.scroll = page.Length
	}
	r.scroll = page.Clamp(r.scroll, height)
	window, position := page.Window(r.scroll, height)
	box := screen.Box{Title: screen.Tabs(tabNames, int(r.tab)), Note: r.note(position), InUse: c.split.InDetail}
	return box.Lines(c.Theme(), at, append(lines, window...))
}

// note says in the border how the call stands.
func (r *resultPane) note(position string) string {
	var notes []string
	if a := r.callee.shown(); a != nil {
		if t := a.outcome.Task; t != nil && t.State != "" {
			notes = append(notes, "task "+text.Clip(t.ID, 8)+" "+t.State)
		} else if !a.running() {
			notes = append(notes, endingWords[a.outcome.Ending])
		}
		if a.outcome.Sent && !a.running() {
			notes = append(notes, text.Duration(a.outcome.Took))
		}
	}
	return strings.Trim(strings.Join(append(notes, position), " · "), " ·")
}

func (r *resultPane) scrollBy(rows int) { r.scroll, r.scrolled = max(0, r.scroll+rows), true }

func (r *resultPane) cycleTab(step int) {
	split := &r.callee.split
	switch next := r.tab + tab(step); {
	case !split.InDetail:
		split.InDetail = true
		if step < 0 {
			r.setTab(wireTab)
		}
	case next < resultTab || next > wireTab:
		split.InDetail, split.Zoomed = false, false
		r.setTab(resultTab)
	default:
		r.setTab(next)
	}
}

func (r *resultPane) setTab(t tab) { r.tab, r.scroll = t, 0 }
