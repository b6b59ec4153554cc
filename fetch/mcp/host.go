package mcp

import (
	"context"
	"time"

	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// Host is the program behind a session that makes calls. Its methods are called from any goroutine.
type Host interface {
	// CanAsk reports whether there is a person to answer questions. Sampling and roots are never offered.
	CanAsk() bool
	Ask(call.Question) call.Answer
	// Hear takes a message that the server has sent of its own accord.
	Hear(served []byte)
	// Note takes what the session has to say of a call.
	Note(state, words string)
	// Aside runs a part of the conversation that belongs to no call.
	Aside(func(context.Context, *wire.Line))
}

func (s *Session) capabilities() *capabilities {
	if s.host == nil || !s.host.CanAsk() {
		return &capabilities{}
	}
	return &capabilities{Elicitation: &elicitation{}}
}

// maxRequests of a server's are answered at once.
const maxRequests = 16

// hear takes a request or a notification. A probe offers nothing, and so owes no answer.
func (s *Session) hear(data []byte) {
	if s.host == nil {
		return
	}
	s.host.Hear(data)
	request := doc.ParseRaw(data)
	if !request.Has("id") || !s.ready.Load() || s.requests.Load() >= maxRequests {
		return
	}
	s.requests.Add(1)
	s.host.Aside(func(ctx context.Context, l *wire.Line) {
		defer s.requests.Add(-1)
		r := response{JSONRPC: "2.0", ID: request.Get("id").Raw()}
		switch shown := doc.ParseRaw(l.Secrets.Blank(data, "")); request.Get("method").Text() {
		case "ping":
			r.Result = []byte("{}")
		case elicit:
			r.Result = encode(s.ask(shown.Get("params")))
		default:
			r.Error = &refusal{model.MethodNotFound, "cardwalk does not offer that"}
		}
		s.post(ctx, l, &model.Step{Stage: model.Notify}, s.header(), encode(r), 0)
	})
}

const elicit = "elicitation/create"

func (s *Session) ask(params jsondoc.Value) call.Answer {
	if params.Get("mode").Text() == "url" { // no server gets to open a browser
		s.host.Note("declined", params.Get("message").Text()+" "+params.Get("url").Text())
		return call.Answer{Action: call.Decline}
	}
	return s.host.Ask(call.Question{Message: params.Get("message").Text(), Schema: params.Get("requestedSchema").Raw()})
}

// Subscribe returns the parts of a conversation that make the server tell what it does.
func (s *Session) Subscribe(ctx context.Context) (parts []func(*wire.Line)) {
	if s.Stateful() && s.Server.Offers("logging") {
		parts = append(parts, func(l *wire.Line) {
			s.call(ctx, l, &model.Step{Stage: model.Ping, Call: "logging/setLevel"}, params{Level: logLevel})
		})
	}
	if s.id != "" && s.stream == nil {
		parts = append(parts, func(*wire.Line) { s.openSideStream() })
	}
	return parts
}

// openSideStream opens the stream on which some servers send their logs and questions.
// They drop what comes before it is open.
func (s *Session) openSideStream() {
	const moment = 150 * time.Millisecond // its headers may be held back until there is something to say
	opened := make(chan struct{})
	s.host.Aside(func(ctx context.Context, l *wire.Line) {
		a := s.getStream(ctx, l, s.header())
		close(opened)
		if a != nil {
			go func() {
				defer a.Close()
				s.newStream(a).listen()
			}()
		}
	})
	select {
	case <-opened:
	case <-time.After(moment):
	}
}
