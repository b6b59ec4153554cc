// Package pace decides when a request may start, when it has timed out, and whether its failure stands.
//
// It knows nothing of connections. A request holds a Ticket at its Host, waits for its turn,
// and says how each try ended.
package pace

import (
	"slices"
	"sync"
	"time"
)

const (
	maxBusyHosts = 256
	maxIdleHosts = 64 // that keep their connections

	shortagePause = 50 * time.Millisecond
	// A shortage stands once it has lasted this long with nothing else under way.
	longestShortage = time.Second
)

// Pacer shares this machine among hosts. Its lock guards them and their tickets too.
type Pacer struct {
	timeout time.Duration

	mu      sync.Mutex
	busy    int      // hosts with a try under way
	waiting []*Host  // for one of those to finish
	idle    []*Host  // oldest first
	line    deadline // of long downloads, which all hosts wait behind

	maxBusy, maxIdle int
	shortAt          time.Time
	starvedSince     time.Time // zero once there is a connection
}

// New returns a pacer under which a request fails after so much silence.
func New(timeout time.Duration) *Pacer {
	return &Pacer{timeout: timeout, maxBusy: maxBusyHosts, maxIdle: maxIdleHosts}
}

// occupy counts a host as busy, or else makes it wait.
func (p *Pacer) occupy(h *Host) bool {
	switch {
	case h.busy:
	case p.busy < p.maxBusy:
		h.busy = true
		p.busy++
		p.idle = slices.DeleteFunc(p.idle, func(other *Host) bool { return other == h })
	case !h.waiting:
		h.waiting = true
		p.waiting = append(p.waiting, h)
	}
	return h.busy
}

// vacate counts a host as idle, and gives its place to another.
func (p *Pacer) vacate(h *Host) {
	h.busy = false
	p.busy--
	p.idle = append(p.idle, h)
	p.trimIdle()
	if p.maxBusy < maxBusyHosts && time.Since(p.shortAt) > calm {
		p.maxBusy++
	}
	for len(p.waiting) > 0 && p.busy < p.maxBusy {
		next := p.waiting[0]
		p.waiting, next.waiting = p.waiting[1:], false
		next.dispatch()
	}
}

func (p *Pacer) trimIdle() {
	for len(p.idle) > p.maxIdle {
		go p.idle[0].closeIdle()
		p.idle = p.idle[1:]
	}
}

// runShort makes do with fewer descriptors after a try at h found none, and reports whether there is hope in waiting.
func (p *Pacer) runShort(h *Host) bool {
	if time.Since(p.shortAt) >= shortagePause { // tries that meet it together are one sign
		p.maxBusy = max(1, min(p.maxBusy, p.busy-p.busy/4-1))
		p.maxIdle, p.shortAt = 0, time.Now()
		p.trimIdle()
	}
	if p.starvedSince.IsZero() || p.busy > 1 || h.active > 0 {
		p.starvedSince = time.Now()
	}
	return time.Since(p.starvedSince) < longestShortage
}
