// Package loader fetches each URL once, follows redirects, and remembers what it has for as long as a session lasts.
//
// A loader belongs to one goroutine at a time. Slow work happens elsewhere, and callbacks run in Deliver.
package loader

import (
	"context"
	"time"

	"github.com/cardwalk/cardwalk/fetch/body"
	"github.com/cardwalk/cardwalk/fetch/pointers"
	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/secret"
	"github.com/cardwalk/cardwalk/model/text"
)

var errDocuments = &model.Failure{Cause: model.OverLimit, Detail: text.Count(limits.Documents, "document")}

// Config is all that a loader knows of the world.
type Config struct {
	Source       source.Source
	Resolve      func(context.Context, pointers.Question) pointers.Answer
	Now          func() time.Time
	HeaderOrigin string // where the user's headers go
	Keep         body.Keep
	Secrets      *secret.Set
}

// Loader serves one walk after another. What a walk leaves in flight, the next one takes over.
type Loader struct {
	Config
	// Answers holds what DNS has said.
	Answers *Tasks[pointers.Question, pointers.Answer]

	ctx      context.Context
	mailbox  *mailbox
	fetches  map[source.Key]*fetch
	starting []*fetch

	walk   int32 // counts the walks, so that an earlier one's callbacks can be told
	graph  *model.Graph
	reader *body.Reader
	urls   int // that this walk has asked for
}

// fetch is what is known of one URL.
type fetch struct {
	response *model.Response
	flight   *flight // nil unless it is being asked for
	walk     int32   // the latest that asked for it
	stale    bool    // the response has to be confirmed
}

// flight is the request for a URL, and those who wait for it.
type flight struct {
	source.Request // the source's, once it is sent
	sent, retrying bool
	waiters        []waiter
}

type waiter struct {
	chain *chain
	then  func(*model.Response)
}

// New returns a loader that works until ctx ends.
func New(ctx context.Context, config Config) *Loader {
	l := &Loader{Config: config, ctx: ctx, mailbox: newMailbox(), fetches: map[source.Key]*fetch{}}
	l.Answers = NewTasks[pointers.Question, pointers.Answer](l, 0)
	return l
}

// Begin starts a walk, with a whole budget. Its requests, and a limit that it reaches, are noted in graph.
func (l *Loader) Begin(graph *model.Graph) {
	l.walk++
	l.graph, l.reader, l.urls = graph, body.NewReader(l.Keep, l.Secrets), 0
}

// End ends a walk: none of its callbacks runs after this.
func (l *Loader) End() { l.walk++ }

// get gets one URL, once. It is asked again only if too little of it was read for a later want.
func (l *Loader) get(key source.Key, w waiter) {
	f, want := l.fetches[key], w.chain.want
	if f == nil || f.walk != l.walk {
		if l.urls >= limits.Documents {
			l.graph.Apply(model.Limited{Limit: errDocuments.Detail})
			w.then(&model.Response{URL: key.URL, Failure: errDocuments})
			return
		}
		f = l.adopt(key, f)
	}
	if f.flight == nil && f.response != nil && !f.stale && f.response.Satisfies(want) {
		w.then(f.response)
		return
	}
	if f.flight == nil {
		f.flight = f.newFlight(key)
		l.starting = append(l.starting, f)
	}
	flight := f.flight
	flight.waiters = append(flight.waiters, w)
	if !flight.sent {
		flight.Want = flight.Want.With(want)
		flight.Urgent = flight.Urgent || w.chain.urgent
	}
	if flight.retrying {
		l.graph.Apply(model.Retried{URL: w.chain.document.Asked})
	}
}

func (f *fetch) newFlight(key source.Key) *flight {
	request := source.Request{Key: key}
	if f.stale {
		request.Stale = f.response
	} else if f.response != nil {
		request.Want = f.response.Want // the next response serves the earlier askers too
	}
	return &flight{Request: request}
}

// adopt makes a fetch, which may be nil, this walk's.
func (l *Loader) adopt(key source.Key, f *fetch) *fetch {
	if f == nil {
		f = &fetch{}
		l.fetches[key] = f
	}
	l.urls++
	f.walk = l.walk
	if f.flight != nil {
		f.flight.waiters = nil
	} else if f.response != nil && !f.stale {
		l.note(f.response)
	}
	return f
}

// Send starts what has been asked for. Until then, entries that share a URL pool their wants.
func (l *Loader) Send() {
	for _, f := range l.starting {
		f.flight.sent = true
		request := &f.flight.Request
		request.Reader = l.reader
		request.Retrying = func() { l.post(func() { l.retry(f) }) }
		if request.Stale != nil && !request.Stale.Satisfies(request.Want) {
			request.Stale = nil
		}
		l.Source.Get(l.ctx, request, func(r *model.Response) { l.post(func() { l.settle(f, r) }) })
	}
	l.starting = nil
}

func (l *Loader) retry(f *fetch) {
	if !f.flight.retrying && f.walk == l.walk {
		for _, w := range f.flight.waiters {
			l.graph.Apply(model.Retried{URL: w.chain.document.Asked})
		}
	}
	f.flight.retrying = true
}

func (l *Loader) settle(f *fetch, r *model.Response) {
	landed := f.flight
	f.response, f.flight, f.stale = r, nil, false
	if f.walk != l.walk {
		return
	}
	l.note(r)
	for _, waiting := range landed.waiters {
		l.get(landed.Key, waiting)
	}
}

func (l *Loader) note(r *model.Response) {
	if r.Exchange != nil && !r.Failed(model.PrivateAddress) {
		l.graph.Apply(model.Answered{Response: r})
	}
	if r.Failed(model.OverLimit) {
		l.graph.Apply(model.Limited{Limit: r.Failure.Detail})
	}
}

// LookUp asks DNS.
func (l *Loader) LookUp(q pointers.Question, then func(pointers.Answer)) {
	l.Answers.Do(q, func(ctx context.Context) pointers.Answer { return l.Resolve(ctx, q) }, then)
}
