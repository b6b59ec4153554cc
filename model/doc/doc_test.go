package doc_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
)

func TestMain(m *testing.M) {
	Seed()
	m.Run()
}

const skill = "---\r\nname: graft\r\ndescription: >\r\n  Joins: two trees.\r\n---\r\n# Graft"

// Each body, and: kind, dialect, name, version, endpoints, items, labels of errors and warnings.
var samples = []struct{ body, want string }{
	{ServerCard().String(), "mcp-server-card|SEP-2127|example.orchard/harvest|3.1.0|https://orchard.example/mcp||"},
	{ServerCard().Set("version", "^3", "name", "harvest", "remotes", []JSON{{"type": "http", "url": "/mcp"}}).String(),
		"mcp-server-card|SEP-2127|harvest|^3|/mcp||invalid name,invalid version,invalid type,invalid url"},
	{`{"name":"a/b","description":"c","version":"1","packages":[{"registryType":"npm","identifier":"b"}]}`,
		"mcp-server-card|server.json|a/b|1|||card lacks packages[].transport"},
	{`{"version":"1.0","serverInfo":{"name":"a","version":"2"},"transports":[{"type":"sse","url":"/s"}],` +
		`"tools":["dynamic"]}`,
		"mcp-server-card|SEP-1649|a|2|/s||"},
	{`{"$schema":"https://a.example/mcp-server-card/v1.json","name":"a","capabilities":{"tools":["pick"]}}`,
		"mcp-server-card|SEP-1649|a|||pick|card lacks version, protocolVersion, serverInfo, transport"},
	{CommunityCard("pick").Set("auth_required", "no").String(),
		"mcp-server-card|the community format|harvest|3.1.0||pick|invalid auth_required"},
	{`{"name":"a","version":"one","url":"https://a.example","serverUrl":"https://a.example/mcp",` +
		`"transport":"streamable-http","tools":["pick"]}`,
		"mcp-server-card|home-made|a|one|https://a.example/mcp|pick|"},
	{`{"name":"a","tools":[],"transport":{"type":"http","url":"/m"},"endpoints":{"sse":"/s","docs":"/d"}}`,
		"mcp-server-card|home-made|a||/m,/s||"},
	{AgentCard().Set("url", Home+"/old").String(),
		"a2a-agent-card|A2A 1.0|Pruner|1.0.0|https://orchard.example/a2a,https://orchard.example/old|prune|"},
	{AgentCard().Set("supportedInterfaces", nil, "url", Home+"/a", "protocolVersion", "0.3.0").String(),
		"a2a-agent-card|A2A 0.3|Pruner|1.0.0|https://orchard.example/a|prune|"},
	{AgentCard().Set("supportedInterfaces", nil, "url", Home+"/a", "skills", []JSON{}).String(),
		"a2a-agent-card|A2A 0.2|Pruner|1.0.0|https://orchard.example/a||"},
	{`{"name":"a","skills":[{"id":"x"}],"url":"https://orchard.example/a"}`,
		"a2a-agent-card|A2A 0.2|a||https://orchard.example/a|x|card lacks description, version, capabilities, " +
			"defaultInputModes, defaultOutputModes, skills[].name, skills[].description, skills[].tags"},
	{`{"skills":[{"name":"graft","files":["SKILL.md"]}]}`, "skill-index|Agent Skills discovery 0.1||||graft|"},
	{`{"linkset":[{"anchor":"/","service-desc":[{"href":"/api.json"}]}]}`, "api-catalog|RFC 9727||||/api.json|"},
	{`{"swagger":"2.0","info":{"title":"A","version":"1"},"paths":{"/t":{"get":{},"parameters":[]}}}`,
		"openapi|OpenAPI 2.0|A|1||GET /t|"},
	{"# API\nopenapi: '3.1.0'\ninfo: {title: A, version: 1.10}\npaths:\n  /t:\n    post: {}\n",
		"openapi|OpenAPI 3.1.0|A|1.10||POST /t|"},
	{skill, "skill|SKILL.md|graft||||"},
	{zipped("SKILL.md", skill), "skill|skill archive|graft|||SKILL.md|"},
	{tarred("./SKILL.md", skill), "skill|skill archive|graft|||./SKILL.md|"},
	{"# Orchard\n> Fruit.\n## Docs\n- [Pears](/p.md): all of them\n", "other||Orchard|||Pears|"},
	{"\n<!-- built -->\n<HTML><title>A &amp; B</title>", "html||A & B||||"},
	{`{"name":"x","services":[{"href":"https://a.example/"}]}`, "other||x|||https://a.example/|"},
	{`{"jsonrpc":"2.0","error":{"code":-32000}}`, "mcp-endpoint||||||"},
	{"{\"entries\":[1],\"specVersion\":1,\"host\":\"M\xe9t\xe9o\"}",
		"catalog|AI Catalog 1|M\xe9t\xe9o||||wrong specVersion,wrong host,wrong entries,invalid JSON"},
	{`{"specVersion":"1.0","host":{"displayName":"A"},"entries":[{"identifier":"a","mediaType":"x/y",` +
		`"inline":{"entries":[]},"trustManifest":{"signature":"a..b"}}],"collections":[{"url":"/c"}]}`,
		"catalog|AI Catalog 1.0|A||||collections"},
}

