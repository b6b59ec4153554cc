// Package wire makes the requests of a conversation with an endpoint, and keeps each with its answer.
package wire

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/secret"
	"github.com/cardwalk/cardwalk/model/text"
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

// Answer is a step whose body has yet to be read. It must be read or closed.
type Answer struct {
	*model.Step
	Header http.Header // as served; empty if there is no answer

	// How a stream is taken up again, as far as it has been read.
	LastEvent string
	Retry     time.Duration

	line *Line
	body io.ReadCloser // nil if there is no answer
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
			step.Authenticate = l.Secrets.Text(strings.Join(response.Header.Values("WWW-Authenticate"), ", "), url)
			step.AllowHeaders = l.Secrets.Text(
				strings.Join(response.Header.Values("Access-Control-Allow-Headers"), ", "), url)
			return a
		}
		_ = response.Body.Close()
		step.Detour.Edit().Hops, via = append(step.Hops(), step.Response), response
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

// Close ends an answer.
func (a *Answer) Close() {
	if a.body != nil {
		_ = a.body.Close()
	}
}

// IsStream reports whether the answer is a stream of events.
func (a *Answer) IsStream() bool { return a.OK() && a.Type.Essence() == "text/event-stream" }

// Read reads and closes the body, and returns it if it is JSON.
func (a *Answer) Read() jsondoc.Value {
	defer a.Close()
	if a.body == nil || a.IsStream() {
		return jsondoc.Value{}
	}
	started, limit := time.Now(), int64(limits.DocumentBytes)
	if !a.OK() || a.Type.Format() == doc.HTML {
		limit = limits.PreviewBytes
	}
	giveUp := time.AfterFunc(a.line.Patience, a.Close)
	defer giveUp.Stop()
	raw, err := io.ReadAll(io.LimitReader(a.body, limit))
	a.Took += time.Since(started)
	v := a.line.Note(a.Step, raw)
	if err != nil && !v.Exists() {
		a.Reply.Form = model.BrokeOff
	}
	return v
}

// Note takes a body, or one message of a stream, as a step's answer. It returns that if it is JSON.
func (l *Line) Note(step *model.Step, raw []byte) jsondoc.Value {
	served, _ := jsondoc.Decode(raw)
	shown := l.Secrets.Blank(served, step.URL)
	step.Size = int64(len(raw))
	if l.Keep {
		step.Text = shown
	}
	tree, syntax := jsondoc.Parse(served)
	if syntax != nil {
		step.Content, _ = doc.Read(shown[:min(len(shown), limits.PreviewBytes)], false)
		step.Reply.Said = step.Content.Name
		if step.Content.Format == doc.Text {
			step.Reply.Said = excerpt(string(shown[:min(len(shown), limits.URLBytes)]))
		}
		return jsondoc.Value{}
	}
	tree.ShowAs(shown)
	v := tree.Root()
	step.Content = &doc.Content{Format: doc.JSON}
	step.Reply.Said = excerpt(cmp.Or(v.Get("error").Get("message").Text(),
		v.First("error_description", "message", "detail", "error").Text()))
	return v
}

func excerpt(said string) string { return text.Clip(strings.Join(strings.Fields(said), " "), 200) }

// Reply notes what a JSON-RPC message is to the step that sent an id, and returns its result.
func Reply(step *model.Step, message jsondoc.Value, id int) jsondoc.Value {
	failure, result := message.Get("error"), message.Get("result")
	switch {
	case !message.Has("jsonrpc"):
	case failure.Exists():
		step.Reply.Form = model.Erred
		step.Reply.Code, _ = strconv.Atoi(failure.Get("code").Scalar())
	case !result.Exists() || !step.OK():
	case message.Get("id").Scalar() != strconv.Itoa(id):
		step.Reply = model.Reply{Form: model.ForAnother, Said: cmp.Or(excerpt(string(message.Get("id").Raw())), "none")}
	default:
		step.Reply.Form, step.Quirk = model.Succeeded, doc.Quirk(message)
		return result
	}
	return jsondoc.Value{}
}
