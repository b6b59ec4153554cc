package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cardwalk/cardwalk/model/doc"
)

type atPort struct {
	Port string `json:"port" jsonschema:"The port's name or code."`
}

type ahead struct {
	atPort
	Days  int    `json:"days,omitempty"`
	Units string `json:"units,omitempty"`
}

type onDay struct {
	atPort
	Date string `json:"date" jsonschema:"The day, as YYYY-MM-DD."`
}

type byWords struct {
	Words string `json:"words" jsonschema:"What to look for."`
}

type atBerth struct {
	Berth int `json:"berth" jsonschema:"The berth's number."`
}

type tide struct {
	Time   string  `json:"time"`
	Height float64 `json:"height"`
}

// tideAt makes up a port's high water, the same each time.
func tideAt(port string) (at time.Time, metres float64) {
	sum := crc32.ChecksumIEEE([]byte(strings.ToLower(port)))
	return time.Date(2027, time.March, 21, 0, int(sum%720), 0, 0, time.UTC), float64(40+sum%30) / 10
}

func say(format string, args ...any) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprintf(format, args...)}}}
}

func readOnly(name, description string) *mcp.Tool {
	return &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
}

func offer[In any](
	server *mcp.Server, tool *mcp.Tool, answer func(context.Context, *mcp.CallToolRequest, In) *mcp.CallToolResult,
) {
	mcp.AddTool(server, tool,
		func(ctx context.Context, r *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
			return answer(ctx, r, in), nil, nil
		})
}

// addTides gives the tide server one tool more than its card.
func addTides(s *mcp.Server) {
	card, _ := files.ReadFile("site/" + home + "/cards/tides.json") // it is embedded
	highWater := readOnly("high_water", "The time and height of the next high water.")
	for listed := range doc.ParseRaw(card).Get("tools").Elements() {
		if listed.Get("name").Text() == highWater.Name {
			highWater.InputSchema = json.RawMessage(listed.Get("inputSchema").Raw())
			highWater.OutputSchema = json.RawMessage(listed.Get("outputSchema").Raw())
		}
	}
	offer(s, highWater, func(_ context.Context, _ *mcp.CallToolRequest, in ahead) *mcp.CallToolResult {
		at, height := tideAt(in.Port)
		if in.Units == "fathoms" {
			height = math.Round(height/0.18288) / 10
		}
		result := say("High water at %s is at %s.", in.Port, at.Format("15:04"))
		result.StructuredContent = tide{at.Format(time.RFC3339), height}
		return result
	})
	offer(s, readOnly("low_water", "The time and height of the next low water."),
		func(_ context.Context, _ *mcp.CallToolRequest, in atPort) *mcp.CallToolResult {
			at, height := tideAt(in.Port)
			return say("Low water at %s is at %s, with %.1f m.", in.Port,
				at.Add(372*time.Minute).Format("15:04"), height/6)
		})
	offer(s, readOnly("tide_curve", "The height of the tide through one day."), tideCurve)
	offer(s, readOnly("slack_water", "When the tidal stream turns."),
		func(_ context.Context, _ *mcp.CallToolRequest, in onDay) *mcp.CallToolResult {
			at, _ := tideAt(in.Port)
			return say("On %s the stream at %s turns at %s.", in.Date, in.Port, at.Add(40*time.Minute).Format("15:04"))
		})
	briefing := &mcp.Prompt{
		Name: "briefing", Description: "Asks for a skipper's briefing.",
		Arguments: []*mcp.PromptArgument{{Name: "port", Description: "Where to.", Required: true}},
	}
	s.AddPrompt(briefing, func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		words := "Brief me on entering " + r.Params.Arguments["port"] +
			": the tide, the stream, and when to cross the bar."
		return &mcp.GetPromptResult{
			Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: words}}},
		}, nil
	})
	ports := &mcp.Resource{
		Name: "ports", URI: "tides://ports", MIMEType: "text/csv", Description: "Some ports, with their codes.",
	}
	s.AddResource(ports, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{
			Contents: []*mcp.ResourceContents{{Text: "code,name\nDVR,Dover\nFAL,Falmouth\nOBA,Oban\n"}},
		}, nil
	})
}

// tideCurve takes its time, so that there is progress to see.
func tideCurve(ctx context.Context, r *mcp.CallToolRequest, in onDay) *mcp.CallToolResult {
	const rows = 8
	high, height := tideAt(in.Port)
	curve := in.Port + ", " + in.Date
	for row := range rows {
		pause(ctx, 200*time.Millisecond)
		level := height * (0.58 + 0.42*math.Cos(2*math.Pi*float64(3*row-high.Hour())/12.4))
		curve += fmt.Sprintf("\n%02d:00  %.1f m  %s", 3*row, level, strings.Repeat("#", int(4*level)))
		_ = r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: r.Params.GetProgressToken(), Progress: float64(row + 1), Total: rows,
		})
	}
	return say("%s", curve)
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}

func addStock(s *mcp.Server) {
	offer(s, readOnly("find_item", "Finds an item, with its price and shelf."),
		func(_ context.Context, _ *mcp.CallToolRequest, in byWords) *mcp.CallToolResult {
			sum := crc32.ChecksumIEEE([]byte(in.Words))
			return say("%s: on shelf %d, for £%d.50.", in.Words, 1+sum%20, 3+sum%40)
		})
}

func addBerths(s *mcp.Server) {
	offer(s, readOnly("my_berth", "Your berth, and until when it is paid."),
		func(context.Context, *mcp.CallToolRequest, struct{}) *mcp.CallToolResult {
			return say("You have berth 12, until the end of September.")
		})
	giveUp := &mcp.Tool{
		Name: "give_up_berth", Description: "Ends your lease of a berth.",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(true)},
	}
	offer(s, giveUp, func(_ context.Context, r *mcp.CallToolRequest, in atBerth) *mcp.CallToolResult {
		answer, asked := r.Params.InputResponses["when"].(*mcp.ElicitResult)
		switch {
		case !asked:
			schema := json.RawMessage(`{"type": "object", "properties": {"from": {"type": "string", "enum": ` +
				`["today", "the end of the month"]}}, "required": ["from"]}`)
			return &mcp.CallToolResult{
				InputRequests: mcp.InputRequestMap{
					"when": &mcp.ElicitParams{Message: "From when?", RequestedSchema: schema},
				},
			}
		case answer.Action != "accept":
			return say("Berth %d stays yours.", in.Berth)
		}
		return say("Berth %d is given up, from %v.", in.Berth, answer.Content["from"])
	})
}

// addServers adds what can be probed, called and searched. The weather server is gone.
func addServers(mux *http.ServeMux) {
	server := func(name string, fill func(*mcp.Server)) http.Handler {
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server {
			server := mcp.NewServer(&mcp.Implementation{Name: name, Version: "1.4.0"}, nil)
			fill(server)
			return server
		}, &mcp.StreamableHTTPOptions{Stateless: true, DisableLocalhostProtection: true})
	}
	mux.Handle(home+"/mcp/tides", server("tides", addTides))
	mux.Handle(home+"/mcp/stock", server("stock", addStock))
	mux.Handle(berthsPath, guarded(server("berths", addBerths)))
	mux.HandleFunc("POST "+home+"/registry/search", func(w http.ResponseWriter, r *http.Request) {
		serveFile(w, r, home+"/registry/results.json")
	})
}
