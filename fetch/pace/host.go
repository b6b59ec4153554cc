package pace

import (
	"time"

	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/model"
)

// stall is how long unanswered requests may hold up those behind them.
const stall = 250 * time.Millisecond

// Host is the queues of one origin, and what it has shown that it can take.
type Host struct {
	pacer     *Pacer
	name      string
	closeIdle func()

	urgent, first, again queue // served in this order
	bounced              queue // tries that the server never took up, which have had their wait
	// fromBack changes with each failure of a calm try. Broken links lie together, so this samples the others too.
	fromBack bool

	window   window
	backoff  backoff
	record   record
	deadline deadline

	active, starts   int
	lone             *Ticket // a second try that is meant to stay alone
	heardAt, endedAt time.Time
	connected        bool
	multiplexed      bool
	busy, waiting    bool // with the pacer
	timer            *time.Timer
	timerAt          time.Time
}

// NewHost returns a host. closeIdle closes its connections that are not in use.
func (p *Pacer) NewHost(name string, closeIdle func()) *Host {
	return &Host{pacer: p, name: name, closeIdle: closeIdle}
}

// Recovered reports whether a second try has ever worked here, so that no failure that load can cause is certain.
func (h *Host) Recovered() bool {
	h.pacer.mu.Lock()
	defer h.pacer.mu.Unlock()
	return h.record.recovered
}

// Connected says that a try has a connection, and whether that carries many requests at once.
func (h *Host) Connected(multiplexed bool) {
	h.pacer.mu.Lock()
	defer h.pacer.mu.Unlock()
	h.pacer.starvedSince = time.Time{}
	if h.connected && h.multiplexed == multiplexed {
		return
	}
	h.connected, h.multiplexed = true, multiplexed
	h.window = newWindow(multiplexed)
	h.heardAt = time.Now()
	h.dispatch()
}

// Close turns away all that waits.
func (h *Host) Close() {
	h.pacer.mu.Lock()
	defer h.pacer.mu.Unlock()
	h.turnAway(source.Unfinished)
	h.dispatch()
}

func (h *Host) turnAway(why *model.Failure) {
	for _, q := range []*queue{&h.bounced, &h.urgent, &h.first, &h.again} {
		deny(q.take(all), why)
	}
}

// next returns the queue that is to be served and from which end, or nil.
func (h *Host) next() (q *queue, fromBack bool) {
	switch {
	case len(h.urgent) > 0:
		return &h.urgent, false
	case len(h.bounced) > 0:
		return &h.bounced, false
	case len(h.first) > 0:
		return &h.first, h.fromBack
	case len(h.again) > 0:
		return &h.again, h.fromBack
	}
	h.fromBack = false
	return nil, false
}

// dispatch starts as many tries as the host may have now, and arranges to be called when it may have more.
func (h *Host) dispatch() {
	var calledOff []*Ticket
	for q, fromBack := h.next(); q != nil; q, fromBack = h.next() {
		t := q.peek(fromBack)
		if t.ctx.Err() != nil {
			q.drop(fromBack)
			calledOff = append(calledOff, t)
			continue
		}
		if !h.hasRoom(t) {
			break
		}
		if due := h.due(t); time.Until(due) > 0 {
			h.wakeAt(due)
			break
		}
		if !h.pacer.occupy(h) {
			break
		}
		q.drop(fromBack)
		h.start(t)
	}
	deny(calledOff, source.Unfinished)
	switch {
	case h.active > 0:
		h.wakeAt(h.heardAt.Add(stall))
	case h.busy:
		h.pacer.vacate(h)
	}
}

// wantsCalm reports whether a ticket's next try is to follow a second without load, and so be its last.
func (h *Host) wantsCalm(t *Ticket) bool { return h.backoff.applies(t) && h.backoff.gap == calm }

// wantsQuiet reports whether a ticket's next try is to be alone, since it or its host has timed out.
func (h *Host) wantsQuiet(t *Ticket) bool {
	return h.record.silent || t.failed && t.last.Outcome == Silent
}

func (h *Host) hasRoom(t *Ticket) bool {
	switch {
	case h.lone != nil && t.failed:
		return false
	case h.lone != nil && h.active == 1 && h.connected && !h.wantsCalm(t):
		return true // a URL that hangs holds up no newcomer
	case h.wantsCalm(t) || h.wantsQuiet(t):
		return h.active == 0
	}
	return h.window.admits(h.active, t.urgent)
}

func (h *Host) due(t *Ticket) time.Time {
	b := &h.backoff
	switch {
	case h.wantsCalm(t):
		return later(b.pausedUntil, h.endedAt.Add(calm))
	case b.applies(t):
		return later(b.pausedUntil, b.markedAt.Add(b.gap))
	}
	return b.pausedUntil
}

func (h *Host) start(t *Ticket) {
	now := time.Now()
	h.starts++
	t.try = try{
		startedAt: now, number: h.starts, round: h.backoff.round,
		spaced: h.backoff.applies(t), calm: h.wantsCalm(t), quiet: h.wantsCalm(t) || h.wantsQuiet(t),
	}
	if t.quiet && t.failed {
		h.lone = t
	}
	if h.active == 0 {
		h.heardAt = now
	}
	h.active++
	h.backoff.markedAt = now
	t.admit()
}

func (h *Host) wakeAt(at time.Time) {
	if !h.timerAt.IsZero() && !at.Before(h.timerAt) {
		return
	}
	h.timerAt = at
	if h.timer == nil {
		h.timer = time.AfterFunc(time.Until(at), h.wake)
	} else {
		h.timer.Reset(time.Until(at))
	}
}

func (h *Host) wake() {
	h.pacer.mu.Lock()
	defer h.pacer.mu.Unlock()
	h.timerAt = time.Time{}
	if h.active > 0 && time.Since(h.heardAt) >= stall {
		h.heardAt = time.Now()
		h.unblock()
	}
	h.dispatch()
}

// unblock makes way beside requests that get no answer.
func (h *Host) unblock() {
	if h.connected && !h.multiplexed {
		go h.closeIdle() // a server with one thread serves nobody else while one of them is open
	}
	if h.active >= h.window.size && !h.record.silent && !h.backoff.strained {
		h.window.resize(2 * h.window.size)
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
