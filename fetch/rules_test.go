package fetch_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/rules"
)

func pick[T any](broken bool, bad, good T) T {
	if broken {
		return bad
	}
	return good
}

func digestOf(body string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(body))) }

// member builds a site whose one entry has a member that is bad, or nearly so.
func member(name string, bad, good any) func(testing.TB, *Site, bool) {
	return func(_ testing.TB, s *Site, broken bool) { s.List(s.Card("a").Set(name, pick(broken, bad, good))) }
}

func root(bad, good func(catalog JSON) string) func(testing.TB, *Site, bool) {
	return func(_ testing.TB, s *Site, broken bool) {
		s.Put(CatalogURL, jsonType, pick(broken, bad, good)(Catalog(s.Card("a"))))
	}
}

func setting(name string, value any) func(JSON) string {
	return func(j JSON) string { return j.Set(name, value).String() }
}

func replacing(old, with string) func(JSON) string {
	return func(j JSON) string { return strings.Replace(j.String(), old, with, 1) }
}

func probing(bad, good http.HandlerFunc) func(testing.TB, *Site, bool) {
	return func(_ testing.TB, s *Site, broken bool) {
		s.Options.Probe = true
		s.Handle(Home+"/mcp", pick(broken, bad, good))
		s.Handle(Home+"/mcp/", good)
		s.List(s.Card("a"))
	}
}

func nested(s *Site, levels int) JSON {
	entry := s.Card("leaf")
	for level := levels; level > 0; level-- {
		entry = s.Doc(fmt.Sprint("level", level), catalogType, Catalog(entry))
	}
	return entry
}

