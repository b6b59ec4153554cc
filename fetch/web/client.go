package web

import (
	"crypto/x509"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/cardwalk/cardwalk/model"
)

const (
	maxBusyHosts = 256
	maxIdleHosts = 64 // that keep their connections
)

// Settings are the terms of every request of a client.
type Settings struct {
	Network      Network
	Timeout      time.Duration
	AllowPrivate bool
	Offline      bool
}

// Client queues requests by host. A request that waits holds no goroutine.
type Client struct {
	Settings

	mu      sync.Mutex
	hosts   map[hostKey]*host
	busy    int
	waiting []*host // for one of the busy ones to finish
	idle    []*host // oldest first
	closed  bool
}

type hostKey struct {
	scheme, host string
	unguarded    bool
}

// Call is one request. It follows no redirect.
type Call struct {
	Request   *http.Request
	Unguarded bool // it is meant for a private address
	// Read is handed the response; again, if its connection drops halfway.
	Read func(*http.Response) error
	// Done is called once, on another goroutine.
	Done func(Result)
}

// Result is how a call ended.
type Result struct {
	Failure *model.Failure
	Tries   int
	model.Timing
}

var warmRoots sync.Once

// New returns a client, which must be closed.
func New(settings Settings) *Client {
	return &Client{Settings: settings, hosts: map[hostKey]*host{}}
}

// Submit queues a call.
func (c *Client) Submit(call Call) {
	u := call.Request.URL
	if u.Scheme == "https" && c.Network.Roots == nil {
		// Reading the system's certificates takes as long as a round trip, so it runs beside the first.
		warmRoots.Do(func() { go x509.SystemCertPool() }) //nolint:errcheck // the handshake reports it
	}
	key := hostKey{u.Scheme, u.Host, call.Unguarded}
	c.mu.Lock()
	defer c.mu.Unlock()
	h := c.hosts[key]
	if h == nil {
		h = &host{client: c, key: key, pace: newPace()}
		h.transport, h.failure = c.route(key)
		c.hosts[key] = h
	}
	h.queue = append(h.queue, &job{Call: call, Result: Result{Timing: model.Timing{Queued: time.Now()}}})
	h.dispatch()
}

// Close ends every call and closes every connection.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	for _, h := range c.hosts {
		h.hangUp()
		h.dispatch()
	}
}

// wake counts a host as busy, or makes it wait.
func (c *Client) wake(h *host) bool {
	switch {
	case h.busy:
	case c.busy < maxBusyHosts:
		h.busy = true
		c.busy++
		c.idle = slices.DeleteFunc(c.idle, func(other *host) bool { return other == h })
	case !h.waiting:
		h.waiting, c.waiting = true, append(c.waiting, h)
	}
	return h.busy
}

// rest counts a host as idle, and gives its place to another.
func (c *Client) rest(h *host) {
	h.busy = false
	c.busy--
	if c.idle = append(c.idle, h); len(c.idle) > maxIdleHosts {
		c.idle[0].hangUp()
		c.idle = c.idle[1:]
	}
	for len(c.waiting) > 0 && c.busy < maxBusyHosts {
		next := c.waiting[0]
		c.waiting, next.waiting = c.waiting[1:], false
		next.dispatch()
	}
}
