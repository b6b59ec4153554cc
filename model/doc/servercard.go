package doc

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
)

// KindServerCard is an MCP server card, in any dialect.
const KindServerCard Kind = "mcp-server-card"

// A server card's media type, and the one that it once had.
const (
	TypeServerCard    = "application/mcp-server-card+json"
	typeOldServerCard = "application/mcp-server+json"
)

func serverCardKind() descriptor {
	return descriptor{
		kind: KindServerCard, tag: "MCP", phrase: "an MCP server card", item: "tool", role: "server",
		types: []string{TypeServerCard, typeOldServerCard},
		guesses: []string{
			"application/mcp+json", "application/mcp-card+json", "application/mcp-server-card",
			"mcp", "mcp_server", "mcp-server", "mcp-server-card",
		},
		paths: []string{
			"/.well-known/mcp-server-card.json", "/.well-known/mcp/server-card.json", "/.well-known/mcp.json",
		},
		limit: limits.DocumentBytes,
		is:    namesServerDialect, resembles: resemblesServerCard, read: readServerCard, assume: readServerCard,
	}
}

// The dialects of MCP server cards.
const (
	DialectCurrent   = "SEP-2127"
	DialectOlder     = "SEP-1649"
	DialectRegistry  = "server.json"
	DialectCommunity = "the community format"
	DialectHomeMade  = "home-made"
)

// ServerName is the form of a name in SEP-2127 and server.json.
var ServerName = regexp.MustCompile(`^[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+$`)

// Members under which home-made cards give their address.
var addressMembers = []string{"url", "serverUrl", "server_url", "endpoint", "mcpUrl", "mcp_url"}

// declaredDialect returns the dialect that a card leaves no doubt about, or "".
func declaredDialect(v jsondoc.Value) string {
	switch schema := v.Get("$schema").Text(); {
	case strings.HasSuffix(schema, "/v1/server-card.schema.json"):
		return DialectCurrent
	case v.Get("serverInfo").Is(jsondoc.Object):
		return DialectOlder
	case strings.HasSuffix(schema, "mcp-server-card/v1.json") && !v.Has("remotes") &&
		!ServerName.MatchString(v.Get("name").Text()):
		return DialectOlder
	case strings.HasSuffix(schema, "/server.schema.json") || v.Has("name") && v.Get("packages").Is(jsondoc.Array):
		return DialectRegistry
	case v.Get("remotes").Is(jsondoc.Array) || strings.HasSuffix(schema, "mcp-server-card/v1.json"):
		return DialectCurrent
	}
	return ""
}

func namesServerDialect(v jsondoc.Value) bool { return declaredDialect(v) != "" }

func resemblesServerCard(v jsondoc.Value) bool {
	return ServerName.MatchString(v.Get("name").Text()) || v.Has("name") && v.Get("tools").Is(jsondoc.Array)
}

func serverDialect(v jsondoc.Value) string {
	if dialect := declaredDialect(v); dialect != "" {
		return dialect
	}
	// Many cards have a name and tools. Only one that has nothing foreign to the community format is held to it.
	transport := v.Get("transport")
	foreign := v.Has(addressMembers...) || v.Has("protocolVersion", "capabilities", "authentication", "transports") ||
		transport.Exists() && !transport.Is(jsondoc.String)
	plain := !transport.Exists() || slices.Contains(CommunityTransports, transport.Text())
	switch {
	case foreign:
		return DialectHomeMade
	case v.Has("tools") && v.Has("pricing", "auth_required", "categories"):
		return DialectCommunity
	case ServerName.MatchString(v.Get("name").Text()):
		return DialectCurrent
	case v.Get("tools").Is(jsondoc.Array) && plain && len(v.Get("tools").Strings()) == 0 &&
		v.Has("install", "author", "homepage", "transport"):
		return DialectCommunity
	}
	return DialectHomeMade
}

func readServerCard(v jsondoc.Value) *Content {
	c := newCard(KindServerCard, v)
	c.Dialect = serverDialect(v)
	c.Doubtful = !v.Has("serverInfo", "remotes", "tools", "$schema") ||
		v.Has("$schema") && !namesServerDialect(v) && !v.Has("tools")
	info := v.First("serverInfo", "server")
	c.Name = cmp.Or(info.Get("title").Text(), v.First("title", "displayName").Text(), info.Get("name").Text(),
		v.Get("name").Text())
	c.Description = cmp.Or(v.Get("description").Text(), info.Get("description").Text())
	if c.Dialect == DialectOlder || info.Has("version") {
		c.setVersion(info.Get("version")) // the top-level version is that of the card format
	} else {
		c.setVersion(v.Get("version"))
	}
	c.readServerEndpoints()
	c.readTools()
	c.SignIn = serverSignIn(v)
	c.NeedsKey = c.SignIn != "" && c.SignIn != "none"
	c.Tags = v.First("categories", "tags").Strings()
	c.describeServer(info)
	serverChecks[c.Dialect](c)
	c.checkReachable()
	return c.finish()
}

// transport returns the one that the card names at its top, or "".
func (c *card) transport() string {
	v := c.root.Get("transport")
	return cmp.Or(v.Get("type").Text(), v.Text())
}

