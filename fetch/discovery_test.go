package fetch_test

import (
	"context"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cardwalk/cardwalk/fetch/pointers"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

func attempt(r *model.Report, route model.Route, found bool) (model.Attempt, bool) {
	i := slices.IndexFunc(r.Discovery, func(a model.Attempt) bool { return a.Route == route && a.Found == found })
	if i < 0 {
		return model.Attempt{}, false
	}
	return r.Discovery[i], true
}

func TestEachRouteAlone(t *testing.T) {
	const list = "https://cdn.example/x/list.json"
	for route, c := range map[model.Route]struct {
		point    func(*Site)
		verdicts string
	}{
		model.Given: {func(s *Site) { s.Target = list }, "pass pass pass"},
		model.LinkHeader: {func(s *Site) {
			s.Put(Home+"/", "text/html", Page, "Link: <"+list+`>; rel="AI-Catalog"`)
		}, "pass pass fail"},
		model.HTMLLink: {func(s *Site) {
			s.Put(Home+"/", "text/html", `<base href="https://cdn.example/x/"><link rel=ard href=list.json>`)
		}, "fail pass fail"},
		model.Robots: {func(s *Site) {
			s.Put(Home+"/robots.txt", "text/plain", "\ufeffAGENTMAP:"+list)
		}, "fail pass fail"},
		model.DNSTXT: {func(s *Site) {
			s.Records = []string{`_catalog._agents.orchard.example. TXT "v=1; url=` + list + `"`}
		}, "fail pass fail"},
		model.DNSSVCB: {func(s *Site) {
			s.Records = []string{"_entries._agents.orchard.example. SVCB 1 cdn.example."}
			s.Handle("https://cdn.example"+model.ARDPath, Redirect(list))
		}, "fail pass fail"},
		model.JSONLD: {func(s *Site) {
			s.Put(Home+"/", "text/html", `<p><script type="application/ld+json">`+
				JSON{"@graph": []JSON{{"@type": "Farm", "identifier": "7"}, s.Card("a")}}.String()+"</script>")
		}, "fail pass fail"},
	} {
		t.Run(string(route), func(t *testing.T) {
			s := NewSite(t)
			s.Put(list, jsonType, Catalog(s.Card("a")).String())
			c.point(s)
			report := s.Check()
			Expect(t, report)
			_, found := attempt(report, route, true)
			Equal(t, "found", found, true)
			Equal(t, "nodes", len(report.Nodes), 2)
			Equal(t, "the card", Node(t, report, "a").Kind, doc.KindServerCard)
			Equal(t, "verdicts", Verdicts(report), c.verdicts)
		})
	}
}

func TestRegistryInDNSCountsAndIsNotAsked(t *testing.T) {
	s := NewSite(t)
	s.Records = []string{"_search._agents.orchard.example. SRV 0 0 8443 find.example."}
	report := s.Check()
	Expect(t, report)
	n := Node(t, report, "find.example")
	Equal(t, "node", n.URL+" "+string(n.State), "https://find.example:8443/ skipped")
}

func TestCatalogBelowThePathIsTheOneMeant(t *testing.T) {
	s := NewSite(t)
	s.Target = Home + "/project/index.html"
	s.List(s.Card("the origin's"))
	s.Put(Home+"/project"+model.AICatalogPath, jsonType, Catalog(s.Card("a")).String())
	report := s.Check()
	Expect(t, report)
	Equal(t, "nodes", len(report.Nodes), 2)
	Equal(t, "the entry", report.Nodes[1].Name, "a")
	Equal(t, "verdicts", Verdicts(report), "fail fail fail")

	s.Put(Home+"/robots.txt", "text/plain", "Agentmap: /project"+model.AICatalogPath)
	Equal(t, "verdicts with a pointer", Verdicts(s.Check()), "fail pass fail")
}

func TestCatchAllsAreNotDocuments(t *testing.T) {
	for _, answer := range []http.HandlerFunc{
		Reply(200, "text/html", Page), Reply(200, jsonType, `{"error":"no"}`),
		Reply(200, jsonType, `{"name":"api","up":true}`), Reply(200, "text/plain", "OK"),
	} {
		s := NewSite(t)
		s.Handle(Home+"/*", answer)
		Expect(t, s.Check(), "error no-catalog")
		s.List(s.Card("a"))
		report := s.Check()
		Expect(t, report)
		Equal(t, "nodes", len(report.Nodes), 2)
	}
}

func TestGivenCatalogThatIsGoneIsNotReplacedInSilence(t *testing.T) {
	s := NewSite(t)
	s.List(s.Card("a"))
	s.Target = Home + "/beta.json"
	Expect(t, s.Check(), "error dead-url|beta.json")
}

func TestEqualCatalogsHideNoFault(t *testing.T) {
	s := NewSite(t)
	s.List(s.Card("a"))
	s.Put(Home+model.ARDPath, jsonType, Catalog(s.Card("a").Set("displayName", nil)).String(),
		"Access-Control-Allow-Origin:")
	report := s.Check()
	Expect(t, report, "warning missing-cors|ard.json", "error missing-display-name on a")
	Equal(t, "nodes", len(report.Nodes), 2)

	s.Put(Home+model.ARDPath, jsonType, Catalog(Entry("a", mcpType, At("stale"))).String())
	Expect(t, s.Check(), "error dead-url on a|stale", "note catalogs-differ")
}

func TestNoHTTPRouteIsCutShort(t *testing.T) {
	broken := Catalog(Entry("moved", mcpType, At("gone"))).String()
	for route, answer := range map[string]http.HandlerFunc{
		model.ARDPath:  Reply(200, jsonType, broken),
		"/api/catalog": Reply(200, jsonType, broken),
		"/robots.txt":  Reply(200, "text/plain", "Agentmap: "+At("list")),
		"/":            Reply(200, "text/html", Page, "Link: <"+At("list")+`>; rel="ai-catalog"`),
	} {
		Simulate(t, func(t *testing.T, s *Site) {
			s.Target = Home + pick(route == "/api/catalog", route, "")
			s.List(s.Card("a"))
			s.Put(At("list"), jsonType, broken)
			s.Handle(Home+route, Slow(limits.Timeout-time.Second, answer))
			Equal(t, "the entry behind "+route, Node(t, s.Check(), "moved").State, model.Dead)
		})
	}
}

func TestRoutesGoAheadOfEntries(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, s *Site) {
		var cards, cardsBefore atomic.Int32
		s.List(s.Many(Home, "card", 900, Slow(time.Second, func(w http.ResponseWriter, r *http.Request) {
			cards.Add(1)
			Sound(w, r)
		}))...)
		s.Handle(Home+"/robots.txt", Slow(1500*time.Millisecond, Reply(200, "text/plain", "Agentmap: "+At("list"))))
		s.Handle(At("list"), func(w http.ResponseWriter, r *http.Request) {
			cardsBefore.Store(cards.Load())
			Reply(200, jsonType, Catalog(Entry("moved", mcpType, At("gone"))).String())(w, r)
		})
		Equal(t, "the second catalog's entry", Node(t, s.Check(), "moved").State, model.Dead)
		Equal(t, "it came before the second round of cards", cardsBefore.Load() <= 250, true)
	})
}

