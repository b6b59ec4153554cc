package fetch_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/cardwalk/cardwalk/fetch"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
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
		Inline("endpoint", mcpType, ServerCard().Set("remotes", []JSON{{"type": "sse", "url": "http://localhost:9/sse"}})),
		Inline("probed", mcpType, ServerCard().Set("remotes", []JSON{{"type": "sse", "url": inside}})))
	s.Options.Probe = true
	Expect(t, s.Check(), "error private-address", "error private-address on named", "error private-address on bounced", "error private-address on endpoint", "error private-address on probed")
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
	s.Put("https://wiki.example"+model.AICatalogPath, jsonType, Catalog(Entry("ours", mcpType, inside), Entry("link-local", mcpType, "https://link.example/"),
		s.Doc("public", catalogType, Catalog(Entry("theirs", mcpType, inside)))).String())
	s.Target = "wiki.example"
	report := s.Check()
	Expect(t, report, "error private-address on theirs (external)", "error private-address on link-local|--allow-private")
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
	s.List(s.Behind("home", guarded), s.Behind("away", Redirect("https://sub.orchard.example/a")), s.Behind("trip", Redirect("https://sub.orchard.example/back")),
		s.Behind("downgraded", Redirect("http://orchard.example/a")))
	report := s.Check()
	Expect(t, report, "warning unverified on away|redirected away", "warning unverified on trip", "warning unverified on downgraded")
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
