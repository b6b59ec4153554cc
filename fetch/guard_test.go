package fetch_test

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cardwalk/cardwalk/fetch"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

// The sandbox's dialer reaches only its own listener, whatever address a host is said to have.
func intranet(s *Site) string {
	s.Addresses["wiki.example"] = "192.168.7.7"
	s.Handle("https://wiki.example/card", Sound)
	return "https://wiki.example/card"
}

func TestPublicDocumentsLeadToNoPrivateAddress(t *testing.T) {
	s := NewSite(t)
	inside := intranet(s)
	s.Put(Home+"/robots.txt", "text/plain", "Agentmap: "+inside)
	s.List(Entry("named", mcpType, inside), s.Behind("bounced", Redirect(inside)),
		Inline("endpoint", mcpType, ServerCard().Set("remotes", []JSON{
			{"type": "sse", "url": "http://localhost:9/sse"},
		})),
		Inline("probed", mcpType, ServerCard().Set("remotes", []JSON{{"type": "sse", "url": inside}})))
	s.Options.Probe = true
	Expect(t, s.Check(), "error private-address", "error private-address on named", "error private-address on bounced",
		"error private-address on endpoint", "error private-address on probed")
	Equal(t, "requests inside", len(s.Requests(inside))+len(s.Requests("http://localhost:9/sse")), 0)

	s.Options.AllowPrivate, s.Options.Probe = true, false
	Expect(t, s.Check(), "error dead-pointer")
}

func TestCatalogPathThatRedirectsInside(t *testing.T) {
	s := NewSite(t)
	inside := intranet(s)
	s.Handle(Home+"/*", Redirect(inside))
	Expect(t, s.Check(), "error private-address|wiki.example")
	Equal(t, "requests inside", len(s.Requests(inside)), 0)
}

func TestPrivateAnswersAreNotSharedWithPublicDocuments(t *testing.T) {
	s := NewSite(t)
	inside := intranet(s)
	s.Addresses["link.example"] = "fe80::1"
	s.Put("https://wiki.example"+model.AICatalogPath, jsonType,
		Catalog(Entry("ours", mcpType, inside), Entry("link-local", mcpType, "https://link.example/"),
			s.Doc("public", catalogType, Catalog(Entry("theirs", mcpType, inside)))).String())
	s.Target = "wiki.example"
	report := s.Check()
	Expect(t, report, "error private-address on theirs (external)",
		"error private-address on link-local|--allow-private")
	Equal(t, "the private document's link", Node(t, report, "ours").State, model.OK)
	Equal(t, "what the public one learns", Node(t, report, "theirs").Kind, "")

	s.Options.Distrust = true
	Expect(t, s.Check(), "error site-unreachable|private")
}

func TestCredentialsStayAtTheirOrigin(t *testing.T) {
	s := NewSite(t)
	s.Options.Header = http.Header{"X-Key": {"opensesame"}}
	guarded := func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") == "" {
			Reply(401, jsonType, "{}")(w, r)
		} else {
			Sound(w, r)
		}
	}
	s.Handle("https://sub.orchard.example/a", guarded)
	s.Handle("https://sub.orchard.example/back", Redirect(At("returned")))
	s.Handle(At("returned"), guarded)
	s.Handle("http://orchard.example/a", guarded)
	s.List(s.Behind("home", guarded), s.Behind("away", Redirect("https://sub.orchard.example/a")),
		s.Behind("trip", Redirect("https://sub.orchard.example/back")),
		s.Behind("downgraded", Redirect("http://orchard.example/a")))
	report := s.Check()
	Expect(t, report, "warning unverified on away|redirected away", "warning unverified on trip",
		"warning unverified on downgraded")
	Equal(t, "the key is in the report", strings.Contains(Describe(report), "opensesame"), false)
}

func TestPasswordInTheTargetIsSentAndNeverShown(t *testing.T) {
	s := NewSite(t)
	s.List(s.Card("a"))
	s.Target = "https://ann:opensesame@" + Domain
	Equal(t, "target", s.Check().Target, Home)
	Equal(t, "header", s.Requests(CatalogURL)[0].Get("Authorization"), "Basic YW5uOm9wZW5zZXNhbWU=")
	report := fetch.Check(t.Context(), fetch.ParseTarget("https://ann:open/sesame@"+Domain), s.Start())
	Equal(t, "a password that breaks the URL is shown", strings.Contains(report.Target+Describe(report), "open"), false)
}

