package fetch_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
)

// The official SDK's servers, and the proxies that spoil them.

var orchardTools = []string{"graft", "pick", "press", "prune", "store"}

// mcpServer lists two tools to a page, and fails the test run if it is made to work.
func mcpServer(tools ...string) func(*http.Request) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "harvest", Version: "3.1.0"},
		&mcp.ServerOptions{PageSize: 2, Instructions: "Pick first."})
	for _, name := range tools {
		mcp.AddTool(server, &mcp.Tool{Name: name, Description: "About " + name + "."},
			func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, struct{}, error) {
				panic("a probe called a tool")
			})
	}
	read := func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		panic("a probe read a resource")
	}
	server.AddResource(&mcp.Resource{Name: "map", URI: "orchard://map"}, read)
	server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "row", URITemplate: "orchard://rows/{row}"}, read)
	server.AddPrompt(&mcp.Prompt{Name: "plan"},
		func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			panic("a probe got a prompt")
		})
	return func(*http.Request) *mcp.Server { return server }
}

func mcpHandler(stateless bool, tools ...string) http.Handler {
	return mcp.NewStreamableHTTPHandler(mcpServer(tools...), &mcp.StreamableHTTPOptions{
		Stateless: stateless, DisableLocalhostProtection: true,
	})
}

func streamable() http.HandlerFunc { return mcpHandler(true, orchardTools...).ServeHTTP }
func stateful() http.HandlerFunc   { return mcpHandler(false, orchardTools...).ServeHTTP }

func overSSE() http.HandlerFunc {
	return mcp.NewSSEHandler(mcpServer(orchardTools...), &mcp.SSEOptions{DisableLocalhostProtection: true}).ServeHTTP
}

// older is a stateless server from before server/discover.
func older() http.HandlerFunc {
	return spoiled(streamable(), "server/discover", refusal(-32601, "no such method"))
}

func peek(r *http.Request) string {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	return string(body)
}

// intercepted hands the requests whose bodies fit to another handler.
func intercepted(server http.HandlerFunc, fits func(sent string) bool, instead http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { pick(fits(peek(r)), instead, server)(w, r) }
}

// spoiled hands the requests that hold some words to another handler.
func spoiled(server http.HandlerFunc, words string, instead http.HandlerFunc) http.HandlerFunc {
	return intercepted(server, func(sent string) bool { return strings.Contains(sent, words) }, instead)
}

// edited changes a server's answers to one method.
func edited(server http.HandlerFunc, method, pattern, with string, headers ...string) http.HandlerFunc {
	return spoiled(server, `"`+method+`"`, func(w http.ResponseWriter, r *http.Request) {
		got := httptest.NewRecorder()
		server(got, r)
		Reply(got.Code, got.Header().Get("Content-Type"),
			regexp.MustCompile(pattern).ReplaceAllString(got.Body.String(), with), headers...)(w, r)
	})
}

func answer(member string, value JSON) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id := regexp.MustCompile(`"id":\d+`).FindString(peek(r))
		Reply(200, jsonType, `{"jsonrpc":"2.0",`+id+`,"`+member+`":`+value.String()+"}")(w, r)
	}
}

func refusal(code int, message string) http.HandlerFunc {
	return answer("error", JSON{"code": code, "message": message})
}

func tool(name string) JSON { return JSON{"name": name, "inputSchema": JSON{"type": "object"}} }

func listing(tools ...JSON) http.HandlerFunc {
	return spoiled(streamable(), "tools/list", answer("result", JSON{"tools": tools}))
}

func redirected(status int, to string) http.HandlerFunc {
	return Reply(status, "text/plain", "", "Location: "+to)
}

// stream sends some events, and stays open.
func stream(events string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		peek(r)
		Reply(200, "text/event-stream", events)(w, r)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
}

func byMethod(method string, h, otherwise http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { pick(r.Method == method, h, otherwise)(w, r) }
}

const (
	resourceURL = Home + "/.well-known/oauth-protected-resource"
	issuerURL   = "https://id.example/.well-known/oauth-authorization-server"
)

var challenge = Reply(401, jsonType, "{}",
	`WWW-Authenticate: Bearer error="invalid_token", resource_metadata="`+resourceURL+`"`)

func resource() JSON {
	return JSON{"resource": Home + "/mcp", "authorization_servers": []string{"https://id.example"}}
}

func issuer() JSON {
	return JSON{
		"issuer": "https://id.example", "authorization_endpoint": "https://id.example/authorize",
		"token_endpoint":        "https://id.example/token",
		"registration_endpoint": "https://id.example/register", "response_types_supported": []string{"code"},
		"code_challenge_methods_supported": []string{"S256"},
	}
}
