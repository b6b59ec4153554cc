package doc

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
)

// ServerCardSchema is the $schema of a current server card.
const ServerCardSchema = "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json"

// Values that the dialects allow.
var (
	RemoteTransports    = []string{"streamable-http", "sse"}
	CommunityTransports = []string{"stdio", "http", "both"}
	CommunityPricing    = []string{"free", "freemium", "paid", "open-source"}

	communityVersion = regexp.MustCompile(`^\d+\.\d+\.\d+`)
	remoteURL        = regexp.MustCompile(`^(https?://|\{[^}\s]+\})\S*$`)
	versionRange     = regexp.MustCompile(`^[\^~<>]|\.[x*](\.|$)|^\*$|\|\|`)
)

var serverChecks = map[string]func(*card){
	DialectCurrent:   (*card).checkCurrent,
	DialectRegistry:  (*card).checkRegistry,
	DialectOlder:     (*card).checkOlder,
	DialectCommunity: (*card).checkCommunity,
	DialectHomeMade:  (*card).checkName,
}

func (c *card) checkName() {
	if c.Name == "" {
		c.essential("name")
	}
}

func (c *card) checkCurrent() {
	c.checkRemoteServer()
	if len(c.Endpoints) > 0 && !c.root.Has("remotes") && c.root.Has("$schema") {
		c.report(rules.InvalidCard.At(c.Endpoints[0].At, "endpoint outside remotes").Of("remotes").
			Sayf(`A client of %s reads only "remotes", and the card names its endpoint elsewhere.`, c.Dialect).
			Fixf(`Move it there: "remotes": [{"type": "streamable-http", "url": %s}].`,
				jsondoc.Quote(c.Endpoints[0].URL)))
	}
	switch schema := c.root.Get("$schema"); {
	case schema.Text() == ServerCardSchema:
	case schema.Exists():
		c.report(invalid(schema).Sayf(`The card has the members of SEP-2127, and its "$schema" is not that one's.`).
			Write(jsondoc.Quote(ServerCardSchema)))
	case len(c.absent) > 0:
		c.absent = append(c.absent, "$schema")
	default: // as it stands it is a sound server.json
		c.add(rules.InvalidCard.At(c.root.Place(), "no $schema").Of("schema").As(rules.Note).
			Sayf(`The card has no "$schema", which SEP-2127 requires and server.json does not.`).
			Set("$schema", jsondoc.Quote(ServerCardSchema)))
	}
}

func (c *card) checkRegistry() {
	c.checkRemoteServer()
	for _, pkg := range c.objects(c.root, "packages") {
		c.require(pkg, "packages[].", "registryType", "identifier", "transport")
		c.require(pkg.Get("transport"), "packages[].transport.", "type")
	}
}

// checkRemoteServer checks what SEP-2127 and server.json share.
func (c *card) checkRemoteServer() {
	v := c.root
	c.checkName()
	c.require(v, "", "name", "version", "description")
	c.typed(v, jsondoc.String, "name", "version", "description", "title", "websiteUrl")
	c.typed(v, jsondoc.Object, "repository", "_meta")
	c.matches(v.Get("name"), ServerName, "a reversed domain, a slash and a name: com.example/weather")
	c.atMost(v.Get("name"), 200)
	c.atMost(v.Get("version"), 255)
	c.atMost(v.Get("description"), 100)
	c.atMost(v.Get("title"), 100)
	if versionRange.MatchString(c.Version) {
		c.wrongf(v.Get("version"), "Give one version, such as 1.2.0.", `"version" is a range.`)
	}
	c.require(v.Get("repository"), "repository.", "url", "source")
	for _, icon := range c.objects(v, "icons") {
		c.require(icon, "icons[].", "src")
		c.oneOf(icon.Get("theme"), "light", "dark")
	}
	for _, remote := range c.objects(v, "remotes") {
		c.require(remote, "remotes[].", "type", "url")
		kind := remote.Get("type")
		if TransportKey(kind.Text()) == "streamablehttp" && kind.Text() != RemoteTransports[0] {
			// "http" may stand for the older transport too
			plain := !strings.HasSuffix(strings.TrimSuffix(remote.Get("url").Text(), "/"), "/sse")
			c.report(invalid(kind).Sayf("%s spells this transport %q.", c.Dialect, RemoteTransports[0]).
				Write(jsondoc.Quote(RemoteTransports[0])).SafeIf(plain))
		} else {
			c.oneOf(kind, RemoteTransports...)
		}
		c.typed(remote, jsondoc.String, "url")
		c.matches(remote.Get("url"), remoteURL, "a full https:// URL")
		for _, header := range c.objects(remote, "headers") {
			c.require(header, "remotes[].headers[].", "name")
		}
	}
}

func (c *card) checkOlder() {
	v := c.root
	if c.isReachable() {
		c.lacking = rules.Note // no client insists on the rest of a superseded proposal
	}
	if c.Name == "" {
		c.essential("serverInfo.name")
	}
	c.advice = " SEP-1649 is superseded: `cardwalk new card` writes the current format."
	c.require(v, "", "$schema", "version", "protocolVersion", "serverInfo", "capabilities")
	c.require(v.Get("serverInfo"), "serverInfo.", "name", "version")
	c.typed(v, jsondoc.Object, "serverInfo", "transport", "capabilities", "authentication")
	transport := v.Get("transport")
	if !v.Has("transports") {
		c.require(v, "", "transport")
	}
	c.require(transport, "transport.", "type")
	if transport.Get("type").Text() != "stdio" {
		c.require(transport, "transport.", "endpoint")
	}
	c.require(v.Get("authentication"), "authentication.", "required", "schemes")
	if tools := v.Get("tools"); !slices.Contains(tools.Strings(), "dynamic") {
		for _, tool := range c.objects(v, "tools") {
			c.require(tool, "tools[].", "name")
		}
	}
}

func (c *card) checkCommunity() {
	v := c.root
	c.checkName()
	c.require(v, "", "name", "description", "version")
	c.typed(v, jsondoc.String, "name", "description", "version", "author", "repository", "homepage")
	c.typed(v, jsondoc.Array, "categories")
	c.typed(v, jsondoc.Bool, "auth_required")
	c.atMost(v.Get("name"), 100)
	c.atMost(v.Get("description"), 500)
	c.matches(v.Get("version"), communityVersion, "a semantic version, such as 1.2.0")
	c.oneOf(v.Get("pricing"), CommunityPricing...)
	c.oneOf(v.Get("transport"), CommunityTransports...)
	if v.Get("tools").Empty() {
		c.absent = append(c.absent, "tools[0]")
	}
	for _, tool := range c.objects(v, "tools") {
		c.require(tool, "tools[].", "name", "description")
	}
}
