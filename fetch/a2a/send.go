package a2a

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

type message struct {
	Kind      string `json:"kind,omitzero"`
	MessageID string `json:"messageId"`
	ContextID string `json:"contextId,omitzero"`
	TaskID    string `json:"taskId,omitzero"`
	Role      string `json:"role"`
	Parts     []part `json:"parts,omitzero"`
	Content   []part `json:"content,omitzero"`
}

type part struct {
	Kind string `json:"kind,omitzero"`
	Text string `json:"text"`
}

type configuration struct {
	ReturnImmediately bool  `json:"returnImmediately,omitzero"`
	Blocking          *bool `json:"blocking,omitzero"`
}

// Turn is one message to an agent, and all that comes of it.
type Turn struct {
	Interface
	Streams bool
	// Once takes the message. Again takes what may be repeated.
	Once, Again *wire.Line
	Task        *call.Task
	Read        func(result jsondoc.Value) call.Event
}

func (t Turn) compose(words string) params {
	m := &message{MessageID: uuid.NewString(), Role: "ROLE_USER", Parts: []part{{Text: words}}}
	m.TaskID, m.ContextID = t.Task.Served()
	switch {
	case t.Legacy && t.Binding == model.A2AREST:
		m.Parts, m.Content, t.Task.Wrapped = nil, m.Parts, true
	case t.Legacy:
		m.Kind, m.Role, m.Parts[0].Kind = "message", "user", "text"
	}
	// A new task is wanted at once, so that it can be followed and cancelled. An old one would come back still asking.
	waits := m.TaskID != ""
	switch {
	case t.Streams:
		return params{Message: m}
	case t.Legacy:
		return params{Message: m, Configuration: &configuration{Blocking: &waits}}
	}
	return params{Message: m, Configuration: &configuration{ReturnImmediately: !waits}}
}

// Send sends the message, and streams or polls until the agent has done or asks back.
// It returns the step that failed, or nil.
func (t Turn) Send(ctx context.Context, words string) (failed *model.Step) {
	op := send
	if t.Streams {
		op = stream
	}
	a := t.do(ctx, t.Once, model.Invoke, op, t.compose(words))
	if a.IsStream() {
		failed = t.listen(a)
	} else if t.take(a.Step, a.Read()) == call.NoEvent {
		failed = a.Step
	}
	const first, longest = 25 * time.Millisecond, time.Second
	for pause := first; failed == nil && t.Task.Busy(); pause = min(2*pause, longest) {
		wire.Pause(ctx, pause)
		id, _ := t.Task.Served()
		a = t.do(ctx, t.Again, model.LookUp, getTask, params{ID: id})
		if t.take(a.Step, a.Read()) == call.NoEvent {
			failed = a.Step
		}
	}
	if id, _ := t.Task.Served(); failed != nil && ctx.Err() != nil && id != "" {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), wire.CloseTimeout)
		defer cancel()
		a = t.do(ctx, t.Again, model.Close, cancelTask, params{ID: id})
		t.take(a.Step, a.Read())
	}
	return failed
}

// listen reads a stream. One that ends early is no failure if it has named a task, since that can be asked after.
func (t Turn) listen(a *wire.Answer) (failed *model.Step) {
	defer a.Close()
	t.Task.Stale = t.Task.ID != ""
	heard := false
	events, _ := a.Events()
	for e := range events {
		event := t.take(a.Step, t.Once.Note(a.Step, e.Data))
		switch {
		case a.Reply.Form == model.Erred:
			return a.Step
		case event == call.NoEvent:
			continue
		case event == call.Update && t.Task.State == "":
			t.Task.State = "working"
		case !t.Task.Busy():
			return nil
		}
		heard = true
	}
	if !heard {
		a.Reply.Form = model.BrokeOff
		return a.Step
	}
	return nil
}

// take reads a body, or one event of a stream.
func (t Turn) take(step *model.Step, body jsondoc.Value) call.Event {
	result := body
	switch {
	case t.Binding == model.A2AJSONRPC:
		result = wire.Reply(step, body, 1)
	case body.Has("error") || step.Status/100 == 4 && body.Has("code", "message", "detail") ||
		body.Has("code") && body.Has("message"):
		step.Reply.Form = model.Erred
		step.Reply.Code, _ = strconv.Atoi(cmp.Or(body.Get("error"), body).Get("code").Scalar())
		return call.NoEvent
	}
	if !step.OK() || !result.Exists() {
		return call.NoEvent
	}
	return t.Read(result)
}
