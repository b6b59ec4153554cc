package tour

import (
	"regexp"

	"github.com/cardwalk/cardwalk/model"
)

// Topic is an idea of the field, explained in Markdown.
type Topic struct{ Name, Summary, Text string }

// quoted is code, which cannot stand between backquotes in a raw string.
var quoted = regexp.MustCompile(`(^|[\s(])'([^']+)'`)

// Topics returns the ideas, and then the verdicts.
func Topics() []Topic {
	routes := ""
	for _, route := range model.Routes[1:] {
		routes += "- **" + string(route) + "**: " + route.About() + "\n"
	}
	topics := []Topic{
		{"discovery", "How an agent gets from a domain to a catalog.",
			"An agent starts with nothing but a domain. Most sites keep their catalog at " +
				"'/.well-known/ai-catalog.json' or '/.well-known/ard.json'; a site that cannot has other ways " +
				"to point at it. No client tries them all, and cardwalk does:\n\n" +
				routes + "\n" +
				"'cardwalk demo --tour' steps through it on a site, and 'd' in the explorer shows each route " +
				"with its evidence."},
		{"catalog", "The list of what a site offers.",
			"A catalog is one JSON file with a list of **entries**. Each has an 'identifier' that stays " +
				"the same, a media 'type' that says what sort of thing it is, and either the 'url' of its " +
				"document or that document itself as 'data'. Descriptions, tags and example queries help an " +
				"agent to choose before it fetches anything.\n\n" +
				"An entry may be another catalog, so that each team keeps its own. Two drafts define the file, " +
				"AI Catalog and ARD, and they differ: see the topics 'ai-catalog' and 'ard'. 'cardwalk new " +
				"catalog' writes one."},
		{"card", "What an MCP server or an A2A agent says of itself.",
			"A card is the document that an entry links to. It says where a service runs and how to sign " +
				"in, so that an agent can decide before it connects.\n\n" +
				"- An **MCP server card** names a server's endpoints, or the packages that run it. Its current " +
				"form (SEP-2127) lists no tools: the running server does, when it is probed.\n" +
				"- An **A2A agent card** names an agent's interfaces, and the skills that one can ask of it.\n\n" +
				"A card is only a claim. '--probe' compares it with what is running, and 'cardwalk new card' " +
				"writes one."},
		{"ai-catalog", "The verdict of a client of AI Catalog.",
			`Such a client follows a Link header or a '<link>' tag with 'rel="ai-catalog"', or else asks for ` +
				`'/.well-known/ai-catalog.json'. The verdict fails if it finds nothing there, ` +
				`or if the catalog breaks a MUST of the revision that its 'specVersion' names.`},
		{"ard", "The verdict of a client of Agentic Resource Discovery.",
			`Such a client asks for '/.well-known/ard.json', and may also follow a '<link>' tag, robots.txt or DNS. ` +
				`It demands more of an entry than AI Catalog does: a 'displayName', and an identifier of the form ` +
				`'urn:air:DOMAIN:NAME'. If there is an ard.json, it alone decides the verdict.`},
		{"agent-ready", "The verdict of the strictest scanners.",
			`These look only at '/.well-known/ai-catalog.json' on the origin. ` +
				`They want it served as 'application/json' with 'Access-Control-Allow-Origin: *', ` +
				`and with a 'specVersion', a 'host' that has a name and an identifier, ` +
				`and entries that each have a 'displayName'.`},
	}
	for i := range topics {
		if i >= 3 {
			topics[i].Text += "\n\nA verdict is about the root catalog alone. '--require " + topics[i].Name +
				"' fails a check unless it passes."
		}
		topics[i].Text = quoted.ReplaceAllString(topics[i].Text, "$1`$2`")
	}
	return topics
}
