package doc

import (
	"maps"
	"slices"
	"strings"
)

// IsVocabulary reports whether a value is part of a word by which documents are judged, such as a media type.
// A cookie can be "markdown", and to blank that in a catalog would turn sound entries into faulty ones.
func IsVocabulary(value string) bool {
	words := slices.Concat(
		slices.Collect(maps.Keys(knownTypes)), slices.Collect(maps.Keys(guessedTypes)),
		slices.Collect(maps.Keys(skillTypes)), slices.Collect(maps.Values(bindings)),
		RemoteTransports, CommunityPricing, apiRelations,
		[]string{
			ServerCardSchema, skillIndexSchema, skillFile, "llms.txt", "urn:air:agent-skills", "did:web:",
			"did-web-v1", "dynamic", "http://", "Agentmap", "ai-catalog", "description", "openapi", "swagger", "object",
			"application/octet-stream", "text/event-stream",
		})
	for path := range WellKnownPaths {
		words = append(words, path)
	}
	for _, scheme := range securitySchemes {
		words = append(words, scheme.name)
	}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, value) })
}
