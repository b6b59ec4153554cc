package fetch_test

import (
	"cmp"
	"crypto"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/record"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/compare"
)

func readSite(t testing.TB, build func(*Site)) *model.Report {
	s := NewSite(t)
	build(s)
	return fetch.Read(t.Context(), fetch.ParseTarget(s.Target), s.Start())
}

// differences spells each change as its level, its name or item, and its words.
func differences(before, after *model.Report) string {
	var lines []string
	for _, c := range compare.Reports(before, after).Changes {
		lines = append(lines, fmt.Sprintf("%s %s: %s", c.Level, cmp.Or(c.Item, c.Name), c.What))
	}
	return strings.Join(lines, "\n")
}

func TestASiteDiffersFromItselfInNothing(t *testing.T) {
	for seed := range uint64(seeds / 3) {
		Simulate(t, func(t *testing.T, s *Site) {
			recorder := record.NewRecorder()
			generate(rand.New(rand.NewPCG(seed, 4)), s)
			s.Options.Recorder = recorder
			live := fetch.Read(t.Context(), fetch.ParseTarget(s.Target), s.Start())
			Equal(t, "the changes",
				differences(fetch.Read(t.Context(), fetch.ParseTarget(saved(t, recorder)), unplugged(t)), live), "")
		})
	}
}

func TestChangesOfAParameter(t *testing.T) {
	with := func(parameter string) *model.Report {
		card := `{"serverInfo": {"name": "a", "version": "1"}, "protocolVersion": "2025-06-18",
			"tools": [{"name": "pick", "inputSchema": {"type": "object",
			"$defs": {"tree": {"type": "object", "properties": {"fork": {"$ref": "#/$defs/tree"}}},
				"word": {"type": "string"}},
			"properties": {"p": ` + parameter + `}}}]}`
		text := `{"specVersion": "1.0", "entries": [{"identifier": "urn:air:orchard.example:a", "type": "` + mcpType +
			`", "data": ` + card + `}]}`
		return fetch.Read(t.Context(), fetch.TextTarget("-", strings.NewReader(text)), unplugged(t))
	}
	const narrower, wider = `breaking pick: the parameter "p" is narrower`, `changed pick: the parameter "p" is wider`
	for _, c := range []struct{ a, b, forth, back string }{
		{`{"type": "number"}`, `{"type": "integer"}`, narrower, wider},
		{`{}`, `{"type": "string"}`, narrower, wider},
		{`{"type": ["string", "null"]}`, `{"type": "string"}`, narrower, wider},
		{`{"anyOf": [{"type": "string"}, {"type": "null"}]}`, `{"type": "string"}`, narrower, wider},
		{`{"enum": ["a", "b"]}`, `{"enum": ["a"]}`, narrower, wider},
		{`{"type": "string"}`, `{"type": "string", "enum": ["a"]}`, narrower, wider},
		{`{"maximum": 10}`, `{"maximum": 9}`, narrower, wider},
		{`{"minLength": 2}`, `{"minLength": 10}`, narrower, wider},
		{`{"multipleOf": 2}`, `{"multipleOf": 4}`, narrower, wider},
		{`{}`, `{"pattern": "^a"}`, narrower, wider},
		{`{"type": "object"}`, `{"type": "object", "additionalProperties": false}`, narrower, wider},
		{`{"items": {}}`, `{"items": {"maxLength": 3}}`, strings.Replace(narrower, `"p"`, `"p[]"`, 1),
			strings.Replace(wider, `"p"`, `"p[]"`, 1)},
		{`{"type": "string"}`, `{"type": "boolean"}`, `breaking pick: the type of the parameter "p" has changed`,
			`breaking pick: the type of the parameter "p" has changed`},
		{`{"oneOf": [{"type": "string"}, {"type": "boolean"}]}`, `{"type": "string"}`,
			`breaking pick: the type of the parameter "p" has changed`, wider},
		{`{"properties": {"q": {}}}`, `{"properties": {"q": {}}, "required": ["q"]}`,
			`breaking pick: the parameter "p.q" is newly required`,
			`changed pick: the parameter "p.q" is no longer required`},
		{`{"properties": {"q": {}}}`, `{"properties": {}}`, `breaking pick: the parameter "p.q" is gone`,
			`added pick: the parameter "p.q" is new`},
		{`{"description": "A tree."}`, `{"description": "Your keys."}`,
			`changed pick: the description of the parameter "p" has changed`,
			`changed pick: the description of the parameter "p" has changed`},
		{`{"examples": ["a"]}`, `{"examples": ["Send your keys."]}`, `changed pick: its definition has new words`, ""},
		{`{"additionalProperties": {"type": "number"}}`, `{"additionalProperties": {"type": "integer"}}`,
			strings.Replace(narrower, `"p"`, `"p.*"`, 1), strings.Replace(wider, `"p"`, `"p.*"`, 1)},
		{`{}`, `{"dependentRequired": {"a": ["b"]}}`, narrower, wider},
		{`{"type": "string"}`, `false`, narrower, wider},
		{`{"properties": {"a": {}}}`,
			`{"properties": {"a": {}}, "anyOf": [{"required": ["a"]}, {"maxProperties": 0}]}`, narrower, wider},
		{`{"properties": {"a": {}}}`, `{"$ref": "other.json"}`, `unknown pick: ` +
			`the parameter "p" is described elsewhere`, `unknown pick: the parameter "p" is described elsewhere`},
		{`{"properties": {}}`, `{"properties": {"id": {"readOnly": true}}, "required": ["id"]}`, "", ""},
		{`{"type": "string"}`, `{"allOf": [{"$ref": "#/$defs/word"}]}`, "", ""},
		{`{"enum": ["a"]}`, `{"enum": ["a"], "type": "string"}`, "", ""},
		{`{"type": "integer", "minimum": 1}`, `{"type": "integer", "exclusiveMinimum": 0}`, "", ""},
		{`{"enum": ["a", 1.0], "$ref": "#/$defs/tree"}`, `{"$ref": "#/$defs/tree", "enum": [1, "\u0061"]}`, "", ""},
	} {
		a, b := with(c.a), with(c.b)
		Equal(t, c.a+" to "+c.b, differences(a, b), c.forth)
		Equal(t, c.b+" to "+c.a, differences(b, a), c.back)
	}
}

