package web

import (
	"errors"
	"io"
	"net/http"
	"sync"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/limits"
)

// Caller returns an ordinary HTTP client on top of c, for protocols that a library speaks.
// private says whether its first request may go to a private address.
func (c *Client) Caller(private bool, credentials Credentials) *http.Client {
	return &http.Client{Transport: caller{c, private, credentials}}
}

type caller struct {
	client      *Client
	private     bool
	credentials Credentials
}

// privateMark is put among the headers of a response, or removed if the server sent it.
const privateMark = "from a private address"

// CameFromPrivate reports whether a response that a Caller returned came from a private address.
func CameFromPrivate(response *http.Response) bool { return response.Header[privateMark] != nil }

func (c caller) RoundTrip(original *http.Request) (*http.Response, error) {
	request, private, atHome := original.Clone(original.Context()), c.private, true
	if via := original.Response; via != nil {
		private = CameFromPrivate(via)
	}
	for r := original; ; r = r.Response.Request {
		if atHome = atHome && r.URL.Scheme+"://"+r.URL.Host == c.credentials.Origin; r.Response == nil {
			break
		}
	}
	request.Header.Set("User-Agent", UserAgent())
	request.Header.Del("Referer")
	if atHome {
		c.credentials.Add(request)
	}
	response, err := c.send(request, false)
	if failure, ok := errors.AsType[*model.Failure](err); ok && failure.Cause == model.PrivateAddress && private {
		response, err = c.send(request, true)
	}
	if err == nil {
		response.Request = original
	}
	return response, err
}

// send returns once the headers are in. The request keeps its place at the host until its body is closed.
func (c caller) send(request *http.Request, unguarded bool) (*http.Response, error) {
	if request.URL.Scheme != "http" && request.URL.Scheme != "https" {
		return nil, failuref(model.BadRedirect, "it leads to a URL that is not http or https")
	}
	responses, failures := make(chan *http.Response, 1), make(chan *model.Failure, 1)
	c.client.Submit(Call{Request: request, Unguarded: unguarded, Done: func(r Result) { failures <- r.Failure }, Read: func(response *http.Response) error {
		body := &heldBody{Reader: io.LimitReader(response.Body, limits.DocumentBytes), closed: make(chan struct{})}
		handed := *response
		handed.Body = body
		if delete(handed.Header, privateMark); unguarded {
			handed.Header[privateMark] = []string{}
		}
		responses <- &handed
		select {
		case <-body.closed:
		case <-response.Request.Context().Done():
		}
		return nil
	}})
	select {
	case response := <-responses:
		return response, nil
	case failure := <-failures:
		if failure == nil {
			return <-responses, nil
		}
		return nil, failure
	}
}

type heldBody struct {
	io.Reader
	once   sync.Once
	closed chan struct{}
}

func (b *heldBody) Close() error {
	b.once.Do(func() { close(b.closed) })
	return nil
}
