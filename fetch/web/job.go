package web

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/limits"
)

// maxUnsent bounds how often a request that the server never took up is queued again.
const maxUnsent = 20

var errTryLater = errors.New("asked to try again shortly")

type job struct {
	Call
	Result
	round                    int
	drops, throttled, unsent int
	waited                   time.Duration
}

// run makes one try at a job, on c or else on a new connection.
func (h *host) run(j *job, c *conn) {
	ctx, cancel := context.WithTimeout(j.Request.Context(), h.client.Timeout)
	j.Started = time.Now()
	j.Connected = j.Started
	j.Tries++
	var err error
	if c == nil {
		c, err = h.dial(ctx, j)
	}
	if err == nil {
		err = h.exchange(ctx, j, c)
	}
	if j.Failure, j.Ended = nil, time.Now(); err != nil {
		j.Failure = h.client.classify(ctx, j.Request.URL.Hostname(), err)
	}
	cancel()

	h.client.mu.Lock()
	again := err != nil && h.retries(j, c, err)
	if h.active--; c != nil {
		c.users--
	}
	if again {
		h.queue = append(h.queue, j)
	}
	h.dispatch()
	h.client.mu.Unlock()
	if !again {
		j.Done(j.Result)
	}
}

func (h *host) dial(ctx context.Context, j *job) (*conn, error) {
	u := j.Request.URL
	dialed, err := h.transport.NewClientConn(ctx, u.Scheme, net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), address.DefaultPort(u.Scheme))))
	j.Connected = time.Now()
	if err == nil {
		return h.adopt(dialed, dialed.Available() > 1), nil
	}
	h.client.mu.Lock()
	defer h.client.mu.Unlock()
	h.dialing--
	return nil, err
}

func (h *host) adopt(dialed *http.ClientConn, multiplexed bool) *conn {
	h.client.mu.Lock()
	defer h.client.mu.Unlock()
	c := &conn{ClientConn: dialed, users: 1}
	if h.conns = append(h.conns, c); h.client.closed {
		h.hangUp()
	}
	if multiplexed && !h.connected {
		h.multiplex()
	}
	h.dialing, h.connected, h.multiplexed, h.progressAt = h.dialing-1, true, multiplexed, time.Now()
	h.dispatch()
	return c
}

func (h *host) exchange(ctx context.Context, j *job, c *conn) error {
	request := j.Request.WithContext(ctx)
	if request.GetBody != nil {
		request.Body, _ = request.GetBody() // the bodies sent here are all in memory
	}
	response, err := c.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	j.FirstByte = time.Now()
	if response.StatusCode == http.StatusProxyAuthRequired {
		return proxyRefusal(response.StatusCode)
	}
	if h.heed(j, response) {
		_, _ = io.CopyN(io.Discard, response.Body, min(max(response.ContentLength, 0), limits.PreviewBytes)) // to keep the connection
		return errTryLater
	}
	return j.Read(response)
}

// heed adjusts the pace to a response, and reports whether its request is to be tried again.
func (h *host) heed(j *job, response *http.Response) (again bool) {
	h.client.mu.Lock()
	defer h.client.mu.Unlock()
	switch response.StatusCode {
	case http.StatusTooManyRequests:
		wait := retryAfter(response.Header.Get("Retry-After"), 200*time.Millisecond<<j.throttled)
		if again = j.waited+wait <= limits.RetryAfter && j.throttled < limits.RateRetries; !again {
			wait = 0
		}
		h.strikes++
		j.throttled, j.waited = j.throttled+1, j.waited+max(wait, 0)
		h.pushedBack(j.round, h.active, wait)
	case http.StatusServiceUnavailable:
		h.pushedBack(j.round, h.active, 0)
	default:
		h.answered(j.FirstByte.Sub(j.Connected), h.client.Timeout, len(h.queue) > 0)
	}
	return again
}

func retryAfter(header string, otherwise time.Duration) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return time.Until(at)
	}
	return otherwise
}

// retries decides whether a failed job is queued again, and what its failure says about the host.
func (h *host) retries(j *job, c *conn, err error) (again bool) {
	switch cause := j.Failure.Cause; {
	case cause == model.Unfinished:
	case errors.Is(err, errTryLater):
		return true
	case c != nil && unsent(err) && j.unsent < maxUnsent:
		c.retired = c.retired || !mentions(err, "REFUSED_STREAM")
		j.unsent++
		return true
	case c == nil && cause != model.TimedOut && j.unsent < maxUnsent && slices.ContainsFunc(h.conns, func(open *conn) bool { return open.users > 0 }):
		// The host takes no more connections than it has, so the job waits for one of those.
		h.window, h.ceiling = len(h.conns), len(h.conns)
		j.unsent++
		return true
	case cause == model.Dropped && j.drops == 0:
		j.drops++
		return true
	case c == nil && len(h.conns) == 0 && h.dialing == 0:
		h.failure = j.Failure // the rest of the queue would only wait to learn the same
	}
	return false
}