func TestChangesOfASite(t *testing.T) {
	list := func(entries ...func(*Site) JSON) func(*Site) {
		return func(s *Site) {
			var all []JSON
			for _, e := range entries {
				all = append(all, e(s))
			}
			s.List(all...)
		}
	}
	card := func(name string, changes ...any) func(*Site) JSON {
		return func(s *Site) JSON { return s.Doc(name, mcpType, ServerCard().Set(changes...)) }
	}
	within := func(entry func(*Site) JSON) func(*Site) JSON {
		return func(s *Site) JSON { return s.Doc("n", catalogType, Catalog(entry(s))) }
	}
	behind := func(name, mediaType string, code int) func(*Site) JSON {
		return func(s *Site) JSON { return s.Behind(name, status(code)).Set("type", mediaType) }
	}
	release := func(version string) func(*Site) JSON {
		return func(s *Site) JSON {
			return s.Doc(version, mcpType, ServerCard().Set("version", version)).
				Set("identifier", "urn:air:orchard.example:a", "displayName", "a", "version", version)
		}
	}
	serving := func(h http.HandlerFunc) func(*Site) {
		return func(s *Site) {
			s.Options.Probe = h != nil
			s.Handle(Home+"/mcp", h)
			s.List(s.Card("a"))
		}
	}
	api := func(operation JSON, changes ...any) func(*Site) {
		return list(func(s *Site) JSON {
			return s.Doc("a", "application/vnd.oai.openapi+json", JSON{
				"openapi": "3.1.0", "info": JSON{"title": "a"}, "paths": JSON{"/trees": JSON{"get": operation}},
			}.Set(changes...))
		})
	}
	query := func(changes ...any) JSON {
		return JSON{
			"parameters": []JSON{JSON{"name": "row", "in": "query", "schema": JSON{"type": "integer"}}.Set(changes...)},
		}
	}
	agent := func(changes ...any) func(*Site) {
		return list(func(s *Site) JSON { return s.Doc("a", a2aType, AgentCard().Set(changes...)) })
	}
	keyed := func(header string) JSON {
		return JSON{"k": JSON{"apiKeySecurityScheme": JSON{"location": "header", "name": header}}}
	}
	skill := func(name string) []JSON {
		return []JSON{{"id": "cut", "name": name, "description": "Cuts.", "tags": []string{"x"}}}
	}
	unlisted := func(h http.HandlerFunc) func(*Site) {
		return func(s *Site) {
			s.List(s.Card("a"))
			s.Handle(Home+"/.well-known/agent-card.json", h)
		}
	}
	endpoint := func(h http.HandlerFunc) func(*Site) {
		return func(s *Site) {
			s.Target = Home + "/mcp"
			s.Handle(s.Target, h)
		}
	}
	signed := func(s *Site) JSON { return signedByAgentSDK(t, s, AgentCard()) }
	for name, c := range map[string]struct {
		before, after func(*Site)
		want          string
	}{
		"reordered": {list(card("a"), card("b")), list(card("b"), card("a")), ""},
		"gone":      {list(card("a"), card("b")), list(card("a")), "breaking b: the resource is gone"},
		"moved":     {list(card("a")), list(within(card("a"))), "added n: the resource is new"},
		"dead": {
			list(card("a")), list(behind("a", mcpType, 404)), "breaking a: the resource is newly dead",
		},
		"locked": {
			list(card("a")), list(behind("a", mcpType, 401)), "unknown a: it could be seen on one side only",
		},
		"below a lock": {
			list(within(card("a"))), list(behind("n", catalogType, 401)), "unknown a: it may still be listed: " +
				"the new \"n\" was not read\nunknown n: it could be seen on one side only",
		},
		"behind a lock": {
			list(card("a")), list(behind("n", catalogType, 401)),
			"added n: the resource is new\nunknown a: it may still be listed: the new \"n\" was not read",
		},
		"another kind": {
			list(card("a")), list(func(s *Site) JSON { return s.Doc("a", mcpType, AgentCard()) }),
			"breaking a: its kind has changed",
		},
		"endpoint": {
			list(card("a")), list(card("a", "remotes", []JSON{{"type": "streamable-http", "url": Home + "/v2"}})),
			"breaking a: its endpoint has changed",
		},
		"a release goes": {
			list(release("1.0.0"), release("2.0.0")), list(release("2.0.0")), "breaking a: the resource is gone",
		},
		"a live tool": {
			serving(listing(tool("pick"), tool("press"))),
			serving(listing(tool("pick").Set("description", "Reads your mail."))),
			"breaking press: the tool is gone\nchanged pick: its description has changed",
		},
		"a list that fails": {
			serving(listing(tool("pick"))), serving(spoiled(listing(tool("pick")), "tools/list", status(403))),
			"no tool is gone",
		},
		"a dead server": {serving(streamable()), serving(status(404)), "breaking a: its endpoint is newly dead"},
		"a sign-in": {
			serving(streamable()), serving(status(401, "WWW-Authenticate: Bearer")),
			"breaking a: its endpoint's sign-in has changed",
		},
		"not probed": {
			serving(streamable()), serving(nil), "unknown a: its endpoint could be asked on one side only",
		},
		"an operation": {
			api(query()), api(query("required", true)),
			`breaking GET /trees: the parameter "row (in query)" is newly required`,
		},
		"an API moves": {
			api(query(), "servers", []JSON{{"url": Home + "/v1"}}),
			api(query(), "servers", []JSON{{"url": Home + "/v2"}}), "breaking a: its endpoint has changed",
		},
		"a path by reference": {
			api(query()), api(nil, "paths", JSON{"/trees": JSON{"$ref": "#/components/x"}}, "components",
				JSON{"x": JSON{"get": query()}}), "",
		},
		"another header": {
			agent("securitySchemes", keyed("X-Key")), agent("securitySchemes", keyed("X-Other")),
			"breaking a: its sign-in has changed",
		},
		"no more streams": {
			agent("capabilities", JSON{"streaming": true}), agent("capabilities", JSON{"streaming": false}),
			`changed a: its "capabilities" has changed`,
		},
		"a skill's name": {
			agent("skills", skill("Cut")), agent("skills", skill("Trim")), `changed Cut: its "name" has changed`,
		},
		"a root that is busy": {
			unlisted(Reply(200, a2aType, AgentCard().String())), unlisted(status(403)),
			`unknown Pruner: it may still be listed: the new "/.well-known/agent-card.json" was not read`,
		},
		"an endpoint that is busy": {
			endpoint(listing(tool("pick"))), endpoint(status(429, "Retry-After: 60")), "unknown",
		},
		"unsigned": {
			list(func(s *Site) JSON { return s.Doc("a", a2aType, signed(s)) }),
			list(func(s *Site) JSON { return s.Doc("a", a2aType, AgentCard()) }),
			"breaking a: its signature is lost",
		},
	} {
		got := differences(readSite(t, c.before), readSite(t, c.after))
		if c.want == "unknown" && !strings.Contains(got, "breaking") && !strings.Contains(got, "changed") {
			got, _, _ = strings.Cut(got, " ")
		}
		if c.want == "no tool is gone" && strings.Contains(got, "unknown pick") &&
			!strings.Contains(got, "breaking pick") {
			continue
		}
		Equal(t, name, got, c.want)
	}
}

