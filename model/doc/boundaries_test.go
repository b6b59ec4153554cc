package doc_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

func read(body string) *doc.Content {
	c, _ := doc.Read([]byte(body), true)
	return c
}

// faultsOf lists the severity and label of each fault in a body.
func faultsOf(body string) string {
	var all []string
	for f := range read(body).FaultsWithin {
		all = append(all, f.Severity.String()+" "+f.Label)
	}
	return strings.Join(all, ", ")
}

func TestEachSideOfABoundary(t *testing.T) {
	letters := func(n int) string { return strings.Repeat("a", n) }
	skill := func(name, about string) string { return "---\nname: " + name + "\ndescription: " + about + "\n---\n" }
	entry := func(members ...any) string { return Catalog(Entry("a", "text/plain", Home).Set(members...)).String() }
	unnamed := func(card JSON) string { return entry("displayName", nil, "url", nil, "data", card) }
	tool := func(name string, required ...any) string {
		schema := JSON{"type": "object", "required": append([]any{}, required...)}
		return ServerCard().Set("tools", []JSON{{"name": name, "inputSchema": schema}}).String()
	}
	older := func(transport string) string {
		return JSON{
			"$schema": "a", "version": "1.0", "protocolVersion": "2025-06-18", "capabilities": JSON{},
			"serverInfo": JSON{"name": "a", "version": "1"}, "transport": JSON{"type": transport},
		}.String()
	}
	secured := func(member string) string {
		scheme := JSON{"httpAuthSecurityScheme": JSON{"scheme": "bearer"}}
		needs := []JSON{{"schemes": JSON{"token": JSON{}}}}
		return AgentCard().Set(member, JSON{"token": scheme}, "securityRequirements", needs).String()
	}
	expiring := func(at string) string {
		return Catalog(Entry("a", "text/plain", Home)).Set("specVersion", "0.9", "signature", JSON{
			"signer": "did:web:" + Domain, "profile": "did-web-v1", "jws": "eyJhbGciOiJFUzI1NiJ9..c2ln",
			"issuedAt": "2026-05-01T00:00:00Z", "expiresAt": at,
		}).String()
	}
	manifests := func(n int) string {
		all := slices.Repeat([]JSON{{"contributor": "did:web:" + Domain, "extensions": JSON{"a.b": 1}}}, n)
		if n > limits.Signatures {
			all[n-1] = JSON{} // it is not judged
		}
		return Catalog(Entry("a", "text/plain", Home).Set("trustManifests", all)).Set("specVersion", "0.9").String()
	}
	remote := func(bytes int) string {
		url := Home + "/" + letters(bytes-len(Home+"/"))
		return ServerCard().Set("remotes", []JSON{{"type": "sse", "url": url}}).String()
	}
	cases := []struct{ name, body, want string }{
		{"longest description", ServerCard().Set("description", letters(100)).String(), ""},
		{"longer description", ServerCard().Set("description", letters(101)).String(), "warning invalid description"},
		{"longest skill", skill(letters(64), letters(1024)), ""},
		{"longer skill", skill(letters(65), letters(1025)), "warning malformed name, note long description"},
		{"longest tool name", tool(letters(128), "port"), ""},
		{"longer tool name", tool(letters(129)), "warning invalid tool " + letters(40) + "…"},
		{"required number", tool("a", "port", 1), "warning invalid tool a"},
		{"stdio without endpoint", older("stdio"), ""},
		{"sse without endpoint", older("sse"), "warning card lacks transport.endpoint"},
		{"misnamed schemes", secured("security_schemes"), "warning security_schemes should be securitySchemes"},
		{"no schemes", secured("keys"), "warning invalid token"},
		{"named by an agent card", unnamed(AgentCard()), "note no displayName"},
		{"a server card's name is no title", unnamed(ServerCard()), "warning no displayName"},
		{"time in lower case", entry("updatedAt", "2026-05-01t00:00:00z"), ""},
		{"expiry after issue", expiring("2026-05-01T00:00:01Z"), ""},
		{"expiry at issue", expiring("2026-05-01T00:00:00Z"), "note expires before its issue"},
		{"reverse-DNS key", entry("extensions", JSON{"example.orchard": 1}), ""},
		{"key that ends in a dot", entry("extensions", JSON{"example.orchard.": 1}), "note bad extension key"},
		{"another scheme", entry("url", "oci://orchard.example/a"), "note unusable url"},
		{"a drive letter", entry("url", "c:/cards/a.txt"), "error unusable url"},
		{"longest link", entry("url", Home+"/"+letters(limits.URLBytes-len(Home+"/"))), ""},
		{"longer link", entry("url", Home+"/"+letters(limits.URLBytes-len(Home))), "error unusable url"},
		{"longest endpoint", remote(limits.URLBytes), ""},
		{"longer endpoint", remote(limits.URLBytes + 1), "warning invalid url"},
		{"most manifests", manifests(limits.Signatures), ""},
		{"more manifests", manifests(limits.Signatures + 1), "error too many manifests"},
	}
	for _, c := range cases {
		Equal(t, c.name, faultsOf(c.body), c.want)
	}
}

// many returns an array that repeats an element.
func many(n int, element string) string {
	return "[" + strings.Repeat(element+",", n-1) + element + "]"
}

// members returns an object of n members, whose names hold their number.
func members(n int, name string, value any) JSON {
	object := JSON{}
	for i := range n {
		object[fmt.Sprintf(name, i)] = value
	}
	return object
}

func TestListsEndAtTheirLimits(t *testing.T) {
	paths := members(limits.Items+1, "/%d", JSON{"get": JSON{}})
	for body, want := range map[string]int{
		`{"name":"a","skills":` + many(limits.Items+1, `"a"`) + `}`: limits.Items,
		JSON{"openapi": "3.1.0", "paths": paths}.String():           limits.Items,
		`{"links":` + many(201, `"https://a.example/"`) + `}`:       200,
	} {
		Equal(t, body[:20], len(read(body).Items), want)
	}
	entry := Entry("a", "text/plain", Home).Set("extensions", members(2*limits.EntryFaults, "%d", 1))
	faults := read(Catalog(entry).String()).Catalog.Entries[0].Faults
	Equal(t, "faults of one entry", len(faults), limits.EntryFaults+1)
	Equal(t, "the last of them", faults[limits.EntryFaults].Label, "too many faults")
}

func TestHowMuchIsWorthReading(t *testing.T) {
	const wanted = 2 * limits.PreviewBytes
	for start, want := range map[string]int64{
		"PK\x03\x04\x00": wanted, "\x89PNG\r\n\x00": 0, "openapi: 3.1.0": limits.DocumentBytes,
		Page: limits.PreviewBytes, `{"openapi": "https://a.example/"}`: wanted,
	} {
		Equal(t, fmt.Sprintf("%q", start), doc.Worth([]byte(start), wanted), want)
	}
}
