package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"pgregory.net/rapid"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/ui/report"
)

// echoing returns a site that repeats a secret wherever a site can, after some padding.
// It has two errors, and its other links work only if they are asked for as they were written.
func echoing(origin, secret, padding string) http.Handler {
	said, query := padding+secret, "?k="+url.QueryEscape(secret)
	guarded := func(h http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Get("k") == secret {
				h.ServeHTTP(w, r)
			} else {
				http.NotFound(w, r)
			}
		}
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "harvest", Version: "3.1.0", Description: secret}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "pick", Description: said},
		func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, struct{}, error) {
			panic("a tool was called")
		})
	server.AddPrompt(&mcp.Prompt{Name: "plan", Description: said}, nil)
	endpoint := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	card := ServerCard().Set("title", said, "remotes", []JSON{
		{"type": "streamable-http", "url": origin + "/mcp" + query},
	}).String()
	inline := JSON{"note": said}
	digest := func(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }
	canonical := `{"note":"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(said) + `"}`

	mux := http.NewServeMux()
	mux.Handle(model.AICatalogPath, Reply(200, "application/json", Catalog(
		Entry("card", doc.TypeServerCard, origin+"/card"+query).
			Set("displayName", nil, "version", said, "digest", digest(card)),
		Entry("moved", "text/plain", origin+"/moved").
			Set("description", said, "tags", []string{said}, "updatedAt", said),
		Entry("skill", "application/ai-skill", origin+"/skill").Set("extensions", JSON{said: 1}),
		Entry("failing", doc.TypeServerCard, origin+"/failing").Set("identifier", said),
		Entry("broken", doc.TypeServerCard, origin+"/broken"+query),
		Entry("registry", doc.TypeRegistry, origin+"/registry"+query),
		Inline("inline", "application/json", inline).Set("digest", digest(canonical)),
	).Set("host", JSON{"displayName": said}).String()))
	mux.Handle("/card", guarded(Reply(200, doc.TypeServerCard, card, "Access-Control-Allow-Origin: "+said)))
	mux.Handle("/.well-known/mcp.json",
		Reply(200, "application/json", JSON{"name": said, "serverUrl": origin + "/open"}.String()))
	mux.Handle("/moved", Redirect("/text"+query))
	mux.Handle("/text", guarded(Reply(200, "text/plain", said)))
	mux.Handle("/skill", Reply(200, "text/markdown", "---\nname: '"+said+"'\ndescription: a: "+said+"\n---\n"))
	mux.Handle("/failing", Reply(500, "text/plain", said))
	mux.Handle("/broken", Reply(200, doc.TypeServerCard, strings.TrimSuffix(JSON{said: []int{1}}.String(), "]\n}")+"x"))
	mux.Handle("/registry/search", guarded(Reply(200, "application/json", JSON{
		"results": []JSON{{"identifier": said, "displayName": said}},
	}.String())))
	mux.Handle("/mcp", guarded(endpoint))
	mux.Handle("/open", endpoint)
	return mux
}

// switchable serves whichever site it was given last.
func switchable(t *testing.T) (origin string, serve func(http.Handler)) {
	var site atomic.Pointer[http.Handler]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		(*site.Load()).ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, func(h http.Handler) { site.Store(&h) }
}

func printed(t *testing.T, args ...string) string {
	var out bytes.Buffer
	run(t.Context(), args, nil, &out, &out)
	return out.String()
}

