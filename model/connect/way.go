// Package connect writes the settings with which a client reaches an MCP server.
package connect

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// way is how a server is reached: at a URL, or by a command.
type way struct {
	name    string
	url     string
	sse     bool
	headers []pair
	command []string
	env     []pair
	blanks  []blank
}

type pair struct{ name, value string }

// blank is a value that the user has to supply.
// It is never taken from their environment, whose names a site could guess.
type blank struct {
	mark, about string
	secret      bool
}

var (
	notInName = regexp.MustCompile(`[^a-z0-9_]+`)
	notInMark = regexp.MustCompile(`[^A-Z0-9]+`)
	variable  = regexp.MustCompile(`\$?\{[^{}]+\}`)
	plainName = regexp.MustCompile(`^[A-Za-z_][\w.-]*$`)
)

const maxValues = 100

func wayTo(n *model.Node) (*way, error) {
	if !n.Kind.IsServer() {
		return nil, fmt.Errorf("%s is not an MCP server whose card could be read", text.Quote(n.Name))
	}
	name := notInName.ReplaceAllString(strings.ToLower(text.Slug(n.Name)), "-")
	w := &way{name: cmp.Or(strings.Trim(name, "-"), "server")}
	card := cmp.Or(n.Content, &doc.Content{}).Tree()
	if !w.remote(n, card) && !w.packaged(card) {
		return nil, fmt.Errorf("%s names no remote endpoint, and no package of npm, PyPI, "+
			"OCI or NuGet that runs over stdio", text.Quote(n.Name))
	}
	written := slices.Concat([]string{w.url}, w.command)
	for _, p := range slices.Concat(w.headers, w.env) {
		if !plainName.MatchString(p.name) {
			return nil, fmt.Errorf("the card has %s as the name of a header or variable", text.Quote(p.name))
		}
		written = append(written, p.value)
	}
	for _, s := range written {
		if strings.Contains(s, "${") || text.Clean(s) != s {
			return nil, fmt.Errorf("the card has the value %s, which a client would not take as plain text",
				text.Quote(s))
		}
	}
	return w, nil
}

// remote picks the endpoint that clients are likeliest to get on with.
func (w *way) remote(n *model.Node, card jsondoc.Value) bool {
	views := slices.DeleteFunc(slices.Clone(n.Endpoints()), func(v model.EndpointView) bool {
		return v.Unprobed != "" &&
			(!variable.MatchString(v.URL) || !strings.HasPrefix(v.URL, "http") && v.URL[0] != '{')
	})
	isSSE := func(v model.EndpointView) bool {
		if v.Probe != nil && v.Probe.Server != nil {
			return v.Probe.Over == model.MCPOverSSE
		}
		return v.Ref.Protocol == model.MCPOverSSE || doc.TransportKey(v.Transport) == "sse"
	}
	if len(views) == 0 {
		return false
	}
	view := views[max(0, slices.IndexFunc(views, func(v model.EndpointView) bool { return !isSSE(v) }))]
	var remote jsondoc.Value
	for listed := range card.Get("remotes").Elements() {
		if listed.Get("url").Text() == view.URL {
			remote = listed
		}
	}
	w.url, w.sse = view.Address(), isSSE(view)
	if variable.MatchString(view.URL) && view.URL[0] != '/' {
		w.url = w.fill(view.URL, remote)
	}
	w.headers = w.pairs(remote.Get("headers"))
	return true
}

func (w *way) packaged(card jsondoc.Value) bool {
	for pkg := range card.Get("packages").Elements() {
		id, version := pkg.Get("identifier").Text(), pkg.Get("version").Scalar()
		transport := pkg.Get("transport").Get("type").Text()
		if id == "" || id[0] == '-' || transport != "" && transport != "stdio" {
			continue
		}
		var runner, after []string
		joint := "@"
		switch pkg.First("registryType", "registry_type").Text() {
		case "npm":
			runner = []string{"npx", "-y"}
		case "pypi":
			runner = []string{"uvx"}
		case "nuget":
			runner, after = []string{"dnx", "--yes"}, []string{"--"}
		case "oci":
			runner, joint = []string{"docker", "run", "-i", "--rm"}, ":"
		default:
			continue
		}
		if version != "" && (joint == "@" || !strings.ContainsAny(path.Base(id), ":@")) {
			id += joint + version
		}
		w.env = w.pairs(pkg.Get("environmentVariables"))
		var passed []string
		for _, p := range w.env {
			if runner[0] == "docker" {
				passed = append(passed, "-e", p.name)
			}
		}
		before, own := w.arguments(pkg.Get("runtimeArguments")), w.arguments(pkg.Get("packageArguments"))
		if own == nil {
			after = nil
		}
		before = slices.DeleteFunc(before, func(argument string) bool { return slices.Contains(runner, argument) })
		w.command = slices.Concat(runner, passed, before, []string{id}, after, own)
		return true
	}
	return false
}

func (w *way) pairs(list jsondoc.Value) (pairs []pair) {
	for input := range list.Elements() {
		name := input.Get("name").Text()
		needed := input.Has("value") || input.Get("isRequired").True() || input.Get("isSecret").True()
		if needed && len(pairs) < maxValues {
			pairs = append(pairs, pair{name, w.value(name, input)})
		}
	}
	return pairs
}

func (w *way) arguments(list jsondoc.Value) (arguments []string) {
	for input := range list.Elements() {
		name, isNamed := input.Get("name").Text(), input.Get("type").Text() == "named"
		if !input.Has("value") && !input.Get("isRequired").True() || len(arguments) >= maxValues {
			continue
		}
		if isNamed {
			arguments = append(arguments, name)
		}
		if input.Get("format").Text() != "boolean" || !isNamed {
			arguments = append(arguments, w.value(cmp.Or(input.Get("valueHint").Text(), name, "argument"), input))
		}
	}
	return arguments
}

// value returns what a card gives for an input, or else a blank.
func (w *way) value(name string, input jsondoc.Value) string {
	given := input.First("value", "default").Scalar()
	switch {
	case variable.MatchString(given) && !input.Parent().Named("variables"):
		return w.fill(given, input)
	case given != "" && !input.Get("isSecret").True():
		return text.Clip(given, limits.URLBytes)
	}
	mark := strings.Trim(notInMark.ReplaceAllString(strings.ToUpper(text.Clip(name, 60)), "_"), "_")
	b := blank{"<" + mark + ">", cmp.Or(input.Get("description").Text(), name), input.Get("isSecret").True()}
	if !slices.ContainsFunc(w.blanks, func(other blank) bool { return other.mark == b.mark }) {
		w.blanks = append(w.blanks, b)
	}
	return b.mark
}

func (w *way) fill(template string, holder jsondoc.Value) string {
	filled := variable.ReplaceAllStringFunc(text.Clip(template, limits.URLBytes), func(name string) string {
		name = strings.Trim(name, "${}")
		return w.value(name, holder.Get("variables").Get(name))
	})
	return text.Clip(filled, 4*limits.URLBytes)
}
