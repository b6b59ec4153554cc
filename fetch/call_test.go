package fetch_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/peer"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/form"
)

// press is a server whose tools work.
type press struct {
	calls     atomic.Int32
	cancelled chan struct{}
}

func words(s string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: s}}}
}

func (p *press) server(*http.Request) *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "press", Version: "1"}, nil)
	add := func(tool *mcp.Tool, work func(context.Context, *mcp.CallToolRequest) *mcp.CallToolResult) {
		tool.InputSchema = json.RawMessage(
			`{"type": "object", "properties": {"row": {"type": "string", "x-mcp-header": "Row"}}}`)
		s.AddTool(tool, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			p.calls.Add(1)
			return work(ctx, r), nil
		})
	}
	echo := func(_ context.Context, r *mcp.CallToolRequest) *mcp.CallToolResult {
		return words(string(r.Params.Arguments))
	}
	add(&mcp.Tool{Name: "echo"}, echo)
	add(&mcp.Tool{
		Name: "fell", Annotations: &mcp.ToolAnnotations{DestructiveHint: new(true), ReadOnlyHint: true},
	}, echo)
	add(&mcp.Tool{Name: "weigh", OutputSchema: json.RawMessage(`{"type": "object", "required": ["kg"]}`)},
		func(_ context.Context, r *mcp.CallToolRequest) *mcp.CallToolResult {
			return &mcp.CallToolResult{StructuredContent: r.Params.Arguments}
		})
	add(&mcp.Tool{Name: "ferment"}, func(ctx context.Context, r *mcp.CallToolRequest) *mcp.CallToolResult {
		for i := range 3 {
			time.Sleep(4 * time.Minute)
			_ = r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
				ProgressToken: r.Params.GetProgressToken(), Progress: float64(i + 1), Total: 3,
			})
		}
		//nolint:staticcheck // servers still log
		_ = r.Session.Log(ctx, &mcp.LoggingMessageParams{Level: "info", Data: "bottled"})
		return words("cider")
	})
	add(&mcp.Tool{Name: "stall"}, func(ctx context.Context, _ *mcp.CallToolRequest) *mcp.CallToolResult {
		select {
		case <-ctx.Done():
			close(p.cancelled)
		case <-time.After(time.Hour):
		}
		return words("late")
	})
	add(&mcp.Tool{Name: "choose"}, func(_ context.Context, r *mcp.CallToolRequest) *mcp.CallToolResult {
		if answer, asked := r.Params.InputResponses["sort"].(*mcp.ElicitResult); asked {
			return words(fmt.Sprint(answer.Action, " ", answer.Content["sort"], " ", r.Params.RequestState))
		}
		schema := json.RawMessage(`{"type": "object", "properties": {"sort": {"type": "string"}}}`)
		return &mcp.CallToolResult{
			RequestState: "kept", InputRequests: mcp.InputRequestMap{
				"sort": &mcp.ElicitParams{Message: "Which?", RequestedSchema: schema},
			},
		}
	})
	s.AddPrompt(&mcp.Prompt{Name: "plan", Arguments: []*mcp.PromptArgument{{Name: "row"}}},
		func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			return &mcp.GetPromptResult{
				Messages: []*mcp.PromptMessage{
					{Role: "user", Content: &mcp.TextContent{Text: "Plan " + r.Params.Arguments["row"]}},
				},
			}, nil
		})
	s.AddResourceTemplate(&mcp.ResourceTemplate{Name: "row", URITemplate: "orchard://rows/{row}"},
		func(_ context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: r.Params.URI}}}, nil
		})
	return s
}

func (p *press) over(transport string) http.HandlerFunc {
	p.cancelled = make(chan struct{})
	if transport == "sse" {
		return mcp.NewSSEHandler(p.server, &mcp.SSEOptions{DisableLocalhostProtection: true}).ServeHTTP
	}
	return mcp.NewStreamableHTTPHandler(p.server, &mcp.StreamableHTTPOptions{
		Stateless: transport == "stateless", DisableLocalhostProtection: true,
	}).ServeHTTP
}

