package mcp

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// stream hands the messages of a stream of events to the calls that they answer.
type stream struct {
	answer    *wire.Answer
	hear      func(data []byte) // the server's own requests and notifications
	inbox     string            // where the older transport takes messages
	announced chan []byte       // that address, as written
	ended     chan struct{}
	silent    bool // it ended for that; set before ended is closed

	mu        sync.Mutex
	waiting   map[string]chan []byte
	abandoned map[string]bool // calls whose replies may yet come, and are no other's
}

func (s *Session) newStream(a *wire.Answer) *stream {
	return &stream{
		answer: a, hear: s.hear, announced: make(chan []byte, 1), ended: make(chan struct{}),
		waiting: map[string]chan []byte{}, abandoned: map[string]bool{},
	}
}

func (s *stream) close() { s.answer.Close() }

func (s *stream) expect(id int) <-chan []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	reply := make(chan []byte, 1)
	s.waiting[strconv.Itoa(id)] = reply
	return reply
}

func (s *stream) abandon(id int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.waiting, strconv.Itoa(id))
	s.abandoned[strconv.Itoa(id)] = true
}

func (s *stream) listen() {
	defer close(s.ended)
	events, silent := s.answer.Events()
	for e := range events {
		var to chan []byte
		switch e.Name {
		case "endpoint":
			to = s.announced
		case "message":
			to = s.addressee(e.Data)
		}
		select {
		case to <- e.Data:
		default:
		}
	}
	s.silent = silent()
}

// addressee returns who waits for a message, or nil. A reply with a stray id goes to a call that waits alone.
func (s *stream) addressee(data []byte) chan []byte {
	tree, syntax := jsondoc.Parse(data)
	if syntax != nil {
		return nil
	}
	if tree.Root().Has("method") {
		s.hear(data)
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	id := tree.Root().Get("id").Scalar()
	if s.waiting[id] == nil && len(s.waiting) == 1 && !s.abandoned[id] {
		id = slices.Collect(maps.Keys(s.waiting))[0]
	}
	to := s.waiting[id]
	delete(s.waiting, id)
	return to
}

// receive waits for what a step is owed, and notes why if it does not come.
func (s *stream) receive(ctx context.Context, l *wire.Line, step *model.Step, from <-chan []byte) (data []byte) {
	started := time.Now()
	defer func() { step.Took += time.Since(started) }()
	select {
	case data = <-from:
		return data
	case <-s.ended:
		select {
		case data = <-from:
			return data
		default:
		}
		step.Reply.Form = model.BrokeOff
		if s.silent {
			step.Reply.Form = model.HeldBack
		}
	case <-time.After(l.Patience):
		step.Reply.Form = model.HeldBack
	case <-ctx.Done():
		step.Reply.Form = model.HeldBack
	}
	return nil
}

func (s *stream) await(ctx context.Context, l *wire.Line, step *model.Step, reply <-chan []byte, id int) jsondoc.Value {
	data := s.receive(ctx, l, step, reply)
	if data == nil {
		s.abandon(id)
		return jsondoc.Value{}
	}
	return wire.Reply(step, l.Note(step, data), id)
}

// call sends a message over the older transport, whose reply comes on the stream.
func (s *stream) call(ctx context.Context, l *wire.Line, step *model.Step, request wire.Request, id int) jsondoc.Value {
	var reply <-chan []byte
	if id != 0 {
		reply = s.expect(id)
	}
	wire.Reply(step, l.Send(ctx, step, request).Read(), -1)
	if !step.OK() || id == 0 {
		s.abandon(id)
		return jsondoc.Value{}
	}
	step.Reply = model.Reply{}
	return s.await(ctx, l, step, reply, id)
}

// openSSE opens the older transport, and reports whether it has an address for messages that a client would use.
func (s *Session) openSSE(ctx context.Context, l *wire.Line) bool {
	step := &model.Step{Stage: model.Open, Over: s.over, Method: http.MethodGet}
	a := l.Send(ctx, step, wire.Request{URL: s.url, Header: http.Header{"Accept": {"text/event-stream"}}})
	if !a.IsStream() {
		wire.Reply(step, a.Read(), -1)
		return false
	}
	s.stream = s.newStream(a)
	go s.stream.listen()
	announced := s.stream.receive(ctx, l, step, s.stream.announced)
	if announced == nil {
		return false
	}
	l.Note(step, announced)
	written := l.Secrets.Text(string(announced), step.URL)
	inbox, _ := address.Resolve(step.URL, written)
	step.Reply = model.Reply{Form: model.Succeeded, Said: text.Clip(cmp.Or(inbox, written), limits.URLBytes)}
	s.stream.inbox = inbox
	return address.Origin(inbox) == address.Origin(step.URL)
}
