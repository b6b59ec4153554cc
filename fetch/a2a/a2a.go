// Package a2a is a client of A2A, in versions 1.0 and 0.3, that keeps what went over the wire.
package a2a

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
)

// Interface is one way of talking to an agent.
type Interface struct {
	URL     string
	Binding model.Protocol
	Legacy  bool // before 1.0
	Tenant  string
}

// Version returns the version of A2A that the interface speaks.
func (i Interface) Version() string {
	if i.Legacy {
		return "0.3"
	}
	return "1.0"
}

type params struct {
	ID            string         `json:"id,omitzero"`
	Tenant        string         `json:"tenant,omitzero"`
	Message       *message       `json:"message,omitzero"`
	Configuration *configuration `json:"configuration,omitzero"`
}

type request struct {
	JSONRPC string `json:"jsonrpc"`
	ID      int    `json:"id"`
	Method  string `json:"method"`
	Params  params `json:"params"`
}

// operation is one of A2A's, as each version and binding spells it.
type operation struct{ current, legacy, method, path string }

var (
	getTask    = operation{"GetTask", "tasks/get", http.MethodGet, "/tasks/{id}"}
	cancelTask = operation{"CancelTask", "tasks/cancel", http.MethodPost, "/tasks/{id}:cancel"}
	send       = operation{"SendMessage", "message/send", http.MethodPost, "/message:send"}
	stream     = operation{"SendStreamingMessage", "message/stream", http.MethodPost, "/message:stream"}
)

func (i Interface) do(ctx context.Context, l *wire.Line, stage model.Stage, op operation, p params) *wire.Answer {
	step := &model.Step{Stage: stage, Over: i.Binding, Version: i.Version(), Method: op.method}
	asked := wire.Request{
		URL:    i.below(strings.Replace(op.path, "{id}", url.PathEscape(p.ID), 1)),
		Header: http.Header{"Accept": {"application/json"}},
	}
	asked.Header.Set("A2A-Version", i.Version())
	if op == stream {
		asked.Header.Set("Accept", "text/event-stream")
	}
	// Strings, numbers and switches always encode.
	if i.Binding == model.A2AJSONRPC {
		step.Method, step.Call = http.MethodPost, op.current
		asked.URL, p.Tenant = i.URL, i.Tenant
		if i.Legacy {
			step.Call, p.Tenant = op.legacy, ""
		}
		asked.Body, _ = json.Marshal(request{"2.0", 1, step.Call, p}, jsontext.AllowInvalidUTF8(true))
	} else if op.method == http.MethodPost {
		p.ID = ""
		asked.Body, _ = json.Marshal(p, jsontext.AllowInvalidUTF8(true))
	}
	if asked.Body != nil {
		asked.Header.Set("Content-Type", "application/json")
	}
	return l.Send(ctx, step, asked)
}

// NoTask is well-formed, so that an agent looks it up, and is never issued.
const NoTask = "00000000-0000-4000-8000-000000000000"

const taskNotFound = -32001

var noSuchTask = regexp.MustCompile(`(?i)task[ _-]?not[ _-]?found|task\b.*\bnot found|-32001`)

// GetTask looks a task up. The step's reply has succeeded if the agent knows the task,
// or says in A2A's terms that it does not.
func (i Interface) GetTask(ctx context.Context, l *wire.Line, id string) *model.Step {
	a := i.do(ctx, l, model.LookUp, getTask, params{ID: id})
	step, body := a.Step, a.Read()
	wire.Reply(step, body, 1)
	// An error page may well repeat the path that was asked for.
	said := strings.ReplaceAll(string(body.Raw()), "/tasks/", "")
	inBinding := body.Has("jsonrpc") == (i.Binding == model.A2AJSONRPC)
	if inBinding && !step.Challenged() && (step.Reply.Code == taskNotFound || noSuchTask.MatchString(said)) {
		step.Reply.Form = model.Succeeded
	}
	return step
}

func (i Interface) below(path string) string {
	base, query, hasQuery := strings.Cut(i.URL, "?")
	base = strings.TrimSuffix(base, "/")
	switch {
	case i.Legacy:
		base += "/v1"
	case i.Tenant != "":
		base += "/" + url.PathEscape(i.Tenant)
	}
	if hasQuery {
		query = "?" + query
	}
	return base + path + query
}