// callOf does what the command does.
func callOf(t *testing.T, s *Site, person peer.Person, name, arguments string, sorts ...doc.Sort) call.Outcome {
	t.Helper()
	if sorts == nil {
		sorts = []doc.Sort{doc.Tool}
	}
	caller := fetch.NewCaller(t.Context(), fetch.ParseTarget(s.Target), s.Start())
	defer caller.Close()
	servers, err := caller.Peers(t.Context(), "", fetch.Servers, sorts...)
	if err != nil {
		return call.Outcome{Ending: call.NotRun, Problem: err.Error()}
	}
	server, offer, err := peer.Find(t.Context(), servers, name, sorts...)
	if unlisted, is := errors.AsType[*peer.Unlisted](err); is {
		return unlisted.Outcome
	} else if err != nil {
		return call.Outcome{Ending: call.NotRun, Problem: err.Error()}
	}
	return server.Call(t.Context(), call.Request{Offer: offer, Arguments: []byte(arguments)}, person)
}

func said(o call.Outcome) (all string) {
	for _, b := range o.Blocks {
		if !b.Continues && all != "" {
			all += "|"
		}
		all += b.Text
	}
	return all + o.Problem
}

func TestCallsOverEachTransport(t *testing.T) {
	for _, transport := range []string{"stateless", "stateful", "sse"} {
		t.Run(transport, func(t *testing.T) {
			Simulate(t, func(t *testing.T, s *Site) {
				p, nobody := &press{}, peer.Person{}
				s.Target, s.Options.Interactive = Home+"/mcp", true
				s.Handle(s.Target, p.over(transport))
				const arguments = `{"row":"é ","n":9007199254740993}`
				Equal(t, "echo", said(callOf(t, s, nobody, "echo", arguments)), arguments)
				Equal(t, "a prompt", said(callOf(t, s, nobody, "plan", `{"row":"a"}`, doc.Prompt)), "Plan a")
				Equal(t, "a template", said(callOf(t, s, nobody, "row", `{"row":"a b"}`, doc.Resource, doc.Template)),
					"orchard://rows/a%20b")
				Equal(t, "a fit", *callOf(t, s, nobody, "weigh", `{"kg":1}`).Fit, form.Verdict{Checked: true})
				Equal(t, "a misfit", callOf(t, s, nobody, "weigh", `{}`).Fit.Misfit,
					`required: missing properties: ["kg"]`)

				long := callOf(t, s, nobody, "ferment", "{}")
				Equal(t, "progress is life", fmt.Sprint(said(long), long.Progress, long.Notes),
					"cider3 of 3 [{info bottled}]")

				slow := peer.Person{Ask: func(_ context.Context, q call.Question) call.Answer {
					time.Sleep(time.Hour)
					return call.Answer{Action: call.Accept, Content: []byte(`{"sort":"` + q.Message + `"}`)}
				}}
				Equal(t, "a question", said(callOf(t, s, slow, "choose", "{}")), "accept Which? kept")
				Equal(t, "nobody to ask", said(callOf(t, s, nobody, "choose", "{}")), "decline <nil> kept")

				before := p.calls.Load()
				Equal(t, "unconfirmed", callOf(t, s, nobody, "fell", "{}").Unconfirmed, true)
				Equal(t, "refused", callOf(t, s, peer.Person{Confirm: func(context.Context) bool { return false }},
					"fell", "{}").Sent, false)
				Equal(t, "calls of it", p.calls.Load(), before)
				Equal(t, "confirmed", callOf(t, s, peer.Person{Confirm: func(context.Context) bool { return true }},
					"fell", "{}").Ending, call.Succeeded)

				stalled := callOf(t, s, nobody, "stall", "{}")
				Equal(t, "silence", stalled.Problem,
					"orchard.example was silent for 5m0s, and was told to cancel; the call may have run")
				if transport != "stateless" {
					<-p.cancelled
				}
				time.Sleep(2 * time.Hour)
			})
		})
	}
}

