package web

import (
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/cardwalk/cardwalk/fetch/body"
	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

// browserOrigin makes hosts that send CORS headers only on request send them.
const browserOrigin = "https://cardwalk.invalid"

// Source answers requests from the web.
type Source struct {
	Client      *Client
	Credentials Credentials
}

// Forbids reports whether a URL is out of bounds because the client is offline.
func (c *Client) Forbids(url string) bool {
	return c.Offline && address.ScopeOfHost(address.Host(url)) != address.Loopback
}

// Offline returns what stands for the answer of a URL that is forbidden.
func Offline(url string) *model.Response {
	return source.Failed(url, model.Offline, "--offline forbids the network")
}

// Get implements source.Source.
func (s Source) Get(ctx context.Context, asked *source.Request, done func(*model.Response)) {
	passesGuard := asked.Unguarded || s.Client.AllowPrivate || address.ScopeOfHost(address.Host(asked.URL)) == address.Public
	if s.Client.Forbids(asked.URL) && passesGuard {
		done(Offline(asked.URL))
		return
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, asked.URL, nil)
	if err != nil {
		done(source.Failed(asked.URL, model.Unreachable, "its URL is malformed"))
		return
	}
	request.Header = headerFor(asked)
	if asked.Credentials {
		s.Credentials.Add(request)
	}
	r := &model.Response{URL: asked.URL, Want: asked.Want, Private: asked.Unguarded, Credentials: asked.Credentials}
	if asked.Reader.Keep {
		r.Exchange = &model.Exchange{Sent: s.Credentials.Hide(request.Header)}
	}
	var read body.Body
	s.Client.Submit(Call{Request: request, Unguarded: asked.Unguarded,
		Read: func(response *http.Response) (err error) {
			r.Status, r.Headers = response.StatusCode, model.ReadHeaders(response.Header)
			if r.Exchange != nil {
				r.Exchange.Protocol, r.Exchange.Received = response.Proto, s.Credentials.Hide(response.Header)
			}
			read, err = s.read(ctx, asked.Reader, r, response)
			return err
		},
		Done: func(result Result) {
			if r.Status == http.StatusNotModified && asked.Stale != nil {
				done(asked.Stale)
				return
			}
			r.Failure = result.Failure
			if r.Exchange != nil {
				r.Exchange.Tries, r.Exchange.Timing = result.Tries, result.Timing
			}
			if r.Failure == nil {
				asked.Reader.Parse(r, read)
			}
			done(r)
		}})
}

func (s Source) read(ctx context.Context, reader *body.Reader, r *model.Response, response *http.Response) (body.Body, error) {
	switch {
	case r.Type.Essence() == "text/event-stream":
		return body.Stream(), nil
	case !r.OK(): // its status stands, whatever becomes of its body
		raw, _ := io.ReadAll(io.LimitReader(response.Body, limits.PreviewBytes))
		return body.Excerpt(s.Credentials.HideIn(raw)), nil
	}
	read, err := reader.Read(ctx, response.Body, response.ContentLength, r.Want)
	if start, enough := read.Partial(r.Want); enough && errors.Is(err, context.DeadlineExceeded) {
		return start, nil
	}
	return read, err
}

func headerFor(asked *source.Request) http.Header {
	header := http.Header{"Accept": {accept(asked.Want.Type)}, "Origin": {browserOrigin}, "User-Agent": {UserAgent()}}
	if asked.Want.Type.Kind() == doc.KindAgentCard {
		header.Set("A2A-Version", "1.0")
	}
	if asked.Stale != nil {
		header.Set("If-None-Match", asked.Stale.ETag)
	}
	return header
}

func accept(t doc.MediaType) string {
	switch essence := t.Essence(); {
	case essence == "application/json" || !t.Valid():
		return "application/json, */*;q=0.8"
	case essence == "text/html":
		return "text/html, */*;q=0.8"
	default:
		return essence + ", application/json;q=0.9, */*;q=0.8"
	}
}
