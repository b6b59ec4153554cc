package fetch_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/limits"
)

func endless(mediaType, start string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		Reply(200, mediaType, start)(w, r)
		chunk := strings.Repeat(" ", 64<<10)
		for r.Context().Err() == nil {
			_, _ = io.WriteString(w, chunk)
			_ = http.NewResponseController(w).Flush()
		}
	}
}

func TestBodiesWithoutEnd(t *testing.T) {
	s := NewSite(t)
	s.List(s.Card("fine"), s.Behind("endless", endless(mcpType, "{")),
		s.Behind("data", endless("text/csv", "a,b")).Set("type", "text/csv"),
		s.Behind("announced", func(w http.ResponseWriter, r *http.Request) {
			Reply(200, mcpType, "{", "Content-Length: 9000000000")(w, r)
			_ = http.NewResponseController(w).Flush()
			Hang(w, r)
		}))
	report := s.Check()
	Expect(t, report, "error over-limit on endless|16 MiB", "error over-limit on announced|16 MiB")
	Equal(t, "what is not parsed", Node(t, report, "data").State, model.OK)
}

func generating(s *Site, children int) {
	s.Handle(Home+"/*", func(w http.ResponseWriter, r *http.Request) {
		var entries []JSON
		for i := range children {
			entries = append(entries, Entry(fmt.Sprint("n", i), catalogType, fmt.Sprint(Home, r.URL.Path, "/", i)))
		}
		Reply(200, catalogType, Catalog(entries...).String())(w, r)
	})
	s.Target = Home + "/root.json"
}

func TestCatalogsWithoutEnd(t *testing.T) {
	deep := NewSite(t)
	generating(deep, 1)
	report := deep.Check()
	Expect(t, report, "warning too-deep on n0", "error over-limit on n0|32 levels")
	Equal(t, "nodes", len(report.Nodes), limits.CatalogDepth+2)

	wide := NewSite(t)
	generating(wide, 4)
	report = wide.Check()
	Equal(t, "errors", report.Counts.Errors, 1)
	Equal(t, "the limit is named", strings.Contains(report.Groups[0].Findings[0].Message, "5000 linked catalogs"), true)
}

func TestDocumentsPastACount(t *testing.T) {
	s := NewSite(t)
	s.Put(At("entries"), catalogType,
		strings.Replace(Catalog().String(), "[]", "["+strings.Repeat(`{"url":"x:"},`, limits.Entries)+"{}]", 1))
	s.List(s.Card("fine"), Entry("entries", catalogType, At("entries")),
		s.Behind("values", Reply(200, mcpType, "["+strings.Repeat("0,", limits.JSONValues)+"0]")))
	report := s.Check()
	Equal(t, "the sound entry", Node(t, report, "fine").State, model.OK)
	Equal(t, "entries", strings.Contains(Node(t, report, "entries").Problem().Message, "the limit is 250000"), true)
	Equal(t, "values", strings.Contains(Node(t, report, "values").Problem().Message, "4000000 values"), true)
}

func TestBytesOfAWholeWalk(t *testing.T) {
	s := NewSite(t)
	s.Options.Timeout = time.Hour
	s.Put("https://fat.example/*", mcpType, ServerCard().String()+strings.Repeat(" ", limits.DocumentBytes/2))
	var entries []JSON
	for i := range 2*limits.WalkBytes/limits.DocumentBytes + 1 {
		entries = append(entries, Entry(fmt.Sprint(i), mcpType, fmt.Sprint("https://fat.example/", i)))
	}
	s.List(append(entries, s.Card("fine"))...)
	report := s.Check()
	Expect(t, report, "error over-limit|512 MiB")
	Equal(t, "the sound entry", Node(t, report, "fine").State, model.OK)
}

func TestRedirectsWithoutEnd(t *testing.T) {
	s := NewSite(t)
	s.Handle("https://maze.example/*", func(w http.ResponseWriter, r *http.Request) { Redirect(r.URL.Path+"x")(w, r) })
	s.List(Entry("a", mcpType, "https://maze.example/x"))
	Expect(t, s.Check(), "error dead-url on a|limit of 10")
}

func TestLargeArtifactsAreHashedAsAStream(t *testing.T) {
	s := NewSite(t)
	artifact := "\x00" + strings.Repeat("apple", 1<<20)
	s.Put(At("blob"), "application/octet-stream", artifact)
	plain := Entry("plain", "application/octet-stream", At("blob"))
	hashed := Entry("hashed", "application/octet-stream", At("blob")).Set("digest", digestOf(artifact))
	s.List(plain, hashed)
	Expect(t, s.Check())
	Equal(t, "requests", len(s.Requests(At("blob"))), 1)

	s.List(plain, s.Doc("later", catalogType, Catalog(hashed.Set("digest", digestOf("other")))))
	Expect(t, s.Check(), "error digest-mismatch on hashed|"+digestOf(artifact))
}

func TestSlowLargeBodiesReachNoLimitAndDoNotTimeOut(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, s *Site) {
		catalog := Catalog(s.Card("a")).String() + strings.Repeat(" ", 1_500_000)
		entries := s.Many(cdn, "shelf", 24, func(w http.ResponseWriter, r *http.Request) {
			Reply(200, catalogType, catalog)(w, r)
			time.Sleep(limits.Timeout - time.Second)
		})
		for i, e := range entries {
			entries[i] = e.Set("type", catalogType)
		}
		s.List(entries...)
		report := s.Check()
		Expect(t, report)
		Equal(t, "states", states(report, "shelf"), "[ok:24]")
	})
}
