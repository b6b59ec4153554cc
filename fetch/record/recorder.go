package record

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/fetch/pointers"
	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/secret"
)

// Recorder notes all that a site's walks and calls learn. It may be used from any goroutine.
type Recorder struct {
	mu        sync.Mutex
	walk      Walk
	secrets   *secret.Set
	folder    *folder.Memory
	documents map[source.Key]*model.Response // the latest of each
	answers   map[pointers.Question]pointers.Answer
	talk      []*exchange
}

// exchange is one request of a conversation, with as much of the answer as has been read.
type exchange struct {
	purpose  Purpose
	with     model.Ref
	method   string
	sent     []byte
	response model.Response
	received []byte
	broke    *model.Failure
}

// NewRecorder returns a recorder that has heard nothing.
func NewRecorder() *Recorder {
	return &Recorder{documents: map[source.Key]*model.Response{}, answers: map[pointers.Question]pointers.Answer{}}
}

// Note says what is being walked, as far as that has come, and what is to be kept out of the file.
func (rec *Recorder) Note(walk Walk, memory *folder.Memory, secrets *secret.Set) {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	rec.walk, rec.folder, rec.secrets = walk, memory, secrets
}

// Empty reports whether no site has been opened.
func (rec *Recorder) Empty() bool {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	return rec.walk.URL == ""
}

type recordedSource struct {
	*Recorder
	next source.Source
}

// Source implements Tape.
func (rec *Recorder) Source(next source.Source) source.Source { return recordedSource{rec, next} }

func (s recordedSource) Get(ctx context.Context, request *source.Request, done func(*model.Response)) {
	s.next.Get(ctx, request, func(r *model.Response) {
		if isAnswer(r) {
			s.mu.Lock()
			s.documents[request.Key] = r
			s.mu.Unlock()
		}
		done(r)
	})
}

func isAnswer(r *model.Response) bool {
	return !r.Failed(model.Unfinished) && !r.Failed(model.NotRecorded)
}

// Resolver implements Tape.
func (rec *Recorder) Resolver(next Resolver) Resolver {
	return func(ctx context.Context, q pointers.Question) pointers.Answer {
		answer := next(ctx, q)
		if ctx.Err() == nil {
			rec.mu.Lock()
			defer rec.mu.Unlock()
			rec.answers[q] = answer
		}
		return answer
	}
}

var errLeftOpen = &model.Failure{Cause: model.TimedOut, Detail: "no more of it was read"}

// Conversation implements Tape.
func (rec *Recorder) Conversation(with model.Ref, purpose Purpose) func(web.Exchange) web.Exchange {
	return func(next web.Exchange) web.Exchange {
		return func(request *http.Request, url string) (*http.Response, *model.Response) {
			x := &exchange{purpose: purpose, with: with, method: request.Method, sent: bodyOf(request)}
			response, r := next(request, url)
			if r.Failed(model.NotRecorded) {
				return response, r
			}
			x.response = *r // which its conversation goes on changing
			x.response.Exchange = new(*r.Exchange)
			if response != nil {
				x.broke, x.response.Exchange.Ended = errLeftOpen, r.Exchange.FirstByte
				response.Body = &recordedBody{ReadCloser: response.Body, recorder: rec, exchange: x, opened: time.Now()}
			}
			rec.mu.Lock()
			defer rec.mu.Unlock()
			rec.talk = append(rec.talk, x)
			return response, r
		}
	}
}

func bodyOf(request *http.Request) []byte {
	if request.GetBody == nil {
		return nil
	}
	body, _ := request.GetBody() // it is in memory
	raw, _ := io.ReadAll(body)
	return raw
}

// recordedBody is a body that leaves a copy of what is read of it.
type recordedBody struct {
	io.ReadCloser
	recorder *Recorder
	exchange *exchange
	opened   time.Time
	closed   atomic.Bool
}

func (b *recordedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	b.recorder.mu.Lock()
	defer b.recorder.mu.Unlock()
	x := b.exchange
	x.received = append(x.received, into[:n]...)
	if n > 0 { // by the answer's own clock, which in a replay is not today's
		x.response.Exchange.Ended = x.response.Exchange.FirstByte.Add(time.Since(b.opened))
	}
	switch failure, isFailure := errors.AsType[*model.Failure](err); {
	case err == nil || b.closed.Load():
	case errors.Is(err, io.EOF):
		x.broke = nil
	case isFailure:
		x.broke = failure
	case !errors.Is(err, context.Canceled):
		x.broke = &model.Failure{Cause: model.Dropped, Detail: "it broke off"}
	}
	return n, err
}

func (b *recordedBody) Close() error {
	b.closed.Store(true)
	return b.ReadCloser.Close()
}