func TestEachKindAndDialect(t *testing.T) {
	for _, sample := range samples {
		c, _ := doc.Read([]byte(sample.body), true)
		var endpoints, items, faults []string
		for _, e := range c.Endpoints {
			endpoints = append(endpoints, e.URL)
		}
		for _, item := range c.Items {
			items = append(items, item.Name)
		}
		for _, f := range slices.Concat(c.Faults, c.Spelling()) {
			if f.Severity >= rules.Warning {
				faults = append(faults, f.Label)
			}
		}
		got := []string{
			string(c.Kind), c.Dialect, c.Name, c.Version, strings.Join(endpoints, ","), strings.Join(items, ","),
			strings.Join(faults, ","),
		}
		Equal(t, fmt.Sprintf("%.80q", sample.body), strings.Join(got, "|"), sample.want)
	}
}

func allFaults(c *doc.Content) []rules.Fault {
	if c == nil {
		return nil
	}
	faults := slices.Concat(c.Faults, c.Syntax(), c.Spelling(), c.As(doc.KindServerCard).Faults,
		c.As(doc.KindAgentCard).Faults, c.As(doc.KindSkill).Faults)
	if c.Catalog != nil {
		for _, e := range c.Catalog.Entries {
			faults = slices.Concat(faults, e.Faults, allFaults(e.Inline()))
		}
	}
	return faults
}

func checkFaults(t interface{ Fatalf(string, ...any) }, raw []byte, whole bool) {
	c, text := doc.Read(raw, whole)
	for _, f := range append(allFaults(c), allFaults(doc.ReadInPage(text, [][2]int{{0, len(text)}}))...) {
		if f.At.Line < 1 || f.At.Column < 1 || f.At.Offset > len(text) || f.Message == "" ||
			f.Severity >= rules.Warning && f.Hint == "" {
			t.Fatalf("a fault without a place or words: %+v", f)
		}
	}
}

func TestAnyValueAnywhereIsSurvived(t *testing.T) {
	rich := Entry("a", doc.TypeCatalog, "/a").Set("digest", "sha256:0", "updatedAt", "now", "publisher",
		JSON{"identifier": "a"}, "trustManifests", []JSON{
			{"contributor": "c", "subject": JSON{}, "signature": JSON{"jws": "e30..a", "profile": "did-web-v1"}},
		})
	bodies := []string{
		Catalog(rich,
			Inline("b", doc.TypeAgentCard, AgentCard().Set("signatures", []JSON{{"protected": "e30"}}))).String(),
	}
	for _, sample := range samples {
		if sample.body[0] == '{' {
			bodies = append(bodies, sample.body)
		}
	}
	slices.Sort(bodies)
	rapid.Check(t, func(t *rapid.T) {
		text := []byte(rapid.SampledFrom(bodies).Draw(t, "body"))
		for range 12 {
			tree, _ := jsondoc.Parse(text)
			v := rapid.SampledFrom(slices.Collect(tree.Root().All())).Draw(t, "value")
			odd := rapid.SampledFrom([]string{"null", "7", `""`, "[]", "{}", "[null]", `[{}]`, `"\ud800"`, "true"}).
				Draw(t, "replacement")
			changed := slices.Concat(text[:v.Position().Offset], []byte(odd), text[v.End():])
			checkFaults(t, changed, true)
			if v.Pointer() != "" {
				text = changed
			}
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample.body), true)
	}
	f.Fuzz(func(t *testing.T, raw []byte, whole bool) { checkFaults(t, raw, whole) })
}

func TestOneEndpointUnderTwoSpellings(t *testing.T) {
	c, _ := doc.Read([]byte(`{"name":"a","tools":[],"url":"/m","transports":[{"type":"http","url":"/m"},
		{"type":"Streamable_HTTP","url":"/m"},{"type":"sse","url":"/m"}]}`), true)
	Equal(t, "endpoints", len(c.Endpoints), 2)
}

func TestOnlyAKnownBindingIsProbed(t *testing.T) {
	for binding, want := range map[string]model.Protocol{
		"JSON-RPC": model.A2AJSONRPC, "HTTP+JSON": model.A2AREST, "jsonrpc-over-websocket": "", "": "",
	} {
		c, _ := doc.Read([]byte(AgentCard().Set("supportedInterfaces",
			[]JSON{{"url": Home, "protocolBinding": binding}}).String()), true)
		Equal(t, binding,
			model.ViewEndpoint(c.Kind, c.Endpoints[0], &model.Document{Response: &model.Response{}}).Ref.Protocol, want)
	}
}

func TestInlineEntriesCountTowardsTheirDocument(t *testing.T) {
	inner := `{"type":"application/ai-catalog+json","data":{"entries":[` +
		strings.Repeat("{},", limits.Entries/2) + `{}]}}`
	c, _ := doc.Read([]byte(`{"entries":[`+inner+","+inner+"]}"), true)
	entries, _ := c.Catalog.Size()
	Equal(t, "entries", entries, 1000)
	Equal(t, "rule", c.Faults[len(c.Faults)-1].Rule, rules.OverLimit)
}