func (c *card) readServerEndpoints() {
	v := c.root
	transport := v.Get("transport")
	named := c.transport()
	at := func(v jsondoc.Value) {
		if v.Is(jsondoc.Object) {
			c.addEndpoint(v.First("url", "endpoint"), cmp.Or(v.First("type", "transport").Text(), named), "")
		} else {
			c.addEndpoint(v, named, "")
		}
	}
	for _, list := range []string{"remotes", "transports", "transport", "endpoints"} {
		for element := range v.Get(list).Elements() {
			if element.Is(jsondoc.Object) || address.IsWeb(element.Text()) {
				at(element)
			}
		}
	}
	if transport.Is(jsondoc.Object) {
		at(transport)
	}
	at(v.First(addressMembers[1:]...))
	for member := range v.Get("endpoints").Members() {
		switch name := strings.ToLower(member.Name()); {
		case name == "sse":
			c.addEndpoint(member, name, "")
		case name == "base_url" || name == "http" || strings.Contains(name, "mcp") ||
			strings.Contains(name, "streamable"):
			at(member)
		}
	}
	// A bare "url" beside a proper endpoint is the home page.
	if bare := v.Get("url"); len(c.Endpoints) == 0 && named != "stdio" && !isHomePage(bare.Text()) {
		at(bare)
	} else if !slices.ContainsFunc(c.Endpoints, func(e Endpoint) bool { return e.URL == bare.Text() }) {
		c.note("website", bare.Text())
	}
	if len(c.Endpoints) == 0 {
		c.note("transport", named)
	}
}

var serviceHost = regexp.MustCompile(`(^|[.-])(mcp|api)([.-]|$)`)

func isHomePage(link string) bool {
	url, err := address.Resolve("", link)
	host := address.Host(url)
	return err == nil && (address.IsCodeHost(host) || address.Path(url) == "/" && address.IsDomain(host) &&
		!serviceHost.MatchString(host))
}

// isReachable reports whether the card says how to connect, or how to run the server oneself.
func (c *card) isReachable() bool {
	return len(c.Endpoints) > 0 || !c.root.First("packages", "install", "command").Empty() ||
		c.transport() == "stdio" || c.transport() == "both"
}

func (c *card) checkReachable() {
	if c.isReachable() || c.Dialect == DialectOlder || !c.root.Get("remotes").Empty() {
		return // what it has of a way is faulted already
	}
	if c.Dialect == DialectCurrent && c.misnamed(c.root, "", "remotes", rules.Warning) {
		return
	}
	member, example := "remotes", cardExamples["remotes"]
	switch c.Dialect {
	case DialectCommunity:
		member, example = "endpoints", `{"base_url": "https://example.com/mcp"}`
	case DialectHomeMade:
		member, example = "serverUrl", `"https://example.com/mcp"`
	}
	c.add(rules.InvalidCard.At(c.root.Place(), "no way to connect").Of("unreachable").As(rules.Note).
		Sayf("The card names no endpoint and no package, so an agent cannot connect.").
		Fixf("Say where it runs, as in %q: %s.", member, example))
}

func (c *card) readTools() {
	tools := c.root.Get("tools")
	if offered := c.root.Get("capabilities").Get("tools"); !tools.Exists() && offered.Is(jsondoc.Array) {
		tools = offered
	}
	c.ListsItems = tools.Is(jsondoc.Array)
	if c.ListsItems {
		c.ItemsAt = new(tools.Place())
	}
	check := toolChecker{names: map[string]bool{}, inCard: true}
	for tool := range tools.Elements() {
		for _, fault := range check.faults(tool) {
			c.report(fault)
		}
		if item := ReadTool(tool); tool.Text() == "dynamic" {
			c.ListsItems = false
		} else if item.Name != "" && !c.addItem(item) {
			break
		}
	}
}

func serverSignIn(v jsondoc.Value) string {
	var headers []string
	for remote := range v.Get("remotes").Elements() {
		for header := range remote.Get("headers").Elements() {
			if header.Get("isRequired").True() || header.Get("isSecret").True() {
				headers = append(headers, "header "+header.Get("name").Text())
			}
		}
	}
	auth := v.First("authentication", "auth")
	schemes := slices.Concat(headers, cmp.Or(auth.First("schemes", "type"), auth).Strings())
	switch required := cmp.Or(auth.Get("required"), v.Get("auth_required")); {
	case required.Is(jsondoc.Bool) && !required.True():
		return "none"
	case len(schemes) > 0:
		return strings.Join(distinct(schemes), ", ")
	case required.True():
		return "required"
	}
	return ""
}

func (c *card) describeServer(info jsondoc.Value) {
	v := c.root
	if name := cmp.Or(info.Get("name").Text(), v.Get("name").Text()); name != c.Name {
		c.note("name", name)
	}
	c.note("protocol", v.Get("protocolVersion").Text())
	c.note("offers", append(v.Get("capabilities").Names(), v.Get("capabilities").Strings()...)...)
	for pkg := range v.Get("packages").Elements() {
		name := pkg.Get("registryType").Text() + " " + pkg.Get("identifier").Text()
		c.note("package", strings.TrimSpace(name+" "+pkg.Get("version").Scalar()))
	}
	for installer := range v.Get("install").Members() {
		c.note("install", installer.Text())
	}
	c.note("author", v.Get("author").Text())
	c.note("pricing", v.Get("pricing").Text())
	c.note("source", cmp.Or(v.Get("repository").Get("url"), v.Get("repository")).Text())
	c.note("website", v.First("websiteUrl", "homepage", "documentationUrl", "documentation").Text())
}
