package fetch_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cardwalk/cardwalk/fetch"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
)

func open(t testing.TB, s *Site) *fetch.Session {
	session := fetch.Open(t.Context(), fetch.ParseTarget(s.Target), s.Start())
	t.Cleanup(session.Close)
	return session
}

// await returns the first finished report that holds.
func await(t testing.TB, session *fetch.Session, holds func(*model.Report) bool) *model.Report {
	t.Helper()
	last := &model.Report{}
	for giveUp := time.After(30 * time.Second); ; {
		select {
		case update := <-session.Updates:
			last = update.Report
			if last.Done && holds(last) {
				return last
			}
		case <-giveUp:
			t.Fatalf("the awaited report never came; the last was\n%s", Describe(last))
		}
	}
}

func errorsAre(n int) func(*model.Report) bool {
	return func(r *model.Report) bool { return r.Counts.Errors == n }
}

func TestReloadFetchesOnlyWhatWasAskedFor(t *testing.T) {
	s := NewSite(t)
	s.List(s.Card("a"), Entry("b", mcpType, At("b")))
	session := open(t, s)
	report := await(t, session, errorsAre(1))
	s.Card("b")
	session.Reload(Node(t, report, "b"))
	await(t, session, errorsAre(0))
	Equal(t, "requests for the other card", len(s.Requests(At("a"))), 1)
	session.ReloadAll()
	await(t, session, errorsAre(0))
	Equal(t, "requests after reloading all", len(s.Requests(At("a"))), 2)
}

func TestWatchSeesEveryKindOfSave(t *testing.T) {
	s := NewSite(t)
	s.Handle("https://cdn.example/a", Sound)
	sound := Catalog(Entry("remote", mcpType, "https://cdn.example/a"), Entry("local", mcpType, At("b"))).String()
	s.Target = filepath.Join(Files(t, "www"+model.AICatalogPath, sound), "www")
	catalog := filepath.Join(s.Target, model.AICatalogPath)
	session := open(t, s)
	await(t, session, errorsAre(1))

	Write(t, filepath.Join(s.Target, "files/b.json"), ServerCard().String()) // in a new folder
	await(t, session, errorsAre(0))

	Write(t, catalog, sound[:40])
	Expect(t, await(t, session, errorsAre(1)), "error invalid-json")

	Write(t, catalog+"~", sound)
	if err := os.Rename(catalog+"~", catalog); err != nil {
		t.Fatal(err)
	}
	await(t, session, errorsAre(0))

	if err := os.RemoveAll(s.Target); err != nil { // as a build does
		t.Fatal(err)
	}
	await(t, session, func(r *model.Report) bool { return len(r.Nodes) == 0 })
	Write(t, catalog, sound)
	await(t, session, func(r *model.Report) bool { return len(r.Nodes) == 3 })
	Equal(t, "requests for the remote card", len(s.Requests("https://cdn.example/a")), 1)
}

func TestPollUsesETagsAndSurvivesARestart(t *testing.T) {
	Simulate(t, func(t *testing.T, s *Site) {
		s.Target, s.Options.Poll = "localhost:3000", true
		var confirmed atomic.Int32
		s.Handle("http://localhost:3000"+model.AICatalogPath, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("If-None-Match") == `"1"` {
				confirmed.Add(1)
				w.WriteHeader(http.StatusNotModified)
				return
			}
			Reply(200, jsonType, Catalog(Inline("a", mcpType, ServerCard())).String(), `ETag: "1"`)(w, r)
		})
		session := open(t, s)
		Equal(t, "nodes after a 304", len(await(t, session, func(*model.Report) bool {
			return confirmed.Load() > 0
		}).Nodes), 2)
		s.Line.Cut(10 * time.Second)
		await(t, session, func(r *model.Report) bool { return r.Unreachable })
		await(t, session, func(r *model.Report) bool { return len(r.Nodes) == 2 })
	})
}

func TestKeysRepeatNoUnrelatedRequest(t *testing.T) {
	Simulate(t, func(t *testing.T, s *Site) {
		s.Handle(Home+"/mcp", Slow(time.Second, mcpHandler(true, "pick").ServeHTTP))
		s.List(s.Card("a"), s.Behind("slow", Slow(8*time.Second, Sound)),
			registry(s, func(string) string { return "" }))
		session := open(t, s)
		var report *model.Report
		for report == nil || len(report.Nodes) < 2 || Node(t, report, "a").State != model.OK {
			report = (<-session.Updates).Report
		}
		for _, press := range []func(){
			func() { session.Probe(Node(t, report, "a")) },
			func() { session.Search(Node(t, report, "find"), "pears") },
			func() { session.Reload(Node(t, report, "a")) },
		} {
			press()
			time.Sleep(300 * time.Millisecond)
		}
		report = await(t, session, func(*model.Report) bool { return true })
		Equal(t, "tools", Node(t, report, "a").ItemCount(), 1)
		for url, want := range map[string]int{
			At("slow"): 1, Home + "/robots.txt": 1, Home + "/find/search": 1, At("a"): 2,
		} {
			Equal(t, "requests for "+url, len(s.Requests(url)), want)
		}
		probed := len(s.Requests(Home + "/mcp"))
		session.Reload(Node(t, report, "slow"))
		await(t, session, func(*model.Report) bool { return true })
		Equal(t, "requests of the probe, after a reload", len(s.Requests(Home+"/mcp")), probed)
	})
}

func TestPollKeepsAHostsBackOff(t *testing.T) {
	Simulate(t, func(t *testing.T, s *Site) {
		var asked atomic.Int32
		s.Options.Poll = true
		s.List(append(s.Many(cdn, "card", 300, func(w http.ResponseWriter, r *http.Request) {
			asked.Add(1)
			status(429, "Retry-After: 50")(w, r)
		}), s.Behind("own", status(429, "Retry-After: 40")))...)
		session := open(t, s)
		await(t, session, func(*model.Report) bool { return true })
		before := asked.Load()
		time.Sleep(35 * time.Second)
		Equal(t, "polls", len(s.Requests(CatalogURL)) > 5, true)
		Equal(t, "requests at the host that said to wait", asked.Load(), before)
		Equal(t, "requests for the URL that said to wait", len(s.Requests(At("own"))), 1)
		s.Card("own")
		s.Many(cdn, "card", 300, Sound)
		await(t, session, func(r *model.Report) bool { return states(r, "") == "[ok:301]" })
	})
}

func TestRowSaysThatItIsTriedAgain(t *testing.T) {
	for _, origin := range []string{Home, "http://localhost:3000"} {
		Simulate(t, func(t *testing.T, s *Site) {
			s.Target, s.Options.Origin = origin, Home+"/"
			s.Put(origin+model.AICatalogPath, jsonType, Catalog(Entry("a", mcpType, At("a"))).String())
			s.Handle(origin+"/files/a.json", Slow(200*time.Millisecond, First(1, status(503), Sound)))
			var said []string
			for update := range open(t, s).Updates {
				if len(update.Nodes) > 1 {
					said = append(said, string(update.Nodes[1].State)+" "+update.Nodes[1].Why)
				}
				if update.Done {
					break
				}
			}
			Equal(t, "the row at "+origin, strings.Join(slices.Compact(said), ", "),
				"pending fetching, pending trying again, ok ")
		})
	}
}
