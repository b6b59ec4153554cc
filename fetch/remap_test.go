package fetch_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/cardwalk/cardwalk/fetch"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
)

func remaps(t *testing.T, typed ...string) (all web.Remaps) {
	for _, one := range typed {
		remap, err := fetch.ParseRemap(one)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, remap)
	}
	return all
}

func TestRemapSwapsAPrefix(t *testing.T) {
	all := remaps(t, "a.example=localhost:1", "https://a.example/v1=localhost:2/rpc",
		"https://a.example/dir/=localhost:3/x", "b.example/v1=localhost:4")
	for url, want := range map[string]string{
		"https://a.example/":              "http://localhost:1/",
		"https://a.example/c.json?x=../y": "http://localhost:1/c.json?x=../y",
		"https://a.example/v1":            "http://localhost:2/rpc",
		"https://a.example/v1/card":       "http://localhost:2/rpc/card",
		"https://a.example/dir/card":      "http://localhost:3/x/card",
		"https://b.example/v1/card":       "http://localhost:4/card",
		"https://b.example/v10":           "http://localhost:4/0",
		"https://b.example/v1/%2e%2e/x":   "",
		"https://b.example/v1/..;/x":      "",
		"https://a.example.org/":          "",
		"https://a.example:8443/":         "",
		"http://a.example/":               "",
	} {
		got, _ := all.Apply(url)
		Equal(t, url, got, want)
	}
	for _, bad := range []string{
		"", "a.example", "a.example=", "=b.example", "a.example=ftp://b", "a.example=http://u:opensesame@b",
		"a.example/?x=1=b",
	} {
		_, err := fetch.ParseRemap(bad)
		Equal(t, "refuses "+bad, err != nil && !strings.Contains(err.Error(), "opensesame"), true)
	}
}

func TestRemapKeepsThePublicURL(t *testing.T) {
	const dev, api = "http://localhost:4000", "https://api.example"
	s := NewSite(t)
	inside := intranet(s)
	s.Options.Probe = true
	s.Options.Remaps = remaps(t, api+"="+dev+"/base", Home+"/mcp="+dev+"/rpc", "gone.example=nowhere.example")
	s.Handle(dev+"/rpc", mcpHandler(true, "pick").ServeHTTP)
	s.Handle(dev+"/base/old", Redirect(dev+"/base/card"))
	s.Handle(dev+"/base/card", Sound)
	s.Put(dev+"/base/list", catalogType, Catalog(Entry("inside", mcpType, inside)).String())
	s.List(Entry("card", mcpType, api+"/old"), Entry("list", catalogType, api+"/list"),
		Entry("gone", mcpType, "https://gone.example/a"))
	report := s.Check()
	Expect(t, report, "error private-address on inside (external)",
		"error dead-url on gone|remapped to https://nowhere.example/a")
	Equal(t, "where the card is said to be", Node(t, report, "card").Document.URL, api+"/card")
	Equal(t, "tools", Node(t, report, "card").ItemCount(), 1)
}

func TestRemapGoesBeforeTheStandInAndWorksOffline(t *testing.T) {
	s := NewSite(t)
	s.Options.Offline, s.Options.Remaps = true, remaps(t, Home+"/api/=localhost:4000", Home+"/far/=cdn.example")
	s.Handle("http://localhost:4000/card", Sound)
	s.Handle("https://cdn.example/card", Sound)
	s.Target = Files(t, model.AICatalogPath,
		Catalog(Entry("near", mcpType, Home+"/api/card"), Entry("far", mcpType, Home+"/far/card")).String())
	report := s.Check()
	Expect(t, report)
	Equal(t, "states", states(report, "near")+states(report, "far"), "[ok:1][skipped:1]")
}

func TestRemapTakesCredentialsToNoOtherMachine(t *testing.T) {
	s := NewSite(t)
	s.Options.Header = http.Header{"X-Key": {"opensesame"}}
	s.Options.Remaps = remaps(t, Home+"/near/=localhost:4000/near/", Home+"/far/=cdn.example",
		"api.example=localhost:4000/theirs/")
	s.Handle("https://cdn.example/card", Sound)
	s.List(Entry("near", mcpType, Home+"/near/card"), Entry("far", mcpType, Home+"/far/card"),
		Entry("theirs", mcpType, "https://api.example/card"))
	s.Check()
	for url, want := range map[string]string{
		"http://localhost:4000/near/card": "opensesame", "https://cdn.example/card": "",
		"http://localhost:4000/theirs/card": "",
	} {
		Equal(t, "the key at "+url, s.Requests(url)[0].Get("X-Key"), want)
	}
}
