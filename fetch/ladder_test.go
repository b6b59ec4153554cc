package fetch_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/rules"
)

// probeOf checks a card whose one remote is /mcp.
// It requires one finding, given with the rung that carries it, or none.
func probeOf(t *testing.T, s *Site, transport, rung, want string) {
	t.Helper()
	s.Options.Probe = true
	s.List(s.Doc("a", mcpType, ServerCard().Set("remotes", []JSON{{"type": transport, "url": Home + "/mcp"}})))
	report := s.Check()
	diagnosis := Node(t, report, "a").Endpoints()[0].Diagnosis
	var blamed []string
	for _, r := range diagnosis.Rungs {
		if r.Faults != nil {
			blamed = append(blamed, r.Name)
		}
	}
	if severity, rest, _ := strings.Cut(want, " "); want == "" {
		Expect(t, report)
	} else {
		rule, words, _ := strings.Cut(rest, "|")
		Expect(t, report, severity+" "+rule+" on a|"+words)
	}
	Equal(t, "the rung", strings.Join(blamed, ", "), rung)
	usable := diagnosis.Liveness == model.Alive || diagnosis.Liveness == model.NeedsSignIn
	Equal(t, "usable", usable, !slices.ContainsFunc(report.Findings, func(f *model.Finding) bool {
		return f.Severity == rules.Error
	}))
}

