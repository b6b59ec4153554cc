package sitetest

import (
	"encoding/json"
	"maps"

	"github.com/cardwalk/cardwalk/model/doc"
)

// JSON is an object that a test builds.
type JSON map[string]any

// Set returns a copy with members changed: name, value, name, value. A nil value removes one.
func (j JSON) Set(pairs ...any) JSON {
	changed := maps.Clone(j)
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if name, _ := pairs[0].(string); pairs[1] == nil {
			delete(changed, name)
		} else {
			changed[name] = pairs[1]
		}
	}
	return changed
}

func (j JSON) String() string {
	text, err := json.MarshalIndent(j, "", "  ")
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Catalog returns a catalog that every reader accepts.
func Catalog(entries ...JSON) JSON {
	return JSON{
		"specVersion": "1.0", "host": JSON{"displayName": "Orchard", "identifier": Domain},
		"entries": append([]JSON{}, entries...),
	}
}

// Entry returns a sound entry, which is named name.
func Entry(name, mediaType, url string) JSON {
	return JSON{
		"identifier": "urn:air:" + Domain + ":" + name, "displayName": name, "type": mediaType, "url": url,
		"representativeQueries": []string{"is it ripe", "when to pick"},
	}
}

// Inline returns an entry that holds its document.
func Inline(name, mediaType string, data JSON) JSON {
	return Entry(name, mediaType, "").Set("url", nil, "data", data)
}

// ServerCard returns a sound card of the current dialect.
func ServerCard() JSON {
	return JSON{
		"$schema": doc.ServerCardSchema, "name": "example.orchard/harvest", "version": "3.1.0",
		"description": "Harvest dates.",
		"remotes":     []JSON{{"type": "streamable-http", "url": Home + "/mcp"}},
	}
}

// CommunityCard returns a sound card that lists its tools.
func CommunityCard(tools ...string) JSON {
	var listed []JSON
	for _, name := range tools {
		listed = append(listed, JSON{"name": name, "description": "About " + name + "."})
	}
	return JSON{
		"name": "harvest", "version": "3.1.0", "description": "Harvest dates.", "pricing": "free", "tools": listed,
	}
}

// AgentCard returns a sound A2A 1.0 card.
func AgentCard() JSON {
	return JSON{
		"name": "Pruner", "version": "1.0.0", "description": "Plans cuts.", "capabilities": JSON{"streaming": false},
		"supportedInterfaces": []JSON{{"url": Home + "/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}},
		"defaultInputModes":   []string{"text/plain"}, "defaultOutputModes": []string{"text/plain"},
		"skills": []JSON{
			{"id": "prune", "name": "prune", "description": "Picks a branch.", "tags": []string{"trees"},
				"examples": []string{"which branch goes", "is it too late to prune"}},
		},
	}
}

// Page is what a single-page application answers to any path.
const Page = "<!DOCTYPE html>\n<title>Orchard</title><main></main>"
