package explorer

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/atotto/clipboard"
	"github.com/aymanbagabas/go-osc52/v2"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Terminals drop a longer OSC 52 sequence without a word.
const maxTerminalCopy = 74 << 10

func (m *Model) offerCopies() { m.copying = m.node() != nil }

func copies(what string, extract func(*model.Node) (string, error)) func(*Model, string) tea.Cmd {
	return func(m *Model, _ string) tea.Cmd {
		n, terminal := m.node(), m.Output
		if n == nil {
			return nil
		}
		return func() tea.Msg {
			copied, err := extract(n)
			if err != nil {
				return noticeMsg(paint.Warning.Line("Nothing was copied: " + err.Error() + "."))
			}
			copied = text.CleanLines(copied) // it may well be pasted into a terminal
			if os.Getenv("SSH_CONNECTION") == "" && clipboard.WriteAll(copied) == nil {
				return noticeMsg(paint.Good.Line("Copied " + what + "."))
			}
			if len(copied) > maxTerminalCopy {
				return noticeMsg(paint.Warning.Line("Nothing was copied: there is no clipboard, and it is too long to send to the terminal."))
			}
			if _, err := osc52.New(copied).WriteTo(terminal); err != nil {
				return noticeMsg(paint.Error.Line("Nothing was copied: " + err.Error()))
			}
			return noticeMsg(paint.Plain.Line("Sent " + what + " to the terminal; it is copied if that allows OSC 52."))
		}
	}
}

func present(value, what string) (string, error) {
	if value == "" {
		return "", errors.New("this row has no " + what)
	}
	return text.Clean(value), nil
}

func urlOf(n *model.Node) (string, error)        { return present(n.URL, "URL") }
func identifierOf(n *model.Node) (string, error) { return present(n.Identifier(), "identifier") }

func jsonOf(n *model.Node) (string, error) {
	if d := n.Document; d != nil && n.Content != nil && n.Content.Format == doc.JSON && !d.Cut && d.Content.Kind != doc.KindHTML {
		return string(text.EscapeJSON(d.Text)), nil
	}
	if e := n.Entry; e != nil {
		entry := jsontext.Value(slices.Clone(n.ListedIn.Text[e.At.Offset:e.End]))
		err := entry.Indent(jsontext.WithIndent("  "))
		return string(text.EscapeJSON(entry)), err
	}
	return present("", "JSON")
}

// shellQuote quotes for POSIX shells and for fish, in which a backslash escapes even inside single quotes.
func shellQuote(s string) string {
	return "'" + strings.NewReplacer("'", `'\''`, `\`, `'\\'`).Replace(text.Clean(s)) + "'"
}

func curlOf(n *model.Node) (string, error) {
	responses := n.Document.Responses()
	first := slices.IndexFunc(responses, func(r *model.Response) bool { return r.Exchange != nil && r.Path == "" && r.URL == n.Document.Asked })
	if first < 0 {
		first = slices.IndexFunc(responses, func(r *model.Response) bool { return r.Exchange != nil && r.Path == "" })
	}
	if first < 0 {
		return present("", "request to repeat")
	}
	r := responses[first]
	line := "curl --include --location --globoff"
	for _, name := range slices.Sorted(maps.Keys(r.Exchange.Sent)) {
		if value := r.Exchange.Sent.Get(name); value != web.Hidden && name != "If-None-Match" {
			line += " -H " + shellQuote(name+": "+value)
		}
	}
	return line + " " + shellQuote(r.URL), nil
}

var notInServerKey = regexp.MustCompile(`[^a-z0-9_]+`)

// clientEntryOf names only a remote server. A command from a card is nothing to paste into a configuration unread.
func clientEntryOf(n *model.Node) (string, error) {
	type server struct {
		Type string `json:"type"`
		URL  string `json:"url"`
	}
	for _, view := range n.Endpoints() {
		ref := view.Ref
		if view.Probe != nil {
			ref.Protocol = cmp.Or(view.Probe.Over, ref.Protocol)
		}
		transport, isMCP := map[model.Protocol]string{model.MCP: "http", model.MCPOverSSE: "sse"}[ref.Protocol]
		if !isMCP {
			continue
		}
		name := cmp.Or(strings.Trim(notInServerKey.ReplaceAllString(strings.ToLower(n.Name), "-"), "-"), "server")
		entry, err := json.Marshal(map[string]map[string]server{"mcpServers": {name: {transport, ref.URL}}}, jsontext.WithIndent("  "))
		return string(text.EscapeJSON(entry)), err
	}
	return present("", "remote MCP endpoint")
}
