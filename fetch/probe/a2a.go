package probe

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// noTask is well-formed, so that an agent looks it up, and is never issued.
const noTask = "00000000-0000-4000-8000-000000000000"

var taskError = regexp.MustCompile(`(?i)task[ _-]?not[ _-]?found|task\b.*\bnot found|a2a-protocol|-32001`)

// askForNoTask asks an agent for a task that does not exist. Only an agent says so in the protocol's terms.
func askForNoTask(ctx context.Context, client *http.Client, ref model.ProbeRef) (*model.Probe, error) {
	method, prefix, version := "GetTask", "", "1.0"
	if ref.Legacy {
		method, prefix, version = "tasks/get", "/v1", "0.3"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(ref.URL, "/")+prefix+"/tasks/"+noTask, nil)
	if ref.Protocol == model.A2AJSONRPC {
		call := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{"id":%q}}`, method, noTask)
		request, err = http.NewRequestWithContext(ctx, http.MethodPost, ref.URL, strings.NewReader(call))
	}
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("A2A-Version", version)
	status, body, err := askJSON(client, request)
	if err != nil {
		return nil, err
	}
	if detail := agentAnswer(ref.Protocol, body); detail != "" && status != http.StatusUnauthorized && status != http.StatusForbidden {
		return &model.Probe{Liveness: model.Alive, Detail: detail}, nil
	}
	return nil, fmt.Errorf("it answers %d, but not as an agent does", status)
}

func agentAnswer(protocol model.Protocol, body jsondoc.Value) string {
	// An error page may well repeat the path that was asked for.
	said := strings.ReplaceAll(string(body.Raw()), "/tasks/", "")
	switch isRPC := body.Has("jsonrpc") && body.Has("error", "result"); {
	case isRPC != (protocol == model.A2AJSONRPC):
		return ""
	case taskError.MatchString(said):
		return "it answers as an agent does"
	case isRPC: // many agents implement only the sending of messages, which is not ours to try
		return "it speaks JSON-RPC, but does not look up tasks"
	}
	return ""
}
