package peer

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cardwalk/cardwalk/fetch/mcp"
	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/cause"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/ladder"
	"github.com/cardwalk/cardwalk/model/text"
)

// connection is a session with an MCP server. It is that session's mcp.Host, on behalf of the run that has it.
type connection struct {
	*lines
	session *mcp.Session
	ctx     context.Context
	cancel  context.CancelFunc
	canAsk  bool
	run     atomic.Pointer[run]

	sorts  []doc.Sort    // that have been listed; nil is all
	steps  []*model.Step // of the handshake, until a call has shown them
	usedAt time.Time
}

func (c *connection) CanAsk() bool                    { return c.canAsk }
func (c *connection) Ask(q call.Question) call.Answer { return c.run.Load().ask(q) }
func (c *connection) Hear(served []byte)              { c.run.Load().hear(served) }

func (c *connection) Note(state, words string) {
	c.run.Load().change(func(o *call.Outcome) { o.AddNote(state, words, true) })
}

func (c *connection) Aside(part func(context.Context, *wire.Line)) {
	go func() {
		l := c.once
		part(c.ctx, &l)
		c.run.Load().keep(l.Steps)
	}()
}

func (c *connection) close() {
	l := c.once
	c.session.Close(context.WithoutCancel(c.ctx), &l)
	c.cancel()
}

// connect returns a connection that has listed some sorts, or else ends the run and returns nil.
func (p *Peer) connect(r *run, sorts []doc.Sort) *connection {
	if c := p.all.take(p.Ref); c != nil {
		c.run.Store(r)
		if p.reusable(r, c, sorts) {
			return c
		}
		c.close()
	}
	c := &connection{canAsk: p.all.Interactive, sorts: sorts, usedAt: time.Now()}
	c.run.Store(r)
	c.lines = p.lines(func() { c.run.Load().alive() })
	c.ctx, c.cancel = context.WithCancel(p.all.ctx)
	defer context.AfterFunc(r.ctx, c.cancel)()
	l := c.again
	c.session = mcp.Connect(c.ctx, &l, p.Ref.URL, p.Ref.Protocol, c)
	record := &model.Probe{Asked: p.URL, Over: p.Ref.Protocol}
	if other, mayBe := mcp.MayBeTheOther(l.Steps[len(l.Steps)-1]); c.session.Server == nil && mayBe {
		c.session.Close(c.ctx, &l)
		c.session, record.Over = mcp.Connect(c.ctx, &l, p.Ref.URL, other, c), other
	}
	last := l.Steps[len(l.Steps)-1]
	usable := c.session.Server != nil && last.Stage != model.Initialize && !last.Challenged() &&
		!slices.ContainsFunc(l.Steps, func(s *model.Step) bool { return !s.FollowedByClients() })
	if usable {
		r.alive()
		l.Together(slices.Concat(c.session.Lists(c.ctx, sorts...), c.session.Subscribe(c.ctx))...)
	}
	challenge := slices.IndexFunc(l.Steps, func(s *model.Step) bool {
		return s.Challenged() && (!usable || s.Stage == model.List)
	})
	if usable && challenge < 0 && r.ctx.Err() == nil {
		c.steps = l.Steps
		return c
	}
	r.keep(l.Steps)
	record.Steps, record.Server = l.Steps, c.session.Server
	if record.Server == nil {
		record.Over = ""
	}
	switch {
	case r.interrupted(""):
	case challenge >= 0:
		r.challenged(p, c.pass, l.Steps[challenge])
	default:
		r.end(call.NotRun, p.diagnose(record))
	}
	c.close()
	return nil
}

