package fetch_test

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

func itemsOf(n *model.Node) (items []string) {
	for i := range n.ItemCount() {
		items = append(items, strings.TrimSpace(n.Item(i).Name+" "+string(n.Item(i).Drift)))
	}
	return items
}

func TestProbeListsWhatRealServersOffer(t *testing.T) {
	for name, c := range map[string]struct {
		transport string
		handler   http.HandlerFunc
	}{
		"stateful":  {"streamable-http", stateful()},
		"stateless": {"streamable-http", streamable()},
		"sse":       {"sse", overSSE()},
		"vague":     {"http", overSSE()},
	} {
		t.Run(name, func(t *testing.T) {
			s := NewSite(t)
			s.Options.Probe = true
			s.Handle(Home+"/mcp", c.handler)
			s.List(Inline("a", mcpType, CommunityCard(orchardTools...).Set("version", "3.1.0", "endpoints", nil,
				"transport", JSON{"type": c.transport, "url": Home + "/mcp"})))
			report := s.Check()
			Expect(t, report)
			Equal(t, "tools", fmt.Sprint(itemsOf(Node(t, report, "a"))), fmt.Sprint(orchardTools))
			server := Node(t, report, "a").Endpoints()[0].Probe.Server
			Equal(t, "the rest", fmt.Sprint(server.Instructions, server.Prompts[0].Name, server.Resources[0].Name,
				server.Templates[0].Name), "Pick first.planmaprow")
			withOrigin := slices.DeleteFunc(s.Requests(Home+"/mcp"), func(h http.Header) bool {
				return h.Get("Origin") == ""
			})
			for _, header := range withOrigin {
				Equal(t, "the request with an Origin", header.Get("Access-Control-Request-Method"), "POST")
			}
		})
	}
}

func TestProbeStartsWhenItsCardArrives(t *testing.T) {
	Simulate(t, func(t *testing.T, s *Site) {
		s.Options.Probe = true
		probed := make(chan struct{})
		s.Handle(Home+"/mcp", First(1, func(w http.ResponseWriter, r *http.Request) {
			close(probed)
			streamable()(w, r)
		}, streamable()))
		s.List(s.Card("a"), s.Behind("waits for the probe", func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-probed:
				Sound(w, r)
			case <-r.Context().Done():
			}
		}))
		Expect(t, s.Check())
	})
}

func TestProbeFindsDriftAndSignIn(t *testing.T) {
	s := NewSite(t)
	s.Options.Probe = true
	s.Handle(Home+"/mcp", mcpHandler(true, "pick", "press").ServeHTTP)
	s.Handle(Home+"/private", Reply(401, jsonType, "{}", "WWW-Authenticate: Bearer"))
	s.Put(resourceURL+"/private", jsonType, resource().Set("resource", Home+"/private").String())
	s.Put(issuerURL, jsonType, issuer().String())
	s.Put(Home+"/page", "text/html", Page)
	at := func(name, url string) JSON {
		return Inline(name, mcpType, ServerCard().Set("remotes", []JSON{{"type": "streamable-http", "url": url}}))
	}
	s.Put("https://other.example/c", catalogType, Catalog(at("theirs", Home+"/theirs")).String())
	s.List(Inline("stale", mcpType,
		CommunityCard("pick", "prune").Set("version", "3.0.0", "endpoints", JSON{"base_url": Home + "/mcp"})),
		at("private", Home+"/private"), at("page", Home+"/page"), at("template", "https://{tenant}.example/mcp"),
		at("gone", "https://gone.example/mcp"),
		Entry("direct", mcpType, Home+"/mcp"), Entry("other", catalogType, "https://other.example/c"))
	report := s.Check()
	Expect(t, report, "warning card-drift on stale|has press|lacks prune", "warning card-drift on stale|3.0.0|3.1.0",
		"error dead-endpoint on page|text/html", "error dead-endpoint on gone|no such host",
		"error content-mismatch on direct")
	Equal(t, "tools", strings.Join(itemsOf(Node(t, report, "stale")), ","),
		"pick,press not in the card,prune not on the server")
	Equal(t, "an endpoint's tools", len(itemsOf(Node(t, report, "direct"))), 2)
	Equal(t, "sign-in", Node(t, report, "private").Endpoints()[0].Outcome(),
		"alive, needs sign-in: sign in at https://id.example")
	Equal(t, "template", Node(t, report, "template").Endpoints()[0].Outcome(), "not probed: a template")
	Equal(t, "probes of a stranger's card", len(s.Requests(Home+"/theirs")), 0)
}

