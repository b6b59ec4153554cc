// Package doc tells what a body is and reads it, whatever it was declared or served as.
package doc

// Kind is what a body is.
type Kind string

// The kinds. The empty Kind means that nothing was read.
const (
	KindCatalog    Kind = "catalog"
	KindServerCard Kind = "mcp-server-card"
	KindAgentCard  Kind = "a2a-agent-card"
	KindSkill      Kind = "skill"
	KindSkillIndex Kind = "skill-index"
	KindAPICatalog Kind = "api-catalog"
	KindOpenAPI    Kind = "openapi"
	KindLLMsTxt    Kind = "llms-txt"
	KindRegistry   Kind = "registry"
	KindEndpoint   Kind = "mcp-endpoint"
	KindHTML       Kind = "html"
	KindOther      Kind = "other"
)

var kindWords = map[Kind]struct{ tag, phrase, mediaType, item string }{
	KindCatalog:    {"catalog", "a catalog", TypeCatalog, "entry"},
	KindServerCard: {"MCP", "an MCP server card", TypeServerCard, "tool"},
	KindAgentCard:  {"A2A", "an A2A agent card", TypeAgentCard, "skill"},
	KindSkill:      {"skill", "a skill", "application/agent-skills+md", "file"},
	KindSkillIndex: {"skills", "a skill index", "application/agent-skills+json", "skill"},
	KindAPICatalog: {"APIs", "an API catalog", "application/linkset+json", "link"},
	KindOpenAPI:    {"OpenAPI", "an OpenAPI description", "application/vnd.oai.openapi+json", "operation"},
	KindLLMsTxt:    {"llms.txt", "an llms.txt", "text/plain", "link"},
	KindRegistry:   {"registry", "a registry", TypeRegistry, "result"},
	KindEndpoint:   {"endpoint", "a live MCP endpoint", "", "tool"},
	KindHTML:       {"page", "an HTML page", "text/html", "link"},
	KindOther:      {"other", "another kind of document", "", "link"},
}

// Tag names the kind in one word, for a column.
func (k Kind) Tag() string { return kindWords[k].tag }

// Phrase names the kind in a sentence, with its article.
func (k Kind) Phrase() string { return kindWords[k].phrase }

// MediaType returns the type that an entry should declare for the kind, if there is one.
func (k Kind) MediaType() string { return kindWords[k].mediaType }

// ItemNoun says what a document of the kind unfolds into.
func (k Kind) ItemNoun() string { return kindWords[k].item }

// IsCard reports whether the kind is an MCP server card or an A2A agent card.
func (k Kind) IsCard() bool { return k == KindServerCard || k == KindAgentCard }

// IsCore reports whether the kind is one that readers dispatch on: a card or a catalog.
func (k Kind) IsCore() bool { return k.IsCard() || k == KindCatalog }