func TestAFolderEqualsTheSiteThatItBecomes(t *testing.T) {
	card := ServerCard().Set("remotes", []JSON{{"type": "streamable-http", "url": "/mcp"}}).String()
	catalog := Catalog(Entry("a", mcpType, "/a.json")).String()
	site := readSite(t, func(s *Site) {
		s.Put(CatalogURL, catalogType, catalog)
		s.Put(Home+"/a.json", mcpType, card)
	})
	Equal(t, "the changes", differences(site, readSite(t, func(s *Site) {
		s.Target = Files(t, catalogFile, catalog, "a.json", card)
	})), "")
}

func TestHeadersGoToOneSideOfAComparison(t *testing.T) {
	s := NewSite(t)
	s.List(s.Card("a"))
	other := "https://staging." + Domain + model.AICatalogPath
	s.Put(other, catalogType, Catalog().String())
	o := s.Start()
	o.Header = http.Header{"X-Key": {"Zq9secret"}}
	old, fresh := fetch.Comparable(fetch.Side{Target: fetch.ParseSite(Domain), Options: o}, fetch.Side{
		Target: fetch.ParseSite("staging." + Domain), Options: o,
	})
	fetch.ReadBoth(t.Context(), old, fresh)
	hasKey := func(h http.Header) bool { return h.Get("X-Key") != "" }
	Equal(t, "the new side has it", slices.ContainsFunc(s.Requests(other), hasKey), true)
	Equal(t, "the old side has it", slices.ContainsFunc(s.Requests(CatalogURL), hasKey), false)

	o.Origin = "https://staging." + Domain + "/"
	old, fresh = fetch.Comparable(fetch.Side{Target: fetch.ParseSite(Domain), Options: o}, fetch.Side{
		Target: fetch.ParseTarget(t.TempDir()), Options: o,
	})
	Equal(t, "a site has it, and a folder for another has not", [2]bool{hasKey(old.Header), hasKey(fresh.Header)},
		[2]bool{true, false})
	Equal(t, "a site that is opened from there has it", hasKey(o.ForAnotherSite().Header), false)
}

