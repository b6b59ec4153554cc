package doc_test

import (
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/doc"
)

// faultsOf lists the severity and label of each fault in a body.
func faultsOf(body string) string {
	c, _ := doc.Read([]byte(body), true)
	var all []string
	for f := range c.FaultsWithin {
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
	}
	for _, c := range cases {
		Equal(t, c.name, faultsOf(c.body), c.want)
	}
}
