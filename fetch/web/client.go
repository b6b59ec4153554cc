// Package web sends HTTP requests. Each policy is one layer of the transport, and so holds for every request.
package web

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cardwalk/cardwalk/fetch/pace"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/secret"
)

// Settings are the terms of every request of a client.
type Settings struct {
	Network      Network
	Timeout      time.Duration
	AllowPrivate bool
	Offline      bool
	Remaps       Remaps
	Secrets      *secret.Set
}

// Client holds the connections to each host, and its pace.
type Client struct {
	Settings

	ctx    context.Context // ends with the client, and takes every connection with it
	cancel context.CancelFunc
	pacer  *pace.Pacer

	mu    sync.Mutex
	links map[linkKey]*link
}

// New returns a client, which must be closed.
func New(settings Settings) *Client {
	c := &Client{Settings: settings, pacer: pace.New(settings.Timeout), links: map[linkKey]*link{}}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c
}

// transport returns the layers through which a request goes, outermost first.
func (c *Client) transport(credentials Credentials) http.RoundTripper {
	return c.reveal(c.remap(c.guard(c.offline(credentials.attach(retry(layer(c.paced)))))))
}

// layer is a function that is an http.RoundTripper.
type layer func(*http.Request) (*http.Response, error)

func (l layer) RoundTrip(request *http.Request) (*http.Response, error) { return l(request) }

// call is one request's terms and its course. It travels through the layers in the request's context.
type call struct {
	reach    reach
	atHome   bool // no redirect has led it away from the origin of the user's headers
	urgent   bool
	readOnly bool // it may be sent again
	patient  bool
	onWire   atomic.Bool // the latest try is; only known if it is patient or not read-only
	// read takes in the response, as part of each try. If it is nil, the body is left to the sender.
	read     func(*http.Response) error
	retrying func() // may be nil

	remappedFrom string // the origin that it was meant for
	link         *link
	ticket       *pace.Ticket
	sent         http.Header
	again        bool // the latest try is not to be the last
	tries        int
	attempt
	model.Timing
}

type callKey struct{}

func (c *call) in(ctx context.Context) context.Context { return context.WithValue(ctx, callKey{}, c) }

func callOf(request *http.Request) *call { return request.Context().Value(callKey{}).(*call) }

// enter returns the way to an origin, and a place in its queue.
func (c *Client) enter(ctx context.Context, origin string, r reach, urgent bool) (*link, *pace.Ticket) {
	l := c.linkTo(linkKey{origin, r})
	return l, l.host.Enter(ctx, urgent)
}

// CloseIdleHTTP1 closes the idle connections that might keep a server from its other clients.
func (c *Client) CloseIdleHTTP1() {
	for _, l := range c.allLinks() {
		if !l.multiplexed.Load() {
			l.closeIdle()
		}
	}
}

// CloseIdleTo closes the idle connections to an origin that is not likely to be asked again.
func (c *Client) CloseIdleTo(origin string) {
	c.mu.Lock()
	l := c.links[linkKey{origin, publicOnly}]
	c.mu.Unlock()
	if l != nil {
		l.closeIdle()
	}
}

// Close ends every request and closes every connection.
func (c *Client) Close() {
	c.cancel()
	for _, l := range c.allLinks() {
		l.host.Close()
	}
}
