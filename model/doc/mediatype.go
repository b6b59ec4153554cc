package doc

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/text"
)

// The media types that the specifications define.
const (
	TypeCatalog    = "application/ai-catalog+json"
	TypeServerCard = "application/mcp-server-card+json"
	TypeAgentCard  = "application/a2a-agent-card+json"
	TypeRegistry   = "application/ai-registry+json"

	typeOldServerCard = "application/mcp-server+json"
)

var knownTypes = map[string]Kind{
	TypeCatalog: KindCatalog, TypeServerCard: KindServerCard, typeOldServerCard: KindServerCard, TypeAgentCard: KindAgentCard,
	TypeRegistry: KindRegistry, "application/ai-registry": KindRegistry,

	"application/agent-skills+md": KindSkill, "application/agent-skills+zip": KindSkill, "application/agent-skills+gzip": KindSkill,
	"application/ai-skill": KindSkill, "application/ai-skill+md": KindSkill, "application/agentskill+zip": KindSkill,
	"application/agent-skills+json": KindSkillIndex, "application/linkset+json": KindAPICatalog,

	"application/vnd.oai.openapi": KindOpenAPI, "application/vnd.oai.openapi+json": KindOpenAPI, "application/vnd.oai.openapi+yaml": KindOpenAPI,
	"application/openapi+json": KindOpenAPI, "application/openapi+yaml": KindOpenAPI,

	"application/agent-card+json": "", "application/agent-plugins+zip": "", "application/agent-plugins+gzip": "",
	"application/json": "", "application/ld+json": "", "application/yaml": "", "application/xml": "",
	"text/markdown": "", "text/plain": "", "text/html": KindHTML,
}

var (
	mediaTypeSyntax = regexp.MustCompile(`^[a-z0-9][a-z0-9!#$&^_.+-]*/[a-z0-9][a-z0-9!#$&^_.+-]*$`)
	// Only the field's own types are long enough for a small edit to be a typo, not another type.
	fieldTypes = slices.DeleteFunc(slices.Sorted(maps.Keys(knownTypes)), func(t string) bool {
		return t == typeOldServerCard || !strings.Contains(t, "/a") && t != TypeServerCard
	})
	// What people write when they know the protocol and guess at its type.
	guessedTypes = map[string]string{
		"application/mcp+json": TypeServerCard, "application/mcp-card+json": TypeServerCard, "application/mcp-server-card": TypeServerCard,
		"application/a2a-agent+json": TypeAgentCard, "application/a2a-card+json": TypeAgentCard, "application/a2a-agent-card": TypeAgentCard,
		"application/a2a+json": TypeAgentCard, "application/ai-catalog": TypeCatalog, "application/catalog+json": TypeCatalog,
		"mcp": TypeServerCard, "mcp_server": TypeServerCard, "mcp-server": TypeServerCard, "mcp-server-card": TypeServerCard,
		"a2a": TypeAgentCard, "a2a-agent-card": TypeAgentCard, "catalog": TypeCatalog, "skill": "application/agent-skills+md",
		"openapi": "application/vnd.oai.openapi+json", "llms_txt": "text/plain",
	}
)

// MediaType is a Content-Type or an entry's type, as written.
type MediaType string

// Essence returns the type in lower case, without parameters.
func (m MediaType) Essence() string {
	essence, _, _ := strings.Cut(string(m), ";")
	return strings.ToLower(strings.TrimSpace(essence))
}

// Kind returns the kind that the type promises, and "" if it leaves that open.
func (m MediaType) Kind() Kind {
	if strings.Contains(string(m), "urn:air:agent-skills") {
		return KindSkill
	}
	return knownTypes[m.Essence()]
}

// Valid reports whether the type has the form of a media type.
func (m MediaType) Valid() bool { return m.known() || mediaTypeSyntax.MatchString(m.Essence()) }

func (m MediaType) known() bool {
	_, known := knownTypes[m.Essence()]
	return known
}

// Meant returns the type that an outdated, mistyped or guessed one stands for, or else its own essence.
func (m MediaType) Meant() string {
	essence := m.Essence()
	switch {
	case essence == typeOldServerCard:
		return TypeServerCard
	case m.known():
		return essence
	case guessedTypes[essence] != "":
		return guessedTypes[essence]
	}
	if near, found := text.Nearest(essence, fieldTypes, 2); found {
		return near
	}
	return essence
}

// Format is the syntax of a file, whatever it means.
type Format string

// The formats. The empty Format is an unknown one.
const (
	JSON    Format = "JSON"
	YAML    Format = "YAML"
	XML     Format = "XML"
	HTML    Format = "HTML"
	Text    Format = "text"
	Archive Format = "archive"
	Binary  Format = "binary"
)

// Format returns the syntax that the type names.
func (m MediaType) Format() Format {
	essence := m.Essence()
	switch suffix := essence[strings.LastIndexAny(essence, "/+")+1:]; {
	case suffix == "json":
		return JSON
	case suffix == "html" || essence == "application/xhtml+xml":
		return HTML
	case suffix == "yaml" || suffix == "x-yaml" || suffix == "vnd.oai.openapi":
		return YAML
	case suffix == "xml":
		return XML
	case suffix == "zip" || suffix == "gzip" || suffix == "x-gzip" || suffix == "x-zip-compressed" || suffix == "x-tar":
		return Archive
	case suffix == "md" || strings.HasPrefix(essence, "text/"):
		return Text
	case suffix == "octet-stream":
		return Binary
	}
	return ""
}
