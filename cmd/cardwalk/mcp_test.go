package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

// connectMCP returns a function that calls a tool of the binary, and gives its structured result as JSON, or "error:
// …".
func connectMCP(t testing.TB, args ...string) (*mcp.ClientSession, func(tool string, arguments JSON) string) {
	cmd := exec.Command(binary, append([]string{"mcp"}, args...)...)
	cmd.Env = append(sealed(), "XDG_CONFIG_HOME="+os.Getenv("CARDWALK_TEST_CONFIG"))
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).
		Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { Equal(t, "the server's end", session.Close(), nil) })
	return session, func(tool string, arguments JSON) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			return "error: " + err.Error()
		}
		if result.IsError {
			return "error: " + result.Content[0].(*mcp.TextContent).Text
		}
		structured, _ := json.Marshal(result.StructuredContent)
		return string(structured)
	}
}

func TestMCPUsesNoStoredToken(t *testing.T) {
	endpoint, _ := mill(t, "k3y-of-the-mill")
	stored := JSON{"version": 1, "signIns": []JSON{{"endpoint": endpoint, "accessToken": "k3y-of-the-mill"}}}
	config := Files(t, "cardwalk/sign-ins.json", stored.String())
	show := exec.Command(binary, "show", endpoint)
	show.Env = append(sealed(), "XDG_CONFIG_HOME="+config)
	shown, _ := show.Output()
	Equal(t, "show gets in", strings.Contains(string(shown), "grind"), true)
	t.Setenv("CARDWALK_TEST_CONFIG", config)
	_, call := connectMCP(t, "--allow-private")
	Equal(t, "the MCP server is kept out",
		strings.Contains(call("discover", JSON{"target": endpoint}), "needs sign-in"), true)
}

// loopbackSite serves n cards, and the server that they name.
func loopbackSite(t testing.TB, n int) (url string, requests *atomic.Int32) {
	mux, requests := http.NewServeMux(), &atomic.Int32{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	var entries []JSON
	for i := range n {
		entries = append(entries,
			Entry(fmt.Sprint("tree-", i), doc.TypeServerCard, fmt.Sprint(server.URL, "/cards/", i)))
	}
	mux.Handle(model.AICatalogPath, Reply(200, "application/json", Catalog(entries...).String()))
	mux.HandleFunc("/cards/{n}", func(w http.ResponseWriter, r *http.Request) {
		Reply(200, doc.TypeServerCard, ServerCard().Set("remotes",
			[]JSON{{"type": "streamable-http", "url": server.URL + "/mcp/" + r.PathValue("n")}}).String())(w, r)
	})
	live := mcp.NewServer(&mcp.Implementation{Name: "harvest", Version: "3.1.0"}, nil)
	live.AddTool(&mcp.Tool{Name: "pick", Description: "Picks.", InputSchema: json.RawMessage(`{"type":"object"}`)}, nil)
	mux.Handle("/mcp/", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return live },
		&mcp.StreamableHTTPOptions{Stateless: true}))
	return server.URL, requests
}

func TestMCPTools(t *testing.T) {
	url, _ := loopbackSite(t, 2)
	session, call := connectMCP(t, "--allow-private")
	listed, err := session.ListTools(t.Context(), nil)
	Equal(t, "tools", fmt.Sprint(len(listed.Tools), err), "7 <nil>")
	for _, tool := range listed.Tools {
		Equal(t, tool.Name+" says when to use it, and what it returns",
			strings.HasPrefix(tool.Description, "Use this") && tool.OutputSchema != nil, true)
	}
	for _, c := range []struct {
		tool      string
		arguments JSON
		want      string
	}{
		{"discover", JSON{"target": url}, `"name":"tree-1"`},
		{"discover", JSON{"target": url, "probe": true}, `"items":["pick"]`},
		{"discover", JSON{"target": url, "kind": "skill"}, "error: the site has nothing of the kind"},
		{"discover", JSON{"target": url, "query": "zebra"}, `"nodes":[]`},
		{"describe", JSON{"target": url}, "2 resources"},
		{"describe", JSON{"target": url, "name": "tree-1/pick", "probe": true}, `\"inputSchema\"`},
		{"describe", JSON{"target": url, "name": "tree-7"}, "did you mean"},
		{"discover", JSON{"target": url + "/mcp/1"}, `"kind":"mcp-endpoint"`},
		{"discover", JSON{}, "error: "},
		{"discover", JSON{"target": 7}, "error: "},
		{"validate_card", JSON{"json": AgentCard().String()}, `"valid":true`},
		{"validate_card", JSON{"json": "{}"}, `"rule":"invalid-card"`},
		{"validate_card", JSON{"json": Catalog(Inline("a", "application/json", JSON{})).String()}, `"valid":false`},
		{"validate_card", JSON{"url": url + "/cards/1"}, `"valid":true`},
		{"validate_card", JSON{}, "error: give either json or url"},
		{"validate_catalog", JSON{"json": `{"entries":[],}`}, "trailing comma"},
		{"validate_catalog", JSON{"json": Catalog(Entry("a", doc.TypeServerCard, At("a"))).String(), "offline": true},
			`"valid":true`},
		{"validate_catalog", JSON{"url": url + model.AICatalogPath}, `"agent-ready":"pass"`},
		{"generate_card", JSON{"endpoint": url + "/mcp/1", "dialect": "community", "description": "Fruit."},
			`\"name\": \"pick\"`},
		{"generate_card", JSON{"name": "example.orchard/a"}, "error: description, version: required"},
		{"generate_card", JSON{"dialect": "other"}, "error: dialect: choose"},
		{"search", JSON{"target": url, "query": "TREE", "limit": 1}, `"truncated":true`},
		{"search", JSON{"target": url, "query": " "}, "error: give a query"},
		{"schema", JSON{"dialect": "community"}, "auth_required"},
		{"schema", JSON{"dialect": "../schema"}, "error: there is no dialect"},
	} {
		if got := call(c.tool, c.arguments); !strings.Contains(got, c.want) {
			t.Errorf("%s %v lacks %s: %s", c.tool, c.arguments, c.want, got)
		}
	}
}

