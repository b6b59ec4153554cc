package doc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

// KindAgentCard is an A2A agent card, of any version.
const KindAgentCard Kind = "a2a-agent-card"

// TypeAgentCard is what catalogs call an agent card. A2A itself defines no type.
const TypeAgentCard = "application/a2a-agent-card+json"

func agentCardKind() descriptor {
	return descriptor{
		kind: KindAgentCard, tag: "A2A", phrase: "an A2A agent card", item: "skill", role: "agent",
		types: []string{TypeAgentCard},
		guesses: []string{
			"application/a2a-agent+json", "application/a2a-card+json", "application/a2a-agent-card",
			"application/a2a+json", "a2a", "a2a-agent-card",
		},
		paths: []string{"/.well-known/agent-card.json", "/.well-known/agent.json"},
		limit: limits.DocumentBytes,
		is:    isAgentCard, read: readAgentCard, assume: readAgentCard,
	}
}

func isAgentCard(v jsondoc.Value) bool {
	return v.Has("supportedInterfaces", "defaultInputModes", "defaultOutputModes", "preferredTransport") ||
		v.Get("skills").Is(jsondoc.Array) && v.Has("capabilities", "url", "name") && !v.Has("tools")
}

func readAgentCard(v jsondoc.Value) *Content {
	c := newCard(KindAgentCard, v)
	if signatures := trust.OfAgentCard(v); signatures != nil {
		c.extras.Edit().signatures = signatures
	}
	c.Name, c.Description = v.Get("name").Text(), v.Get("description").Text()
	c.setVersion(v.Get("version"))
	c.Doubtful = !v.Has("supportedInterfaces", "defaultInputModes", "capabilities", "protocolVersion")
	protocol := v.Get("protocolVersion").Scalar()
	current := v.Has("supportedInterfaces") || !v.Has("url") && protocol == ""
	switch {
	case current:
		c.Dialect = "A2A 1.0"
	case protocol == "" || strings.HasPrefix(protocol, "0.2") || strings.HasPrefix(protocol, "0.1"):
		c.Dialect = "A2A 0.2"
	default:
		c.Dialect = "A2A 0.3"
	}
	c.checkName()
	c.require(v, "", "description", "version", "capabilities", "defaultInputModes", "defaultOutputModes", "skills")
	c.typed(v, jsondoc.String, "name", "description", "version", "url", "protocolVersion")
	c.typed(v, jsondoc.Object, "capabilities", "provider", "securitySchemes")
	c.typed(v.Get("capabilities"), jsondoc.Bool, "streaming", "pushNotifications", "extendedAgentCard")
	c.typed(v, jsondoc.Array, "defaultInputModes", "defaultOutputModes")
	c.require(v.Get("provider"), "provider.", "organization", "url")
	for _, name := range []string{"skills", "defaultInputModes", "defaultOutputModes"} {
		if list := v.Get(name); current && list.Is(jsondoc.Array) && list.Empty() {
			c.absent = append(c.absent, name+"[0]")
		}
	}
	c.checkSecurity(current)
	c.checkOtherVersion(current)
	c.readInterfaces(current)
	c.readAgentSkills()
	c.describeAgent()
	return c.finish()
}

func (c *card) readInterfaces(current bool) {
	v := c.root
	for _, i := range c.objects(v, "supportedInterfaces") {
		c.require(i, "supportedInterfaces[].", "url", "protocolBinding", "protocolVersion")
		binding := i.First("protocolBinding", "transport", "binding", "protocol", "type").Text()
		c.addAgentEndpoint(i.First("url", "endpoint", "uri"), binding, cmp.Or(i.Get("protocolVersion").Scalar(), "1.0"))
	}
	version := cmp.Or(v.Get("protocolVersion").Scalar(), "0.2")
	preferred := v.Get("preferredTransport").Text()
	if !slices.ContainsFunc(c.Endpoints, func(e Endpoint) bool { return e.URL == v.Get("url").Text() }) {
		preferred = cmp.Or(preferred, "JSONRPC")
	}
	c.addAgentEndpoint(v.Get("url"), preferred, version)
	for _, i := range c.objects(v, "additionalInterfaces") {
		c.require(i, "additionalInterfaces[].", "url", "transport")
		c.addAgentEndpoint(i.Get("url"), i.First("transport", "protocolBinding", "type").Text(), version)
	}
	switch {
	case len(c.Endpoints) > 0:
	case current && c.misnamed(v, "", "supportedInterfaces", rules.Error):
	case !current && c.misnamed(v, "", "url", rules.Error):
	case current:
		c.essential("supportedInterfaces[].url")
	default:
		c.essential("url")
	}
}

var bindings = map[string]string{"jsonrpc": "JSONRPC", "grpc": "GRPC", "http+json": "HTTP+JSON", "rest": "HTTP+JSON"}

