package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
)

const (
	down, right                = esc + "[B", esc + "[C"
	ctrlO, ctrlP, ctrlS, ctrlT = "\x0f", "\x10", "\x13", "\x14"
)

// mill serves two tools, and tells what they get.
func mill(t testing.TB, key string) (endpoint string, got chan string) {
	got = make(chan string, 1<<16)
	server := mcp.NewServer(&mcp.Implementation{Name: "mill", Version: "1"}, nil)
	schema := json.RawMessage(`{"type": "object", "required": ["grain"], "properties": {"grain": {"type": "string"}, ` +
		`"fine": {"type": "boolean", "default": true}}}`)
	server.AddTool(&mcp.Tool{Name: "grind", InputSchema: schema},
		func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			got <- string(r.Params.Arguments)
			return &mcp.CallToolResult{
				Content: []mcp.Content{
					&mcp.TextContent{Text: "Ground\x1b]0;x\a " + key},
					&mcp.ImageContent{MIMEType: "image/png", Data: []byte("flour")},
				},
			}, nil
		})
	server.AddTool(&mcp.Tool{Name: "idle", InputSchema: json.RawMessage(`{"type": "object"}`)},
		func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			got <- "begun"
			<-ctx.Done()
			got <- "cancelled"
			return nil, ctx.Err()
		})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path != "/mcp":
			http.NotFound(w, r)
		case key != "" && r.Header.Get("Authorization") != "Bearer "+key:
			w.WriteHeader(http.StatusUnauthorized)
		default:
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() {
		site.CloseClientConnections()
		site.Close()
	})
	return site.URL + "/mcp", got
}

func TestTheConsole(t *testing.T) {
	t.Parallel()
	endpoint, got := mill(t, "k3y-of-the-mill")
	dir := Files(t, "edit", "#!/bin/sh\necho '{\"grain\": 7}' > \"$2\"\n")
	Equal(t, "the editor", os.Chmod(filepath.Join(dir, "edit"), 0o700), nil)
	term := launch(t, 100, 30, []string{"EDITOR=" + filepath.Join(dir, "edit")}, endpoint)
	term.await("c sign in")
	term.press("c", "enter  give a bearer token")
	term.press("\r", "Authorization:")
	term.press("k3y-of-the-mill\r", "grind")
	term.press("\r", "grain*")
	term.press("\r", "Nothing was sent: grain is required")
	term.press("q?\r", "image/png, 5 B")
	Equal(t, "only what was typed", <-got, `{"grain":"q?"}`)
	term.press(down+right+right, `"fine":false`)
	term.press(ctrlS, "Save as")
	term.press("\x15"+filepath.Join(dir, "a.png")+"\r", "Saved")
	saved, _ := os.ReadFile(filepath.Join(dir, "a.png"))
	Equal(t, "the image", string(saved), "flour")
	term.press(ctrlO, "It breaks the schema")
	term.send("\r")
	Equal(t, "wrong on purpose", <-got, `{"grain":7}`)
	term.await("done ·")
	term.press(ctrlP+ctrlP, `Sends {"grain":"q?"}`)
	term.press("\x19", "Sent the command")
	command := "cardwalk call --json '{\"grain\":\"q?\"}' " + endpoint + " grind"
	term.until("the command", func() bool {
		return strings.Contains(term.output(), base64.StdEncoding.EncodeToString([]byte(command)))
	})
	term.press("\t\t\tzG", "no grain*")

	term.press(ctrlT, "Catalog")
	term.await("idle")
	term.press("Gc", "It takes no arguments")
	for _, stop := range []string{esc, "\x03"} {
		term.press("\r", "esc cancels")
		Equal(t, "the call", <-got, "begun")
		term.press(ctrlT, "Catalog")
		term.send("c")
		term.await("esc cancels")
		term.send(stop)
		Equal(t, "the server is told", <-got, "cancelled")
		if stop == esc {
			term.await("was told to cancel")
		}
	}
	Equal(t, "the exit status", term.exitStatus(), 0)
	Equal(t, "the key, or the site's escape, was written", strings.Contains(term.output(), "k3y") ||
		strings.Contains(term.output(), "\x1b]0;x"), false)
}

func TestTheDemoSignsInAndAsksBack(t *testing.T) {
	t.Parallel()
	term := launch(t, 120, 30, nil, "demo")
	term.await("done in")
	for _, step := range [][2]string{
		{"/leases\rc", "https://id.tidewater.example"}, {"\r", "give_up_berth"}, {"\r", "berth*"},
		{"12\r", "Call it at"},
		{"n", "was not called"}, {"\r", "Call it at"}, {"y", "From when?"},
		{right + "\r", "Berth 12 is given up, from today."},
		{ctrlT + "\x7f/pilot\rc", "one of its examples"}, {down + "\r", "This answers it"}, {"two\r", "completed"},
	} {
		term.send(step[0])
		term.await(step[1])
	}
	term.await("east pontoon")
}

func TestAQuestionAtTheTerminal(t *testing.T) {
	t.Parallel()
	server := mcp.NewServer(&mcp.Implementation{Name: "mill", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "burn", Annotations: &mcp.ToolAnnotations{DestructiveHint: new(true)}},
		func(ctx context.Context, r *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
			answer, err := r.Session.Elicit(ctx, &mcp.ElicitParams{
				Message: "How much?", RequestedSchema: json.RawMessage(
					`{"type": "object", "properties": {"sacks": {"type": "integer"}}}`),
			})
			return nil, answer, err
		})
	site := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer site.Close()
	term := launch(t, 100, 30, nil, "call", site.URL+"/mcp", "burn")
	term.await("Call it? [y/N]")
	term.press("y\r", "asks: How much?")
	term.press("y\r", "sacks (integer; may be left out):")
	term.press("3\r", `"sacks": 3`)
	Equal(t, "the exit status", term.exitStatus(), 0)
}
