// Package mcp is a client of MCP that keeps what went over the wire. It reads replies as they were sent,
// since a typed client drops the very tools and replies whose faults are to be shown.
package mcp

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// Session is a conversation with one server. After Connect it may be used from several goroutines,
// each with its own line.
type Session struct {
	Server *doc.Server // nil unless the handshake succeeded

	host     Host // nil for a probe
	url      string
	over     model.Protocol
	stream   *stream // of the older transport
	revision string
	id       string
	ready    atomic.Bool // the handshake is over, so the fields above no longer change
	calls    atomic.Int64
	requests atomic.Int64 // of the server's that are being answered
}

// Connect makes the handshake over one transport. The session must be closed, whether or not that succeeded.
func Connect(ctx context.Context, l *wire.Line, url string, over model.Protocol, host Host) *Session {
	s := &Session{url: url, over: over, host: host}
	defer s.ready.Store(true)
	switch {
	case over == model.MCPOverSSE:
		if s.openSSE(ctx, l) {
			s.initialize(ctx, l)
		}
	case s.discover(ctx, l):
		s.initialize(ctx, l)
	}
	return s
}

// MayBeTheOther reports whether the last step of a handshake that failed suggests MCP's other transport,
// and returns that.
func MayBeTheOther(last *model.Step) (model.Protocol, bool) {
	if last.Over == model.MCPOverSSE && last.Stage != model.Open || last.Reply.Form == model.Succeeded {
		return "", false // its stream has announced itself
	}
	other := model.MCPOverSSE
	if last.Over == other {
		other = model.MCP
	}
	wrongMethod := slices.Contains([]int{400, 404, 405, 406, 415}, last.Status)
	return other, wrongMethod || last.OK() && (last.Stage == model.Open || last.Reply.Form == model.HeldBack)
}

// discover asks as clients do since 2026, and reports whether they would go on to the older handshake.
func (s *Session) discover(ctx context.Context, l *wire.Line) (older bool) {
	s.revision = doc.RevisionStateless
	step := &model.Step{Stage: model.Discover, Call: "server/discover"}
	result := s.call(ctx, l, step, params{})
	if slices.Contains(result.Get("supportedVersions").Strings(), doc.RevisionStateless) {
		s.Server = doc.ReadServer(result, doc.RevisionStateless)
		return false
	}
	s.revision = ""
	return step.Failure == nil && !step.Challenged() && !step.Unanswered()
}

var aboutVersion = regexp.MustCompile(`(?i)version`)

func (s *Session) initialize(ctx context.Context, l *wire.Line) {
	for _, offered := range doc.Revisions {
		step := &model.Step{Stage: model.Initialize, Call: "initialize", Version: offered}
		result := s.call(ctx, l, step, params{
			ProtocolVersion: offered, Capabilities: s.capabilities(), Client: new(client()),
		})
		if result.Exists() {
			s.revision = result.Get("protocolVersion").Served()
			s.Server = doc.ReadServer(result, result.Get("protocolVersion").Text())
			if slices.Contains(doc.Revisions, s.revision) && step.FollowedByClients() {
				s.call(ctx, l, &model.Step{Stage: model.Confirm, Call: "notifications/initialized"}, params{})
			}
			return
		}
		// No client tries an older one, but only that shows whether the version is what the server minds.
		if step.Challenged() || !aboutVersion.MatchString(step.Reply.Said) {
			return
		}
	}
}

// call sends a request, and returns its result. A step of the stage Confirm or Notify is a notification.
func (s *Session) call(ctx context.Context, l *wire.Line, step *model.Step, p params) jsondoc.Value {
	m := message{JSONRPC: "2.0", Method: step.Call, Params: p}
	if step.Stage != model.Confirm && step.Stage != model.Notify {
		m.ID = int(s.calls.Add(1))
	}
	header := s.header()
	if s.revision == doc.RevisionStateless {
		own := &m.Params.Meta
		own.ProtocolVersion, own.Capabilities, own.Client = s.revision, s.capabilities(), new(client())
		header.Set("Mcp-Method", step.Call)
		maps.Copy(header, p.header)
	}
	result := s.post(ctx, l, step, header, encode(m), m.ID)
	if step.Stage == model.Invoke && ctx.Err() != nil && !result.Exists() && s.revision != doc.RevisionStateless {
		s.sendLast(ctx, l, &model.Step{Stage: model.Notify, Call: "notifications/cancelled"}, params{RequestID: m.ID})
	}
	return result
}