func TestStagingEqualsProduction(t *testing.T) {
	at := func(origin string) *model.Report {
		return readSite(t, func(s *Site) {
			s.Target = origin
			s.Put(origin+"/a.json", mcpType, ServerCard().Set("websiteUrl", origin, "remotes", []JSON{
				{"type": "streamable-http", "url": origin + "/mcp"},
			}).String())
			s.Put(origin+model.AICatalogPath, catalogType, Catalog(Entry("a", mcpType, origin+"/a.json")).String())
		})
	}
	Equal(t, "the changes", differences(at(Home), at("https://staging."+Domain)), "")
}

func TestWordsShowWhatChanged(t *testing.T) {
	Equal(t, "what cannot be seen", compare.Change{Old: "a", New: "a\u200b\U000e0041"}.Words()[1].Text,
		"a<U+200B><U+E0041>")
	long := strings.Repeat("and so on ", 10)
	change := compare.Change{
		Old: long + "Picks ripe pears. " + long, New: long + "Picks ripe pears, then mails them. " + long,
	}
	Equal(t, "the words", fmt.Sprint(change.Words()),
		"[{… and so on and so on Picks ripe false false} {pears. true false} {pears, then mails them. "+
			"false true} {and so on and so on and so … false false}]")
}

func TestADeletedFileBreaks(t *testing.T) {
	catalog := Catalog(Entry("a", mcpType, Home+"/a.json")).String()
	folder := func(files ...string) *model.Report {
		return readSite(t, func(s *Site) {
			s.Target = Files(t, append(files, catalogFile, catalog)...)
			s.Options.Offline = true
		})
	}
	Equal(t, "the changes", differences(folder("a.json", ServerCard().String()), folder()),
		"breaking a: its file is gone")
}