func TestMCPOutputIsBounded(t *testing.T) {
	url, _ := loopbackSite(t, 900)
	_, call := connectMCP(t, "--allow-private")
	got := call("discover", JSON{"target": url})
	Equal(t, "small, and says so",
		fmt.Sprint(len(got) < 64<<10, strings.Contains(got, "of 901 nodes are shown")), "true true")
}

func TestMCPPagesReachEveryResource(t *testing.T) {
	url, _ := loopbackSite(t, 300)
	_, call := connectMCP(t, "--allow-private")
	seen := map[string]int{}
	for offset, more := 0, true; more; {
		var page struct {
			Nodes      []struct{ Name string }
			NextOffset int
		}
		Equal(t, "error", json.Unmarshal(
			[]byte(call("discover", JSON{"target": url, "kind": "mcp-server-card", "offset": offset})), &page), nil)
		for _, n := range page.Nodes {
			seen[n.Name]++
			Equal(t, "times that "+n.Name+" came", seen[n.Name], 1)
		}
		offset, more = page.NextOffset, page.NextOffset > 0
	}
	Equal(t, "resources", len(seen), 300)
}

func TestMCPReachesNoFileAndNoPrivateAddress(t *testing.T) {
	url, requests := loopbackSite(t, 1)
	file := filepath.Join(Files(t, "card.json", AgentCard().String()), "card.json")
	_, call := connectMCP(t)
	for _, target := range []string{url, file, "file://" + file, "-"} {
		answers := call("discover", JSON{"target": target, "probe": true}) + call("describe", JSON{"target": target}) +
			call("validate_card", JSON{"url": target}) + call("search", JSON{"target": target, "query": "a"}) +
			call("generate_card", JSON{"endpoint": target}) + call("validate_catalog", JSON{
			"json": Catalog(Entry("a", doc.TypeAgentCard, target)).String(),
		})
		Equal(t, target+" was read", strings.Contains(answers, `"kind":"a2a-agent-card"`), false)
	}
	Equal(t, "requests", requests.Load(), 0)
}

func TestAnOversizedCallEndsNoSession(t *testing.T) {
	_, call := connectMCP(t)
	huge := strings.Repeat("x", limits.DocumentBytes)
	Equal(t, "it is refused",
		strings.Contains(call("validate_card", JSON{"json": huge}), "larger than the limit of 16 MiB"), true)
	Equal(t, "the next is answered",
		strings.Contains(call("validate_card", JSON{"json": ServerCard().String()}), `"valid":true`), true)

	var out bytes.Buffer
	calls := `{"method":"tools/call","params":{"id":1,"a":"` + huge + `"},"jsonrpc":"2.0","id":"last"}` + "\n{oops\n"
	Equal(t, "exit status", run(t.Context(), []string{"mcp"}, strings.NewReader(calls), &out, &out), 0)
	Equal(t, "ids", fmt.Sprint(regexp.MustCompile(`"id":[^,]+`).FindAllString(out.String(), -1)),
		`["id":"last" "id":null]`)
}