func TestACallIsNeverSentTwice(t *testing.T) {
	for name, c := range map[string]struct {
		answer http.HandlerFunc
		ending call.Ending
	}{
		"dropped":      {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, call.Lost},
		"503":          {status(503), call.Lost},
		"429":          {status(429), call.NotRun},
		"see other":    {redirected(303, "/mcp?again"), call.Lost},
		"another host": {redirected(307, "https://other.example/mcp"), call.Lost},
		"cut stream":   {Reply(200, "text/event-stream", ": wait\n\n"), call.Lost},
		"an error":     {refusal(-32602, "no such row"), call.Failed},
		"a challenge":  {challenge, call.NeedsSignIn},
	} {
		t.Run(name, func(t *testing.T) {
			Simulate(t, func(t *testing.T, s *Site) {
				var calls atomic.Int32
				counted := spoiled(new(press).over("stateless"), "tools/call",
					func(w http.ResponseWriter, r *http.Request) {
						calls.Add(1)
						c.answer(w, r)
					})
				s.Target = Home + "/mcp"
				s.Handle(s.Target, counted)
				s.Handle("https://other.example/mcp", counted)
				outcome := callOf(t, s, peer.Person{}, "echo", "{}")
				Equal(t, "calls", calls.Load(), 1)
				Equal(t, outcome.Problem, outcome.Ending, c.ending)
				Equal(t, "it may have run", strings.Contains(outcome.Problem, "may have run"), c.ending == call.Lost)
			})
		})
	}
}

func TestAStreamIsTakenUpAndATaskFollowed(t *testing.T) {
	Simulate(t, func(t *testing.T, s *Site) {
		s.Target = Home + "/mcp"
		server := spoiled(older(), "tools/list", answer("result", JSON{
			"tools": []JSON{tool("poll"), tool("task").Set("execution", JSON{"taskSupport": "required"})},
		}))
		server = spoiled(server, `"poll"`, Reply(200, "text/event-stream", "id: e1\nretry: 100\ndata:\n\n"))
		server = spoiled(server, `"task":{}`, answer("result", JSON{"task": JSON{"taskId": "t", "status": "working"}}))
		server = spoiled(server, "tasks/get", answer("result", JSON{"taskId": "t", "status": "completed"}))
		server = spoiled(server, "tasks/result",
			answer("result", JSON{"content": []JSON{{"type": "text", "text": "ripe"}}}))
		s.Handle(s.Target, byMethod("GET", func(w http.ResponseWriter, r *http.Request) {
			stream(`data: {"jsonrpc":"2.0","id":4,"result":{"content":[{"type":"text","text":"after `+
				r.Header.Get("Last-Event-Id")+`"}]}}`+"\n\n")(w, r)
		}, server))
		Equal(t, "taken up", said(callOf(t, s, peer.Person{}, "poll", "{}")), "after e1")
		Equal(t, "followed", said(callOf(t, s, peer.Person{}, "task", "{}")), "ripe")
	})
}

func remote(name, url string) JSON {
	return Inline(name, doc.TypeServerCard,
		ServerCard().Set("remotes", []JSON{{"type": "streamable-http", "url": url}}))
}

func TestOnlyTheSitesOwnServersAreSearched(t *testing.T) {
	s := NewSite(t)
	s.Handle(Home+"/mcp", new(press).over("stateless"))
	s.Handle("https://stranger.example/mcp", new(press).over("stateless"))
	s.Put("https://stranger.example/list.json", doc.TypeCatalog,
		Catalog(remote("theirs", "https://stranger.example/mcp")).String())
	entries := []JSON{
		remote("ours", Home+"/mcp"), remote("again", Home+"/mcp"), remote("gone", Home+"/gone"),
		Entry("other", doc.TypeCatalog, "https://stranger.example/list.json"),
	}
	s.List(entries...)
	Equal(t, "ours", callOf(t, s, peer.Person{}, "echo", "{}").Ending, call.Succeeded)
	Equal(t, "requests to the stranger", len(s.Requests("https://stranger.example/mcp")), 0)
	s.List(append(entries, remote("hosted", "https://stranger.example/mcp"))...)
	Equal(t, "two",
		strings.HasPrefix(callOf(t, s, peer.Person{}, "echo", "{}").Problem, `2 servers have the tool "echo"`), true)
}

// pruner asks back once, or fails, or works until it is cancelled.
type pruner struct{ cancelled chan struct{} }

