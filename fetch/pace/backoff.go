package pace

import (
	"time"

	"github.com/cardwalk/cardwalk/model/limits"
)

const (
	firstGap = 50 * time.Millisecond
	// calm is the widest gap. After so long without a request of ours, a failure is not our doing.
	calm = time.Second
	// After this many refusals in a row it is the host that refuses, and not a few of its URLs.
	strainRun = 32
)

// backoff spaces out the tries at a host that has refused some.
type backoff struct {
	gap      time.Duration
	strained bool      // first tries keep the gap too
	markedAt time.Time // of the latest start or refusal, from which the gap is measured
	round    int       // counts the widenings, so that one burst of refusals widens the gap once

	refusals, successes int // in a row

	pausedUntil time.Time
	paused      time.Duration // at the host's wish, since it last answered
}

// applies reports whether a ticket's next try has to keep the gap.
func (b *backoff) applies(t *Ticket) bool { return b.gap > 0 && (b.strained || t.failed) }

// succeeded narrows the gap, and faster the longer that goes well.
func (b *backoff) succeeded(t *Ticket) {
	b.refusals, b.paused = 0, 0
	if !t.spaced {
		return
	}
	b.successes++
	b.gap -= b.gap * time.Duration(min(b.successes, 4)) / 8
	b.strained = b.gap >= time.Millisecond
	if !b.strained {
		b.gap = 0
	}
}

// refused widens the gap, unless the try began before the latest widening.
func (b *backoff) refused(t *Ticket) (widened bool) {
	b.refusals++
	b.markedAt = time.Now()
	b.strained = b.strained || b.refusals >= strainRun
	switch {
	case time.Since(t.startedAt) >= calm: // the steps between would each take as long
		b.gap = calm
	case b.gap == 0:
		b.gap = firstGap
	case !t.spaced || t.round != b.round:
		return false
	case b.successes > 0:
		b.gap += b.gap / 2
	default:
		b.gap = max(firstGap, 2*b.gap)
	}
	if b.gap > calm/2 {
		b.gap = calm
	}
	b.successes = 0
	b.round++
	return t.spaced
}

// pause heeds a Retry-After, and reports whether that is within what a walk waits.
func (b *backoff) pause(wait time.Duration) bool {
	now := time.Now()
	more := wait - max(0, b.pausedUntil.Sub(now))
	switch {
	case more <= 0:
	case b.paused+more > limits.RetryAfter+calm/2: // one burst of refusals takes a moment to come in
		return false
	default:
		b.paused += more
		b.pausedUntil = now.Add(wait)
	}
	return true
}