func TestEachWayInWhichAServerFailsItsClients(t *testing.T) {
	type server = func() http.HandlerFunc
	fixed := func(h http.HandlerFunc) server { return func() http.HandlerFunc { return h } }
	spoil := func(sound server, words string, instead http.HandlerFunc) server {
		return func() http.HandlerFunc { return spoiled(sound(), words, instead) }
	}
	edit := func(method, pattern, with string, headers ...string) server {
		return func() http.HandlerFunc { return edited(older(), method, pattern, with, headers...) }
	}
	lists := func(tools ...JSON) server { return func() http.HandlerFunc { return listing(tools...) } }
	preflight := func(headers string) server {
		return func() http.HandlerFunc {
			return byMethod("OPTIONS", Reply(204, "", "", "Access-Control-Allow-Headers: "+headers), stateful())
		}
	}
	announces := func(address string) server {
		return fixed(byMethod("GET", stream("event: endpoint\r\ndata: "+address+"\r\n\r\n"), status(405)))
	}
	const streamed, sse = "streamable-http", "sse"
	for name, c := range map[string]struct {
		transport  string
		server     server
		rung, want string
	}{
		"absent": {streamed, fixed(status(404)), "initialize", "error dead-endpoint|404|path"},
		"failing": {
			streamed, fixed(byMethod("POST", Reply(500, "text/plain", "no database"), status(405))), "initialize",
			"error dead-endpoint|500|no database",
		},
		"behind a proxy": {streamed, fixed(status(502)), "server/discover", "error dead-endpoint|502|upstream"},
		"307 to nowhere": {streamed, fixed(status(307)), "initialize", "error dead-endpoint|307|names no Location"},
		"a page": {
			streamed, fixed(Reply(200, "text/html", Page)), "initialize", "error dead-endpoint|catch-all",
		},
		"a static file": {
			streamed, fixed(byMethod("GET", Reply(200, jsonType, "{}"), status(405))), "initialize",
			"error dead-endpoint|takes no POST",
		},
		"refuses its host": {
			streamed, fixed(Reply(421, "text/plain", "Invalid Host header")), "initialize",
			"error dead-endpoint|Invalid Host header|allowed hosts",
		},
		"buffered": {streamed, fixed(stream("")), "initialize", "error dead-endpoint|X-Accel-Buffering"},
		"buffered SSE": {
			sse, fixed(byMethod("GET", stream(""), status(405))), "open the stream",
			"error dead-endpoint|X-Accel-Buffering",
		},
		"308 at home": {
			streamed, fixed(redirected(308, "/mcp/")), "server/discover", "warning endpoint-redirect|" + Home + "/mcp/",
		},
		"302": {
			streamed, fixed(redirected(302, "/mcp/")), "server/discover", "error endpoint-redirect|loses the POST",
		},
		"307 abroad": {
			streamed, fixed(redirected(307, "https://www.orchard.example/mcp")), "server/discover",
			"error endpoint-redirect|another origin",
		},
		"307 out of TLS": {
			streamed, fixed(redirected(307, "http://"+Domain+"/mcp/")), "initialize",
			"error endpoint-redirect|X-Forwarded-Proto|name " + Home + "/mcp/ as",
		},
		"307 to a login": {
			streamed, fixed(redirected(307, "/login")), "initialize", "error endpoint-redirect|/login|404",
		},
		"307 to itself":     {streamed, fixed(redirected(307, "/mcp")), "server/discover", "error endpoint-redirect|"},
		"SSE is spoken":     {streamed, overSSE, "initialize", "warning wrong-protocol|\"sse\""},
		"SSE is not spoken": {sse, stateful, "open the stream", "error wrong-protocol|\"streamable-http\""},

		"two replicas": {
			streamed, func() http.HandlerFunc { return spoiled(stateful(), "/list", stateful()) }, "tools/list",
			"error broken-session|replicas",
		},
		"notification gets 200": {
			streamed, spoil(older, "notifications/", status(200)), "notifications/initialized",
			"warning broken-session|202",
		},
		"notification refused": {
			streamed, spoil(older, "notifications/", status(400)), "notifications/initialized",
			"error broken-session|202",
		},
		"tools fail": {
			streamed, spoil(streamable, "tools/list", refusal(-32603, "no database")), "tools/list",
			"error broken-session|no database",
		},
		"tools are declared only": {
			streamed, spoil(streamable, "tools/list", refusal(-32601, "no such method")), "tools/list",
			"error broken-session|out of the capabilities",
		},
		"tools break off": {
			streamed, spoil(streamable, "tools/list", Reply(200, "text/event-stream", ": soon\n\n")), "tools/list",
			"error broken-session|breaks off before its reply",
		},
		"replies as text": {
			streamed, edit("initialize", `(?s)^.*?data: `, "", "Content-Type: text/plain"), "initialize",
			"error broken-session|as text/plain",
		},
		"tools hang": {
			streamed, spoil(streamable, "tools/list", stream("")), "tools/list", "error broken-session|nothing comes",
		},
		"tools are no list": {
			streamed, spoil(streamable, "tools/list", answer("result", JSON{})), "tools/list",
			"error broken-session|no \"tools\" array",
		},
		"tools never end": {
			streamed, spoil(streamable, "tools/list", answer("result", JSON{"tools": []JSON{}, "nextCursor": "a"})),
			"tools/list", "warning broken-session|nextCursor",
		},
		"prompts fail": {
			streamed, spoil(streamable, "prompts/list", status(500)), "prompts/list",
			"warning broken-session|prompts/list",
		},
		"no templates": {
			streamed, spoil(streamable, "templates/list", refusal(-32601, "no such method")), "", "",
		},
		"a newer version": {
			streamed, spoil(older, `"protocolVersion":"2025-11-25"`, refusal(-32602, "Unsupported protocol version")),
			"initialize", "error broken-session|2025-11-25|2025-06-18",
		},
		"an unknown version": {
			streamed, edit("initialize", "2025-11-25", "1.0"), "initialize", "error broken-session|\"1.0\"",
		},
		"an older version": {streamed, edit("initialize", "2025-11-25", "2025-03-26"), "", ""},
		"no serverInfo": {
			streamed, edit("initialize", "serverInfo", "server"), "initialize", "error broken-session|serverInfo",
		},
		"another id": {
			streamed, edit("initialize", `"id":(\d+)`, `"id":77`), "initialize", "error broken-session|77",
		},
		"an id as a string": {
			streamed, edit("initialize", `"id":(\d+)`, `"id":"$1"`), "initialize", "warning broken-session|the number",
		},
		"a null error": {
			streamed, edit("initialize", `"result"`, `"error":null,"result"`), "initialize",
			"warning broken-session|null",
		},
		"an empty map of PHP": {
			streamed, edit("initialize", `"tools":\{[^}]*\}`, `"tools":[]`), "initialize",
			"warning broken-session|capability",
		},
		"a null cursor": {
			streamed, spoil(streamable, "tools/list", answer("result", JSON{
				"tools": []JSON{}, "nextCursor": (*string)(nil),
			})), "tools/list", "warning broken-session|nextCursor",
		},
		"its body is read": {
			streamed, fixed(byMethod("POST", refusal(-32700, "Parse error"), status(405))), "initialize",
			"error broken-session|req.body",
		},
		"one client only": {
			streamed, spoil(older, `"initialize"`, refusal(-32600, "Server already initialized")), "initialize",
			"error broken-session|each session",
		},
		"SSE without headers": {
			sse, fixed(byMethod("GET", Hang, status(404))), "open the stream", "error dead-endpoint|proxy_buffering",
		},
		"another encoding": {
			streamed, edit("initialize", `(?s).+`, "\x1b\x03", "Content-Encoding: br",
				"Content-Type: application/json"), "initialize", "warning broken-session|\"br\"",
		},
		"logs before its reply": {
			streamed, edit("initialize", `^`,
				"data: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/message\"}\n\n: ping\n\n"), "", "",
		},
		"messages elsewhere": {
			sse, announces("https://www.orchard.example/mcp"), "open the stream", "error broken-session|other origin",
		},
		"messages nowhere": {
			sse, announces("/messages?session=1"), "initialize", "error broken-session|/messages,|404",
		},
		"preflight lacks some": {
			streamed, preflight("Content-Type"), "CORS preflight", "note missing-cors|mcp-session-id",
		},
		"preflight lacks the method": {
			streamed, fixed(byMethod("OPTIONS", Reply(204, "", "",
				"Access-Control-Allow-Headers: Content-Type, MCP-Protocol-Version"), streamable())),
			"CORS preflight", "note missing-cors|Add mcp-method to",
		},
		"preflight is for another origin": {
			streamed, fixed(byMethod("OPTIONS", Reply(204, "", "", "Access-Control-Allow-Origin: "+Home),
				streamable())), "", "",
		},
		"preflight has all": {streamed, preflight("*"), "", ""},

		"a schema of a list": {
			streamed, lists(tool("a"), tool("b").Set("inputSchema", JSON{"type": "array"})), "tools/list",
			"error invalid-tool|\"b\"|whole list",
		},
		"a name with a gap": {streamed, lists(tool("pick pears")), "tools/list", "warning invalid-tool|pick-pears"},
		"a name twice":      {streamed, lists(tool("a"), tool("a")), "tools/list", "warning invalid-tool|Two tools"},
	} {
		t.Run(name, func(t *testing.T) {
			Simulate(t, func(t *testing.T, s *Site) {
				s.Handle(Home+"/mcp", c.server())
				s.Handle(Home+"/mcp/", streamable())
				s.Handle("https://www.orchard.example/mcp", streamable())
				probeOf(t, s, c.transport, c.rung, c.want)
				if name == "messages elsewhere" {
					Equal(t, "messages to another origin", len(s.Requests("https://www.orchard.example/mcp")), 0)
				}
			})
		})
	}
}