func TestCardWithSignInMayListMoreThanAStrangerSees(t *testing.T) {
	s := NewSite(t)
	s.Options.Probe = true
	s.Handle(Home+"/mcp", mcpHandler(true, "pick").ServeHTTP)
	s.List(Inline("a", mcpType, CommunityCard("pick", "prune").Set("version", "3.1.0", "endpoints",
		JSON{"base_url": Home + "/mcp"}, "authentication", JSON{"required": true})))
	report := s.Check()
	Expect(t, report)
	Equal(t, "tools", strings.Join(itemsOf(Node(t, report, "a")), ","), "pick,prune not seen without sign-in")
}

func TestTemplateIsFilledFromItsDefaults(t *testing.T) {
	s := NewSite(t)
	s.Options.Probe = true
	s.Handle(Home+"/north/mcp", streamable())
	remote := JSON{
		"type": "streamable-http", "url": Home + "/{field}/mcp", "variables": JSON{"field": JSON{"default": "north"}},
	}
	s.List(Inline("a", mcpType, ServerCard().Set("remotes", []JSON{remote})))
	report := s.Check()
	Expect(t, report)
	Equal(t, "liveness", Node(t, report, "a").Endpoints()[0].Diagnosis.Liveness, model.Alive)
}

func TestEndpointIsATarget(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"stateless": streamable(), "stateful": stateful(), "sse": overSSE(),
	} {
		t.Run(name, func(t *testing.T) {
			Simulate(t, func(t *testing.T, s *Site) {
				s.Target = Domain + "/mcp"
				s.Handle(Home+"/mcp", handler)
				started, report := time.Now(), s.Check()
				Expect(t, report)
				Equal(t, "kind", report.Nodes[0].Kind, doc.KindEndpoint)
				Equal(t, "tools", fmt.Sprint(itemsOf(report.Nodes[0])), fmt.Sprint(orchardTools))
				Equal(t, "simulated waiting", time.Since(started), 0)
			})
		})
	}
	t.Run("with its card, and beside a catalog", func(t *testing.T) {
		s := NewSite(t)
		s.Target = Home + "/mcp"
		s.Handle(Home+"/mcp", streamable())
		s.Put(Home+"/mcp/server-card", mcpType, ServerCard().Set("description", nil).String())
		s.List(Entry("gone", mcpType, At("gone")))
		Expect(t, s.Check(), "warning invalid-card|description")
	})
	t.Run("behind sign-in", func(t *testing.T) {
		s := NewSite(t)
		s.Target = Home + "/mcp"
		s.Handle(Home+"/mcp", challenge)
		Expect(t, s.Check(), "error broken-sign-in|"+resourceURL)
	})
	t.Run("on this machine, with its authorization server", func(t *testing.T) {
		const dev, id = "http://localhost:3000", "http://localhost:3001"
		s := NewSite(t)
		s.Target = "localhost:3000/mcp"
		s.Handle(dev+"/mcp", Reply(401, jsonType, "{}", `WWW-Authenticate: Bearer resource_metadata="`+dev+`/meta"`))
		s.Put(dev+"/meta", jsonType, JSON{"resource": dev + "/mcp", "authorization_servers": []string{id}}.String())
		s.Put(id+"/.well-known/oauth-authorization-server", jsonType,
			strings.ReplaceAll(issuer().String(), "https://id.example", id))
		report := s.Check()
		Expect(t, report)
		Equal(t, "outcome", Node(t, report, s.Target).Endpoints()[0].Outcome(), "alive, needs sign-in: sign in at "+id)
	})
	failing := byMethod("POST", Reply(500, "text/plain", "no database"), status(405))
	for name, c := range map[string]struct {
		path    string
		handler http.HandlerFunc
		want    []string
	}{
		"that fails":           {"/mcp", failing, []string{"error dead-endpoint|no database"}},
		"that may be anything": {"/api", failing, []string{"error no-catalog|as an MCP endpoint|no database"}},
		"that refuses its host": {
			"/api", Reply(403, jsonType, `{"jsonrpc":"2.0","error":{"code":-32000,"message":"Invalid Host: `+
				`a"},"id":null}`), []string{"error dead-endpoint|allowed hosts"},
		},
		"that wants a key":       {"/mcp", status(401), []string{"warning broken-sign-in|--header"}},
		"whose GET gives a page": {"/mcp", byMethod("GET", Reply(200, "text/html", Page), streamable()), nil},
		"whose stream is held up": {
			"/sse", byMethod("GET", Hang, status(404)), []string{"error dead-endpoint|proxy_buffering"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			Simulate(t, func(t *testing.T, s *Site) {
				s.Target = Home + c.path
				s.Handle(s.Target, c.handler)
				Expect(t, s.Check(), c.want...)
			})
		})
	}
	t.Run("that refuses the user's token", func(t *testing.T) {
		s := NewSite(t)
		s.Target, s.Options.Header = Home+"/mcp", http.Header{"Authorization": {"Bearer run-out-token"}}
		s.Handle(s.Target, status(401))
		Expect(t, s.Check(), "warning unverified|--header")
		s.Options.Header = http.Header{"X-Env": {"staging"}}
		Expect(t, s.Check(), "warning broken-sign-in")
	})
	for name, handler := range map[string]http.HandlerFunc{
		"absent": status(404), "private": status(401), "an API": Reply(405, jsonType, `{"error":"no"}`),
	} {
		t.Run("not if it is "+name, func(t *testing.T) {
			s := NewSite(t)
			s.Target = Home + "/shop"
			s.Handle(Home+"/shop", handler)
			s.List(s.Card("a"))
			report := s.Check()
			Equal(t, "the root", report.Nodes[0].Kind, doc.KindCatalog)
			Equal(t, "a word of the try", strings.Contains(Describe(report), "endpoint"), false)
		})
	}
}

