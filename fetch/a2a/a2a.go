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

type taskQuery struct {
	ID     string `json:"id"`
	Tenant string `json:"tenant,omitzero"`
}

type request struct {
	JSONRPC string    `json:"jsonrpc"`
	ID      int       `json:"id"`
	Method  string    `json:"method"`
	Params  taskQuery `json:"params"`
}

const taskNotFound = -32001

var noSuchTask = regexp.MustCompile(`(?i)task[ _-]?not[ _-]?found|task\b.*\bnot found|-32001`)

// GetTask looks a task up. The step's reply has succeeded if the agent knows the task, or says in A2A's terms that it does not.
func (i Interface) GetTask(ctx context.Context, l *wire.Line, id string) *model.Step {
	step := &model.Step{Stage: model.LookUp, Over: i.Binding, Version: i.Version(), Method: http.MethodGet}
	asked := wire.Request{URL: i.taskURL(id), Header: http.Header{"Accept": {"application/json"}}}
	asked.Header.Set("A2A-Version", i.Version())
	if i.Binding == model.A2AJSONRPC {
		call := request{"2.0", 1, "GetTask", taskQuery{id, i.Tenant}}
		if i.Legacy {
			call.Method, call.Params.Tenant = "tasks/get", ""
		}
		step.Method, step.Call, asked.URL = http.MethodPost, call.Method, i.URL
		asked.Header.Set("Content-Type", "application/json")
		asked.Body, _ = json.Marshal(call, jsontext.AllowInvalidUTF8(true)) // strings and a number always encode
	}
	body := l.Send(ctx, step, asked).Read()
	wire.Reply(step, body, 1)
	// An error page may well repeat the path that was asked for.
	said := strings.ReplaceAll(string(body.Raw()), "/tasks/", "")
	if isRPC := body.Has("jsonrpc"); isRPC == (i.Binding == model.A2AJSONRPC) && !step.Challenged() && (step.Reply.Code == taskNotFound || noSuchTask.MatchString(said)) {
		step.Reply.Form = model.Succeeded
	}
	return step
}

func (i Interface) taskURL(id string) string {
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
	return base + "/tasks/" + id + query
}
