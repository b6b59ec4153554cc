package compose_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"pgregory.net/rapid"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/compose"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/author"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
)

func TestMain(m *testing.M) {
	Seed()
	m.Run()
}

func conforms(dialect string, document []byte) error {
	text, err := author.Schema(dialect)
	var schema jsonschema.Schema
	var instance any
	err = errors.Join(err, json.Unmarshal(text, &schema), json.Unmarshal(document, &instance))
	if err != nil {
		return err
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return err
	}
	return resolved.Validate(instance)
}

func TestSchemasAgreeWithTheRules(t *testing.T) {
	older := JSON{
		"$schema": "x/mcp-server-card/v1.json", "version": "1.0", "protocolVersion": "2025-06-18",
		"serverInfo": JSON{"name": "a", "version": "1"}, "transport": JSON{"type": "stdio"}, "capabilities": JSON{},
	}
	samples := map[string]JSON{
		"current": ServerCard(), "community": CommunityCard("pick"), "sep-1649": older, "a2a-1.0": AgentCard(),
		"catalog": Catalog(Inline("a", "application/json", JSON{})),
		"server-json": ServerCard().Set("$schema", nil, "packages", []JSON{
			{"registryType": "npm", "identifier": "a", "transport": JSON{"type": "stdio"}},
		}),
		"a2a-0.3": AgentCard().Set("supportedInterfaces", nil, "url", Home, "protocolVersion", "0.3.0"),
	}
	lacks := func(f *model.Finding) bool { return f.Severity >= rules.Warning || f.Variant == "absent" }
	o := NewSite(t).Start()
	for _, dialect := range author.Dialects() {
		for _, without := range []string{"", "version", "description", "specVersion"} {
			text := samples[dialect].Set(without, nil).String()
			report := fetch.Check(t.Context(), fetch.TextTarget("-", strings.NewReader(text)), o)
			Equal(t, dialect+" without "+without+" fits its schema", conforms(dialect, []byte(text)) == nil,
				!slices.ContainsFunc(report.Findings, lacks))
		}
	}
}

func mostly(usual string) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		if rapid.IntRange(0, 7).Draw(t, "odd") == 7 {
			return rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
				"", "^1.0", "http://orchard.example/", "https://localhost/", "https://staging.orchard.example/",
			})).Draw(t, "value")
		}
		return usual
	})
}

func TestWhateverCardIsWrittenIsSound(t *testing.T) {
	o, written := NewSite(t).Start(), 0
	rapid.Check(t, func(r *rapid.T) {
		draw := func(usual string) string { return mostly(usual).Draw(r, usual) }
		card := author.Card{
			Dialect: author.Current, Name: draw("example.orchard/a"), Description: draw("Picks."),
			Version: draw("1.2.3"), URL: draw(Home + "/mcp"), Repository: draw("https://github.com/o/r"),
		}
		if rapid.Bool().Draw(r, "community") {
			card.Dialect = author.Community
			card.Tools = []author.Tool{{Name: draw("pick"), Description: draw("Picks one.")}}
			card.Pricing = draw("free")
		}
		result, err := compose.Card(t.Context(), card, "", o)
		if _, named := errors.AsType[*author.FieldError](err); named {
			return
		}
		report := fetch.Check(t.Context(), fetch.TextTarget("-", bytes.NewReader(result.JSON)), o)
		err = errors.Join(err, conforms(card.Dialect, result.JSON))
		if err != nil || report.Counts.Problems() > 0 || report.Nodes[0].Kind != doc.KindServerCard {
			r.Fatalf("%v\n%s\n%s", err, result.JSON, Describe(report))
		}
		written++
	})
	Equal(t, "a fair share of the cards was written", written > 20, true)
}