func TestRouteWithoutAnAnswerIsNamed(t *testing.T) {
	for _, c := range []struct {
		route  string
		answer http.HandlerFunc
		want   []string
	}{
		{model.ARDPath, Hang, []string{"warning unverified|ard.json|timed out"}},
		{model.ARDPath, status(500), []string{"warning unverified|ard.json|500"}},
		{"/", Reset, []string{"warning unverified|" + Home + "/,|dropped"}},
		{"/robots.txt", status(429), []string{"warning unverified|robots.txt|429"}},
		{"/*", status(502), []string{"warning unverified|ard.json|mcp.json|502"}},
		{"/", status(403), nil},
		{"/*", status(401), nil},
	} {
		Simulate(t, func(t *testing.T, s *Site) {
			s.List(s.Card("a"))
			s.Handle(Home+c.route, c.answer)
			Expect(t, s.Check(), c.want...)
		})
	}
	Simulate(t, func(t *testing.T, s *Site) {
		s.Handle(Home+"/", Hang)
		report := s.Check()
		Expect(t, report, "error no-catalog", "warning unverified|timed out")
		Equal(t, "verdicts", Verdicts(report), "unknown unknown fail")
		s.Handle(Home+"/*", Hang)
		Expect(t, s.Check(), "error site-unreachable|timed out")
	})
}

func TestOnlyDNSIsGivenUpEarly(t *testing.T) {
	Simulate(t, func(t *testing.T, s *Site) {
		s.Options.Resolve = func(_ context.Context, q pointers.Question) pointers.Answer {
			time.Sleep(5 * time.Second)
			return pointers.Answer{Pointers: pick(q.Route == model.DNSTXT, []pointers.Pointer{{URL: At("list")}}, nil)}
		}
		s.Put(At("list"), jsonType, Catalog(s.Card("a")).String())
		Equal(t, "with no other catalog", Node(t, s.Check(), "a").State, model.OK)

		s.List(s.Card("a"))
		session := open(t, s)
		report := await(t, session, errorsAre(0))
		Expect(t, report, "note unverified|DNS")
		Equal(t, "the wait", report.Took, limits.DNSGrace)
		session.Reload(Node(t, report, "a"))
		Equal(t, "the next walk's wait", await(t, session, errorsAre(0)).Took, 0)
	})
}

func TestSilentDNSServerEndsWithTheWalk(t *testing.T) {
	silent, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _, _ = silent.ReadFrom(make([]byte, 512))
		cancel()
	}()
	for _, q := range pointers.Questions(Domain) {
		Equal(t, q.Name, q.LookUp(ctx, web.System(silent.LocalAddr().String())).Unanswered, true)
	}
}

func TestWatchKeepsAFaultBehindASlowPage(t *testing.T) {
	Simulate(t, func(t *testing.T, s *Site) {
		s.Options.Poll = true
		s.List(s.Card("a"))
		page := Reply(200, "text/html", Page, "Link: <"+At("gone")+`>; rel="ai-catalog"`)
		s.Handle(Home+"/", First(1, page, First(1, Slow(5*time.Second, page), Slow(100*time.Millisecond, page))))
		session := open(t, s)
		for range 4 {
			Expect(t, await(t, session, func(*model.Report) bool { return true }), "error dead-pointer")
		}
	})
}

func TestSVCBTargetOfADotIsTheOwnerName(t *testing.T) {
	s := NewSite(t)
	s.Records = []string{"_entries._agents.orchard.example. SVCB 1 ."}
	s.Put("https://_entries._agents.orchard.example"+model.ARDPath, jsonType, Catalog(s.Card("a")).String())
	report := s.Check()
	Expect(t, report)
	Equal(t, "host", address.Host(report.Roots[0].URL), "_entries._agents.orchard.example")
}
