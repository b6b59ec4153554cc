// Package peer calls the tools of servers and sends messages to agents, for a command or for the console.
package peer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cardwalk/cardwalk/fetch/record"
	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/text"
)

// Config is the terms of all calls from one site.
type Config struct {
	Ring        *signin.Ring
	Tapes       record.Tapes
	Replays     bool          // so nothing may go to the network
	Site        string        // the target, by which its sign-ins are known
	Silence     time.Duration // that a call may keep
	Interactive bool          // a person can answer a server's questions
}

// Peers holds the connections that outlast a call. It must be closed.
type Peers struct {
	Config
	ctx    context.Context // of the connections, which ends only after their farewells
	cancel context.CancelFunc

	stopping context.Context // of the calls
	stop     context.CancelFunc

	mu      sync.Mutex
	idle    map[model.ProbeRef]*connection
	active  sync.WaitGroup
	closing sync.Once
}

// New returns peers of which none is connected.
func New(config Config) *Peers {
	all := &Peers{Config: config, idle: map[model.ProbeRef]*connection{}}
	all.ctx, all.cancel = context.WithCancel(context.Background())
	all.stopping, all.stop = context.WithCancel(context.Background())
	return all
}

// begin counts a piece of work, which Close cancels and waits for.
func (all *Peers) begin(ctx context.Context) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(ctx)
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.stopping.Err() != nil {
		cancel()
		return ctx, cancel
	}
	all.active.Add(1)
	release := context.AfterFunc(all.stopping, cancel)
	return ctx, func() {
		release()
		cancel()
		all.active.Done()
	}
}

// Close cancels the calls under way, tells their servers, and ends the sessions.
func (all *Peers) Close() { all.closing.Do(all.close) }

func (all *Peers) close() {
	all.mu.Lock()
	all.stop()
	all.mu.Unlock()
	all.active.Wait()
	var farewells sync.WaitGroup
	for ref := range all.snapshot() {
		if c := all.take(ref); c != nil {
			farewells.Go(c.close)
		}
	}
	farewells.Wait()
	all.cancel()
}

func (all *Peers) snapshot() map[model.ProbeRef]*connection {
	all.mu.Lock()
	defer all.mu.Unlock()
	return maps.Clone(all.idle)
}

// take returns the idle connection to an endpoint, or nil. A second call at the same time makes its own.
func (all *Peers) take(ref model.ProbeRef) *connection {
	all.mu.Lock()
	defer all.mu.Unlock()
	c := all.idle[ref]
	delete(all.idle, ref)
	return c
}

func (all *Peers) put(ref model.ProbeRef, c *connection) {
	all.mu.Lock()
	other := all.idle[ref]
	all.idle[ref] = c
	all.mu.Unlock()
	if other != nil {
		other.close()
	}
}

// Peer is one server or agent.
type Peer struct {
	Node *model.Node // nil for an endpoint that was named by itself
	Ref  model.ProbeRef
	URL  string // where requests really go
	Keys []call.Key

	all  *Peers
	card *doc.Content
}

// At returns the peer at an endpoint.
func (all *Peers) At(ref model.ProbeRef) *Peer {
	return &Peer{Ref: ref, URL: all.Ring.Destination(ref.URL), all: all, card: &doc.Content{}}
}

// Of returns the peer that a node stands for. reach says where a public endpoint is asked.
func (all *Peers) Of(n *model.Node, reach func(model.Ref) model.Ref) (*Peer, error) {
	views := n.Endpoints()
	usable := slices.DeleteFunc(slices.Clone(views), func(v model.EndpointView) bool { return v.Unprobed != "" })
	switch {
	case len(views) == 0 && n.State != model.OK:
		return nil, fmt.Errorf("the card of %s was not read: %s", text.Quote(n.Name), n.Why)
	case len(views) == 0:
		return nil, fmt.Errorf("%s names no endpoint to call", text.Quote(n.Name))
	case len(usable) == 0:
		return nil, fmt.Errorf("the endpoint of %s cannot be called (%s)", text.Quote(n.Name), views[0].Unprobed)
	}
	drawback := func(v model.EndpointView) (points int) {
		if v.Diagnosis != nil && v.Diagnosis.Liveness >= model.Unusable {
			points += 2
		}
		if v.Ref.Protocol == model.MCPOverSSE {
			points++
		}
		return points
	}
	view := slices.MinFunc(usable, func(a, b model.EndpointView) int { return drawback(a) - drawback(b) })
	view.Ref.Ref = reach(view.Ref.Ref)
	p := all.At(view.Ref)
	p.Node, p.card = n, cmp.Or(n.Content, p.card)
	p.Keys = call.KeysOf(p.card, view.URL)
	return p, nil
}

// Host names where a call's arguments go.
func (p *Peer) Host() string {
	_, host, _ := strings.Cut(address.Origin(p.URL), "://")
	return host
}

// IsAgent reports whether the peer speaks A2A.
func (p *Peer) IsAgent() bool { return !p.Ref.Protocol.IsMCP() }

// Call makes one call, or sends one message, and waits for its end.
func (p *Peer) Call(ctx context.Context, request call.Request, person Person) call.Outcome {
	return p.run(ctx, person, func(r *run) {
		if p.IsAgent() {
			p.message(r, request)
		} else {
			p.invoke(r, request)
		}
	})
}

// lines are the ways to an endpoint: for what may be sent again, and for what may not.
type lines struct {
	pass        *signin.Pass
	again, once wire.Line
}

func (p *Peer) lines(alive func()) *lines {
	ring := p.all.Ring
	l := &lines{pass: ring.Pass(p.Ref.URL)}
	taped := p.all.Tapes.Conversation(p.Ref.Ref, record.Call)
	line := func(readOnly bool) wire.Line {
		exchange := ring.Web.Exchange(web.Terms{Endpoint: p.Ref.Ref, ReadOnly: readOnly, Patient: true})
		return wire.Line{
			Exchange: taped(exchange), Signed: taped(l.pass.Sign(exchange, readOnly)),
			Secrets: ring.Settings.Secrets, Keep: true, Patience: math.MaxInt64, Alive: alive,
		}
	}
	l.again, l.once = line(true), line(false)
	return l
}
