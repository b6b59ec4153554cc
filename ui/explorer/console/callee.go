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

// callee is one thing that can be called, with all that has been sent to it.
// For a whole server, it is a list to pick from.
type callee struct {
	*Model
	peer  *peer.Peer
	offer call.Offer
	from  *callee // the list that it was picked from, or nil

	// One of these three.
	editor  *editor
	message *line
	list    *screen.Cursor

	items      []doc.Item
	connection call.Outcome  // of connecting
	signIn     *signInPrompt // nil unless a sign-in is called for
	question   *question

	attempts []*attempt
	recalled int // steps back from the draft
	draft    call.Request
	example  int // of an agent's, that is picked; 0 is none
	task     *call.Task
	results  resultPane
}

// maxAttempts are kept of each thing, since each holds its answer.
const maxAttempts = 50

func newCallee(m *Model, p *peer.Peer, offer call.Offer) *callee {
	c := &callee{Model: m, peer: p, offer: offer, task: &call.Task{}}
	c.results.callee = c
	return c
}

// last returns the latest call, or nil.
func (c *callee) last() *attempt {
	if len(c.attempts) == 0 {
		return nil
	}
	return c.attempts[len(c.attempts)-1]
}

// shown returns the call whose result shows, or nil.
func (c *callee) shown() *attempt {
	if c.recalled > 0 && !c.last().running() {
		return c.attempts[len(c.attempts)-c.recalled]
	}
	return c.last()
}

// outcome returns that of the call that shows, or else that of connecting.
func (c *callee) outcome() call.Outcome {
	if a := c.shown(); a != nil {
		return a.outcome
	}
	return c.connection
}

func (c *callee) name() string { return cmp.Or(c.offer.Name, c.peer.Node.Name) }

func (c *callee) pick() tea.Cmd {
	if len(c.items) == 0 {
		return nil
	}
	return c.show(c.peer, &c.items[max(0, min(c.list.At, len(c.items)-1))], c)
}

// connect shakes hands, so that the first call is quick and the form is the running server's.
func (c *callee) connect() tea.Cmd {
	c.connection = call.Outcome{}
	return c.inBackground(func() followUp {
		var items []doc.Item
		var outcome call.Outcome
		if c.peer.IsAgent() {
			outcome = c.peer.CheckSignIn(context.Background())
		} else {
			items, outcome = c.peer.Offers(context.Background())
		}
		return func() tea.Cmd { return c.connected(items, outcome) }
	})
}

func (c *callee) connected(items []doc.Item, outcome call.Outcome) tea.Cmd {
	c.items, c.connection = items, outcome
	c.results.invalidate()
	if outcome.Ending == call.NeedsSignIn {
		return c.offerSignIn(outcome)
	}
	if c.list != nil && outcome.Ending == call.Succeeded && c.peer.Node.LiveServer() == nil {
		c.Session().Probe(c.peer.Node) // the tree is to show them too
	}
	live, found := call.Find(items, c.offer.Subject(), c.offer.Sort)
	if !found || c.editor == nil {
		return nil
	}
	if !bytes.Equal(live.Schema, c.offer.Schema) {
		old := c.editor
		c.editor = newEditor(live.Schema)
		c.editor.cursor = old.cursor
		c.editor.load(old.written())
	}
	c.offer = live
	return nil
}

// composed returns the request as it stands, sound or not.
func (c *callee) composed() call.Request {
	if c.message != nil {
		return call.Request{Text: strings.TrimSpace(c.message.value()), Task: c.task}
	}
	return call.Request{Offer: c.offer, Arguments: c.editor.written()}
}

func (c *callee) restore(r call.Request) {
	if c.message != nil {
		*c.message = newLine(r.Text)
	} else {
		c.editor.load(r.Arguments)
	}
}