// sendLast sends the last message about a call that has been given up.
// Since 2026, closing its stream is all that it takes.
func (s *Session) sendLast(ctx context.Context, l *wire.Line, step *model.Step, p params) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), wire.CloseTimeout)
	defer cancel()
	s.call(ctx, l, step, p)
}

// post sends any message, and returns the result of one that has an id.
func (s *Session) post(
	ctx context.Context, l *wire.Line, step *model.Step, header http.Header, body []byte, id int,
) jsondoc.Value {
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "application/json, text/event-stream")
	step.Method = http.MethodPost
	step.Over = s.over
	step.InSession = s.id != ""
	step.Version = cmp.Or(step.Version, l.Secrets.Text(s.revision, ""))
	if s.stream != nil {
		return s.stream.call(ctx, l, step, wire.Request{URL: s.stream.inbox, Header: header, Body: body}, id)
	}
	a := l.Send(ctx, step, wire.Request{URL: s.url, Header: header, Body: body})
	if step.Stage == model.Initialize && a.OK() {
		s.id = a.Header.Get("Mcp-Session-Id")
	}
	if !a.IsStream() || id == 0 {
		return wire.Reply(step, a.Read(), id)
	}
	for {
		own := s.newStream(a)
		reply := own.expect(id)
		go own.listen()
		result := own.await(ctx, l, step, reply, id)
		own.close()
		if step.Reply.Form != model.BrokeOff || step.Stage != model.Invoke {
			return result
		}
		a = s.resume(ctx, l, a)
		if a == nil {
			return result
		}
		step.Reply = model.Reply{}
	}
}

// resume takes up a stream that the server has closed for now. It sends no call again. The answer is nil if that fails.
func (s *Session) resume(ctx context.Context, l *wire.Line, closed *wire.Answer) *wire.Answer {
	const usual, least = time.Second, 50 * time.Millisecond
	if closed.LastEvent == "" {
		return nil
	}
	wire.Pause(ctx, max(least, cmp.Or(closed.Retry, usual)))
	if ctx.Err() != nil {
		return nil
	}
	header := s.header()
	header.Set("Last-Event-Id", closed.LastEvent)
	a := s.getStream(ctx, l, header)
	if a != nil {
		a.Retry = closed.Retry
	}
	return a
}

// getStream opens a stream of the session, or returns nil.
func (s *Session) getStream(ctx context.Context, l *wire.Line, header http.Header) *wire.Answer {
	header.Set("Accept", "text/event-stream")
	step := &model.Step{Stage: model.Open, Over: s.over, Method: http.MethodGet, InSession: s.id != ""}
	a := l.Send(ctx, step, wire.Request{URL: s.url, Header: header})
	if !a.IsStream() {
		a.Close()
		return nil
	}
	return a
}

func (s *Session) header() http.Header {
	header := http.Header{}
	if s.id != "" {
		header.Set("Mcp-Session-Id", s.id)
	}
	if s.revision != "" {
		header.Set("Mcp-Protocol-Version", s.revision)
	}
	return header
}

// Ping makes one more request in the session, and reports whether the server still has that.
func (s *Session) Ping(ctx context.Context, l *wire.Line) bool {
	step := &model.Step{Stage: model.Ping, Call: "ping"}
	return s.call(ctx, l, step, params{}).Exists() || step.OK() && step.Reply.Code == model.MethodNotFound
}

// HasID reports whether the server keeps a session for the client.
func (s *Session) HasID() bool { return s.id != "" }

// Stateful reports whether there is anything that the server could forget.
func (s *Session) Stateful() bool { return s.id != "" || s.stream != nil }

// Close lets the server forget the session.
func (s *Session) Close(ctx context.Context, l *wire.Line) {
	if s.stream != nil {
		s.stream.close()
	}
	if s.id != "" {
		ctx, cancel := context.WithTimeout(ctx, wire.CloseTimeout)
		defer cancel()
		step := &model.Step{Stage: model.Close, Over: s.over, Method: http.MethodDelete, InSession: true}
		l.Send(ctx, step, wire.Request{URL: s.url, Header: s.header()}).Close()
	}
}
