package peer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/secret"
	"github.com/cardwalk/cardwalk/model/text"
)

// Person is who a call is made for. Each of these may be nil, and is called from any goroutine.
type Person struct {
	// Watch sees the outcome each time that it grows. It must not wait.
	Watch func(call.Outcome)
	Ask   func(context.Context, call.Question) call.Answer
	// Confirm is asked before a destructive tool is called. Without it, none is.
	Confirm func(context.Context) bool
}

// run is one call under way.
type run struct {
	Person
	ctx     context.Context // also ends after too long a silence
	cancel  context.CancelCauseFunc
	host    string
	secrets *secret.Set
	started time.Time
	asking  sync.Mutex // one question at a time

	mu       sync.Mutex
	outcome  call.Outcome
	ended    bool
	watchdog *time.Timer
	patience time.Duration
	waits    int // for the person, whose silence is not the server's
}

var errSilent = errors.New("silent for too long")

// run does the work of one call, and returns what has come of it.
func (p *Peer) run(ctx context.Context, person Person, work func(*run)) call.Outcome {
	ctx, done := p.all.begin(ctx)
	defer done()
	settings := p.all.Ring.Settings
	// Until something is sent, a connection that fails has the time to say why.
	r := &run{
		Person: person, host: p.Host(), secrets: settings.Secrets, started: time.Now(),
		patience: settings.Timeout + settings.Timeout/2,
	}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	r.watchdog = time.AfterFunc(r.patience, func() { r.cancel(errSilent) })
	work(r)
	return r.finish()
}

// change changes the outcome, which is a sign of life.
func (r *run) change(edit func(*call.Outcome)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return
	}
	edit(&r.outcome)
	r.watchdog.Stop()
	if r.waits == 0 {
		r.watchdog.Reset(r.patience)
	}
	if r.Watch != nil && r.outcome.Ending == call.Running {
		r.Watch(r.outcome)
	}
}

func (r *run) alive() { r.change(func(*call.Outcome) {}) }

// markSent marks the point from which the call may have run.
func (r *run) markSent(silence time.Duration) {
	r.change(func(o *call.Outcome) { o.Sent, r.patience, r.started = true, silence, time.Now() })
}

// await stops the clock while a person thinks.
func (r *run) await(person func()) {
	r.change(func(*call.Outcome) { r.waits++ })
	defer r.change(func(*call.Outcome) { r.waits-- })
	r.asking.Lock()
	defer r.asking.Unlock()
	person()
}

func (r *run) ask(q call.Question) (answer call.Answer) {
	if r.Ask == nil {
		r.change(func(o *call.Outcome) {
			o.AddNote("declined", q.Message+" (there is no terminal to answer at)", false)
		})
		return call.Answer{Action: call.Decline}
	}
	r.await(func() { answer = r.Ask(r.ctx, q) })
	return answer
}

// hear takes in a server's own message.
func (r *run) hear(served []byte) {
	shown := r.secrets.Blank(served, "")
	message := doc.ParseRaw(shown)
	method, params := message.Get("method").Text(), message.Get("params")
	if method == "ping" {
		return // it says that the server is there, and nothing of the call
	}
	r.change(func(o *call.Outcome) {
		if len(o.Heard) < limits.Events && len(shown) < limits.PreviewBytes {
			o.Heard = append(o.Heard, call.Heard{At: time.Now(), Raw: shown})
		}
		switch method {
		case "notifications/progress":
			o.Progress = call.Progress{Known: true, Message: text.Clip(params.Get("message").Text(), 500)}
			o.Progress.Done, _ = strconv.ParseFloat(params.Get("progress").Scalar(), 64)
			o.Progress.Total, _ = strconv.ParseFloat(params.Get("total").Scalar(), 64)
		case "notifications/message":
			data := params.Get("data")
			o.AddNote(params.Get("level").Text(), cmp.Or(data.Text(), string(data.Raw())), false)
		}
	})
}

// keep adds steps that have ended. Of a long run of polls, the first and the latest are kept.
func (r *run) keep(steps []*model.Step) {
	const most = 200
	r.mu.Lock()
	defer r.mu.Unlock()
	all := append(slices.Clip(r.outcome.Steps), steps...)
	if len(all) > most {
		all = slices.Delete(all, most/2, len(all)-most/2)
	}
	r.outcome.Steps = all
}

func (r *run) end(ending call.Ending, problem string) {
	r.change(func(o *call.Outcome) { o.Ending, o.Problem = ending, problem })
}

func (r *run) finish() call.Outcome {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended, r.outcome.Took = true, time.Since(r.started)
	r.watchdog.Stop()
	r.cancel(nil)
	return r.outcome
}
