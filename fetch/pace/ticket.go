package pace

import (
	"context"
	"time"

	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/model"
)

// Ticket is one request's place at a host, through all its tries.
type Ticket struct {
	host   *Host
	ctx    context.Context
	urgent bool

	queued, running bool
	denied          *model.Failure
	then            func()        // for a ticket that waits without a goroutine
	turn            chan struct{} // for one that waits with one

	failed bool // in a way that load can cause
	last   Result
	try
}

// try is the terms on which a ticket's latest try began.
type try struct {
	startedAt     time.Time
	number, round int
	spaced        bool // it kept the gap
	quiet         bool // nothing else was let start beside it
	calm          bool // and nothing had run for a second
}

// Enter returns a ticket. An urgent one goes ahead of all others.
func (h *Host) Enter(ctx context.Context, urgent bool) *Ticket {
	return &Ticket{host: h, ctx: ctx, urgent: urgent}
}

// Go calls f on another goroutine once Wait will not block, and gives up the ticket when f returns.
func (t *Ticket) Go(f func()) {
	h := t.host
	h.pacer.mu.Lock()
	defer h.pacer.mu.Unlock()
	t.then = f
	t.join()
}

// Wait waits until a try may start, which End must then end. Or else it says why there is to be none.
func (t *Ticket) Wait() *model.Failure {
	mu := &t.host.pacer.mu
	mu.Lock()
	if !t.queued && !t.running && t.denied == nil {
		t.join()
	}
	if t.queued {
		t.turn = make(chan struct{})
		turn := t.turn
		mu.Unlock()
		select {
		case <-turn:
		case <-t.ctx.Done():
		}
		mu.Lock()
	}
	defer mu.Unlock()
	if t.queued { // its host drops it, when its turn comes
		return source.Unfinished
	}
	return t.denied
}

func (t *Ticket) join() {
	h := t.host
	t.queued = true
	switch {
	case time.Now().Before(h.record.closedUntil):
		deny([]*Ticket{t}, h.rateLimited())
		return
	case t.urgent:
		h.urgent = append(h.urgent, t)
	default:
		h.first = append(h.first, t)
	}
	h.dispatch()
}

func (t *Ticket) admit() {
	t.running = true
	if then := t.release(); then != nil {
		go func() {
			growStack(0)
			then()
			t.End(Result{Outcome: Abandoned}) // in case it was never sent
		}()
	}
}

// growStack gives a new goroutine the stack that a request needs, while there is next to nothing on it to move.
//
//go:noinline
func growStack(at int) byte {
	var room [5 << 10]byte
	return room[at]
}

// release ends a ticket's wait, and returns what is to be run for it if it has no goroutine.
func (t *Ticket) release() (then func()) {
	if t.turn != nil {
		close(t.turn)
	}
	then = t.then
	t.queued, t.turn, t.then = false, nil, nil
	return then
}

// deny ends the wait of tickets that are not to be tried. However many they are, they share one goroutine.
func deny(tickets []*Ticket, why *model.Failure) {
	var waiters []func()
	for _, t := range tickets {
		t.denied = why
		if then := t.release(); then != nil {
			waiters = append(waiters, then)
		}
	}
	if waiters != nil {
		go func() {
			for _, then := range waiters {
				then()
			}
		}()
	}
}

// End ends a try, and reports whether the ticket now waits for another. Without a try under way it does nothing.
func (t *Ticket) End(result Result) (again bool) {
	h := t.host
	h.pacer.mu.Lock()
	defer h.pacer.mu.Unlock()
	if !t.running {
		return false
	}
	t.running = false
	h.active--
	if h.lone == t {
		h.lone = nil
	}
	again = h.weigh(t, result)
	if result.Outcome != Abandoned {
		h.endedAt = time.Now()
	}
	h.dispatch()
	return again
}