// reusable reports whether a connection has what a call needs.
// A session that has lain idle is asked if it is still there.
func (p *Peer) reusable(r *run, c *connection, sorts []doc.Sort) bool {
	const fresh = 2 * time.Second
	listed := c.sorts == nil ||
		sorts != nil && !slices.ContainsFunc(sorts, func(s doc.Sort) bool { return !slices.Contains(c.sorts, s) })
	l := c.again
	return listed && c.ctx.Err() == nil && c.pass.Same(p.all.Ring.Pass(p.Ref.URL)) &&
		(!c.session.Stateful() || time.Since(c.usedAt) < fresh || c.session.Ping(r.ctx, &l))
}

// diagnose says why a handshake got nowhere.
func (p *Peer) diagnose(record *model.Probe) string {
	d := ladder.Climb(record, ladder.Claim{ProbeRef: p.Ref}, cause.New(&model.Graph{}))
	if fault := d.Obstacle(); fault != nil {
		return strings.TrimSuffix(fault.Message, ".")
	}
	return p.URL + " cannot be called: " + d.Detail
}

// Offers connects, and returns what the server lists of some sorts, or of all. It is nil if the outcome is no success.
func (p *Peer) Offers(ctx context.Context, sorts ...doc.Sort) (items []doc.Item, outcome call.Outcome) {
	outcome = p.run(ctx, Person{}, func(r *run) { items = p.offers(r, sorts) })
	return items, outcome
}

func (p *Peer) offers(r *run, sorts []doc.Sort) []doc.Item {
	c := p.connect(r, sorts)
	if c == nil {
		return nil
	}
	failed := slices.IndexFunc(c.steps, func(s *model.Step) bool {
		return s.Stage == model.List && s.Reply.Form != model.Succeeded && s.Reply.Code != model.MethodNotFound
	})
	items := c.items()
	if len(items) == 0 && failed >= 0 {
		r.keep(c.steps)
		r.end(call.NotRun, "asked for "+c.steps[failed].Call+" at "+p.Host()+", "+ladder.Answers(c.steps[failed]))
		c.close()
		return nil
	}
	p.all.put(p.Ref, c)
	r.end(call.Succeeded, "")
	return items
}

func (c *connection) items() []doc.Item {
	return slices.Concat(c.session.Server.Items, c.session.Server.Others())
}

func (p *Peer) invoke(r *run, request call.Request) {
	uri, err := request.Expand(request.Arguments)
	err = cmp.Or(err, call.CheckArguments(request.Arguments))
	if err != nil {
		r.end(call.NotRun, "nothing was sent: "+err.Error())
		return
	}
	c := p.connect(r, []doc.Sort{request.Sort})
	if c == nil {
		return
	}
	r.keep(c.steps)
	c.steps = nil
	// The running server's word counts, but a warning from either side is heeded.
	listed, _ := call.Find(p.card.Items, request.Subject(), request.Sort)
	destructive := request.Destructive || listed.Destructive
	if live, found := call.Find(c.items(), request.Subject(), request.Sort); found {
		request.Offer, destructive = live, destructive || live.Destructive
	}
	request.URI = uri
	confirmed := !destructive
	if destructive && r.Confirm != nil {
		r.await(func() { confirmed = r.Confirm(r.ctx) })
	}
	if !confirmed || r.ctx.Err() != nil {
		p.all.put(p.Ref, c)
		if !r.interrupted("") {
			r.end(call.NotRun, text.Quote(request.Name)+" says that it is destructive, and was not called")
			r.change(func(o *call.Outcome) { o.Unconfirmed = true })
		}
		return
	}
	l := c.once
	r.markSent(p.all.Silence)
	step, result, err := c.session.Invoke(r.ctx, &l, request)
	r.keep(l.Steps)
	switch {
	case result.Exists() && err == nil:
		r.change(func(o *call.Outcome) { o.ReadResult(request.Offer, result) })
	case err != nil && r.ctx.Err() == nil:
		r.end(call.NotRun, err.Error())
	default:
		r.fail(p, c.pass, step, "the call may have run")
	}
	c.usedAt = time.Now()
	if step.OK() && step.Reply.Form != model.BrokeOff {
		p.all.put(p.Ref, c)
	} else {
		c.close()
	}
}
