package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/cardwalk/cardwalk/fetch/body"
	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/limits"
)

// Source answers requests from the web.
type Source struct {
	client      *Client
	credentials Credentials
	transport   http.RoundTripper
	headers     sync.Map // an http.Header, which nothing changes, for each doc.MediaType
}

// Source returns a source for one target, whose credentials it carries.
func (c *Client) Source(credentials Credentials) *Source {
	return &Source{client: c, credentials: credentials, transport: c.transport(credentials)}
}

// Get implements source.Source.
func (s *Source) Get(ctx context.Context, asked *source.Request, done func(*model.Response)) {
	queued := time.Now()
	url, reach := s.client.route(s.client.Secrets.Reveal(asked.URL), reachOf(asked))
	l, ticket := s.client.enter(ctx, address.Origin(url), reach, asked.Urgent)
	ticket.Go(func() {
		c := &call{link: l, ticket: ticket}
		c.Queued = queued
		r := s.get(ctx, asked, c, s.headerFor(asked))
		if r.Failure == nil && r.Status == http.StatusForbidden && !r.Challenge {
			r = s.getWithoutOrigin(ctx, asked, r)
		}
		done(r)
	})
}

// getWithoutOrigin asks again as an agent outside a browser does, since many servers refuse any page but their own.
func (s *Source) getWithoutOrigin(ctx context.Context, asked *source.Request, refused *model.Response) *model.Response {
	header := s.headerFor(asked).Clone()
	header.Del("Origin")
	r := s.get(ctx, asked, &call{}, header)
	if r == asked.Stale {
		return r
	}
	if r.Failure != nil || r.Status == http.StatusForbidden {
		return refused
	}
	r.RefusesOrigin = true
	return r
}

func reachOf(asked *source.Request) reach {
	if asked.Unguarded {
		return privateOnly
	}
	return publicOnly
}

func (s *Source) get(ctx context.Context, asked *source.Request, c *call, header http.Header) *model.Response {
	request, err := http.NewRequestWithContext(c.in(ctx), http.MethodGet, asked.URL, nil)
	if err != nil {
		return &model.Response{URL: asked.URL, Failure: source.Malformed}
	}
	request.Header = header
	r := &model.Response{URL: asked.URL, Want: asked.Want, Private: asked.Unguarded}
	var read body.Body
	secrets := s.client.Secrets
	c.reach = reachOf(asked)
	c.atHome = asked.Credentials
	c.urgent = asked.Urgent
	c.readOnly = true
	c.retrying = asked.Retrying
	c.read = func(response *http.Response) (err error) {
		r.Status, r.Headers = response.StatusCode, model.ReadHeaders(secrets.Header(response.Header, asked.URL))
		read, err = s.read(ctx, asked.Reader, r, response)
		return err
	}
	//nolint:bodyclose // c.read has read it, and the transport closed it
	response, err := s.transport.RoundTrip(request)
	if err == nil && r.Status == http.StatusNotModified && asked.Stale != nil {
		return asked.Stale
	}
	r.Credentials = asked.Credentials && c.atHome
	if asked.Reader.KeepsBodies() {
		r.Exchange = s.describe(c, asked.URL, header, response)
	}
	r.HostRecovered = c.link != nil && c.link.host.Recovered()
	if err != nil {
		r.Failure = s.client.classify(ctx, request.URL.Hostname(), err)
		return r
	}
	r.SetLocation(secrets.Text(response.Header.Get("Location"), asked.URL)) // a remap has had its say by now
	asked.Reader.Parse(r, read)
	return r
}

// describe returns the course of a call. response may be nil.
func (s *Source) describe(c *call, url string, header http.Header, response *http.Response) *model.Exchange {
	if c.sent != nil {
		header = c.sent
	}
	shown := func(h http.Header) http.Header { return s.credentials.hide(s.client.Secrets.Header(h, url)) }
	x := &model.Exchange{Sent: shown(header), Tries: c.tries, Written: c.written, Timing: c.Timing}
	if x.Started.IsZero() {
		x.Started, x.Ended = x.Queued, time.Now()
	}
	if response != nil {
		x.Protocol, x.Received = response.Proto, shown(response.Header)
		if wait := resultOf(response).RetryAfter; wait > 0 {
			x.NotBefore = time.Now().Add(wait)
		}
	}
	return x
}

func (s *Source) read(
	ctx context.Context, reader *body.Reader, r *model.Response, response *http.Response,
) (body.Body, error) {
	switch {
	case r.Type.IsEventStream():
		return body.Stream(), nil
	case !r.OK(): // its status stands, whatever becomes of its body
		raw, _ := io.ReadAll(io.LimitReader(response.Body, limits.PreviewBytes))
		return body.Excerpt(raw), nil
	}
	read, err := reader.Read(ctx, response.Body, response.ContentLength, r.Want)
	if failure, ok := errors.AsType[*model.Failure](err); ok && failure.Cause == model.TimedOut {
		if start, enough := read.Partial(r.Want); enough {
			return start, nil
		}
	}
	return read, err
}
