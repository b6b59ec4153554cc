package fetch_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/cardwalk/cardwalk/fetch"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

// registry answers each page with one result, and the token that next gives.
func registry(s *Site, next func(token string) string) JSON {
	s.Handle(Home+"/find/search", func(w http.ResponseWriter, r *http.Request) {
		var asked struct {
			Query                 struct{ Text string }
			PageToken, Federation string
		}
		if json.NewDecoder(r.Body).Decode(&asked) != nil || asked.Query.Text != "pears" {
			Reply(400, jsonType, `{"errorCode":"INVALID_ARGUMENT","message":"only pears"}`)(w, r)
			return
		}
		page := JSON{
			"results":   []JSON{Entry("r"+asked.PageToken, mcpType, At("r"+asked.PageToken))},
			"pageToken": next(asked.PageToken),
		}
		if asked.Federation == "referrals" {
			page["referrals"] = []JSON{Entry("itself", doc.TypeRegistry, Home+"/find/search")}
		}
		Reply(200, jsonType, page.String())(w, r)
	})
	return Entry("find", doc.TypeRegistry, Home+"/find/")
}

func search(t testing.TB, s *Site, target, query string, limit int) (names string, matches model.Matches) {
	matches = fetch.Search(t.Context(), fetch.ParseSite(target), query, limit, s.Start())
	for _, r := range matches.Results {
		names += r.Name + " "
	}
	return names, matches
}

func TestSearchPages(t *testing.T) {
	s := NewSite(t)
	s.List(registry(s, func(token string) string { return pick(token == "1", "2", "1") }), s.Behind("stuck", Hang))
	for _, target := range []string{Domain, Home + "/find", Home + "/find/search"} {
		names, matches := search(t, s, target, "pears", 100)
		Equal(t, "results until a token repeats", fmt.Sprint(names, matches.Cut), "r r1 r2 false")
	}
	_, matches := search(t, s, Domain, "plums", 100)
	Equal(t, "the registry's complaint", fmt.Sprint(matches.Problems),
		`[`+Home+`/find/search could not be searched: it answers 400: "only pears".]`)

	registry(s, func(token string) string { return token + "x" })
	for limit, want := range map[int]int{2: 2, limits.SearchResults: limits.SearchPages} {
		_, matches = search(t, s, Domain, "pears", limit)
		Equal(t, "results and cut", fmt.Sprint(len(matches.Results), matches.Cut), fmt.Sprint(want, true))
	}
}

func TestSearchWithoutARegistry(t *testing.T) {
	s := NewSite(t)
	s.List(s.Doc("a", mcpType, CommunityCard("press_cider")), s.Card("b").Set("tags", []string{"Cider"}), s.Card("c"))
	names, _ := search(t, s, Domain, "CIDER", 100)
	Equal(t, "by tool and by tag", names, "a b ")
	_, matches := search(t, s, "nowhere.example", "cider", 100)
	Equal(t, "problems", len(matches.Problems), 1)
}

func TestDevelopmentServerAnswersForItsRegistry(t *testing.T) {
	s := NewSite(t)
	s.Target = "localhost:3000"
	s.Put("http://localhost:3000"+model.AICatalogPath, jsonType,
		Catalog(Entry("find", doc.TypeRegistry, Home+"/find")).String())
	s.Put("http://localhost:3000/find/search", jsonType, `{"results":[{"identifier":"draft"}]}`)
	session := open(t, s)
	session.Search(Node(t, await(t, session, errorsAre(0)), "find"), "pears")
	Node(t, await(t, session, func(r *model.Report) bool { return len(r.Nodes) == 3 }), "draft")
	Equal(t, "searches of the live site", len(s.Requests(Home+"/find/search")), 0)
}

func TestSessionShowsResultsAsEntries(t *testing.T) {
	s := NewSite(t)
	s.Card("r")
	s.List(registry(s, func(token string) string { return pick(token == "", "1", "") }))
	session := open(t, s)
	find := Node(t, await(t, session, errorsAre(0)), "find")
	session.Search(find, "pears")
	report := await(t, session, func(r *model.Report) bool { return len(r.Nodes) == 4 })
	Equal(t, "a result", Node(t, report, "r").Kind, doc.KindServerCard)
	Equal(t, "a referral", Node(t, report, "itself").Kind, doc.KindRegistry)
	session.SearchMore(find)
	Expect(t, await(t, session, func(r *model.Report) bool { return len(r.Nodes) == 5 }),
		"error dead-url on r1 (external)")
}
