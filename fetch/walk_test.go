package fetch_test

import (
	"context"
	"crypto/x509"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/cardwalk/cardwalk/fetch"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

func TestCausesOfDeath(t *testing.T) {
	s := NewSite(t)
	s.Handle("https://expired.example/a", Sound)
	s.Handle("https://pages.example/", Sound)
	s.Handle("https://pages.example/*", Reply(404, "text/html", Page, "Server: GitHub.com"))
	s.List(
		s.Card("fine"),
		s.Behind("failing", Reply(500, "text/html", Page)),
		s.Behind("consent", Redirect(At("consent"), "Set-Cookie: ok=1")),
		s.Behind("locale", Redirect("/de-CH/files/locale.json")),
		s.Behind("elsewhere", Redirect("ftp://orchard.example/a")),
		s.Behind("notgzip", Reply(200, mcpType, ServerCard().String(), "Content-Encoding: gzip")),
		s.Behind("wall", Reply(403, "text/html", "<title>Just a moment...</title>")),
		s.Behind("portal", Redirect("/login?next=x")),
		Entry("unknown", mcpType, "https://nowhere.example/a"),
		Entry("staged", mcpType, "https://preview.orchard.example/a"),
		Entry("tls", mcpType, "https://expired.example/a"),
		Entry("hidden", mcpType, "https://pages.example/.well-known/mcp.json"),
		Entry("based", mcpType, "files/fine.json"),
	)
	s.Put(Home+"/login", "text/html", Page)
	report := s.Check()
	Expect(t, report,
		"error dead-url on failing|500", "error dead-url on consent|loop|cookie",
		"error dead-url on locale|locale redirect", "error dead-url on elsewhere|ftp", "error dead-url on notgzip|gzip",
		"warning unverified on wall|bot challenge", "warning unverified on portal|sign-in page",
		"error dead-url on unknown|no such host", "error dead-url on staged|staging",
		"error dead-url on tls|expired on 2026-03-01",
		"error dead-url on hidden|.nojekyll", "error dead-url on based|"+At("fine"), "warning relative-url on based")
	Equal(t, "the sound entry", Node(t, report, "fine").State, model.OK)
	Equal(t, "tries after a 500", len(s.Requests(At("failing"))), 1)

	Simulate(t, func(t *testing.T, s *Site) {
		s.List(s.Behind("slow", Hang), s.Behind("gateway", Reply(502, "text/html", Page)), s.Behind("reset", Reset),
			s.Behind("wall", Reply(503, "text/html", "<title>Just a moment...</title>")))
		Expect(t, s.Check(), "error dead-url on slow|timed out after 10s", "error dead-url on gateway|502",
			"error dead-url on reset|dropped",
			"warning unverified on wall|bot challenge")
		Equal(t, "tries after a timeout", len(s.Requests(At("slow"))), 2)
	})
}

func TestLiveEndpointIsNotDead(t *testing.T) {
	s := NewSite(t)
	s.Handle(Home+"/stateful", mcpHandler(false, "pick").ServeHTTP)
	s.Handle(Home+"/stateless", mcpHandler(true, "pick").ServeHTTP)
	s.Handle(Home+"/api", Reply(405, "text/plain", ""))
	s.List(Entry("stateful", mcpType, Home+"/stateful"), Entry("stateless", mcpType, Home+"/stateless"),
		Entry("api", jsonType, Home+"/api"))
	report := s.Check()
	Expect(t, report, "error content-mismatch on stateful|live endpoint",
		"error content-mismatch on stateless|live endpoint", "warning unverified on api|405")
	Equal(t, "kind", Node(t, report, "stateful").Kind, doc.KindEndpoint)
}

func tangle(s *Site) {
	link := func(name string) JSON { return Entry(name, catalogType, At(name)) }
	broken := s.Doc("broken", mcpType, ServerCard().Set("version", nil))
	s.Doc("north", catalogType, Catalog(link("south"), link("deep"), broken))
	s.Doc("south", catalogType, Catalog(link("north"), Entry("gone", a2aType, At("gone")), broken))
	s.Doc("deep", catalogType, Catalog(s.Card("a"), s.Behind("moved", Redirect(At("a")))))
	s.Put("https://other.example/c", catalogType,
		Catalog(link("deep"), Entry("theirs", mcpType, "https://other.example/gone")).String())
	s.List(link("north"), link("south"), Entry("other", catalogType, "https://other.example/c"), link("deep"))
	s.Handle(Home+model.ARDPath, Redirect(CatalogURL))
}

func TestTangledSite(t *testing.T) {
	s := NewSite(t)
	tangle(s)
	report := s.Check()
	Expect(t, report, "warning cycle on north", "warning invalid-card on broken", "error dead-url on gone",
		"error dead-url on theirs (external)")
	Equal(t, "where the shared catalog stands", Node(t, report, "a").Depth, 2)
	Equal(t, "its first mention points there", Node(t, report, "deep").SameAs, Node(t, report, "a").Parent)
	Equal(t, "what rolls up", report.Roots[0].Below().Problems(), 4)
	for _, url := range []string{CatalogURL, At("north"), At("deep"), At("a"), At("broken")} {
		Equal(t, "requests for "+url, len(s.Requests(url)), 1)
	}
	Equal(t, "requests for an endpoint", len(s.Requests(Home+"/mcp")), 0)
}

func TestArrivalOrderDecidesNothing(t *testing.T) {
	Simulate(t, func(t *testing.T, s *Site) {
		tangle(s)
		var mu sync.Mutex
		random := rand.New(rand.NewPCG(1, 2))
		s.Before = func(*http.Request) {
			mu.Lock()
			latency := time.Duration(random.IntN(1000)) * time.Millisecond
			mu.Unlock()
			time.Sleep(latency)
		}
		first := Describe(s.Check())
		for range 20 {
			Equal(t, "the report", Describe(s.Check()), first)
		}
	})
}

func TestSharedCatalogsDoNotMultiply(t *testing.T) {
	s := NewSite(t)
	below := s.Card("leaf")
	for level := range 25 {
		below = s.Doc(fmt.Sprint(level), catalogType,
			Catalog(below, below.Set("identifier", "urn:air:orchard.example:again")))
	}
	s.List(below)
	Equal(t, "nodes", len(s.Check().Nodes), 2+2*25)
}

func TestEncodingsChangeNothingElse(t *testing.T) {
	catalog := Catalog(Entry("Äpfel 林檎", mcpType, At("gone"))).String()
	for name, encoding := range map[string]interface{ String(string) (string, error) }{
		"UTF-8":    unicode.UTF8BOM.NewEncoder(),
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder(),
		"UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder(),
	} {
		s := NewSite(t)
		encoded, _ := encoding.String(catalog)
		s.Put(CatalogURL, jsonType, encoded)
		report := s.Check()
		Expect(t, report, "warning byte-order-mark", "error dead-url on Äpfel 林檎")
		at := Node(t, report, "Äpfel 林檎").Findings[0].At
		Equal(t, name+" position", [2]int{at.Line, at.Column}, [2]int{11, 14})
	}
}

func TestOurOwnFailureIsOneFinding(t *testing.T) {
	s := NewSite(t)
	s.List(Entry("a", mcpType, "https://a.example/"), Entry("b", mcpType, "https://b.example/"), s.Card("c"))
	o := s.Start()
	dial := o.Network.Dial
	o.Network.Dial = func(ctx context.Context, address string, permit func(netip.Addr) error) (net.Conn, error) {
		if address == Domain+":443" {
			return dial(ctx, address, permit)
		}
		return nil, &net.OpError{Op: "dial", Err: os.NewSyscallError("socket", syscall.ENETUNREACH)}
	}
	report := fetch.Check(t.Context(), fetch.ParseSite(Domain), o)
	Expect(t, report, "warning unverified|network is unreachable")
	Equal(t, "state", Node(t, report, "b").State, model.Unverified)
}

func TestInterruptKeepsWhatIsKnown(t *testing.T) {
	s := NewSite(t)
	ctx, interrupt := context.WithCancel(t.Context())
	s.List(s.Behind("stuck", func(w http.ResponseWriter, r *http.Request) { interrupt(); Hang(w, r) }))
	report := fetch.Check(ctx, fetch.ParseSite(Domain), s.Start())
	Expect(t, report)
	Equal(t, "state", Node(t, report, "stuck").State, model.Skipped)
	Equal(t, "exit status", report.ExitStatus(false), 2)
}

func TestManyTargetsKeepTheirOrder(t *testing.T) {
	s := NewSite(t)
	s.List(s.Card("a"))
	targets := []fetch.Target{
		fetch.ParseTarget(Domain), fetch.ParseTarget("not a host"), fetch.ParseTarget("nowhere.example"),
		fetch.ParseTarget(CatalogURL),
	}
	var got []string
	for report := range fetch.CheckAll(t.Context(), targets, s.Start(), func() {}) {
		got = append(got, fmt.Sprint(report.Target, ":", report.ExitStatus(false)))
	}
	Equal(t, "results", fmt.Sprint(got), "[orchard.example:0 not a host:2 nowhere.example:2 "+CatalogURL+":0]")
}

func TestUntrustedCertificateNamesItsIssuer(t *testing.T) {
	o := NewSite(t).Start()
	o.Network.Roots = x509.NewCertPool()
	Expect(t, fetch.Check(t.Context(), fetch.ParseSite(Domain), o),
		`error site-unreachable|from "cardwalk sandbox"|SSL_CERT_FILE`)
}

func TestAFinishedTargetsConnectionIsClosed(t *testing.T) {
	Simulate(t, func(t *testing.T, s *Site) {
		var open atomic.Int32
		s.Tune = func(server *http.Server) {
			server.ConnState = func(_ net.Conn, state http.ConnState) {
				open.Add(map[http.ConnState]int32{http.StateNew: 1, http.StateClosed: -1}[state])
			}
		}
		s.List(s.Card("a"))
		s.Handle("https://slow.example"+model.AICatalogPath, Slow(time.Second, http.NotFound))
		targets := []fetch.Target{fetch.ParseTarget(Domain), fetch.ParseTarget("slow.example")}
		for range fetch.CheckAll(t.Context(), targets, s.Start(), func() {}) {
			synctest.Wait()
			Equal(t, "connections beside the slow target", open.Load(), 1)
			break
		}
	})
}