func (c *card) addAgentEndpoint(link jsondoc.Value, binding, version string) {
	binding = text.Clip(binding, 60)
	c.addEndpoint(link, binding, version)
	if proper, known := bindings[TransportKey(binding)]; known && binding != proper {
		named := link.Parent().First("protocolBinding", "preferredTransport", "transport", "binding",
			"protocol", "type")
		c.report(invalid(named).Sayf("Clients match a binding letter by letter, and know this one as %q.", proper).
			Write(jsondoc.Quote(proper)).Safely())
	}
	written := link.Text()
	if written == "" || strings.Contains(written, "://") || strings.HasPrefix(written, "{") ||
		TransportKey(binding) == "grpc" {
		return
	}
	whole := "https://" + written
	host, _, hasPath := strings.Cut(written, "/")
	named := strings.Contains(strings.Trim(host, "."), ".")
	if !named {
		whole = rules.ThisOrigin + "/" + strings.TrimLeft(written, "./")
	}
	fault := invalid(link).Sayf("An agent's URL must be absolute, and clients do not resolve %s.", text.Quote(written)).
		Write(jsondoc.Quote(whole))
	if !named && (!hasPath || strings.Contains(host, ":")) {
		fault = fault.Fixf("Give the full https:// URL at which the agent runs.")
	}
	c.report(fault)
}

// checkOtherVersion reports what a card says only in the terms of a version of A2A that it does not follow.
func (c *card) checkOtherVersion(current bool) {
	v := c.root
	lost := func(member jsondoc.Value, fix string) {
		c.report(invalid(member).Of("other-version").Fixf("%s", fix).
			Sayf("%q belongs to another version of A2A, so a client of %s ignores it.", member.Name(), c.Dialect))
	}
	security, requirements, capabilities := v.Get("security"), v.Get("securityRequirements"), v.Get("capabilities")
	extended, olderExtended := capabilities.Get("extendedAgentCard"), v.Get("supportsAuthenticatedExtendedCard")
	if !current {
		if claimed := v.Get("protocolVersion"); strings.HasPrefix(claimed.Scalar(), "1.") {
			fix := `List the endpoint in "supportedInterfaces", as in ` + c.example("supportedInterfaces") +
				`, or say "0.3.0".`
			c.wrongf(claimed, fix,
				`The card says A2A %s, whose clients read only "supportedInterfaces", and has the "url" of 0.3.`,
				text.Clip(claimed.Scalar(), 20))
		}
		if !requirements.Empty() && !security.Exists() {
			lost(requirements, `Say it in "security", as in [{"NAME": ["SCOPE"]}].`)
		}
		if extended.True() && !olderExtended.Exists() {
			lost(extended, `Say it with "supportsAuthenticatedExtendedCard": true, at the top of the card.`)
		}
		return
	}
	if !security.Empty() && !requirements.Exists() {
		lost(security, `Say it in "securityRequirements", as in [{"schemes": {"NAME": {"list": ["SCOPE"]}}}].`)
	}
	if olderExtended.True() && !extended.Exists() {
		lost(olderExtended, `Say it with "extendedAgentCard": true, in "capabilities".`)
	}
	if more := v.Get("additionalInterfaces"); !more.Empty() && !v.Has("url") {
		lost(more, `Move each into "supportedInterfaces", with a "protocolBinding" and a "protocolVersion".`)
	}
}

func (c *card) readAgentSkills() {
	for _, skill := range c.objects(c.root, "skills") {
		c.require(skill, "skills[].", "id", "name", "description", "tags")
		c.typed(skill, jsondoc.Array, "tags", "examples")
	}
	for skill := range c.root.Get("skills").Elements() {
		item := Item{
			Name:        cmp.Or(skill.Get("name").Text(), skill.Get("id").Text(), skill.Text()),
			Description: skill.Get("description").Text(), Examples: skill.Get("examples").Strings(), Raw: skill.Raw(),
		}
		if item.Name != "" && !c.addItem(item) {
			break
		}
		c.Tags = append(c.Tags, skill.Get("tags").Strings()...)
	}
	c.Tags = distinct(c.Tags)
}

func (c *card) describeAgent() {
	v := c.root
	var schemes, offers []string
	for scheme := range v.Get("securitySchemes").Members() {
		if len(schemes) == maxFacts {
			break
		}
		kind := cmp.Or(scheme.Get("type").Text(),
			strings.TrimSuffix(strings.Join(scheme.Names(), " "), "SecurityScheme"))
		schemes = append(schemes, scheme.Name()+" ("+kind+")")
	}
	c.SignIn = strings.Join(append(schemes, v.Get("authentication").Get("schemes").Strings()...), ", ")
	c.NeedsKey = c.SignIn != ""
	if len(schemes) > 0 && v.First("securityRequirements", "security").Empty() {
		c.SignIn += "; not required"
	}
	for capability := range v.Get("capabilities").Members() {
		if capability.True() {
			offers = append(offers, capability.Name())
		}
	}
	c.note("offers", offers...)
	c.note("takes", v.Get("defaultInputModes").Strings()...)
	c.note("gives", v.Get("defaultOutputModes").Strings()...)
	c.note("provider", v.Get("provider").Get("organization").Text())
	c.note("docs", v.Get("documentationUrl").Text())
}