// Each case builds a site that breaks one rule, or a near one that breaks none.
var ruleCases = map[string]func(t testing.TB, s *Site, broken bool){
	"error site-unreachable|403": func(_ testing.TB, s *Site, broken bool) {
		s.Handle(Home+"/*", Reply(403, "text/plain", ""))
		if !broken {
			s.List(s.Card("a"))
		}
	},
	"error no-catalog|ai-catalog.json (404)|ard.json (404)": func(_ testing.TB, s *Site, broken bool) {
		s.Put(Home+"/.well-known/"+pick(broken, "catalog.json", "ard.json"), jsonType, Catalog(s.Card("a")).String())
	},
	"error dead-pointer|robots.txt|404": func(_ testing.TB, s *Site, broken bool) {
		s.List(s.Card("a"))
		s.Put(Home+"/robots.txt", "text/plain", "Agentmap: "+pick(broken, Home+"/old.json", CatalogURL))
	},
	"warning catalogs-differ|:b": func(_ testing.TB, s *Site, broken bool) {
		s.List(s.Card("a"), s.Card("c"))
		s.Put(Home+model.ARDPath, jsonType, Catalog(s.Card("c"), s.Card(pick(broken, "b", "a"))).String())
	},
	"note single-path|ard.json": func(_ testing.TB, s *Site, broken bool) {
		s.List(s.Card("a"))
		s.Handle(Home+model.ARDPath, pick(broken, Reply(404, "text/plain", ""), Redirect(CatalogURL)))
	},
	"note unlisted-card|/.well-known/agent-card.json": func(_ testing.TB, s *Site, broken bool) {
		s.Put(Home+"/.well-known/agent-card.json", a2aType, AgentCard().String())
		s.List(pick(broken, s.Card("a"), Entry("a", a2aType, Home+"/.well-known/agent-card.json")))
	},
	"warning missing-cors on a|_headers": func(_ testing.TB, s *Site, broken bool) {
		mediaType, card := pick(broken, mcpType, a2aType), pick(broken, ServerCard(), AgentCard())
		s.List(s.Behind("a", Reply(200, mediaType, card.String(), "Access-Control-Allow-Origin:", "Server: Netlify")).
			Set("type", mediaType))
	},
	"error html-response on a|/entries/0/url|catch-all": func(_ testing.TB, s *Site, broken bool) {
		s.List(s.Behind("a", Reply(200, "text/html", Page)).Set("type", pick(broken, mcpType, "text/html")))
	},
	"error invalid-json|trailing comma": root(replacing(`"1.0"`, `"1.0",`), replacing(`"1.0"`, `"1.0", "x": ",}"`)),
	"warning byte-order-mark":           root(replacing("{", "\ufeff{"), replacing("Orchard", "\ufeffOrchard")),
	"warning duplicate-key on a|\"type\"": root(replacing(`"type"`, `"type": "x/y", "\u0074ype"`),
		replacing(`"type"`, `"Type": "x/y", "type"`)),
	"error over-limit|128 levels": root(replacing(`"1.0"`, `"1.0", "x": `+strings.Repeat("[", 128)+
		strings.Repeat("]", 128)),
		replacing(`"1.0"`, `"1.0", "x": `+strings.Repeat("[", 127)+strings.Repeat("]", 127))),
	"error not-a-catalog|\"services\"":  root(replacing("entries", "services"), setting("services", []string{})),
	"error missing-spec-version":        root(setting("specVersion", nil), setting("specVersion", "0.9")),
	"warning missing-host":              root(setting("host", nil), setting("host", JSON{"displayName": "Orchard"})),
	"warning empty-catalog|/entries":    root(setting("entries", []JSON{}), setting("collections", []JSON{})),
	"error missing-field on a|\"type\"": member("type", nil, strings.ToUpper(mcpType)+"; v=1"),
	"warning misspelt-member on a|\"description\"": func(_ testing.TB, s *Site, broken bool) {
		s.List(s.Card("a").Set(pick(broken, "descriptiom", "date"), "Pears."))
	},
	"error url-or-data on a|both":    member("data", ServerCard(), (*JSON)(nil)),
	"error wrong-value on a|/tags/1": member("tags", []any{"fruit", 7}, []string{}),
	"note identifier-format on a": member("identifier", "urn:air:no-name",
		"urn:air:orchard.example:a:b"),
	"warning outdated-spelling on a|urn:air:orchard.example:a": member("identifier", "urn:ai:orchard.example:a",
		"urn:air:ai:a"),
	"note representative-queries on a|6": member("representativeQueries",
		strings.Fields("a b c d e f"), strings.Fields("a b c d e")),
	"warning relative-url on a|" + At("a"): member("url", "../files/a.json",
		" HTTPS://Orchard.example:443/files/a.json#top"),
	"warning card-drift on a|3.1.0": member("version", "3.0.0", "v3.1.0"),
	"error dead-url on a|404":       member("url", At("b"), At("a")+"?v=2"),
	"error digest-mismatch on a|" + digestOf(ServerCard().String()): member("digest", digestOf("old"),
		digestOf(ServerCard().String())),
	"error identity-mismatch on a|thief.example": member("trustManifest",
		JSON{"identity": "did:web:thief.example"}, JSON{"identity": "spiffe://trust.orchard.example/a"}),
	"warning missing-display-name on example.orchard/harvest": member("displayName", nil, "a"),
	"warning unknown-type on a|" +
		mcpType: member("type", "application/mcp-server-cards+json", mcpType),
	"error duplicate-identifier on b": func(_ testing.TB, s *Site, broken bool) {
		first := Inline("a", jsonType, JSON{}).Set("version", "1")
		s.List(first, first.Set("displayName", "b", "version", pick[any](broken, nil, "2")))
	},
	"warning insecure-url on a|https://cdn.example/a": func(_ testing.TB, s *Site, broken bool) {
		url := pick(broken, "http", "https") + "://cdn.example/a"
		s.Handle(url, Sound)
		s.List(Entry("a", mcpType, url))
	},
	"warning staging-host on a": func(_ testing.TB, s *Site, broken bool) {
		url := "https://" + pick(broken, "api-staging", "backstage") + ".orchard.example/a"
		s.Handle(url, Sound)
		s.List(Entry("a", mcpType, url))
	},
	"warning cycle on again": func(_ testing.TB, s *Site, broken bool) {
		shared := s.Doc("shared", catalogType, Catalog(s.Card("a")))
		s.List(shared,
			s.Doc("team", catalogType, Catalog(Entry("again", catalogType, pick(broken, CatalogURL, At("shared"))))))
	},
	"warning too-deep on level5": func(_ testing.TB, s *Site, broken bool) { s.List(nested(s, pick(broken, 6, 4))) },
	"warning unverified on a|--header": func(_ testing.TB, s *Site, broken bool) {
		s.List(s.Behind("a", pick(broken, Reply(401, jsonType, "{}"), Sound)))
	},
	"error private-address on a|10.1.2.3|--allow-private": func(_ testing.TB, s *Site, broken bool) {
		s.Addresses["inside.example"] = pick(broken, "10.1.2.3", "172.32.0.1")
		s.Handle("https://inside.example/a", Sound)
		s.List(Entry("a", mcpType, "https://inside.example/a"))
	},
	"warning only-live on a|files/a.json": func(t testing.TB, s *Site, broken bool) {
		s.Target = Files(t, model.AICatalogPath, Catalog(s.Card("a")).String(),
			pick(broken, "other.json", "files/a.json"), ServerCard().String())
	},
	"warning missing-file on a|files/a.json": func(t testing.TB, s *Site, broken bool) {
		s.Options.Offline = true
		catalog := Catalog(s.Card("a")).String()
		s.Target = Files(t, model.AICatalogPath, catalog, pick(broken, "other.json", "files/a.json"),
			ServerCard().String())
	},
	"warning served-type on a|ForceType " + mcpType: func(_ testing.TB, s *Site, broken bool) {
		s.List(s.Behind("a",
			Reply(200, pick(broken, jsonType, mcpType+";charset=utf-8"), ServerCard().String(), "Server: Apache/2.4")))
	},
	"warning repository-page on " +
		"a|https://raw.githubusercontent.com/o/r/main/SKILL.md": func(_ testing.TB, s *Site, broken bool) {
		url := "https://github.com/o/r" + pick(broken, "/blob/main/SKILL.md", "")
		s.Put(url, "text/html", Page)
		s.List(Entry("a", pick(broken, "text/markdown", "text/html"), url))
	},
	"error content-mismatch on a|an A2A agent card": func(_ testing.TB, s *Site, broken bool) {
		s.List(s.Doc("a", mcpType, pick(broken, AgentCard(), JSON{"name": "home-made", "serverUrl": Home + "/mcp"})))
	},
	"warning invalid-card on a|\"version\", \"description\"": func(_ testing.TB, s *Site, broken bool) {
		s.List(s.Doc("a", mcpType, pick(broken, ServerCard().Set("version", nil, "description", nil),
			ServerCard().Set("title", nil, "icons", []JSON{}))))
	},
	"warning placeholder on a|urn:air:orchard.example:a": member("identifier", "urn:air:your-domain.com:a",
		"urn:air:yourself.example:a"),
	"note unresolved-identity|did.json|404": func(_ testing.TB, s *Site, broken bool) {
		s.Put(CatalogURL, jsonType, Catalog(s.Card("a")).Set("host", JSON{
			"displayName": "Orchard", "identifier": ourDID,
		}).String())
		s.Put(Home+pick(broken, "", "/.well-known")+"/did.json", jsonType, JSON{"id": ourDID}.String())
	},
	"error invalid-skill on a|front matter": func(_ testing.TB, s *Site, broken bool) {
		const skillType = "application/agent-skills+md"
		s.Put(At("a"), skillType, pick(broken, "", "---\nname: graft\ndescription: Joins trees.\n---\n")+"# Graft")
		s.List(Entry("a", skillType, At("a")))
	},
	"error dead-endpoint on a|/mcp": func(_ testing.TB, s *Site, broken bool) {
		s.Options.Probe = true
		s.Handle(Home+pick(broken, "/elsewhere", "/mcp"), streamable())
		s.List(s.Card("a"))
	},
	"error endpoint-redirect on a|/mcp/":  probing(redirected(301, "/mcp/"), streamable()),
	"error broken-session on a|session":   probing(spoiled(stateful(), "tools/list", status(404)), stateful()),
	"warning wrong-protocol on a|\"sse\"": probing(overSSE(), streamable()),
	"error invalid-tool on a|inputSchema": probing(listing(JSON{"name": "pick"}), listing(tool("pick"))),
	"warning broken-sign-in on a|WWW-Authenticate": probing(status(401),
		Reply(401, jsonType, "{}", "WWW-Authenticate: Basic")),
	"error bad-signature on a|does not verify": func(t testing.TB, s *Site, broken bool) {
		card := signedByAgentSDK(t, s, AgentCard())
		s.List(s.Doc("a", a2aType, card.Set("version", pick(broken, "1.0.1", "1.0.0"))))
	},
	"warning unverified-signature on a|keys.json": func(t testing.TB, s *Site, broken bool) {
		s.List(s.Doc("a", a2aType, signedByAgentSDK(t, s, AgentCard())))
		if broken {
			s.Handle(Home+"/keys.json", Reply(404, "text/plain", ""))
		}
	},
}