func (c *callee) recall(step int) {
	to := c.recalled - step
	if to < 0 || to > len(c.attempts) {
		c.Say(paint.Faint, "There is no other call in that direction.")
		return
	}
	if c.recalled == 0 {
		c.draft = c.composed()
	}
	c.recalled = to
	c.results.scroll = 0
	if to == 0 {
		c.restore(c.draft)
		return
	}
	c.restore(c.attempts[len(c.attempts)-to].request)
	c.Say(paint.Faint, fmt.Sprintf("Call %d of %d. enter sends it again.", len(c.attempts)-to+1, len(c.attempts)))
}

func (c *callee) pickExample(step int) {
	examples := append([]string{""}, c.peer.Examples()...)
	c.example = (c.example + step + len(examples)) % len(examples)
	*c.message = newLine(examples[c.example])
}

func (c *callee) startAnew() {
	c.task = &call.Task{}
	c.attempts, c.recalled = nil, 0
	c.results.invalidate()
}

func (c *callee) send() tea.Cmd {
	request := c.composed()
	if c.last().running() {
		c.Say(paint.Faint, "It is still running. esc cancels it.")
		return nil
	}
	if c.message != nil && request.Text == "" {
		c.Say(paint.Faint, "Type a message first.")
		return nil
	}
	if c.message != nil {
		*c.message, c.example = newLine(""), 0
	} else if _, err := c.editor.arguments(); err != nil {
		c.Say(paint.Error, "Nothing was sent: "+err.Error()+".")
		return nil
	}
	ctx, cancel := context.WithCancel(context.Background())
	a := &attempt{request: request, started: time.Now(), cancel: cancel, questions: make(chan *question)}
	c.attempts = append(c.attempts[max(0, len(c.attempts)-maxAttempts):], a)
	c.recalled = 0
	c.results.scroll, c.results.scrolled = 0, false
	run := c.inBackground(func() followUp {
		defer cancel()
		outcome := c.peer.Call(ctx, request, a.person())
		return func() tea.Cmd { return c.ended(a, outcome) }
	})
	return tea.Batch(c.watch(a), run)
}

// watch looks at a running call now and then, however often that has news.
func (c *callee) watch(a *attempt) tea.Cmd {
	const frame = 40 * time.Millisecond
	return c.inBackground(func() followUp {
		time.Sleep(frame)
		return func() tea.Cmd {
			if !a.running() {
				return nil
			}
			if q := a.catchUp(); q != nil {
				c.question = q
				c.split.InDetail = false
				c.tellAway("waits for your answer")
			}
			return c.watch(a)
		}
	})
}

func (c *callee) ended(a *attempt, outcome call.Outcome) tea.Cmd {
	a.outcome = outcome
	a.version++
	c.question = nil
	c.task = cmp.Or(outcome.Task, c.task)
	if outcome.Sent {
		c.connection = call.Outcome{Ending: call.Succeeded}
	}
	if outcome.Ending != call.Succeeded && outcome.Task == nil && c.message != nil && c.message.value() == "" {
		c.restore(a.request)
	}
	c.tellAway("has ended: " + endingWords[outcome.Ending])
	if outcome.Ending == call.NeedsSignIn {
		return c.offerSignIn(outcome)
	}
	return nil
}

// tellAway gives news to a person who is looking at something else.
func (c *callee) tellAway(news string) {
	if c.away || c.current != c {
		c.Say(paint.Accent, c.name()+" "+news+". c on its row shows it.")
	}
}

var endingWords = map[call.Ending]string{
	call.Succeeded: "done", call.Failed: "failed", call.NotRun: "not run", call.NeedsSignIn: "needs sign-in",
	call.Lost: "answer lost", call.Cancelled: "cancelled",
}

func (c *callee) answer(action string) {
	answer := call.Answer{Action: action}
	if e := c.question.editor; e != nil && action == call.Accept {
		var err error
		answer.Content, err = e.arguments()
		if err != nil {
			c.Say(paint.Error, "Nothing was sent: "+err.Error()+".")
			return
		}
	}
	c.question.answer <- answer
	c.question = nil
}

// editing returns the editor that takes the keys, or nil.
func (c *callee) editing() *editor {
	switch {
	case c.signIn != nil:
		return nil
	case c.question != nil:
		return c.question.editor
	}
	return c.editor
}
