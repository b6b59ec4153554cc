package fetch_test

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
)

// mcpServer lists two tools to a page.
func mcpServer(tools ...string) func(*http.Request) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "harvest", Version: "3.1.0"}, &mcp.ServerOptions{PageSize: 2})
	for _, name := range tools {
		mcp.AddTool(server, &mcp.Tool{Name: name, Description: "About " + name + "."}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, struct{}, error) {
			panic("a probe called a tool")
		})
	}
	return func(*http.Request) *mcp.Server { return server }
}

func mcpHandler(stateless bool, tools ...string) http.Handler {
	return mcp.NewStreamableHTTPHandler(mcpServer(tools...), &mcp.StreamableHTTPOptions{Stateless: stateless, DisableLocalhostProtection: true})
}

func itemsOf(n *model.Node) (items []string) {
	for i := range n.ItemCount() {
		items = append(items, strings.TrimSpace(n.Item(i).Name+" "+string(n.Item(i).Drift)))
	}
	return items
}

func TestProbeListsTheToolsOfRealServers(t *testing.T) {
	tools := []string{"graft", "pick", "press", "prune", "store"}
	for name, c := range map[string]struct {
		transport string
		handler   http.Handler
	}{
		"stateful":       {"streamable-http", mcpHandler(false, tools...)},
		"stateless":      {"streamable-http", mcpHandler(true, tools...)},
		"sse":            {"sse", mcp.NewSSEHandler(mcpServer(tools...), &mcp.SSEOptions{DisableLocalhostProtection: true})},
		"undeclared sse": {"streamable-http", mcp.NewSSEHandler(mcpServer(tools...), &mcp.SSEOptions{DisableLocalhostProtection: true})},
	} {
		t.Run(name, func(t *testing.T) {
			s := NewSite(t)
			s.Options.Probe = true
			s.Handle(Home+"/mcp", c.handler.ServeHTTP)
			s.List(s.Doc("a", mcpType, ServerCard().Set("remotes", []JSON{{"type": c.transport, "url": Home + "/mcp"}})))
			report := s.Check()
			Expect(t, report)
			Equal(t, "tools", fmt.Sprint(itemsOf(Node(t, report, "a"))), fmt.Sprint(tools))
			for _, header := range s.Requests(Home + "/mcp") {
				Equal(t, "Origin", header.Get("Origin"), "")
			}
		})
	}
}

func TestProbeFindsDriftAndSignIn(t *testing.T) {
	s := NewSite(t)
	s.Options.Probe = true
	s.Handle(Home+"/mcp", mcpHandler(true, "pick", "press").ServeHTTP)
	s.Handle(Home+"/private", Reply(401, jsonType, "{}", "WWW-Authenticate: Bearer"))
	s.Put(Home+"/.well-known/oauth-protected-resource/private", jsonType, `{"authorization_servers":["https://id.example"]}`)
	s.Put(Home+"/page", "text/html", Page)
	at := func(name, url string) JSON {
		return Inline(name, mcpType, ServerCard().Set("remotes", []JSON{{"type": "streamable-http", "url": url}}))
	}
	s.Put("https://other.example/c", catalogType, Catalog(at("theirs", Home+"/theirs")).String())
	s.List(Inline("stale", mcpType, CommunityCard("pick", "prune").Set("version", "3.0.0", "endpoints", JSON{"base_url": Home + "/mcp"})),
		at("private", Home+"/private"), at("page", Home+"/page"), at("template", "https://{tenant}.example/mcp"), at("gone", "https://gone.example/mcp"),
		Entry("direct", mcpType, Home+"/mcp"), Entry("other", catalogType, "https://other.example/c"))
	report := s.Check()
	Expect(t, report, "warning card-drift on stale|has press|lacks prune", "warning card-drift on stale|3.0.0|3.1.0",
		"error dead-endpoint on page|text/html", "error dead-endpoint on gone|no such host", "error content-mismatch on direct")
	Equal(t, "tools", strings.Join(itemsOf(Node(t, report, "stale")), ","), "pick,press not in the card,prune not on the server")
	Equal(t, "an endpoint's tools", len(itemsOf(Node(t, report, "direct"))), 2)
	Equal(t, "sign-in", Node(t, report, "private").Endpoints()[0].Outcome(), "alive, needs sign-in: sign in at https://id.example")
	Equal(t, "template", Node(t, report, "template").Endpoints()[0].Outcome(), "not probed: a template")
	Equal(t, "probes of a stranger's card", len(s.Requests(Home+"/theirs")), 0)
}

func TestProbeOfARealAgent(t *testing.T) {
	agent := a2asrv.NewHandler(a2asrv.AgentExecutorFunc(func(context.Context, *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
		panic("a probe started work")
	}))
	s := NewSite(t)
	s.Options.Probe = true
	s.Handle(Home+"/rpc", a2asrv.NewJSONRPCHandler(agent).ServeHTTP)
	s.Handle("https://rest.example/*", a2asrv.NewRESTHandler(agent).ServeHTTP)
	s.Handle("https://echo.example/*", func(w http.ResponseWriter, r *http.Request) {
		Reply(404, jsonType, JSON{"message": "Route GET:" + r.URL.Path + " not found"}.String())(w, r)
	})
	at := func(name, binding, url string) JSON {
		return Inline(name, a2aType, AgentCard().Set("supportedInterfaces", []JSON{{"url": url, "protocolBinding": binding, "protocolVersion": "1.0"}}))
	}
	s.List(at("rpc", "JSONRPC", Home+"/rpc"), at("rest", "HTTP+JSON", "https://rest.example"), at("grpc", "GRPC", "grpc.example:443"),
		at("misbound", "JSONRPC", "https://rest.example/"), at("absent", "HTTP+JSON", "https://echo.example"))
	report := s.Check()
	Expect(t, report, "error dead-endpoint on misbound", "error dead-endpoint on absent")
	for name, want := range map[string]string{"rpc": "alive: it answers as an agent does", "rest": "alive: it answers as an agent does", "grpc": "not probed: gRPC"} {
		Equal(t, name, Node(t, report, name).Endpoints()[0].Outcome(), want)
	}
}