func (pruner) Execute(ctx context.Context, c *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		state := func(state a2a.TaskState, words string) {
			yield(a2a.NewStatusUpdateEvent(c, state,
				a2a.NewMessageForTask(a2a.MessageRoleAgent, c, a2a.NewTextPart(words))), nil)
		}
		asked := c.Message.Parts[0].Text()
		if c.StoredTask == nil {
			yield(a2a.NewSubmittedTask(c, c.Message), nil)
		}
		state(a2a.TaskStateWorking, "looking")
		switch {
		case asked == "stall":
			<-ctx.Done()
		case asked == "fail":
			state(a2a.TaskStateFailed, "No saw.")
		case c.StoredTask == nil:
			state(a2a.TaskStateInputRequired, "Which tree?")
		default:
			first := a2a.NewArtifactEvent(c, a2a.NewTextPart("Cut "))
			yield(first, nil)
			yield(a2a.NewArtifactUpdateEvent(c, first.Artifact.ID, a2a.NewTextPart(asked),
				a2a.NewDataPart(map[string]any{"cuts": 2})), nil)
			state(a2a.TaskStateCompleted, "Done.")
		}
	}
}

func (p pruner) Cancel(_ context.Context, c *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		close(p.cancelled)
		yield(a2a.NewStatusUpdateEvent(c, a2a.TaskStateCanceled, nil), nil)
	}
}

func TestAConversationInEachDialect(t *testing.T) {
	for dialect, serve := range map[string]func(a2asrv.RequestHandler, ...a2asrv.TransportOption) http.Handler{
		"1.0 JSONRPC": a2asrv.NewJSONRPCHandler, "1.0 HTTP+JSON": a2asrv.NewRESTHandler,
		"0.3 JSONRPC": a2av0.NewJSONRPCHandler, "0.3 HTTP+JSON": a2av0.NewRESTHandler,
	} {
		for _, streams := range []bool{true, false} {
			t.Run(fmt.Sprint(dialect, " ", streams), func(t *testing.T) {
				s, agent := NewSite(t), pruner{make(chan struct{})}
				s.Handle("https://agent.example/*",
					serve(a2asrv.NewHandler(agent, a2asrv.WithLogger(slog.New(slog.DiscardHandler)))).ServeHTTP)
				version, binding, _ := strings.Cut(dialect, " ")
				way := JSON{"url": "https://agent.example", "protocolBinding": binding, "protocolVersion": version}
				s.List(Inline("pruner", a2aType,
					AgentCard().Set("supportedInterfaces", []JSON{way}, "capabilities", JSON{"streaming": streams})))
				caller := fetch.NewCaller(t.Context(), fetch.ParseTarget(s.Target), s.Start())
				defer caller.Close()
				agents, err := caller.Peers(t.Context(), "", fetch.Agents)
				Equal(t, "finding it", err, nil)
				ask := func(words string, task *call.Task) call.Outcome {
					return agents[0].Call(t.Context(), call.Request{Text: words, Task: task}, peer.Person{})
				}
				first := ask("prune", nil)
				Equal(t, "it asks back", said(first)+first.Task.State, "Which tree?input-required")
				second := ask("the pear", call.Resume(first.Task.ID))
				Equal(t, "on the same task", second.Task.ID+strings.ReplaceAll(said(second), " ", ""),
					first.Task.ID+`Cutthepear|{"cuts":2}|Done.`)
				failed := ask("fail", second.Task)
				Equal(t, "a failure", fmt.Sprint(said(failed), failed.ExitStatus()), "No saw.the task failed1")

				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				stopped := agents[0].Call(ctx, call.Request{Text: "stall"}, peer.Person{Watch: func(o call.Outcome) {
					if o.Task != nil && o.Task.State == "working" {
						cancel()
					}
				}})
				Equal(t, "cancelled", stopped.Ending, call.Cancelled)
				<-agent.cancelled
			})
		}
	}
}

func TestACardsWarningIsHeededWhereItsServerGivesNone(t *testing.T) {
	s, server := NewSite(t), new(press)
	s.Handle(Home+"/mcp", server.over("stateless"))
	s.List(Inline("press", mcpType, CommunityCard().Set("url", Home+"/mcp", "transport", "streamable-http",
		"tools", []JSON{tool("echo").Set("annotations", JSON{"destructiveHint": true})})))
	caller := fetch.NewCaller(t.Context(), fetch.ParseTarget(s.Target), s.Start())
	defer caller.Close()
	request := call.Request{Offer: call.Offer{Sort: doc.Tool, Name: "echo"}, Arguments: []byte("{}")}
	outcome := must(caller.Peers(t.Context(), "", fetch.Servers))[0].Call(t.Context(), request, peer.Person{})
	Equal(t, "it waits for a yes", outcome.Unconfirmed, true)
	Equal(t, "calls", server.calls.Load(), 0)
}
