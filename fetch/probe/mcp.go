package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/secret"
	"github.com/cardwalk/cardwalk/model/text"
)

// How a server answers a transport that it does not speak.
var wrongTransport = []int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotAcceptable}

// handshake tries the declared transport and then, as clients do, the other one.
func handshake(ctx context.Context, client *http.Client, w *recorder, ref model.ProbeRef, secrets *secret.Set) (*model.Probe, error) {
	transports := []mcp.Transport{
		&mcp.StreamableClientTransport{Endpoint: ref.URL, HTTPClient: client, DisableStandaloneSSE: true, MaxRetries: -1},
		&mcp.SSEClientTransport{Endpoint: ref.URL, HTTPClient: client},
	}
	if ref.Protocol == model.MCPOverSSE {
		slices.Reverse(transports)
	}
	p, err := describe(ctx, transports[0], secrets)
	if answer, _ := w.latest(); err != nil && slices.Contains(wrongTransport, answer.Status) {
		p, err = describe(ctx, transports[1], secrets)
	}
	if answer, _ := w.latest(); err != nil {
		return nil, fmt.Errorf("it answers %d %s, and no MCP handshake comes of it", answer.Status, cmp.Or(answer.Type.Essence(), "without a type"))
	}
	return p, nil
}

func describe(ctx context.Context, transport mcp.Transport, secrets *secret.Set) (*model.Probe, error) {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "cardwalk", Version: web.Version()}, nil).Connect(ctx, transport, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	hello := session.InitializeResult()
	info := cmp.Or(hello.ServerInfo, &mcp.Implementation{})
	p := &model.Probe{Liveness: model.Alive, ServerName: info.Name, Summary: doc.Summary{Name: info.Title, Version: info.Version, Description: cmp.Or(info.Description, hello.Instructions)}}
	p.Dialect = "streamable-http"
	if _, sse := transport.(*mcp.SSEClientTransport); sse {
		p.Dialect = "sse"
	}
	p.Detail = fmt.Sprintf("%s %s, protocol %s over %s", info.Name, info.Version, hello.ProtocolVersion, p.Dialect)
	if hello.Capabilities != nil && hello.Capabilities.Tools != nil {
		p.Items, err = listTools(ctx, session, secrets)
	}
	if p.ListsItems = err == nil; err != nil {
		p.Detail += "; its tools could not all be listed: " + text.Clip(secrets.Text(err.Error(), ""), 200)
	}
	return p, nil
}

func listTools(ctx context.Context, session *mcp.ClientSession, secrets *secret.Set) (tools []doc.Item, err error) {
	var cursors []string
	for cursor := ""; !slices.Contains(cursors, cursor) && len(cursors) < limits.ToolPages; {
		page, err := session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return tools, err
		}
		for _, tool := range page.Tools {
			raw, _ := json.Marshal(tool, json.Deterministic(true)) // it has just been read from JSON
			if tree, syntax := jsondoc.Parse(raw); syntax == nil {
				tree.ShowAs(secrets.Blank(raw, ""))
				tools = append(tools, doc.ReadTool(tree.Root()))
			}
		}
		if cursors, cursor = append(cursors, cursor), page.NextCursor; cursor == "" {
			return tools, nil
		}
	}
	return tools, errors.New("the pages do not end")
}
