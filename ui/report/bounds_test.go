// The race detector empties pools at random, so that what is allocated under it says nothing.
//go:build !race

package report_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
)

// numbered joins n copies of a text, each with its number in place of #.
func numbered(n int, text string) string {
	copies := make([]string, n)
	for i := range copies {
		copies[i] = strings.ReplaceAll(text, "#", fmt.Sprint(i))
	}
	return strings.Join(copies, ",")
}

func listing(n int, mediaType, url string) string {
	return `{"specVersion":"1.0","entries":[` +
		numbered(n, `{"identifier":"urn:air:orchard.example:#","displayName":"#","version":"1","type":"`+mediaType+
			`","url":"`+url+`"}`) + "]}"
}

// Each site is a product of two sizes. It must cost as much as their sum, and say so if it leaves anything out.
func TestSmallInputsStaySmall(t *testing.T) {
	const (
		shared = Home + "/shared"
		index  = "application/agent-skills+json"
	)
	long := strings.Repeat("9", 200_000)
	one := func(members string) string {
		return `{"entries":[{"identifier":"a","url":"` + shared + `",` + members + `}]}`
	}
	for name, c := range map[string]struct {
		catalog, shared string
		overLimit       bool
	}{
		"empty entries": {`{"entries":[` + numbered(200_000, "{}") + "]}", "", true},
		"many small catalogs": {
			listing(100, doc.TypeCatalog, shared+"?#"), `{"entries":[` + numbered(2000, "{}") + "]}", true,
		},
		"long words": {
			listing(1000, doc.TypeServerCard, shared), `{"name":"` + long + `","version":"` + long +
				`","description":"` + long + `","tools":["` + long + `"]}`, false,
		},
		"many tools": {
			listing(3000, doc.TypeServerCard, shared), `{"name":"a","tools":[` + numbered(3000, `"t#"`) + "]}", false,
		},
		"too many tools": {
			listing(1, doc.TypeServerCard, shared),
			`{"name":"a","tools":[` + numbered(limits.Items+1, `"t#"`) + "]}", true,
		},
		"long endpoints": {
			listing(2000, doc.TypeServerCard, shared),
			`{"name":"a/b","remotes":[` + numbered(50, `{"url":"http://a.example/#`+long[:4000]+`"}`) + "]}", false,
		},
		"many skills": {
			listing(1500, index, shared),
			`{"skills":[` + numbered(1500,
				`{"name":"s#","description":"d","type":"skill-md","url":"/s#","digest":"sha256:`+long[:64]+
					`"}`) + "]}", false,
		},
		"empty skills": {
			listing(1, index, shared), `{"$schema":"","skills":[` + numbered(200_000, "{}") + "]}", true,
		},
		"many signatures": {
			listing(3000, doc.TypeAgentCard, shared),
			`{"name":"a","skills":[],"signatures":[` + numbered(16, "{}") + "]}", false,
		},
		"dense YAML": {
			listing(1, "application/vnd.oai.openapi", shared),
			"openapi: 3.1.0\nx: [" + strings.Repeat("a,", 2_000_000) + "]", false,
		},
		"a long relation": {
			listing(1, "application/linkset+json", shared),
			`{"linkset":[{"` + long + `":[` + numbered(5000, `{"href":"a"}`) + "]}]}", false,
		},
		"empty attestations": {one(`"trustManifest":{"attestations":[` + numbered(200_000, "{}") + "]}"), "", true},
		"a long name above":  {one(`"` + long + `":[` + numbered(100, `{"a":1,"a":1}`) + "]"), "", true},
	} {
		t.Run(name, func(t *testing.T) {
			s := NewSite(t)
			s.Target = Files(t, model.AICatalogPath, c.catalog, "shared", c.shared)
			s.Options.Origin = Home + "/"
			s.Options.Offline = true
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			r := s.Check()
			written := len(write(t, "json", r))
			runtime.ReadMemStats(&after)

			if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 250 || written > 16<<20 {
				t.Errorf("%d KB took %d MB of allocations, and gave %d MB", (len(c.catalog)+len(c.shared))>>10,
					allocated, written>>20)
			}
			Equal(t, "over-limit", slices.ContainsFunc(r.Findings, func(f *model.Finding) bool {
				return f.Rule == rules.OverLimit
			}), c.overLimit)
		})
	}
}
