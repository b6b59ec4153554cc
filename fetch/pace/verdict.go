package pace

import (
	"fmt"
	"slices"
	"time"

	"github.com/cardwalk/cardwalk/model"
)

const (
	// After this many failures in a row that stood, the others of their kind are not tried again.
	maxStrikes = 3
	// maxClosed bounds how long a host that asks for a long wait is asked nothing at all.
	maxClosed = time.Minute
)

// Outcome is what the end of a try says about its host.
type Outcome uint8

// The outcomes.
const (
	Abandoned   Outcome = iota // nothing: it was called off
	Answered                   // in any way that load does not explain
	Refused                    // with 502, 503 or 504, or by dropping the connection
	Throttled                  // with 429
	Silent                     // for the whole timeout
	Unreachable                // no connection, for a reason that holds for every URL
	Bounced                    // the server never took it up
	Short                      // of descriptors, on our side
)

// Result is how a try ended.
type Result struct {
	Outcome
	Status     int
	Failure    *model.Failure // if there is no Status
	RetryAfter time.Duration
	Connected  bool
	Repeatable bool
}

// sign is what failures have in common that are alike.
type sign struct {
	Outcome
	status int
}

func (r Result) sign() sign { return sign{r.Outcome, r.Status} }

// record is what a host's failures add up to.
type record struct {
	recovered   bool
	silent      bool // nothing has come since a timeout
	dialFailed  bool
	strikes     map[sign]int
	closedUntil time.Time
}

// weigh learns from the end of a try, and queues its ticket again unless its result stands.
func (h *Host) weigh(t *Ticket, r Result) (again bool) {
	switch {
	case r.Outcome == Abandoned:
		return false
	case r.Outcome == Answered:
		h.answered(t)
		return false
	case r.Outcome == Bounced:
		return r.Repeatable && h.requeue(t, &h.bounced)
	case r.Outcome == Short:
		return h.ranShort(t, r)
	case !h.connected:
		return h.neverReached(t, r)
	case r.Outcome == Throttled && !h.backoff.pause(r.RetryAfter):
		h.refused(t)
		h.putOff(r.RetryAfter)
		return false
	}
	var stands bool
	if r.Outcome == Silent {
		stands = t.quiet && h.active == 0 && time.Since(h.endedAt) >= h.pacer.timeout
		h.timedOut(t)
	} else {
		stands = t.calm && t.number == h.starts
		h.backoff.pause(r.RetryAfter)
		h.refused(t)
	}
	if stands {
		h.strike(t, r)
		return false
	}
	return r.Repeatable && h.tryAgain(t, r)
}

func (h *Host) answered(t *Ticket) {
	h.hear()
	h.record = record{recovered: h.record.recovered || t.failed && t.last.Outcome != Throttled}
	h.window.resize(h.window.size + 2)
	h.backoff.succeeded(t)
}

func (h *Host) refused(t *Ticket) {
	h.record.silent = false
	h.window.resize(h.window.size - 1)
	widened := h.backoff.refused(t)
	h.fromBack = h.fromBack != widened
}

func (h *Host) timedOut(t *Ticket) {
	h.fromBack = h.fromBack != (t.quiet || !h.record.silent)
	h.record.silent = true
	h.window.resize(firstConnections)
}

func (h *Host) requeue(t *Ticket, q *queue) bool {
	t.queued = true
	*q = append(*q, t)
	return true
}

func (h *Host) tryAgain(t *Ticket, r Result) bool {
	at := len(h.again)
	if t.failed {
		at /= 2 // where it is last from either end
	}
	t.failed, t.last, t.queued = true, r, true
	h.again = slices.Insert(h.again, at, t)
	return true
}

// strike counts a failure that stands, against its own kind and against that of the try before it.
func (h *Host) strike(t *Ticket, r Result) {
	if h.record.strikes == nil {
		h.record.strikes = map[sign]int{}
	}
	kinds := []sign{r.sign()}
	if t.failed && t.last.sign() != r.sign() {
		kinds = append(kinds, t.last.sign())
	}
	for _, kind := range kinds {
		h.record.strikes[kind]++
		if h.record.strikes[kind] == maxStrikes {
			delete(h.record.strikes, kind)
			why := h.notAsked(r)
			deny(h.again.take(func(other *Ticket) bool { return other.last.sign() == kind }), why)
			deny(append(h.urgent.take(all), h.first.take(all)...), why)
		}
	}
	if q, _ := h.next(); q == nil && !r.Connected { // it is gone, and what comes back may be another server
		h.connected, h.window, h.backoff, h.record.silent = false, window{}, backoff{}, false
	}
}

func (h *Host) notAsked(r Result) *model.Failure {
	switch {
	case r.Outcome == Throttled:
		return h.rateLimited()
	case r.Failure != nil:
		return h.leftAlone(model.NotAsked, "fails on one link after another ("+r.Failure.Detail+")")
	}
	return h.leftAlone(model.NotAsked, fmt.Sprint("keeps answering ", r.Status))
}

func (h *Host) rateLimited() *model.Failure {
	return h.leftAlone(model.RateLimited, "keeps answering 429")
}

func (h *Host) leftAlone(cause model.Cause, why string) *model.Failure {
	return &model.Failure{Cause: cause, Detail: h.name + " " + why + ", so it is left alone"}
}

// putOff leaves a host alone that wants a longer wait than a walk has, unless only a few of its URLs do.
func (h *Host) putOff(wait time.Duration) {
	if h.backoff.refusals >= strainRun {
		h.record.closedUntil = time.Now().Add(min(wait, maxClosed))
		h.turnAway(h.rateLimited())
	}
}

// neverReached deals with a host to which there has been no connection. All that waits shares the fate of one.
func (h *Host) neverReached(t *Ticket, r Result) (again bool) {
	if r.Outcome == Unreachable || h.record.dialFailed {
		h.record.dialFailed = false
		h.turnAway(r.Failure)
		return false
	}
	h.record.dialFailed = true
	if r.Outcome != Silent {
		h.backoff.pausedUntil = time.Now().Add(calm)
	}
	t.failed, t.last = true, r
	return h.requeue(t, &h.bounced)
}

func (h *Host) ranShort(t *Ticket, r Result) (again bool) {
	hope := h.pacer.runShort(h)
	if !hope {
		h.turnAway(r.Failure)
		return false
	}
	h.window.ceiling = max(1, min(h.window.ceiling, h.active))
	h.window.resize(h.active)
	h.backoff.pausedUntil = later(h.backoff.pausedUntil, time.Now().Add(shortagePause))
	return h.requeue(t, &h.bounced)
}
