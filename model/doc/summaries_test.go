package doc_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/doc"
)

func TestHowToSignIn(t *testing.T) {
	api := func(security string) string {
		return "openapi: 3.1.0\nsecurity: " + security + "\ncomponents:\n  securitySchemes:\n" +
			"    key: {type: apiKey, in: header, name: Key}\n    token: {type: http, scheme: bearer, name: ~}\n"
	}
	headers := func(all ...JSON) JSON { return ServerCard().Set("remotes", []JSON{{"url": Home, "headers": all}}) }
	for body, want := range map[string]string{
		api("[{key: [], token: []}, {}]"):                "apiKey header Key and http bearer, or none",
		api("[{key: [], undefined: []}]"):                "apiKey header Key and undefined",
		api("{key: []}"):                                 "",
		api(many(11, "{a: []}")):                         "a" + strings.Repeat(", or a", 9),
		api("[{" + strings.Repeat("a: [], ", 11) + "}]"): "a" + strings.Repeat(" and a", 9),

		`{"swagger":"2.0","security":[{"a":[]}],"securityDefinitions":{"a":{"type":"basic"}}}`: "basic",

		headers(JSON{"name": "A", "isSecret": true}, JSON{"name": "B"}).String(): "header A",
		headers(JSON{"name": "A", "isRequired": true}).String():                  "header A",
	} {
		Equal(t, body, read(body).SignIn, want)
	}
	Equal(t, "metadata that is no object", doc.ReadSignIn(doc.ParseRaw([]byte("[]"))), nil)
}

func TestYAMLBecomesJSON(t *testing.T) {
	const anchors = "openapi: 3.1.0\na: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2}\nx: "
	for written, want := range map[string]string{
		`[1.5, "1", True, "true", ~, 0x10, a]`: `[1.5,"1",true,"true",null,"0x10","a"]`,
		`{p: , q: []}`:                         `{"p":null,"q":[]}`,
		`*a`:                                   `{"p":1,"q":1}`,
		`{<<: *a, p: 3}`:                       `{"p":3,"q":1}`,
		`{<<: [*a, *b]}`:                       `{"p":1,"q":1,"r":2}`,
		`&x {<<: *x, p: 1}`:                    `{"p":1}`,
		`{<<: 1}`:                              `{}`,
	} {
		Equal(t, written, string(read(anchors+written).Tree().Get("x").Raw()), want)
	}
	Equal(t, "an alias of itself ends", read(anchors+"&x [*x]").Tree().Get("a").Get("p").Scalar(), "1")
}

func TestYAMLThatWasCutShortIsNotBlamed(t *testing.T) {
	for whole, want := range map[bool]int{true: 1, false: 0} {
		c, _ := doc.Read([]byte("openapi: 3.1.0\ninfo: {title: 'Pe"), whole)
		Equal(t, "faults", len(c.As(doc.KindOpenAPI).Faults), want)
	}
}

func TestATemplateIsFilledWhollyOrNotAtAll(t *testing.T) {
	for url, want := range map[string]string{Home + "/{a}": Home + "/pears", Home + "/{a}/{b}": ""} {
		remote := JSON{"type": "sse", "url": url, "variables": JSON{"a": JSON{"default": "pears"}, "b": JSON{}}}
		Equal(t, url, read(ServerCard().Set("remotes", []JSON{remote}).String()).Endpoints[0].Filled(), want)
	}
}

func TestARegistrysResultsAreJudgedAsEntries(t *testing.T) {
	results, _ := doc.ReadResults(doc.ParseRaw([]byte(`{"results": [7,
		{"identifier": "a", "digest": "md5:0", "trustManifest": {"identity": 1}, "score": 90},
		{"identifier": "b", "data": ` + AgentCard().String() + `}]}`)))
	Equal(t, "results", len(results), 2)
	var labels []string
	for _, f := range results[0].Faults {
		labels = append(labels, f.Label)
	}
	Equal(t, "faults", strings.Join(labels, ", "), "unusable digest, wrong identity, manifest proves nothing")
	Equal(t, "facts", results[0].Facts()[0], doc.Fact{Label: "score", Value: "90"})
	Equal(t, "inline data", results[1].Inline().Kind, doc.KindAgentCard)
}

func TestOnlyTheQuoteAboveTheSectionsDescribesAnLLMsTxt(t *testing.T) {
	Equal(t, "description", read("# Orchard\n> Pears\n> and figs.\n## Docs\n> A tip.\n").Description, "Pears and figs.")
}

func TestWhatACardSaysOfItself(t *testing.T) {
	installed := read(CommunityCard("pick").Set("install", JSON{"npm": "npx harvest"}).String())
	Equal(t, "how to install", slices.Contains(installed.Facts, doc.Fact{Label: "install", Value: "npx harvest"}), true)
	schemes := members(1000, "%d", JSON{"mtlsSecurityScheme": JSON{}})
	shown := strings.Count(read(AgentCard().Set("securitySchemes", schemes).String()).SignIn, "(mtls)")
	Equal(t, "some schemes are shown, and not all", 0 < shown && shown < 1000, true)
}
