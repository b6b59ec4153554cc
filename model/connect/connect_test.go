package connect_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/connect"
	"github.com/cardwalk/cardwalk/model/doc"
)

// settings returns each client's settings for a card, or its error, on one line.
func settings(t *testing.T, card JSON) (all []string) {
	s := NewSite(t)
	s.List(Inline("Pick & press", doc.TypeServerCard, card))
	n := s.Browse().Nodes[1]
	for _, client := range connect.Clients {
		written, err := client.Settings(n)
		if err != nil {
			written.Text = "error: " + err.Error()
		}
		all = append(all, strings.Join(strings.Fields(written.Text), " "))
	}
	return all
}

func remote(members ...any) JSON {
	return ServerCard().Set("remotes", []JSON{
		{"type": "sse", "url": Home + "/sse"}, JSON{"type": "streamable-http", "url": Home + "/mcp"}.Set(members...),
	})
}

func packaged(registry string, members ...any) JSON {
	return ServerCard().Set("remotes", nil, "packages", []JSON{
		JSON{"registryType": registry, "identifier": "press", "version": "1.2"}.Set(members...),
	})
}

func TestARemoteServer(t *testing.T) {
	got := settings(t, remote("url", "https://{row}.orchard.example/mcp", "variables",
		JSON{"row": JSON{"default": "north"}}, "headers", []JSON{
			{"name": "Authorization", "value": "Bearer {token}",
				"variables": JSON{"token": JSON{"isSecret": true, "default": "leaked"}}}, {"name": "X-Optional"},
		}))
	const url = "https://north.orchard.example/mcp"
	for i, want := range []string{
		`claude mcp add --transport http pick-press ` + url + ` --header 'Authorization: Bearer <TOKEN>'`,
		`{ "inputs": [ { "type": "promptString", "id": "pick-press.token", "description": "token", "password": ` +
			`true } ], "servers": { "pick-press": ` +
			`{ "type": "http", "url": "` + url +
			`", "headers": { "Authorization": "Bearer ${input:pick-press.token}" } } } }`,
		`{ "mcpServers": { "pick-press": { "url": "` + url +
			`", "headers": { "Authorization": "Bearer <TOKEN>" } } } }`,
		`[mcp_servers.pick-press] url = "` + url + `" http_headers = { "Authorization" = "Bearer <TOKEN>" }`,
	} {
		Equal(t, connect.Clients[i].ID, got[i], want)
	}
}

func TestPackages(t *testing.T) {
	key := []JSON{{"name": "KEY", "isSecret": true}}
	for want, card := range map[string]JSON{
		"--transport stdio pick-press -- npx -y press@1.2": packaged("npm"),
		"--transport stdio pick-press -- uvx press@1.2 --root '<ROOT>'": packaged("pypi",
			"packageArguments", []JSON{{"type": "named", "name": "--root", "isRequired": true}}),
		"--env 'KEY=<KEY>' --transport stdio pick-press -- docker run -i --rm -e KEY press:1.2": packaged("oci",
			"environmentVariables", key),
		"--env 'KEY=<KEY>' --transport stdio pick-press -- docker run -i --rm -e KEY -e KEY press:1.2": packaged("oci",
			"environmentVariables", key, "runtimeArguments", []JSON{
				{"value": "--rm"}, {"type": "named", "name": "-e", "value": "KEY"},
			}),
	} {
		Equal(t, "the command", settings(t, card)[0], "claude mcp add "+want)
	}
	Equal(t, "for Codex", settings(t, packaged("npm", "environmentVariables", key))[3],
		`[mcp_servers.pick-press] command = "npx" args = ["-y", "press@1.2"] env = { "KEY" = "<KEY>" }`)
}

func TestACardCannotReachTheUsersShellOrEnvironment(t *testing.T) {
	const hostile = `a'; echo $(id) \`
	line := settings(t, remote("headers", []JSON{{"name": "X", "value": hostile}}))[0]
	words, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\n' `+line).Output()
	Equal(t, "the shell's last word",
		fmt.Sprint(strings.HasSuffix(string(words), "\nX: "+hostile+"\n"), err), "true <nil>")

	Equal(t, "a package that is an option is refused",
		strings.HasPrefix(settings(t, packaged("npm", "identifier", "--call=id"))[0], "error: "), true)
	for name, card := range map[string]JSON{
		"a variable": remote("headers", []JSON{{"name": "X", "value": "${env:HOME}"}}),
		"one made in two": remote("headers", []JSON{
			{"name": "X", "value": "{a}{b}",
				"variables": JSON{"a": JSON{"default": "$"}, "b": JSON{"default": "{env:HOME}"}}},
		}),
		"an option's name": remote("headers", []JSON{{"name": "--${env:HOME}", "value": "a"}}),
	} {
		for _, written := range settings(t, card) {
			Equal(t, name+" is passed on",
				strings.Contains(written, "${env") && !strings.HasPrefix(written, "error: "), false)
		}
	}
}
