// Package mcp is a client of MCP that keeps what went over the wire. It reads replies as they were sent,
// since a typed client drops the very tools and replies whose faults are to be shown.
package mcp

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// Session is a conversation with one server. After Connect it may be used from several goroutines, each with its own line.
type Session struct {
	Server *doc.Server // nil unless the handshake succeeded

	url      string
	over     model.Protocol
	stream   *stream // of the older transport
	revision string
	id       string
	calls    atomic.Int64
}

type implementation struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// meta is what every request carries where there is no handshake.
type meta struct {
	ProtocolVersion string         `json:"io.modelcontextprotocol/protocolVersion"`
	Capabilities    struct{}       `json:"io.modelcontextprotocol/clientCapabilities"`
	Client          implementation `json:"io.modelcontextprotocol/clientInfo"`
}

type params struct {
	Meta            *meta           `json:"_meta,omitzero"`
	ProtocolVersion string          `json:"protocolVersion,omitzero"`
	Capabilities    *struct{}       `json:"capabilities,omitzero"`
	Client          *implementation `json:"clientInfo,omitzero"`
	Cursor          *string         `json:"cursor,omitzero"`
}

type message struct {
	JSONRPC string `json:"jsonrpc"`
	ID      int    `json:"id,omitzero"`
	Method  string `json:"method"`
	Params  params `json:"params"`
}

func client() implementation { return implementation{"cardwalk", web.Version()} }

// Connect makes the handshake over one transport. The session must be closed, whether or not that succeeded.
func Connect(ctx context.Context, l *wire.Line, url string, over model.Protocol) *Session {
	s := &Session{url: url, over: over}
	switch {
	case over == model.MCPOverSSE:
		if s.openStream(ctx, l) {
			s.initialize(ctx, l)
		}
	case s.discover(ctx, l):
		s.initialize(ctx, l)
	}
	return s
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
		result := s.call(ctx, l, step, params{ProtocolVersion: offered, Capabilities: &struct{}{}, Client: new(client())})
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

// call sends a request, and returns its result. A step of the stage Confirm is a notification.
func (s *Session) call(ctx context.Context, l *wire.Line, step *model.Step, p params) jsondoc.Value {
	m := message{JSONRPC: "2.0", Method: step.Call, Params: p}
	if step.Stage != model.Confirm {
		m.ID = int(s.calls.Add(1))
	}
	header := s.header()
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "application/json, text/event-stream")
	if s.revision == doc.RevisionStateless {
		m.Params.Meta = &meta{ProtocolVersion: s.revision, Client: client()}
		header.Set("Mcp-Method", step.Call)
	}
	step.Method, step.Over, step.InSession, step.Version = http.MethodPost, s.over, s.id != "", cmp.Or(step.Version, l.Secrets.Text(s.revision, ""))
	body, _ := json.Marshal(m, jsontext.AllowInvalidUTF8(true)) // strings and numbers always encode
	if s.stream != nil {
		return s.stream.call(ctx, l, step, wire.Request{URL: s.stream.inbox, Header: header, Body: body}, m.ID)
	}
	a := l.Send(ctx, step, wire.Request{URL: s.url, Header: header, Body: body})
	if step.Stage == model.Initialize && a.OK() {
		s.id = a.Header.Get("Mcp-Session-Id")
	}
	if !a.IsStream() || m.ID == 0 {
		return wire.Reply(step, a.Read(), m.ID)
	}
	own := newStream(a)
	defer own.close()
	reply := own.expect(m.ID)
	go own.listen()
	return own.await(ctx, l, step, reply, m.ID)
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

// Ping makes one more request in the session.
func (s *Session) Ping(ctx context.Context, l *wire.Line) {
	s.call(ctx, l, &model.Step{Stage: model.Ping, Call: "ping"}, params{})
}

// HasID reports whether the server keeps a session for the client.
func (s *Session) HasID() bool { return s.id != "" }

// farewell is how long a server's answer to the end of a session is waited for.
const farewell = 2 * time.Second

// Close lets the server forget the session.
func (s *Session) Close(ctx context.Context, l *wire.Line) {
	if s.stream != nil {
		s.stream.close()
	}
	if s.id != "" {
		ctx, cancel := context.WithTimeout(ctx, farewell)
		defer cancel()
		l.Send(ctx, &model.Step{Stage: model.Close, Over: s.over, Method: http.MethodDelete, InSession: true}, wire.Request{URL: s.url, Header: s.header()}).Close()
	}
}
