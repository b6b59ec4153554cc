package fetch_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cardwalk/cardwalk/fetch"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
)

func TestFolderFindsItsOrigin(t *testing.T) {
	card := ServerCard().String()
	for name, c := range map[string]struct {
		links            []string
		host, flag, want string
	}{
		"by its links": {
			[]string{"https://me.github.io/repo/cards/a.json"}, "elsewhere.example", "", "https://me.github.io/repo/",
		},
		"by its host": {
			[]string{"https://partner.example" + model.AICatalogPath}, "did:web:orchard.example:shop", "",
			Home + "/shop/",
		},
		"by the flag": {
			[]string{Home + "/cards/a.json"}, Domain, "https://shop.example/", "https://shop.example/",
		},
		"never a code host": {
			[]string{"https://raw.githubusercontent.com/o/r/main/cards/a.json"}, "github.com", "", "",
		},
		"by the most links": {
			[]string{
				"https://a.example/cards/a.json", "https://b.example/cards/a.json", "https://b.example/cards/b.json",
			}, "a.example", "", "https://b.example/",
		},
		"by its host on tie": {
			[]string{"https://a.example/cards/a.json", "https://b.example/cards/b.json"}, "b.example", "",
			"https://b.example/",
		},
	} {
		var entries []JSON
		for _, link := range c.links {
			entries = append(entries, Entry(link, mcpType, link).Set("identifier", link))
		}
		s := NewSite(t)
		s.Options.Origin = c.flag
		s.Target = Files(t, model.AICatalogPath, Catalog(entries...).Set("host",
			JSON{"displayName": "x", "identifier": c.host}).String(), "cards/a.json", card, "cards/b.json", card)
		Equal(t, name, s.Check().Origin, c.want)
	}
}

func TestFolderAnswersForItsSite(t *testing.T) {
	s := NewSite(t)
	s.List(s.Card("live"))
	project := Files(t, "secret.json", ServerCard().String(), "dist/v2/moved.json", ServerCard().String(),
		"dist/files/here.json", ServerCard().String(),
		"dist/index.html", `<link rel="ai-catalog" href="`+CatalogURL+`">`,
		"dist"+model.AICatalogPath, Catalog(Entry("here", mcpType, At("here")), Entry("moved", mcpType, At("moved")),
			Entry("live", mcpType, At("live")),
			Entry("linked", mcpType, Home+"/link.json"), Entry("climbing", mcpType,
				Home+"/a/%2E%2E/%2E%2E/secret.json"), Entry("relative", mcpType, "../../../secret.json")).String())
	if err := os.Symlink("../secret.json", filepath.Join(project, "dist/link.json")); err != nil {
		t.Fatal(err)
	}
	for _, target := range []string{"dist", "dist/.well-known", "dist" + model.AICatalogPath} {
		s.Target = filepath.Join(project, target)
		report := s.Check()
		Expect(t, report, "error dead-url on moved|"+filepath.Join("dist", "v2", "moved.json"),
			"warning only-live on live",
			"error dead-url on linked", "error dead-url on climbing", "error dead-url on relative",
			"warning relative-url on relative")
		Equal(t, "verdicts", Verdicts(report), "pass pass unknown")
	}
	Equal(t, "live requests for discovery and for what is here",
		len(s.Requests(CatalogURL))+len(s.Requests(Home+"/"))+len(s.Requests(At("here"))), 0)

	s.Options.Offline = true
	report := s.Check()
	Expect(t, report, "warning relative-url on relative",
		"warning missing-file on moved|"+filepath.Join("dist", "v2", "moved.json"),
		"warning missing-file on live|there is no file", "warning missing-file on linked",
		"warning missing-file on climbing", "warning missing-file on relative")
	Equal(t, "offline", Node(t, report, "live").State, model.Skipped)

	s.Target = project
	Expect(t, s.Check(), "error no-catalog|"+filepath.Join(project, "dist"))
}

