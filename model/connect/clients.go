package connect

import (
	"cmp"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/text"
)

// Client is a program that uses MCP servers.
type Client struct {
	ID, Name string
	Where    string // its settings go
	write    func(*way) (string, error)
}

// Clients lists those for which there are settings.
var Clients = []Client{
	{"claude-code", "Claude Code", "Run this in a shell.", forClaudeCode},
	{"vscode", "VS Code", "Put this into .vscode/mcp.json.", forVSCode},
	{"cursor", "Cursor", "Put this into .cursor/mcp.json, or ~/.cursor/mcp.json.", forCursor},
	{"codex", "Codex", "Add this to ~/.codex/config.toml.", forCodex},
}

// Settings is what connects one client to one server.
type Settings struct {
	Text    string
	Remarks []string
}

// Settings writes the settings for a node's server.
func (c Client) Settings(n *model.Node) (s Settings, err error) {
	w, err := wayTo(n)
	if err != nil {
		return s, err
	}
	s.Text, err = c.write(w)
	for _, b := range w.blanks {
		if strings.Contains(s.Text, b.mark) {
			s.Remarks = append(s.Remarks, b.remark())
		}
	}
	if w.command != nil {
		s.Remarks = append(s.Remarks, "This runs the publisher's code on your machine: read the command first.")
	} else if n.Content != nil && n.Content.NeedsKey && w.headers == nil {
		s.Remarks = append(s.Remarks, "The server wants sign-in ("+text.Clip(n.Content.SignIn, 200)+
			"). If the client does not offer it, add the header for your key.")
	}
	return s, err
}

func (b blank) remark() string {
	remark := "Fill in " + b.mark
	if b.secret {
		remark += ", which is a secret"
	}
	if strings.Contains(b.about, " ") { // and so is more than its name
		return remark + ": " + text.Clip(b.about, 200)
	}
	return remark + "."
}

func (w *way) transport() string {
	switch {
	case w.command != nil:
		return "stdio"
	case w.sse:
		return "sse"
	}
	return "http"
}

func forClaudeCode(w *way) (string, error) {
	words := []string{"claude", "mcp", "add"}
	for _, p := range w.env { // --env takes all that follows it, up to the next option
		words = append(words, "--env", p.name+"="+p.value)
	}
	words = append(words, "--transport", w.transport(), w.name, cmp.Or(w.url, "--"))
	for _, p := range w.headers {
		words = append(words, "--header", p.name+": "+p.value)
	}
	words = append(words, w.command...)
	for i, word := range words {
		words[i] = text.ShellQuote(word)
	}
	return strings.Join(words, " "), nil
}

type server struct {
	Type    string            `json:"type,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

func (w *way) server(marks *strings.Replacer) server {
	mapOf := func(pairs []pair) map[string]string {
		all := map[string]string{}
		for _, p := range pairs {
			all[p.name] = marks.Replace(p.value)
		}
		return all
	}
	s := server{Type: w.transport(), URL: marks.Replace(w.url), Headers: mapOf(w.headers), Env: mapOf(w.env)}
	for _, word := range w.command {
		s.Args = append(s.Args, marks.Replace(word))
	}
	if s.Args != nil {
		s.Command, s.Args = s.Args[0], s.Args[1:]
	}
	return s
}

func indented[T any](settings T) (string, error) {
	encoded, err := json.Marshal(settings, json.Deterministic(true), jsontext.WithIndent("  "))
	return string(text.EscapeJSON(encoded)), err
}

// forVSCode has the editor ask for each blank, and keep the answer out of the file.
func forVSCode(w *way) (string, error) {
	type input struct {
		Type        string `json:"type"`
		ID          string `json:"id"`
		Description string `json:"description"`
		Password    bool   `json:"password,omitzero"`
	}
	var settings struct {
		Inputs  []input           `json:"inputs,omitempty"`
		Servers map[string]server `json:"servers"`
	}
	var marks []string
	for _, b := range w.blanks {
		id := w.name + "." + strings.ToLower(strings.Trim(b.mark, "<>"))
		about := strings.ReplaceAll(text.Clip(b.about, 200), "${", "$ {")
		settings.Inputs = append(settings.Inputs, input{"promptString", id, about, b.secret})
		marks = append(marks, b.mark, "${input:"+id+"}")
	}
	settings.Servers = map[string]server{w.name: w.server(strings.NewReplacer(marks...))}
	return indented(settings)
}

func forCursor(w *way) (string, error) {
	s := w.server(strings.NewReplacer())
	if s.URL != "" {
		s.Type = "" // it finds the transport out
	}
	return indented(map[string]map[string]server{"mcpServers": {w.name: s}})
}

func forCodex(w *way) (string, error) {
	if w.sse {
		return "", errors.New("the server speaks only SSE, and Codex only Streamable HTTP")
	}
	// A string of JSON is one of TOML too.
	table := func(name string, pairs []pair) string {
		var members []string
		for _, p := range pairs {
			members = append(members, jsondoc.Quote(p.name)+" = "+jsondoc.Quote(p.value))
		}
		if members == nil {
			return ""
		}
		return "\n" + name + " = { " + strings.Join(members, ", ") + " }"
	}
	head := "[mcp_servers." + w.name + "]\n"
	if w.command == nil {
		return head + "url = " + jsondoc.Quote(w.url) + table("http_headers", w.headers), nil
	}
	var quoted []string
	for _, word := range w.command {
		quoted = append(quoted, jsondoc.Quote(word))
	}
	return head + "command = " + quoted[0] + "\nargs = [" + strings.Join(quoted[1:], ", ") + "]" +
		table("env", w.env), nil
}
