package peer

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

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

// Name is what --entry takes for the peer.
func (p *Peer) Name() string {
	if p.Node == nil {
		return p.URL
	}
	return cmp.Or(p.Node.Identifier(), p.Node.Name)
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
