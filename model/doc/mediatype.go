package doc

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/text"
)

// openTypes are known, and leave the kind open.
var openTypes = []string{
	"application/agent-card+json", "application/agent-plugins+zip", "application/agent-plugins+gzip",
	"application/json", "application/ld+json", "application/yaml", "application/xml", "text/markdown", "text/plain",
}

var (
	mediaTypeSyntax = regexp.MustCompile(`^[a-z0-9][a-z0-9!#$&^_.+-]*/[a-z0-9][a-z0-9!#$&^_.+-]*$`)

	knownTypes   = map[string]Kind{}
	guessedTypes = map[string]string{}
	// Only the field's own types are long enough for a small edit to be a typo, not another type.
	fieldTypes []string
)

func indexTypes() {
	for _, d := range kinds {
		for _, t := range d.types {
			knownTypes[t] = d.kind
		}
		for _, guess := range d.guesses {
			guessedTypes[guess] = d.types[0]
		}
	}
	for _, t := range openTypes {
		knownTypes[t] = ""
	}
	fieldTypes = slices.DeleteFunc(slices.Sorted(maps.Keys(knownTypes)), func(t string) bool {
		return !strings.Contains(t, "/a") && t != TypeServerCard
	})
}

// MediaType is a Content-Type or an entry's type, as written.
type MediaType string

// Essence returns the type in lower case, without parameters.
func (m MediaType) Essence() string {
	if _, plain := knownTypes[string(m)]; plain {
		return string(m)
	}
	essence, _, _ := strings.Cut(string(m), ";")
	return strings.ToLower(strings.TrimSpace(essence))
}

// Kind returns the kind that the type promises, and "" if it leaves that open.
func (m MediaType) Kind() Kind {
	if kind, plain := knownTypes[string(m)]; plain {
		return kind
	}
	if strings.Contains(string(m), "urn:air:agent-skills") {
		return KindSkill
	}
	return knownTypes[m.Essence()]
}

var plainTypes = []string{"application/json", "text/json", "text/plain", "text/markdown", "text/html"}

// IsPlain reports whether the type names a common format, and nothing of what is in it.
func (m MediaType) IsPlain() bool {
	return !m.Kind().IsDocument() && slices.Contains(plainTypes, m.Essence())
}

// Reading returns the kind as which a document of the type is read, where its bytes leave that open.
func (m MediaType) Reading() Kind {
	if m.IsPlain() {
		return KindOther
	}
	return m.Kind()
}

// IsAgentSkills reports whether the type promises the format of the Agent Skills specification.
func (m MediaType) IsAgentSkills() bool {
	return strings.Contains(strings.ToLower(string(m)), "agent-skills")
}

// IsEventStream reports whether the type is that of server-sent events.
func (m MediaType) IsEventStream() bool { return m.Essence() == "text/event-stream" }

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
type Format uint8

// The formats.
const (
	UnknownFormat Format = iota
	JSON
	YAML
	XML
	HTML
	Text
	Archive
	Binary
)

func (f Format) String() string {
	return [...]string{"", "JSON", "YAML", "XML", "HTML", "text", "archive", "binary"}[f]
}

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
	return UnknownFormat
}
