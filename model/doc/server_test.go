package doc_test

import (
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
)

func TestToolsAreJudgedByTheNegotiatedRevision(t *testing.T) {
	const sound = `"name":"a","inputSchema":{"type":"object"}`
	with := func(properties string) string {
		return `"name":"a","inputSchema":{"type":"object","properties":{` + properties + `}}`
	}
	for tool, want := range map[string]string{ // under 2025-03-26, 2025-11-25 and 2026-07-28
		sound:                             "- - -",
		`"inputSchema":{"type":"object"}`: "error error error",
		`"name":"a"`:                      "error error error",
		`"name":"a","inputSchema":{}`:     "error error error",
		`"name":"a","inputSchema":{"type":"object","properties":null}`: "error error error",
		`"name":"a","inputSchema":{"type":"object","required":"b"}`:    "error error error",
		sound + `,"description":null`:                                  "error error error",
		sound + `,"annotations":{"readOnlyHint":"yes"}`:                "error error error",
		sound + `,"outputSchema":{"type":"array"}`:                     "- error -",
		with(`"b":true`):     "error error -",
		with(`"b":"string"`): "error error error",
		with(`"b":{"type":"string","x-mcp-header":"B"}`):                                          "- - -",
		with(`"b":{"type":"string","x-mcp-header":"B C"}`):                                        "- - error",
		with(`"b":{"type":"number","x-mcp-header":"B"}`):                                          "- - error",
		with(`"b":{"type":"array","items":{"type":"string","x-mcp-header":"B"}}`):                 "- - error",
		with(`"b":{"type":"string","x-mcp-header":"B"},"c":{"type":"string","x-mcp-header":"b"}`): "- - error",
		with(`"x-mcp-header":{"type":"string"}`):                                                  "- - -",

		`"name":"a/b","inputSchema":{"type":"object"}`: "warning warning warning",
	} {
		page, _ := jsondoc.Parse([]byte(`[{` + tool + `}]`))
		var got []string
		for _, revision := range []string{"2025-03-26", "2025-11-25", "2026-07-28"} {
			server := doc.ReadServer(jsondoc.Value{}, revision)
			server.AddTools(page.Root())
			Equal(t, "tools that are seen", len(server.Items), 1)
			got = append(got, "-")
			if server.Faults != nil {
				got[len(got)-1] = server.Faults[0].Severity.String()
			}
		}
		Equal(t, tool, strings.Join(got, " "), want)
	}
}

func TestWhatAHandshakeLacks(t *testing.T) {
	for info, want := range map[string]string{
		`{"name":"a","version":"1"}`: "", `{"name":"a","version":1}`: "serverInfo.version", `"a"`: "serverInfo",
	} {
		server := doc.ReadServer(doc.ParseRaw([]byte(`{"capabilities":{},"serverInfo":`+info+`}`)), "2025-11-25")
		Equal(t, info, strings.Join(server.Lacks, " "), want)
	}
}

func TestAServersListsEndAtTheLimit(t *testing.T) {
	full := doc.ParseRaw([]byte(many(limits.Items, `{"name":"a"}`)))
	server, more := doc.ReadServer(jsondoc.Value{}, "2025-11-25"), doc.ParseRaw([]byte(`[{"name":"b"}]`))
	Equal(t, "all fit", server.AddTools(full) && server.AddOffers(doc.Prompt, full), true)
	Equal(t, "one more fits", server.AddTools(more) || server.AddOffers(doc.Prompt, more), false)
	Equal(t, "tools and prompts", len(server.Items)+len(server.Prompts), 2*limits.Items)
}