func TestMessagesThatAreKeptOutProveNoFault(t *testing.T) {
	Simulate(t, func(t *testing.T, s *Site) {
		s.Options.Probe = true
		s.Handle(Home+"/mcp", byMethod("GET", stream("event: endpoint\ndata: /messages\n\n"), status(405)))
		s.Handle(Home+"/messages", status(429))
		s.List(s.Doc("a", mcpType, ServerCard().Set("remotes", []JSON{{"type": "sse", "url": Home + "/mcp"}})))
		report := s.Check()
		Expect(t, report, "warning unverified on a|429")
		Equal(t, "the endpoint", Node(t, report, "a").Endpoints()[0].Diagnosis.Liveness, model.NoAnswer)
	})
}

func TestEachWayInWhichSignInBreaks(t *testing.T) {
	const openID = "https://id.example/.well-known/openid-configuration"
	const atResource, atIssuer = "resource metadata", "authorization server"
	servers := func(names ...string) JSON { return resource().Set("authorization_servers", names) }
	type documents = map[string]JSON
	for name, c := range map[string]struct {
		server     http.HandlerFunc
		served     documents
		rung, want string
	}{
		"sound":     {challenge, documents{resourceURL: resource(), issuerURL: issuer()}, "", ""},
		"by OpenID": {challenge, documents{resourceURL: resource(), openID: issuer()}, "", ""},
		"at the usual path": {
			status(401), documents{resourceURL + "/mcp": resource(), issuerURL: issuer()}, "", "",
		},
		"for the whole origin": {
			challenge, documents{resourceURL: resource().Set("resource", Home+"/"), issuerURL: issuer()}, "", "",
		},
		"an issuer with a path": {
			challenge, documents{
				resourceURL: servers("https://id.example/a"),
				"https://id.example/a/.well-known/openid-configuration": issuer().Set("issuer", "https://id.example/a"),
			}, "", "",
		},
		"as in March 2025": {
			status(401), documents{Home + "/.well-known/oauth-authorization-server": issuer()}, "", "",
		},
		"says nothing": {status(401), nil, "server/discover", "warning broken-sign-in|no WWW-Authenticate"},
		"a relative link": {
			Reply(401, jsonType, "", `WWW-Authenticate: Bearer resource_metadata="/meta"`), nil, "server/discover",
			"error broken-sign-in|full URL",
		},
		"a private link": {
			Reply(401, jsonType, "", `WWW-Authenticate: Bearer resource_metadata="http://localhost:3000/meta"`), nil,
			atResource, "error broken-sign-in|public URL",
		},
		"no metadata": {challenge, nil, atResource, "error broken-sign-in|404"},
		"other JSON": {
			challenge, documents{resourceURL: {"status": "ok"}}, atResource, "error broken-sign-in|no such metadata",
		},
		"another resource": {
			challenge, documents{resourceURL: resource().Set("resource", Home+"/mc"), issuerURL: issuer()}, atResource,
			"error broken-sign-in|/mc\"",
		},
		"no server": {
			challenge, documents{resourceURL: servers()}, atResource, "error broken-sign-in|authorization_servers",
		},
		"no issuer": {
			challenge, documents{resourceURL: resource(), "https://id.example/": {}}, atIssuer,
			"error broken-sign-in|openid-configuration",
		},
		"no token endpoint": {
			challenge, documents{resourceURL: resource(), issuerURL: issuer().Set("token_endpoint", nil)}, atIssuer,
			"error broken-sign-in|token_endpoint",
		},
		"tokens in the clear": {
			challenge, documents{
				resourceURL: resource(), issuerURL: issuer().Set("token_endpoint", "http://id.example/token"),
			}, atIssuer, "error broken-sign-in|https",
		},
		"another issuer": {
			challenge, documents{resourceURL: servers("https://id.example/"), issuerURL: issuer()}, atIssuer,
			"warning broken-sign-in|letter by letter",
		},
		"no PKCE": {
			challenge, documents{
				resourceURL: resource(), issuerURL: issuer().Set("code_challenge_methods_supported", []string{"plain"}),
			}, atIssuer, "warning broken-sign-in|S256",
		},
	} {
		t.Run(name, func(t *testing.T) {
			Simulate(t, func(t *testing.T, s *Site) {
				s.Handle(Home+"/mcp", c.server)
				for url, document := range c.served {
					s.Put(url, jsonType, document.String())
				}
				probeOf(t, s, "streamable-http", c.rung, c.want)
				Equal(t, "registrations", len(s.Requests("https://id.example/register")), 0)
			})
		})
	}
}