func TestFolderWithOnlyAPointer(t *testing.T) {
	s := NewSite(t)
	s.Target = Files(t, "robots.txt", "Agentmap: "+At("list"), "files/list.json",
		Catalog(Entry("a", mcpType, At("a"))).String(), "files/a.json", ServerCard().String())
	report := s.Check()
	Expect(t, report)
	Equal(t, "origin", report.Origin, Home+"/")

	robots := filepath.Join(s.Target, "robots.txt")
	Write(t, robots, "\nAgentmap: "+At("gone"))
	report = s.Check()
	Expect(t, report, "error dead-pointer|gone.json")
	Equal(t, "the file to edit", report.Findings[0].In.Path, robots)
	Equal(t, "its line", report.Findings[0].At.Line, 2)
}

func TestDevelopmentServer(t *testing.T) {
	const dev = "http://localhost:3000"
	s := NewSite(t)
	s.Target, s.Options.Header = "localhost:3000", http.Header{"X-Key": {"opensesame"}}
	s.Put(dev+"/*", "text/html", Page)
	s.Handle(dev+"/files/here.json", Sound)
	s.Put(dev+model.AICatalogPath, jsonType,
		Catalog(Entry("here", mcpType, At("here")), s.Card("live"), Entry("nowhere", mcpType, At("nowhere"))).String())
	Expect(t, s.Check(), "warning only-live on live", "error html-response on nowhere")
	Equal(t, "requests for one file", len(s.Requests(dev+"/files/here.json")), 1)
	Equal(t, "the header at the inferred origin", s.Requests(At("live"))[0].Get("X-Key"), "")
}

func TestOfflineStillSeesAPrivateAddress(t *testing.T) {
	s := NewSite(t)
	s.Options.Offline = true
	s.Target = Files(t, model.AICatalogPath, Catalog(Entry("a", mcpType, "https://10.0.0.5/a")).String())
	Expect(t, s.Check(), "error private-address on a")
	s.Options.AllowPrivate = true
	Equal(t, "with the guard off", Node(t, s.Check(), "a").Why, "offline")
}

func TestLoneDocuments(t *testing.T) {
	s := NewSite(t)
	check := func(text string) *model.Report {
		return fetch.Check(t.Context(), fetch.TextTarget("-", strings.NewReader(text)), s.Start())
	}
	report := check(AgentCard().Set("skills", nil).String())
	Expect(t, report, `warning invalid-card|"skills"`)
	Equal(t, "verdicts", Verdicts(report), "unknown unknown unknown")
	Expect(t, check(""), "error invalid-json|empty")
	Expect(t, check(Page), "error html-response")
	Expect(t, check("[]"), "error not-a-catalog|an array")
	Expect(t, check(Catalog(Entry("a", mcpType, "/etc/hostname")).String()), "warning relative-url on a")
	s.Target = filepath.Join(t.TempDir(), "gone.json")
	Expect(t, s.Check(), "error site-unreachable|there is no file")
}

func TestOriginIsTakenFromIdentifiersLastOfAll(t *testing.T) {
	for publishers, want := range map[string]string{
		"new.example":                         "https://new.example/",
		"new.example other.example":           "",
		"New.example new.example our.example": "https://new.example/",
		"github.com":                          "",
		"acme":                                "",
	} {
		var entries []JSON
		for i, publisher := range strings.Fields(publishers) {
			entries = append(entries, Entry("a", mcpType, "https://new.example/a.json").
				Set("identifier", fmt.Sprint("urn:air:", publisher, ":a", i)))
		}
		s := NewSite(t)
		s.Target = Files(t, model.AICatalogPath, Catalog(entries...).Set("host", JSON{"displayName": "x"}).String())
		report := s.Check()
		Equal(t, publishers, report.Origin, want)
		Equal(t, "the row", Node(t, report, "a").Why, pick(want == "", "dead: no such host", "dead: no such file"))
	}
}

func TestOfflineMissesNoFileOfTheSite(t *testing.T) {
	const dev = "http://localhost:3000"
	s := NewSite(t)
	s.Options.Offline, s.Target = true, dev
	s.Put(dev+model.AICatalogPath, jsonType,
		Catalog(Entry("ours", mcpType, At("gone")), Entry("theirs", mcpType, "https://partner.example/a")).String())
	Expect(t, s.Check(), "warning missing-file on ours|the development server lacks /files/gone.json")
}
