package web

import (
	"net/http"
	"slices"
	"time"

	"github.com/cardwalk/cardwalk/model"
)

// host is the queue and the connections of one origin. The client's lock guards it.
type host struct {
	client    *Client
	key       hostKey
	transport *http.Transport
	failure   *model.Failure // nothing more is sent, for this reason
	pace

	queue           []*job
	conns           []*conn
	active, dialing int
	connected       bool // at some time, so its protocol is known
	multiplexed     bool
	mayAddConn      bool
	busy, waiting   bool
	timer           *time.Timer
}

type conn struct {
	*http.ClientConn
	users   int
	retired bool
}

// dispatch starts as many queued jobs as the host may have.
func (h *host) dispatch() {
	var refused []*job
	for len(h.queue) > 0 {
		j := h.queue[0]
		if j.Failure = h.refusal(j); j.Failure != nil {
			h.queue[0], h.queue, refused = nil, h.queue[1:], append(refused, j)
			continue
		}
		if h.active >= h.window || time.Now().Before(h.resumeAt) || !h.client.wake(h) {
			break
		}
		c := h.reserve()
		if c == nil && !h.mayDial() {
			break
		}
		if c == nil {
			h.dialing, h.mayAddConn = h.dialing+1, false
		}
		if h.active == 0 {
			h.progressAt = time.Now()
		}
		h.queue[0], h.queue, h.active, j.round = nil, h.queue[1:], h.active+1, h.round
		go h.run(j, c)
	}
	if refused != nil {
		go func() {
			for _, j := range refused {
				j.Started, j.Ended = j.Queued, time.Now()
				j.Done(j.Result)
			}
		}()
	}
	if h.connected {
		h.failure = nil // a host that has been up may come back
	}
	h.setTimer()
	if h.busy && h.active == 0 {
		h.client.rest(h)
	}
}

func (h *host) refusal(j *job) *model.Failure {
	switch {
	case h.client.closed || j.Request.Context().Err() != nil:
		return unfinished()
	case h.givenUp():
		return failuref(model.RateLimited, "%s keeps answering 429, so it is left alone", h.key.host)
	}
	return h.failure
}

// reserve takes a place on an open connection, and drops those that are finished.
func (h *host) reserve() *conn {
	for i := len(h.conns) - 1; i >= 0; i-- {
		c := h.conns[i]
		if !c.retired && h.hasRoom(c) {
			c.users++
			return c
		}
		if c.users == 0 {
			h.conns = slices.Delete(h.conns, i, i+1)
			go c.Close()
		}
	}
	return nil
}

// hasRoom does not reserve HTTP/2 streams: if the server then announces fewer than are reserved, net/http waits for ever.
func (h *host) hasRoom(c *conn) bool {
	if h.multiplexed {
		return c.users < c.InFlight()+c.Available()
	}
	return c.users == 0 && c.Reserve() == nil
}

// mayDial keeps to one dial until the protocol is known, and to one connection on HTTP/2.
func (h *host) mayDial() bool {
	if !h.multiplexed && (h.connected || h.key.scheme == "http") {
		return true
	}
	return h.dialing == 0 && (h.mayAddConn || !slices.ContainsFunc(h.conns, func(c *conn) bool { return !c.retired && c.Err() == nil }))
}

// setTimer arranges for a queue that is paused, or stuck behind hanging requests, to be looked at again.
func (h *host) setTimer() {
	switch stuck := len(h.queue) > 0 && !h.waiting; {
	case !stuck && h.timer != nil:
		h.timer.Stop()
		h.timer = nil
	case stuck && h.timer == nil:
		wait := time.Until(h.resumeAt)
		if wait <= 0 {
			wait = stallTime
		}
		h.timer = time.AfterFunc(wait, h.onTimer)
	}
}

func (h *host) onTimer() {
	h.client.mu.Lock()
	defer h.client.mu.Unlock()
	h.timer = nil
	if h.active > 0 && h.connected && time.Since(h.progressAt) >= max(stallTime, 2*h.latest) {
		h.mayAddConn = h.active < h.window && len(h.conns) < firstConnections
		h.stalled()
	}
	h.dispatch()
}

func (h *host) hangUp() {
	for _, c := range h.conns {
		go c.Close()
	}
	h.conns = nil
}