func TestProbesAndSearchesKeepCredentialsAtTheirOrigin(t *testing.T) {
	const away = "https://sub.orchard.example"
	s := NewSite(t)
	s.Options.Header, s.Options.Probe = http.Header{"X-Key": {"opensesame"}}, true
	keep := func(to string) http.HandlerFunc { return Reply(307, "text/plain", "", "Location: "+to) }
	s.Handle(Home+"/mcp", Reply(401, jsonType, "{}", `WWW-Authenticate: Bearer resource_metadata="`+away+`/metadata"`))
	s.Handle(Home+"/moved", keep(away+"/trip"))
	s.Handle(away+"/trip", keep(Home+"/returned"))
	s.Handle(Home+"/find/search", keep(away+"/found"))
	at := func(name, url string) JSON {
		return Inline(name, mcpType, ServerCard().Set("remotes", []JSON{{"type": "streamable-http", "url": url}}))
	}
	s.List(at("home", Home+"/mcp"), at("away", away+"/mcp"),
		Inline("moved", a2aType, AgentCard().Set("supportedInterfaces", []JSON{
			{"url": Home + "/moved", "protocolBinding": "JSONRPC"},
		})),
		Entry("find", doc.TypeRegistry, Home+"/find"), Entry("theirs", doc.TypeRegistry, away+"/find"))
	s.Check()
	search(t, s, Domain, "pears", 1)
	for url, want := range map[string]string{
		Home + "/mcp": "opensesame", Home + "/find/search": "opensesame",
		away + "/mcp": "", away + "/metadata": "", away + "/trip": "", Home + "/returned": "", away + "/found": "",
		away + "/find/search": "",
	} {
		Equal(t, "asked "+url, len(s.Requests(url)) > 0, true)
		for _, header := range s.Requests(url) {
			Equal(t, "the key at "+url, header.Get("X-Key"), want)
		}
	}
}

func TestPublicEndpointLeadsToNoPrivateAddress(t *testing.T) {
	s := NewSite(t)
	inside := intranet(s)
	s.Handle(Home+"/mcp", Reply(401, jsonType, "{}", `WWW-Authenticate: Bearer resource_metadata="`+inside+`"`))
	s.Handle(Home+"/moved/search", Reply(307, "text/plain", "", "Location: "+inside))
	fetch.Handshake(t.Context(), fetch.ParseSite(Home+"/mcp"), s.Start())
	search(t, s, Home+"/moved", "pears", 1)
	Equal(t, "requests inside", len(s.Requests(inside)), 0)
}

func TestOfflineAsksOnlyLoopback(t *testing.T) {
	const dev = "http://localhost:3000"
	s := NewSite(t)
	s.Options.Offline = true
	s.Handle(dev+"/mcp", Reply(401, jsonType, "{}", `WWW-Authenticate: Bearer resource_metadata="`+Home+`/metadata"`))
	s.Handle(dev+"/moved/search", Reply(307, "text/plain", "", "Location: "+Home+"/mcp"))
	var outside atomic.Int32
	o := s.Start()
	dial := o.Network.Dial
	o.Network.Dial = func(ctx context.Context, address string, permit func(netip.Addr) error) (net.Conn, error) {
		if address != "localhost:3000" {
			outside.Add(1)
		}
		return dial(ctx, address, permit)
	}
	_, local := fetch.Handshake(t.Context(), fetch.ParseSite(dev+"/mcp"), o)
	Equal(t, "a local endpoint", local.Liveness, model.NeedsSignIn)
	_, public := fetch.Handshake(t.Context(), fetch.ParseSite(Home+"/mcp"), o)
	Equal(t, "a public one", public.Detail, "--offline forbids the network")
	for _, registry := range []string{Home + "/find", dev + "/moved"} {
		fetch.Search(t.Context(), fetch.ParseSite(registry), "pears", 1, o)
	}
	fetch.Gather(t.Context(), fetch.ParseSite(Domain), o)
	Equal(t, "connections outside", outside.Load(), 0)
}