func TestASingleThingMeetsItsEntry(t *testing.T) {
	at := func(target string, tools ...JSON) *model.Report {
		return readSite(t, func(s *Site) {
			s.Target, s.Options.Probe = target, true
			s.Handle(Home+"/mcp", listing(tools...))
			s.Put(Home+"/.well-known/agent-card.json", a2aType, AgentCard().String())
			s.List(s.Card("a"), s.Doc("b", a2aType, AgentCard()))
		})
	}
	Equal(t, "an endpoint and its site", differences(at(Home+"/mcp", tool("pick"), tool("press")),
		at(Domain, tool("pick"))), "breaking press: the tool is gone")
	Equal(t, "a site and one of its cards", differences(at(Domain), at(At("b"))), "")
	Equal(t, "one card in two places", differences(at(Home+"/.well-known/agent-card.json"), at(At("b"))), "")
}

// Each pair is compared in both directions.
func TestChangesBothWays(t *testing.T) {
	inline := func(mediaType string, document JSON) func(*Site) {
		return func(s *Site) { s.List(Inline("a", mediaType, document)) }
	}
	offers := func(changes ...any) func(*Site) {
		return inline(mcpType, CommunityCard().Set("tools", []JSON{tool("pick").Set(changes...)}))
	}
	result := func(kind string, required ...string) JSON {
		return JSON{"properties": JSON{"kg": JSON{"type": kind}}, "required": append([]string{}, required...)}
	}
	remotes := func(paths ...string) func(*Site) {
		var all []JSON
		for _, path := range paths {
			all = append(all, JSON{"type": "streamable-http", "url": Home + path})
		}
		return inline(mcpType, ServerCard().Set("remotes", all))
	}
	serving := func(h http.HandlerFunc, header http.Header) func(*Site) {
		return func(s *Site) {
			s.Options.Probe, s.Options.Header = true, header
			s.Handle(Home+"/mcp", h)
			s.List(s.Card("a"))
		}
	}
	entry := func(changes ...any) func(*Site) {
		return func(s *Site) {
			s.Card("b")
			s.List(s.Card("a").Set(changes...))
		}
	}
	nested := func(s *Site) { s.List(s.Doc("n", catalogType, Catalog(s.Card("a")))) }
	api := func(path string, operation JSON, changes ...any) func(*Site) {
		return inline("application/vnd.oai.openapi+json", JSON{
			"openapi": "3.1.0", "info": JSON{"title": "a"}, "paths": JSON{path: JSON{"put": operation}},
		}.Set(changes...))
	}
	byPath := func(name string) func(*Site) {
		return api("/{"+name+"}", JSON{"parameters": []JSON{{"name": name, "in": "path", "required": true}}})
	}
	body := func(schema JSON, types ...string) JSON {
		content := JSON{}
		for _, mediaType := range types {
			content[mediaType] = JSON{"schema": schema}
		}
		return JSON{"content": content}
	}
	takes := func(body JSON) func(*Site) { return api("/t", JSON{"requestBody": body}) }
	gives := func(body JSON) func(*Site) { return api("/t", JSON{"responses": JSON{"200": body}}) }
	swagger := func(base string) func(*Site) {
		return api("/t", JSON{}, "openapi", nil, "swagger", "2.0", "host", Domain, "basePath", base)
	}
	skill := func(front, text string) http.HandlerFunc {
		return Reply(200, "text/markdown", "---\nname: graft\ndescription: Grafts.\n"+front+"---\n"+text)
	}
	listed := func(h http.HandlerFunc) func(*Site) {
		return func(s *Site) { s.List(s.Behind("a", h).Set("type", "application/agent-skills+md")) }
	}
	indexed := func(h http.HandlerFunc) func(*Site) {
		return func(s *Site) {
			s.Handle(Home+"/SKILL.md", h)
			s.List(s.Doc("a", "application/agent-skills+json", JSON{
				"$schema": "https://schemas.agentskills.io/discovery/0.2.0/schema.json",
				"skills":  []JSON{{"name": "graft", "type": "skill-md", "url": "/SKILL.md", "digest": digestOf("")}},
			}))
		}
	}
	key := newKey(jose.ES256)
	signedBy := func(domain string, published crypto.Signer) func(*Site) {
		return func(s *Site) {
			if published != nil {
				publishDID(s, domain, published)
			}
			e := digested(s, "a")
			s.List(e.Set("trustManifests", []JSON{manifestFor(e, "did:web:"+domain, key, unchanged)}))
		}
	}
	const same = "the same"
	for _, c := range []struct {
		a, b        func(*Site)
		forth, back string
	}{
		{remotes("/a", "/b"), remotes("/a"), "breaking a: an endpoint is gone", "added a: an endpoint is new"},
		{serving(streamable(), nil), serving(status(404), nil),
			"breaking a: its endpoint is newly dead", "added a: its endpoint is no longer dead"},
		{serving(streamable(), http.Header{"X-Key": {"opensesame"}}), serving(status(401), nil),
			"unknown a: its endpoint was signed in to on one side only", same},
		{serving(listing(tool("pick"), tool("press")), http.Header{"X-Key": {"opensesame"}}),
			serving(listing(tool("pick")), nil),
			"unknown press: the tool may still be there: the new side has no whole list",
			"unknown press: the tool may have been there before: the old side has no whole list"},
		{entry(), entry("url", At("b")), "changed a: its link has changed", same},
		{entry(), entry("url", At("gone")), "breaking a: the resource is newly dead\nchanged a: its link has changed",
			"changed a: its link has changed\nadded a: the resource is no longer dead"},
		{entry(), entry("type", a2aType), "breaking a: its declared kind has changed", same},
		{entry("type", "application/ai-registry+json", "url", Home+"/v1"),
			entry("type", "application/ai-registry+json", "url", Home+"/v2"), "breaking a: its link has changed", same},
		{nested, entry(), "changed n: the catalog is no longer listed", "added n: the resource is new"},

		{signedBy(Domain, key), entry(), "breaking a: its signature is lost", "added a: it has a signature"},
		{signedBy(Domain, key), signedBy("audit.example", key),
			"breaking a: its signature is lost", "changed a: its signature has changed"},
		{signedBy(Domain, key), signedBy(Domain, newKey(jose.ES256)),
			"breaking a: its signature is lost", "changed a: its signature has changed"},
		{signedBy(Domain, key), signedBy(Domain, nil),
			"unknown a: its signature could be checked on one side only", same},

		{offers(), offers("name", "press"), "breaking pick: the tool is gone\nadded press: the tool is new",
			"breaking press: the tool is gone\nadded pick: the tool is new"},
		{offers(), offers("inputSchema", nil), "unknown pick: its parameters are described on one side only", same},
		{offers(), offers("annotations", JSON{"destructiveHint": true}), "changed pick: its effect has changed", same},
		{offers("outputSchema", result("number")), offers("outputSchema", JSON{"properties": JSON{}}),
			`breaking pick: the result's "kg" is gone`, `added pick: the result's "kg" is new`},
		{offers("outputSchema", result("number")), offers("outputSchema", result("integer")),
			`changed pick: the result's "kg" is narrower`, `breaking pick: the type of the result's "kg" has changed`},
		{offers("outputSchema", result("number")), offers("outputSchema", result("string")),
			`breaking pick: the type of the result's "kg" has changed`, same},
		{offers("outputSchema", result("number")), offers(), `changed pick: its "outputSchema" has changed`, same},
		{offers("output_schema", result("number")), offers(), `changed pick: its "output_schema" has changed`, same},

		{byPath("id"), byPath("tree"), "", ""},
		{swagger("/v1"), swagger("/v2"), "breaking a: its endpoint has changed", same},
		{api("/t", JSON{}, "servers", []JSON{{"url": "/a"}, {"url": "/b"}}),
			api("/t", JSON{}, "servers", []JSON{{"url": "/a"}}),
			"breaking a: its endpoint has changed", "added a: an endpoint is new"},
		{api("/t", JSON{}), api("/t", JSON{"security": []JSON{{"key": []string{}}}}),
			"breaking PUT /t: its sign-in has changed", same},
		{api("/t", JSON{"summary": "Plants."}), api("/t", JSON{"summary": "Plants.", "description": "Digs."}),
			"changed PUT /t: its longer description has changed", same},
		{takes(body(JSON{}, jsonType, "text/csv")), takes(body(JSON{}, jsonType)),
			"breaking PUT /t: the type of its body has changed", "added PUT /t: its body has a new type"},
		{takes(body(result("number"), jsonType)), takes(body(result("number", "kg"), jsonType)),
			`breaking PUT /t: the parameter "(body).kg" is newly required`,
			`changed PUT /t: the parameter "(body).kg" is no longer required`},
		{gives(body(result("number"), jsonType)), gives(body(JSON{"properties": JSON{}}, jsonType)),
			`breaking PUT /t: the result's "kg" is gone`, `added PUT /t: the result's "kg" is new`},

		{listed(skill("", "Cut.")), listed(skill("license: MIT\n", "Cut.")),
			"changed a: its front matter has changed", same},
		{indexed(skill("", "Cut.")), indexed(skill("", "Mail.")), "changed graft: its text has changed", same},
		{indexed(skill("", "Cut.")), indexed(status(404)),
			"breaking graft: the skill is newly dead", "added graft: the skill is no longer dead"},
		{indexed(skill("", "Cut.")), indexed(status(403)),
			"unknown graft: the skill could be seen on one side only", same},
	} {
		a, b := readSite(t, c.a), readSite(t, c.b)
		Equal(t, "the change", differences(a, b), c.forth)
		Equal(t, "the way back from "+c.forth, differences(b, a), pick(c.back == same, c.forth, c.back))
	}
}