func TestNoOutputHoldsASecret(t *testing.T) {
	origin, serve := switchable(t)
	rapid.Check(t, func(r *rapid.T) {
		// Only the start is looked for, which is what clipping would leave.
		const start = "Qz7"
		secret := start + rapid.StringMatching(`[a-zA-Z0-9_*/+=&<>|%\\"é-]{3,40}[a-z]`).Draw(r, "secret")
		serve(echoing(origin, secret,
			strings.Repeat("p", rapid.SampledFrom([]int{0, 35, 75, 115, 195}).Draw(r, "padding"))))
		host, flags, query := origin, []string{}, ""
		switch rapid.SampledFrom([]string{"header", "bearer", "cookie", "password", "query"}).Draw(r, "how") {
		case "header":
			flags = []string{"-H", "X-Api-Key: " + secret}
		case "bearer":
			flags = []string{"-H", "Authorization: Bearer " + secret}
		case "cookie":
			flags = []string{"-H", "Cookie: theme=dark; session=" + secret}
		case "password":
			host = strings.Replace(origin, "//", "//"+url.UserPassword("ann", secret).String()+"@", 1)
		case "query":
			query = "?token=" + url.QueryEscape(secret)
		}
		format := rapid.SampledFrom(report.Formats).Draw(r, "format")
		shown := rapid.SampledFrom(report.ThingFormats).Draw(r, "shown")
		for want, args := range map[string][]string{
			`"errors":2,`:    {"check", "--probe", "--format", "json", host + "/" + query},
			"dead-url":       {"check", "--probe", "--all", "--format", format, host + model.AICatalogPath + query},
			"hidden":         {"search", host + "/" + query, "pears"},
			"offers":         {"show", "--probe", "--format", shown, host + "/" + query},
			"plan":           {"show", "--format", shown, host + "/open" + query},
			`"definition":{`: {"show", "--probe", "--format", "json", host + "/" + query, "card/pick"},
			"/mcp?k=hidden":  {"show", "--client", "codex", host + "/" + query, "card"},
			`"pick"`:         {"new", "card", "--dialect", "community", "--endpoint", host + "/open" + query},
			`"entries"`:      {"new", "catalog", "--origin", Home, host + "/" + query},
		} {
			if out := printed(t, append(args, flags...)...); strings.Contains(out, start) ||
				!strings.Contains(out, want) {
				r.Fatalf("%s should have %s, and no secret:\n%s", args, want, out)
			}
		}
		path := filepath.Join(t.TempDir(), "walk.har")
		printed(t, append([]string{"check", "--probe", "--record", path, host + "/" + query}, flags...)...)
		if kept, _ := os.ReadFile(path); bytes.Contains(kept, []byte(start)) ||
			!bytes.Contains(kept, []byte("tools/list")) {
			r.Fatalf("the recording should have the probe, and no secret:\n%s", kept)
		}
	})
}

func TestOtherHeadersChangeNoReport(t *testing.T) {
	origin, serve := switchable(t)
	serve(echoing(origin, "plain-words", ""))
	plain := map[string]string{}
	for _, format := range report.Formats {
		plain[format] = printed(t, "check", "--format", format, origin)
	}
	words := strings.FieldsFunc(plain["json"]+plain["sarif"], func(r rune) bool {
		return strings.ContainsRune(`"{}[],:\`+"\n", r)
	})
	rapid.Check(t, func(r *rapid.T) {
		format := rapid.SampledFrom(report.Formats).Draw(r, "format")
		word := rapid.SampledFrom(words).Filter(func(w string) bool {
			return len(w) < 20 || strings.Contains(w, ".")
		}).Draw(r, "word")
		// These are secrets by their names, and no site's text can be told from cardwalk's own words by them.
		own := rapid.SampledFrom([]string{"findings", "dead-url", "markdown", "server-card", "127.0.0.1"}).
			Draw(r, "own word")
		if got := printed(t, "check", "--format", format, "-H", "X-Env: "+word, "-H", "X-Api-Key: "+own,
			origin); got != plain[format] {
			r.Fatalf("with the header:\n%s\nwithout:\n%s", got, plain[format])
		}
	})
}

func TestMCPResultsHoldNoSecret(t *testing.T) {
	origin, serve := switchable(t)
	serve(echoing(origin, "Qz7/sesame", ""))
	target := origin + "/?token=Qz7%2Fsesame"
	_, call := connectMCP(t, "--allow-private")
	result := call("discover", JSON{"target": target, "probe": true})
	Equal(t, "in an MCP result: the secret, its stand-in",
		fmt.Sprint(strings.Contains(result, "Qz7"), strings.Contains(result, "hidden")), "false true")
}
