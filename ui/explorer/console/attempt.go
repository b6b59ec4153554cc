package console

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/cardwalk/cardwalk/fetch/peer"
	"github.com/cardwalk/cardwalk/model/call"
)

// attempt is one call, running or ended.
type attempt struct {
	request call.Request
	outcome call.Outcome
	started time.Time
	cancel  context.CancelFunc

	latest    atomic.Pointer[call.Outcome]
	questions chan *question
	version   int // grows with the outcome
}

// question is what a call waits to hear from the person.
type question struct {
	call.Question
	editor *editor // nil if it only wants a yes
	answer chan call.Answer
}

func (a *attempt) running() bool { return a != nil && a.outcome.Ending == call.Running }

func (a *attempt) ask(ctx context.Context, q *question) call.Answer {
	q.answer = make(chan call.Answer, 1)
	select {
	case a.questions <- q:
	case <-ctx.Done():
	}
	select {
	case answer := <-q.answer:
		return answer
	case <-ctx.Done():
		return call.Answer{Action: call.Cancel}
	}
}

func (a *attempt) person() peer.Person {
	return peer.Person{
		Watch: func(o call.Outcome) { a.latest.Store(&o) },
		Ask: func(ctx context.Context, q call.Question) call.Answer {
			return a.ask(ctx, &question{Question: q, editor: newEditor(q.Schema)})
		},
		Confirm: func(ctx context.Context) bool { return a.ask(ctx, &question{}).Action == call.Accept },
	}
}

// catchUp takes in what has come since it last did, and returns a new question or nil.
func (a *attempt) catchUp() *question {
	if latest := a.latest.Swap(nil); latest != nil {
		a.outcome = *latest
		a.version++
	}
	select {
	case q := <-a.questions:
		return q
	default:
		return nil
	}
}
