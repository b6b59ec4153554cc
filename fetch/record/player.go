package record

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/cardwalk/cardwalk/fetch/pointers"
	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Player answers from a recording, and asks nothing of what it wraps. It may be used from any goroutine.
type Player struct {
	*Recording
	paced bool

	mu     sync.Mutex
	played map[turnKey]int
	calls  map[string]*conversation // by endpoint, since a connection outlasts a call
}

// Play returns a player. If it is paced, a document takes as long as it did.
func (rec *Recording) Play(paced bool) *Player {
	return &Player{Recording: rec, paced: paced, played: map[turnKey]int{}, calls: map[string]*conversation{}}
}

const absent = "it is not in the recording"

// Source implements Tape.
func (p *Player) Source(source.Source) source.Source { return p }

// Get implements source.Source.
func (p *Player) Get(ctx context.Context, request *source.Request, done func(*model.Response)) {
	e := p.documents[request.Key]
	if e == nil {
		done(source.Failed(request.URL, model.NotRecorded, absent))
		return
	}
	r := e.response()
	r.Want = request.Want
	var pause time.Duration
	if p.paced {
		pause = min(r.Exchange.Ended.Sub(r.Exchange.Queued), limits.Timeout)
	}
	if !request.Reader.KeepsBodies() {
		r.Exchange = nil
	}
	time.AfterFunc(pause, func() {
		if ctx.Err() == nil && (r.Failure == nil || r.Path != "") {
			r.Cut, r.Size, r.Sums = e.Own.Cut, e.Response.Content.Size, trust.SumsOf(e.Own.Sums)
			request.Reader.Recall(r, model.Body{
				Bytes: e.Response.Content.bytes(), Blanked: e.Own.Blanked, Stream: e.Own.Stream,
			})
		} else if r.Failure == nil {
			r = &model.Response{URL: request.URL, Failure: source.Unfinished}
		}
		done(r)
	})
}

// Resolver implements Tape.
func (p *Player) Resolver(Resolver) Resolver {
	return func(_ context.Context, q pointers.Question) pointers.Answer {
		i := slices.IndexFunc(p.own.DNS, func(l lookup) bool { return l.Route == q.Route && l.Name == q.Name })
		if i < 0 {
			return pointers.Answer{Problem: "no answer is in the recording"}
		}
		looked := p.own.DNS[i]
		answer := pointers.Answer{Problem: looked.Problem, Unanswered: looked.Unanswered}
		for _, r := range looked.Records {
			answer.Pointers = append(answer.Pointers, pointers.Pointer{URL: r.URL, Written: r.Text})
		}
		return answer
	}
}

// Conversation implements Tape.
func (p *Player) Conversation(with model.Ref, purpose Purpose) func(web.Exchange) web.Exchange {
	c := &conversation{player: p, with: with, purpose: purpose}
	if purpose == Call {
		p.mu.Lock()
		defer p.mu.Unlock()
		c = cmp.Or(p.calls[with.URL], c)
		p.calls[with.URL] = c
	}
	return func(web.Exchange) web.Exchange { return c.exchange }
}

// next returns the answer to a request, or nil. Calls are answered in their order, and the last one stays;
// anything else gets the latest answer, which is the one that was on show.
func (p *Player) next(key turnKey, purpose Purpose) *turn {
	turns := slices.DeleteFunc(slices.Clone(p.turns[key]), func(t *turn) bool { return t.Own.Purpose != purpose })
	if len(turns) == 0 {
		turns = p.turns[key]
	}
	if len(turns) == 0 {
		return nil
	}
	if purpose != Call || turns[0].asked.opens {
		return turns[len(turns)-1]
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.played[key]++
	return turns[min(p.played[key], len(turns))-1]
}
