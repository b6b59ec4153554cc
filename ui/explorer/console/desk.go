package console

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch/peer"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// desk is one thing that can be called, with all that has been sent to it.
// For a whole server, it is a list to pick from.
type desk struct {
	*Model
	peer  *peer.Peer
	offer call.Offer
	from  *desk // the list that it was picked from, or nil

	// One of these three.
	editor  *editor
	message *line
	list    *screen.Cursor

	items    []doc.Item
	link     call.Outcome // of connecting
	gate     *gate        // nil unless a sign-in is called for
	question *question

	attempts []*attempt
	recalled int // steps back from the draft
	draft    call.Request
	opener   int
	task     *call.Task
	results  results
}

// maxAttempts are kept of each thing, since each holds its answer.
const maxAttempts = 50

// last returns the latest call, or nil.
func (d *desk) last() *attempt {
	if len(d.attempts) == 0 {
		return nil
	}
	return d.attempts[len(d.attempts)-1]
}

// shown returns the call whose result shows, or nil.
func (d *desk) shown() *attempt {
	if d.recalled > 0 && !d.last().running() {
		return d.attempts[len(d.attempts)-d.recalled]
	}
	return d.last()
}

func (d *desk) name() string { return cmp.Or(d.offer.Name, d.peer.Node.Name) }

// connect shakes hands, so that the first call is quick and the form is the running server's.
func (d *desk) connect() tea.Cmd {
	d.link = call.Outcome{}
	return d.later(func() func() tea.Cmd {
		var items []doc.Item
		var link call.Outcome
		if d.peer.IsAgent() {
			link = d.peer.Knock(context.Background())
		} else {
			items, link = d.peer.Offers(context.Background())
		}
		return func() tea.Cmd { return d.connected(items, link) }
	})
}

func (d *desk) connected(items []doc.Item, link call.Outcome) tea.Cmd {
	d.items, d.link = items, link
	d.results.stale()
	if link.Ending == call.NeedsSignIn {
		return d.openGate(link)
	}
	if d.list != nil && link.Ending == call.Succeeded && d.peer.Node.LiveServer() == nil {
		d.Session().Probe(d.peer.Node) // the tree is to show them too
	}
	live, found := call.Find(items, d.offer.Subject(), d.offer.Sort)
	if !found || d.editor == nil {
		return nil
	}
	if !bytes.Equal(live.Schema, d.offer.Schema) {
		old := d.editor
		d.editor = newEditor(live.Schema)
		d.editor.cursor = old.cursor
		d.editor.load(old.written())
	}
	d.offer = live
	return nil
}

// composed returns the request as it stands, sound or not.
func (d *desk) composed() call.Request {
	if d.message != nil {
		return call.Request{Text: strings.TrimSpace(d.message.value()), Task: d.task}
	}
	return call.Request{Offer: d.offer, Arguments: d.editor.written()}
}

func (d *desk) restore(r call.Request) {
	if d.message != nil {
		*d.message = newLine(r.Text)
	} else {
		d.editor.load(r.Arguments)
	}
}

func (d *desk) recall(step int) {
	to := d.recalled - step
	if to < 0 || to > len(d.attempts) {
		d.Say(paint.Faint, "There is no other call in that direction.")
		return
	}
	if d.recalled == 0 {
		d.draft = d.composed()
	}
	d.recalled, d.results.scroll = to, 0
	if to == 0 {
		d.restore(d.draft)
		return
	}
	d.restore(d.attempts[len(d.attempts)-to].request)
	d.Say(paint.Faint, fmt.Sprintf("Call %d of %d. enter sends it again.", len(d.attempts)-to+1, len(d.attempts)))
}

func (d *desk) pickOpener(step int) {
	examples := append([]string{""}, d.peer.Examples()...)
	d.opener = (d.opener + step + len(examples)) % len(examples)
	*d.message = newLine(examples[d.opener])
}

func (d *desk) startAnew() {
	d.task, d.attempts, d.recalled = &call.Task{}, nil, 0
	d.results.stale()
}

func (d *desk) send() tea.Cmd {
	request := d.composed()
	if d.last().running() {
		d.Say(paint.Faint, "It is still running. esc cancels it.")
		return nil
	}
	if d.message != nil && request.Text == "" {
		d.Say(paint.Faint, "Type a message first.")
		return nil
	}
	if d.message != nil {
		*d.message, d.opener = newLine(""), 0
	} else if _, err := d.editor.arguments(); err != nil {
		d.Say(paint.Error, "Nothing was sent: "+err.Error()+".")
		return nil
	}
	ctx, cancel := context.WithCancel(context.Background())
	a := &attempt{request: request, started: time.Now(), cancel: cancel, questions: make(chan *question)}
	d.attempts, d.recalled = append(d.attempts[max(0, len(d.attempts)-maxAttempts):], a), 0
	d.results.scroll, d.results.scrolled = 0, false
	return tea.Batch(d.watch(a), d.later(func() func() tea.Cmd {
		defer cancel()
		outcome := d.peer.Call(ctx, request, a.person())
		return func() tea.Cmd { return d.ended(a, outcome) }
	}))
}

// watch looks at a running call now and then, however often that has news.
func (d *desk) watch(a *attempt) tea.Cmd {
	const frame = 40 * time.Millisecond
	return d.later(func() func() tea.Cmd {
		time.Sleep(frame)
		return func() tea.Cmd {
			if !a.running() {
				return nil
			}
			if q := a.catchUp(); q != nil {
				d.question, d.split.InDetail = q, false
				d.tellAway("waits for your answer")
			}
			return d.watch(a)
		}
	})
}

func (d *desk) ended(a *attempt, outcome call.Outcome) tea.Cmd {
	a.outcome, d.question = outcome, nil
	a.version++
	d.task = cmp.Or(outcome.Task, d.task)
	if outcome.Sent {
		d.link = call.Outcome{Ending: call.Succeeded}
	}
	if outcome.Ending != call.Succeeded && outcome.Task == nil && d.message != nil && d.message.value() == "" {
		d.restore(a.request)
	}
	d.tellAway("has ended: " + verdicts[outcome.Ending])
	if outcome.Ending == call.NeedsSignIn {
		return d.openGate(outcome)
	}
	return nil
}

// tellAway gives news to a person who is looking at something else.
func (d *desk) tellAway(news string) {
	if d.away || d.desk != d {
		d.Say(paint.Accent, d.name()+" "+news+". c on its row shows it.")
	}
}

var verdicts = map[call.Ending]string{
	call.Succeeded: "done", call.Failed: "failed", call.NotRun: "not run", call.NeedsSignIn: "needs sign-in",
	call.Lost: "answer lost", call.Cancelled: "cancelled",
}

func (d *desk) answer(action string) {
	answer := call.Answer{Action: action}
	if e := d.question.editor; e != nil && action == call.Accept {
		var err error
		answer.Content, err = e.arguments()
		if err != nil {
			d.Say(paint.Error, "Nothing was sent: "+err.Error()+".")
			return
		}
	}
	d.question.answer <- answer
	d.question = nil
}

// editing returns the editor that takes the keys, or nil.
func (d *desk) editing() *editor {
	switch {
	case d.gate != nil:
		return nil
	case d.question != nil:
		return d.question.editor
	}
	return d.editor
}
