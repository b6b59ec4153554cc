// Package probe goes a client's way to an endpoint, as far as that starts no work. What it records is judged elsewhere.
package probe

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/cardwalk/cardwalk/fetch/a2a"
	"github.com/cardwalk/cardwalk/fetch/mcp"
	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
)

// preflightTimeout is how long a preflight gets, on which nothing else depends.
const preflightTimeout = 2 * time.Second

// Prober makes one probe.
type Prober struct {
	*wire.Line
	// Streams has room for as many probes as may hold a stream open, since each takes a connection from the others.
	Streams chan struct{}
}

// Run probes one endpoint.
func (p Prober) Run(ctx context.Context, ref model.ProbeRef) *model.Probe {
	record := &model.Probe{}
	if ref.Protocol.IsMCP() {
		p.server(ctx, ref, record)
	} else {
		p.agent(ctx, ref)
	}
	record.Steps = p.Steps
	return record
}

func (p Prober) last() *model.Step { return p.Steps[len(p.Steps)-1] }

// server tries the declared transport and then, to tell what is wrong, the other one.
func (p Prober) server(ctx context.Context, ref model.ProbeRef, record *model.Probe) {
	p.connect(ctx, ref.URL, ref.Protocol, record)
	if other, mayBe := mcp.MayBeTheOther(p.last()); record.Server == nil && mayBe {
		p.connect(ctx, ref.URL, other, record)
	}
	challenge := slices.IndexFunc(p.Steps, func(s *model.Step) bool {
		return s.Challenged() && s.Stage != model.Preflight && s.Stage != model.Close &&
			(ref.Either || s.Over == cmp.Or(record.Over, ref.Protocol))
	})
	if challenge >= 0 {
		signin.Discover(ctx, p.Line, p.Steps[challenge])
	}
}

func (p Prober) connect(ctx context.Context, url string, transport model.Protocol, record *model.Probe) {
	if transport == model.MCPOverSSE {
		select {
		case p.Streams <- struct{}{}:
			defer func() { <-p.Streams }()
		case <-ctx.Done():
		}
	}
	session := mcp.Connect(ctx, p.Line, url, transport, nil)
	defer session.Close(ctx, p.Line)
	if session.Server == nil {
		return
	}
	record.Server, record.Over = session.Server, transport
	if last := p.last(); !last.FollowedByClients() || !last.OK() || last.Stage == model.Initialize {
		return // no client gets further
	}
	parts := session.Lists(ctx)
	if parts == nil && session.HasID() { // a second request shows a session that only one replica has
		parts = append(parts, func(l *wire.Line) { session.Ping(ctx, l) })
	}
	if transport == model.MCP {
		parts = append(parts, func(l *wire.Line) { preflight(ctx, l, url) })
	}
	p.Together(parts...)
}

// preflight asks as a browser does before a page may talk to the server.
func preflight(ctx context.Context, l *wire.Line, url string) {
	ctx, cancel := context.WithTimeout(ctx, preflightTimeout)
	defer cancel()
	header := http.Header{
		"Origin": {model.BrowserOrigin}, "Access-Control-Request-Method": {http.MethodPost},
		"Access-Control-Request-Headers": {"content-type,mcp-method,mcp-protocol-version,mcp-session-id"},
	}
	step := &model.Step{Stage: model.Preflight, Over: model.MCP, Method: http.MethodOptions}
	l.Send(ctx, step, wire.Request{URL: url, Header: header}).Close()
}

// agent asks for a task that does not exist, which only an agent answers in the protocol's terms.
// If the way that the card claims fails, the other version and the other binding are tried.
func (p Prober) agent(ctx context.Context, ref model.ProbeRef) {
	claimed := a2a.Interface{URL: ref.URL, Binding: ref.Protocol, Legacy: ref.Legacy, Tenant: ref.Tenant}
	version, binding := claimed, claimed
	version.Legacy, binding.Binding = !claimed.Legacy, model.A2AREST
	if claimed.Binding == model.A2AREST {
		binding.Binding = model.A2AJSONRPC
	}
	for _, way := range []a2a.Interface{claimed, version, binding} {
		step := way.GetTask(ctx, p.Line, a2a.NoTask)
		unknown := step.Reply.Form == model.Erred || slices.Contains([]int{400, 404, 405}, step.Status)
		if step.Reply.Form == model.Succeeded || step.Challenged() || !unknown ||
			way == version && step.Reply.Form == model.Erred {
			return
		}
	}
}
