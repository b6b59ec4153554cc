package fetch_test

import (
	"net"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/cardwalk/cardwalk/fetch"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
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
		model.Given:      {func(s *Site) { s.Target = list }, "pass pass pass"},
		model.LinkHeader: {func(s *Site) { s.Put(Home+"/", "text/html", Page, "Link: <"+list+`>; rel="AI-Catalog"`) }, "pass pass fail"},
		model.HTMLLink: {func(s *Site) {
			s.Put(Home+"/", "text/html", `<base href="https://cdn.example/x/"><link rel=ard href=list.json>`)
		}, "fail pass fail"},
		model.Robots: {func(s *Site) { s.Put(Home+"/robots.txt", "text/plain", "\ufeffAGENTMAP:"+list) }, "fail pass fail"},
		model.DNSTXT: {func(s *Site) { s.Records = []string{`_catalog._agents.orchard.example. TXT "v=1; url=` + list + `"`} }, "fail pass fail"},
		model.DNSSVCB: {func(s *Site) {
			s.Records = []string{"_entries._agents.orchard.example. SVCB 1 cdn.example."}
			s.Handle("https://cdn.example"+model.ARDPath, Redirect(list))
		}, "fail pass fail"},
		model.JSONLD: {func(s *Site) {
			s.Put(Home+"/", "text/html", `<p><script type="application/ld+json">`+JSON{"@graph": []JSON{{"@type": "Farm", "identifier": "7"}, s.Card("a")}}.String()+"</script>")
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
	for _, answer := range []http.HandlerFunc{Reply(200, "text/html", Page), Reply(200, jsonType, `{"error":"no"}`), Reply(200, jsonType, `{"name":"api","up":true}`), Reply(200, "text/plain", "OK")} {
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
	s.Put(Home+model.ARDPath, jsonType, Catalog(s.Card("a").Set("displayName", nil)).String(), "Access-Control-Allow-Origin:")
	report := s.Check()
	Expect(t, report, "warning missing-cors|ard.json", "error missing-display-name on a")
	Equal(t, "nodes", len(report.Nodes), 2)

	s.Put(Home+model.ARDPath, jsonType, Catalog(Entry("a", mcpType, At("stale"))).String())
	Expect(t, s.Check(), "error dead-url on a|stale", "note catalogs-differ")
}

func TestSilentRoutesDoNotHoldTheWalk(t *testing.T) {
	t.Parallel()
	silent, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	s := NewSite(t)
	s.List(s.Card("a"))
	s.Handle(Home+"/", Hang)
	s.Options.Timeout = time.Hour
	o := s.Start()
	o.Network.DNSServer = silent.LocalAddr().String()
	report := fetch.Check(t.Context(), fetch.ParseSite(Domain), o)
	Expect(t, report)
	for _, route := range []model.Route{model.HTMLLink, model.DNSSVCB} {
		a, _ := attempt(report, route, false)
		Equal(t, string(route), a.Detail, "did not finish")
	}
}

func TestSlowRouteIsAwaitedUntilSomethingIsFound(t *testing.T) {
	t.Parallel()
	s := NewSite(t)
	s.Put(At("list"), jsonType, Catalog(s.Card("a")).String())
	s.Handle(Home+"/robots.txt", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(limits.DiscoveryGrace + 300*time.Millisecond)
		Reply(200, "text/plain", "Agentmap: "+At("list"))(w, r)
	})
	Equal(t, "the card", Node(t, s.Check(), "a").State, model.OK)
}
