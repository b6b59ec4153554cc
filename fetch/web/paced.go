package web

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/cardwalk/cardwalk/fetch/descriptors"
	"github.com/cardwalk/cardwalk/fetch/pace"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

var errSilent = errors.New("silent for the whole timeout")

// attempt is what is known of one try.
type attempt struct {
	http1                  bool // it is not to use HTTP/2
	denied                 *model.Failure
	connected, multiplexed bool
	written                bool // some of it may have reached the server
	outcome                pace.Outcome
}

// paced makes one try when it is the request's turn, ends it after too long a silence, and tells the host how it went.
func (c *Client) paced(request *http.Request) (*http.Response, error) {
	call := callOf(request)
	if call.ticket == nil {
		call.Queued = time.Now()
		origin := address.Origin(request.URL.String())
		call.link, call.ticket = c.enter(request.Context(), origin, call.reach, call.urgent)
	}
	call.again = false
	call.denied = call.ticket.Wait()
	if call.denied != nil {
		return nil, call.denied
	}
	call.Started = time.Now()
	call.Connected = call.Started
	ctx, cancel := context.WithCancelCause(request.Context())
	t := &try{client: c, call: call, ctx: ctx, cancel: cancel, host: request.URL.Hostname()}
	t.watch = call.ticket.Watch(t.expire)
	response, err := send(t, request)
	if err == nil && t.timedOut() {
		_ = response.Body.Close()
		err = errSilent
	}
	if err != nil {
		return nil, t.fail(err)
	}
	return t.receive(response)
}

// try is one try under way. It is also the body of its response.
type try struct {
	client *Client
	call   *call
	ctx    context.Context
	cancel context.CancelCauseFunc
	watch  *pace.Watch
	host   string
	body   io.ReadCloser
}

// expire ends a try that has been silent. One that is patient only gives up its place,
// so that others need not wait for it.
func (t *try) expire() {
	if t.call.patient && t.call.onWire.Load() {
		t.call.ticket.End(pace.Result{Outcome: pace.Abandoned})
		return
	}
	t.cancel(errSilent)
}

// timedOut reports whether we have hung up. What comes after that may be only the server's reaction to it.
func (t *try) timedOut() bool { return errors.Is(context.Cause(t.ctx), errSilent) }

func (t *try) receive(response *http.Response) (*http.Response, error) {
	t.watch.Answered()
	t.call.FirstByte = time.Now()
	t.body, response.Body = response.Body, t
	result := resultOf(response)
	var err error
	switch {
	case t.call.read != nil:
		err = t.call.read(response)
	case result.Outcome != pace.Answered: // it may be the last, and then it has to have its body
		page, _ := io.ReadAll(io.LimitReader(t, limits.PreviewBytes))
		response.Body = io.NopCloser(bytes.NewReader(page))
	default:
		t.call.tries++
		if doc.MediaType(response.Header.Get("Content-Type")).IsEventStream() {
			t.call.ticket.End(result) // it stays open beside the requests that it answers
		}
		return response, nil
	}
	_ = t.body.Close()
	if err != nil {
		return nil, t.fail(err)
	}
	t.end(result)
	return response, nil
}

func (t *try) Read(into []byte) (int, error) {
	n, err := t.watch.Read(t.body.Read, into)
	if err != nil && (err != io.EOF || t.timedOut()) { //nolint:errorlint // readers return EOF itself
		err = t.client.classify(t.ctx, t.host, err)
	}
	return n, err
}

// Close ends a try whose body was left to the sender.
func (t *try) Close() error {
	err := t.body.Close()
	t.watch.Stop()
	t.cancel(nil)
	t.call.ticket.End(pace.Result{Outcome: pace.Answered})
	return err
}

func (t *try) fail(err error) error {
	failure := t.client.classify(t.ctx, t.host, err)
	outcome := outcomeOf(failure.Cause, t.call.connected)
	switch {
	case errors.Is(err, errBounced):
		outcome = pace.Bounced
	case descriptors.Short(err) && !t.call.connected:
		outcome = pace.Short
	case outcome == pace.Silent:
		t.call.link.renew()
	}
	t.end(pace.Result{Outcome: outcome, Failure: failure})
	return failure
}

func (t *try) end(result pace.Result) {
	t.watch.Stop()
	t.cancel(nil)
	c := t.call
	if result.Outcome != pace.Bounced && result.Outcome != pace.Short {
		c.tries++
	}
	result.Connected, result.Repeatable = c.connected, c.readOnly || !c.written
	c.outcome, c.Ended = result.Outcome, time.Now()
	c.again = c.ticket.End(result)
}