func TestWhateverCatalogIsWrittenIsSound(t *testing.T) {
	s := NewSite(t)
	o := s.Start()
	o.Origin = Home + "/"
	rapid.Check(t, func(r *rapid.T) {
		files := []string{
			"package.json", `{"name":"site"}`, "bad.json", AgentCard().Set("supportedInterfaces", nil).String(),
		}
		want := rapid.IntRange(1, 6).Draw(r, "documents")
		for i := range want {
			name := rapid.OneOf(rapid.Just("same"), rapid.StringMatching(`[a-zé林 /:%"]{1,8}`)).Draw(r, "name") + "x"
			dir := fmt.Sprint(rapid.StringMatching(`[a-zé #%?]{0,3}`).Draw(r, "folder"), i, "/")
			files = append(files, rapid.SampledFrom([][]string{
				{dir + "a.json", AgentCard().Set("name", name, "version", dir).String()},
				{dir + "b.json", ServerCard().Set("title", name, "description", dir).String()},
				{dir + "SKILL.md", fmt.Sprintf("---\nname: same\ndescription: %q\n---\n", name+dir)},
				{dir + "api.yaml", fmt.Sprintf("openapi: 3.1.0\ninfo: {title: %q, version: %q}\n", name, dir)},
				{dir + "llms.txt", "# " + name + "\n> " + dir},
			}).Draw(r, "file")...)
		}
		result, err := compose.Catalog(t.Context(), fetch.ParseTarget(Files(t, files...)), "", o)
		err = errors.Join(err, conforms("catalog", result.JSON))
		if err != nil {
			r.Fatal(err, result.Remarks)
		}
		var catalog struct{ Entries []struct{ URL, Type string } }
		_ = json.Unmarshal(result.JSON, &catalog)
		for _, e := range catalog.Entries { // served as declared
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, e.URL, nil)
			for i := 0; i < len(files); i += 2 {
				if "/"+files[i] == request.URL.Path {
					s.Put(Home+request.URL.Path, e.Type, files[i+1])
				}
			}
		}
		s.Put(CatalogURL, "application/json", string(result.JSON))
		s.Put(Home+model.ARDPath, "application/json", string(result.JSON))
		if report := s.Check(); report.Counts.Problems() > 0 || Verdicts(report) != "pass pass pass" ||
			len(report.Nodes) != want+1 {
			r.Fatalf("%s\n%s", Verdicts(report), Describe(report))
		}
	})
}

func TestCatalogOfALiveSite(t *testing.T) {
	s := NewSite(t)
	s.Put(Home+"/*", "text/html", Page)
	for _, name := range []string{"agent-card", "agent"} {
		s.Put(Home+"/.well-known/"+name+".json", "application/json", AgentCard().String())
	}
	result, err := compose.Catalog(t.Context(), fetch.ParseTarget(Domain), "Orchard", s.Start())
	Equal(t, "error", err, nil)
	Equal(t, "entries", strings.Count(string(result.JSON), `"urn:air:orchard.example:agent:pruner`), 1)
	Equal(t, "queries from examples", strings.Contains(string(result.JSON), "which branch goes"), true)
	Equal(t, "the host's fault is mentioned",
		strings.Contains(fmt.Sprint(result.Remarks), "served as application/json"), true)
}

func TestCardFromARunningServer(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "Cider Press", Version: "2.0.1"}, nil)
	server.AddTool(&mcp.Tool{
		Name: "press", Description: "Presses.", InputSchema: &jsonschema.Schema{Type: "object"},
	}, nil)
	s := NewSite(t)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{DisableLocalhostProtection: true})
	s.Handle(Home+"/mcp", handler.ServeHTTP)
	s.Handle("http://localhost:3000/mcp", handler.ServeHTTP)
	write := func(card author.Card, endpoint string) string {
		result, err := compose.Card(t.Context(), card, endpoint, s.Start())
		return strings.Join(strings.Fields(fmt.Sprint(string(result.JSON), err)), " ")
	}
	Equal(t, "current", write(author.Card{Description: "Cider."}, Home+"/mcp?key=secret"),
		`{ "$schema": "`+doc.ServerCardSchema+
			`", "name": "example.orchard/cider-press", "description": "Cider.", "version": "2.0.1", "remotes": `+
			`[ { "type": "streamable-http", "url": "`+Home+`/mcp" } ] } <nil>`)
	Equal(t, "community, from a private endpoint",
		write(author.Card{Dialect: author.Community, Description: "Cider."}, "localhost:3000/mcp"),
		`{ "name": "Cider Press", "description": "Cider.", "version": "2.0.1", "tools": [ { "name": "press", `+
			`"description": "Presses." } ], "transport": "http" } <nil>`)
	Equal(t, "nothing is invented", write(author.Card{}, "localhost:3000/mcp"),
		"name, description: required, and not given")
}
