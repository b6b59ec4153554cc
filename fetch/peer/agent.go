package peer

import (
	"cmp"
	"context"
	"slices"

	"github.com/cardwalk/cardwalk/fetch/a2a"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/text"
)

func (p *Peer) agent() a2a.Interface {
	return a2a.Interface{URL: p.Ref.URL, Binding: p.Ref.Protocol, Legacy: p.Ref.Legacy, Tenant: p.Ref.Tenant}
}

func (p *Peer) message(r *run, request call.Request) {
	l := p.lines(r.alive)
	task := cmp.Or(request.Task, &call.Task{}).Next()
	streams := p.card.Tree().Get("capabilities").Get("streaming").True()
	turn := a2a.Turn{Interface: p.agent(), Streams: streams, Once: &l.once, Again: &l.again, Task: task}
	turn.Read = func(result jsondoc.Value) (event call.Event) {
		r.change(func(o *call.Outcome) { event = o.ReadEvent(task, result) })
		return event
	}
	if r.interrupted("") {
		return
	}
	r.markSent(p.all.Silence)
	failed := turn.Send(r.ctx, request.Text)
	r.keep(slices.Concat(l.once.Steps, l.again.Steps))
	switch {
	case failed == nil:
		r.change(func(o *call.Outcome) { o.Conclude(task) })
	case task.State == "canceled":
		r.fail(p, l.pass, failed, "the agent says that the task is cancelled")
	case task.ID != "":
		r.fail(p, l.pass, failed, "the task "+text.Quote(task.ID)+" may have gone on")
	default:
		r.fail(p, l.pass, failed, "the agent may have acted on the message")
	}
}

// Examples returns what an agent's skills offer as first messages.
func (p *Peer) Examples() (examples []string) {
	for _, skill := range p.card.Items {
		examples = append(examples, skill.Examples...)
	}
	return examples
}

// CheckSignIn asks an agent for a task that does not exist,
// to learn before a message is written whether it wants a sign-in.
func (p *Peer) CheckSignIn(ctx context.Context) call.Outcome {
	return p.run(ctx, Person{}, p.checkSignIn)
}

func (p *Peer) checkSignIn(r *run) {
	l := p.lines(nil)
	step := p.agent().GetTask(r.ctx, &l.again, a2a.NoTask)
	switch {
	case step.Challenged():
		r.challenged(p, l.pass, step)
	case r.interrupted(""):
	case step.Failure != nil:
		r.end(call.NotRun, p.URL+" cannot be reached: "+step.Failure.Detail)
	default:
		r.end(call.Succeeded, "")
	}
	r.keep(l.again.Steps)
}
