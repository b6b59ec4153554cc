package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

const logLevel = "debug"

// Invoke makes a call, once, and sees it through. It returns the step that decided it, and the result if there is one.
// The error says why the server and cardwalk could not come to an end.
func (s *Session) Invoke(ctx context.Context, l *wire.Line, r call.Request) (*model.Step, jsondoc.Value, error) {
	method, p := "tools/call", params{Name: r.Name, Arguments: r.Arguments, Meta: meta{ProgressToken: rand.Text()}}
	switch r.Sort {
	case doc.Prompt:
		method = "prompts/get"
	case doc.Resource, doc.Template:
		method, p.Name, p.Arguments, p.URI = "resources/read", "", nil, r.URI
	}
	if s.revision == doc.RevisionStateless {
		p.Meta.LogLevel, p.header = logLevel, mirrorHeaders(p.Name+p.URI, r.Schema, p.Arguments)
	}
	if r.AsTask {
		p.Task = &struct{}{}
	}
	for round := 1; ; round++ {
		step := &model.Step{Stage: model.Invoke, Call: method}
		result := s.call(ctx, l, step, p)
		if task := result.Get("task"); r.AsTask && task.Has("taskId") {
			step, result = s.awaitTask(ctx, l, task)
			return step, result, nil
		}
		if result.Get("resultType").Text() != "input_required" {
			return step, result, nil
		}
		// Since 2026 a server asks by ending the request, and goes on in the next one.
		if round == limits.InputRounds {
			return step, result, fmt.Errorf("the server still asks for more after %d rounds", round)
		}
		var err error
		p.InputResponses, err = s.answers(ctx, result)
		if err != nil {
			return step, result, err
		}
		p.RequestState = result.Get("requestState").Served()
	}
}

func (s *Session) answers(ctx context.Context, result jsondoc.Value) (map[string]call.Answer, error) {
	answers := map[string]call.Answer{}
	for request := range result.Get("inputRequests").Members() {
		if method := request.Get("method").Text(); method != elicit {
			return nil, fmt.Errorf("the server asks for %s, which cardwalk does not offer", text.Quote(method))
		}
		answers[request.Name()] = s.ask(request.Get("params"))
	}
	if len(answers) == 0 && result.Get("requestState").Empty() {
		return nil, errors.New("the server asks to be called again later")
	}
	return answers, ctx.Err()
}

// awaitTask waits for a task of 2025-11-25. Its questions come as its result is asked for.
func (s *Session) awaitTask(ctx context.Context, l *wire.Line, task jsondoc.Value) (*model.Step, jsondoc.Value) {
	const least, most = 50 * time.Millisecond, 2 * time.Second
	p := params{TaskID: task.Get("taskId").Served()}
	for task.Get("status").Text() == "working" && ctx.Err() == nil {
		s.host.Note("working", task.Get("statusMessage").Text())
		pause, _ := time.ParseDuration(task.Get("pollInterval").Scalar() + "ms")
		wire.Pause(ctx, min(max(pause, least), most))
		task = s.call(ctx, l, &model.Step{Stage: model.LookUp, Call: "tasks/get"}, p)
	}
	step := &model.Step{Stage: model.LookUp, Call: "tasks/result"}
	result := s.call(ctx, l, step, p)
	if ctx.Err() != nil && !result.Exists() {
		s.sendLast(ctx, l, &model.Step{Stage: model.Close, Call: "tasks/cancel"}, p)
	}
	return step, result
}