func ruleOf(want string) string {
	return strings.FieldsFunc(want, func(r rune) bool { return r == ' ' || r == '|' })[1]
}

func TestEachRuleFiresAndStaysQuiet(t *testing.T) {
	for want, build := range ruleCases {
		t.Run(ruleOf(want), func(t *testing.T) {
			broken, near := NewSite(t), NewSite(t)
			build(t, broken, true)
			Expect(t, broken.Check(), want)

			build(t, near, false)
			report := near.Check()
			Expect(t, report)
			if slices.ContainsFunc(report.Findings, func(f *model.Finding) bool { return f.Rule.ID == ruleOf(want) }) {
				t.Errorf("it fires on the near site:\n%s", Describe(report))
			}
		})
	}
}

func TestEachRuleHasACase(t *testing.T) {
	covered := map[string]bool{}
	for want := range ruleCases {
		covered[ruleOf(want)] = true
	}
	for _, r := range rules.All {
		Equal(t, r.ID+" has a case", covered[r.ID], true)
	}
}

func TestVerdicts(t *testing.T) {
	for name, c := range map[string]struct {
		path, mediaType string
		change          func(catalog, entry JSON) JSON
		want            string
		findings        []string
	}{
		"sound":              {model.AICatalogPath, jsonType, nil, "pass pass pass", nil},
		"its own media type": {model.AICatalogPath, catalogType, nil, "pass pass fail", nil},
		"only ard.json": {
			model.ARDPath, jsonType, func(c, _ JSON) JSON { return c.Set("specVersion", nil, "host", nil) },
			"fail pass fail", []string{"note missing-spec-version", "note missing-host"},
		},
		"a bare identifier": {model.AICatalogPath, jsonType, func(_, e JSON) JSON {
			return Catalog(e.Set("identifier", "a"))
		}, "pass fail pass", nil},
		"the first draft": {model.AICatalogPath, jsonType, func(_, e JSON) JSON {
			return Catalog(e.Set("type", nil, "mediaType", mcpType))
		},
			"pass fail fail", []string{"warning outdated-spelling on a|/entries/0/mediaType"}},
		"no name under ARD": {model.ARDPath, jsonType, func(_, e JSON) JSON {
			return Catalog(e.Set("displayName", nil))
		},
			"fail fail fail", []string{"error missing-display-name on example.orchard/harvest"}},
		"no name in 0.9": {model.AICatalogPath, jsonType, func(_, e JSON) JSON {
			return Catalog(e.Set("displayName", nil)).Set("specVersion", "0.9")
		}, "pass fail fail", nil},
		"a dead link": {
			model.AICatalogPath, jsonType, func(_, e JSON) JSON { return Catalog(e.Set("url", At("gone"))) },
			"pass pass pass", []string{"error dead-url on a"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := NewSite(t)
			catalog := Catalog(s.Card("a"))
			if c.change != nil {
				catalog = c.change(catalog, s.Card("a"))
			}
			s.Put(Home+c.path, c.mediaType, catalog.String())
			report := s.Check()
			Expect(t, report, c.findings...)
			Equal(t, "verdicts", Verdicts(report), c.want)
		})
	}
}

func TestAVersionMayStartWithV(t *testing.T) {
	s := NewSite(t)
	s.List(s.Doc("a", mcpType, ServerCard().Set("version", "1.2.0")).Set("version", "v1.2.0"))
	Expect(t, s.Check())
}
