// Package wire makes the requests of a conversation with an endpoint, and keeps each with its answer.
package wire

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/secret"
)

// Line is one conversation. It belongs to one goroutine; Together shares it out.
type Line struct {
	Exchange web.Exchange
	Signed   web.Exchange // for the endpoint's own protocol, with what signs the user in; may be nil
	Secrets  *secret.Set
	Keep     bool          // the bodies, for those who will show them
	Patience time.Duration // for a body that never ends and is never silent
	Alive    func()        // is called when a long body moves on; may be nil

	Steps []*model.Step
}

// Together runs parts of a conversation side by side, and keeps their steps in the order given.
func (l *Line) Together(parts ...func(*Line)) {
	lines := make([]Line, len(parts))
	var all sync.WaitGroup
	for i, part := range parts {
		lines[i] = *l
		lines[i].Steps = nil
		all.Go(func() { part(&lines[i]) })
	}
	all.Wait()
	for _, line := range lines {
		l.Steps = append(l.Steps, line.Steps...)
	}
}

// Request is what a step sends.
type Request struct {
	URL    string // as it is shown
	Header http.Header
	Body   []byte
}

// Send makes a step's request. It follows redirects with the same method, whether or not clients would;
// but a call or a credential only where they would, since it must neither be repeated nor go elsewhere.
func (l *Line) Send(ctx context.Context, step *model.Step, request Request) *Answer {
	l.Steps = append(l.Steps, step)
	step.Document = &model.Document{Asked: request.URL}
	if l.Keep {
		step.Sent = l.Secrets.Blank(request.Body, "")
	}
	a := &Answer{Step: step, Header: http.Header{}, line: l}
	var via *http.Response
	for url := request.URL; ; {
		response := l.sendOnce(ctx, step, request, url, via)
		if response == nil {
			return a
		}
		if !step.Redirects() || step.Stage >= model.Invoke && !step.RedirectsSafely() {
			a.Header, a.body = response.Header, watchedBody{response.Body, l.Alive}
			shown := func(name string) string { return l.Secrets.Text(strings.Join(a.Header.Values(name), ", "), url) }
			step.Authenticate, step.AllowHeaders = shown("WWW-Authenticate"), shown("Access-Control-Allow-Headers")
			return a
		}
		_ = response.Body.Close()
		via = response
		step.Detour.Edit().Hops = append(step.Hops(), step.Response)
		url, step.Response = source.Follow(step.Hops())
		if step.Response != nil {
			return a
		}
	}
}

func (l *Line) sendOnce(
	ctx context.Context, step *model.Step, request Request, url string, via *http.Response,
) *http.Response {
	next, err := http.NewRequestWithContext(ctx, step.Method, url, bytes.NewReader(request.Body))
	if err != nil {
		step.Response = &model.Response{URL: url, Failure: source.Malformed}
		return nil
	}
	next.Header, next.Response = request.Header, via
	exchange := l.Exchange
	if l.Signed != nil && step.Over != "" && step.Stage != model.Preflight {
		exchange = l.Signed
	}
	response, r := exchange(next, url)
	r.Credentials = r.Credentials && l.Secrets.Any() // a header that is no secret signs nobody in
	x := r.Exchange
	if response != nil {
		x.Ended = x.FirstByte
	}
	step.Response = r
	step.Took += x.Ended.Sub(x.Started)
	step.ToConnect = max(step.ToConnect, x.Connected.Sub(x.Started))
	if !l.Keep {
		r.Exchange = nil
	}
	return response
}

// watchedBody is a body that says when more comes of it than the comments that keep a stream open.
type watchedBody struct {
	io.ReadCloser
	alive func()
}

func (b watchedBody) Read(into []byte) (int, error) {
	const heartbeat = 100
	n, err := b.ReadCloser.Read(into)
	if n > heartbeat && b.alive != nil {
		b.alive()
	}
	return n, err
}
