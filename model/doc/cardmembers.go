package doc

// What people write for a card's members that is no near miss, by the member's path.
var cardAliases = map[string][]string{
	"supportedInterfaces":                   {"interfaces"},
	"url":                                   {"endpoint", "serviceUrl", "baseUrl", "uri"},
	"supportedInterfaces[].url":             {"endpoint", "uri"},
	"supportedInterfaces[].protocolBinding": {"transport", "binding", "protocol", "type"},
	"supportedInterfaces[].protocolVersion": {"version"},
	"additionalInterfaces[].transport":      {"protocolBinding", "type"},
	"defaultInputModes":                     {"inputModes"},
	"defaultOutputModes":                    {"outputModes"},
	"provider.organization":                 {"name", "organisation"},
	"provider.url":                          {"website", "homepage"},
	"in":                                    {"location"},
	"location":                              {"in"},
	"remotes[].type":                        {"transport", "transportType", "transport_type"},
	"remotes[].url":                         {"endpoint", "uri"},
	"transport.endpoint":                    {"url"},
	"packages[].registryType":               {"registry_name", "registry"},
	"packages[].identifier":                 {"name"},
	"icons[].src":                           {"url"},
}

// How a member that is an object or an array is written.
var cardExamples = map[string]string{
	"capabilities":    `{"streaming": false}`,
	"provider":        `{"organization": "Example", "url": "https://example.com"}`,
	"securitySchemes": `{"token": {"httpAuthSecurityScheme": {"scheme": "bearer"}}}`,
	"supportedInterfaces": `[{"url": "https://example.com/a2a", "protocolBinding": "JSONRPC", ` +
		`"protocolVersion": "1.0"}]`,
	"additionalInterfaces": `[{"url": "https://example.com/a2a", "transport": "JSONRPC"}]`,
	"skills": `[{"id": "forecast", "name": "Forecast", "description": "Tells the weather.", ` +
		`"tags": ["weather"]}]`,
	"defaultInputModes":  `["text/plain"]`,
	"defaultOutputModes": `["text/plain"]`,
	"repository":         `{"url": "https://github.com/example/weather", "source": "github"}`,
	"remotes":            `[{"type": "streamable-http", "url": "https://example.com/mcp"}]`,
	"headers":            `[{"name": "Authorization", "isRequired": true, "isSecret": true}]`,
	"icons":              `[{"src": "https://example.com/icon.png"}]`,
	"packages":           `[{"registryType": "npm", "identifier": "weather", "transport": {"type": "stdio"}}]`,
	"_meta":              `{"com.example/tier": "gold"}`,
	"serverInfo":         `{"name": "weather", "version": "1.0.0"}`,
	"transport":          `{"type": "streamable-http", "endpoint": "https://example.com/mcp"}`,
	"authentication":     `{"required": true, "schemes": ["bearer"]}`,
	"tags":               `["weather"]`,
	"tools":              `[{"name": "forecast", "description": "Tells the weather."}]`,
}

func (c *card) example(name string) string {
	if name == "capabilities" && c.Kind == KindServerCard {
		return `{"tools": {}}`
	}
	return cardExamples[name]
}