func TestProbeOfARealAgent(t *testing.T) {
	agent := a2asrv.NewHandler(
		a2asrv.AgentExecutorFunc(func(context.Context, *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
			panic("a probe started work")
		}))
	s := NewSite(t)
	s.Options.Probe = true
	s.Handle(Home+"/rpc", a2asrv.NewJSONRPCHandler(agent).ServeHTTP)
	s.Handle(Home+"/old", a2av0.NewJSONRPCHandler(agent).ServeHTTP)
	s.Handle(Home+"/moved", redirected(302, "/rpc"))
	s.Handle(Home+"/locked", status(401))
	s.Handle("https://rest.example/*", a2asrv.NewRESTHandler(agent).ServeHTTP)
	s.Handle("https://shared.example/*", http.StripPrefix("/pears", a2asrv.NewRESTHandler(agent)).ServeHTTP)
	s.Handle(Home+"/shared", intercepted(a2asrv.NewJSONRPCHandler(agent).ServeHTTP, func(sent string) bool {
		return !strings.Contains(sent, `"tenant":"pears"`)
	}, status(404)))
	s.Handle("https://echo.example/*", func(w http.ResponseWriter, r *http.Request) {
		Reply(404, jsonType, JSON{"message": "Route GET:" + r.URL.Path + " not found"}.String())(w, r)
	})
	at := func(name, binding, url string, more ...any) JSON {
		claim := JSON{"url": url, "protocolBinding": binding, "protocolVersion": "1.0"}.Set(more...)
		return Inline(name, a2aType, AgentCard().Set("supportedInterfaces", []JSON{claim}))
	}
	s.List(at("rpc", "JSONRPC", Home+"/rpc"), at("rest", "HTTP+JSON", "https://rest.example"),
		at("grpc", "GRPC", "grpc.example:443"),
		at("old", "JSONRPC", Home+"/old", "protocolVersion", "0.3"), at("older than said", "JSONRPC", Home+"/old"),
		at("newer than said", "JSONRPC", Home+"/rpc", "protocolVersion", "0.3"),
		at("rest tenant", "HTTP+JSON", "https://shared.example", "tenant", "pears"),
		at("rpc tenant", "JSONRPC", Home+"/shared", "tenant", "pears"),
		at("misbound", "JSONRPC", "https://rest.example/"), at("absent", "HTTP+JSON", "https://echo.example"),
		at("moved", "JSONRPC", Home+"/moved"), at("locked", "JSONRPC", Home+"/locked"))
	report := s.Check()
	Expect(t, report, "error wrong-protocol on misbound|HTTP+JSON", "error dead-endpoint on absent",
		"error endpoint-redirect on moved|/rpc",
		"error wrong-protocol on older than said|only 0.3", "error wrong-protocol on newer than said|only 1.0",
		"warning broken-sign-in on locked|securitySchemes")
	for _, name := range []string{"rpc", "rest", "old", "rest tenant", "rpc tenant"} {
		Equal(t, name, Node(t, report, name).Endpoints()[0].Outcome(), "alive: it answers as an agent does")
	}
	Equal(t, "grpc", Node(t, report, "grpc").Endpoints()[0].Outcome(), "not probed: gRPC")
}
