package doc

import (
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// KindAPICatalog is the link set of RFC 9727.
const KindAPICatalog Kind = "api-catalog"

func apiCatalogKind() descriptor {
	return descriptor{
		kind: KindAPICatalog, tag: "APIs", phrase: "an API catalog", item: "link", role: "apis",
		types: []string{"application/linkset+json"},
		paths: []string{"/.well-known/api-catalog"},
		limit: limits.DocumentBytes,
		is:    isLinkset, read: readLinkset,
	}
}

// The relations by which RFC 9727 leads to an API.
var apiRelations = []string{"item", "service-desc", "service-doc", "service-meta", "status", "api-catalog"}

func isLinkset(v jsondoc.Value) bool { return v.Get("linkset").Is(jsondoc.Array) }

func readLinkset(v jsondoc.Value) *Content {
	c := &Content{Kind: KindAPICatalog, Summary: Summary{Dialect: "RFC 9727"}}
	usable, room := false, true
	for context := range v.Get("linkset").Elements() {
		c.note("API", context.Get("anchor").Text())
		for relation := range context.Members() {
			name := text.Clip(relation.Name(), limits.NameBytes)
			for link := range relation.Elements() {
				if href := link.Get("href").Text(); href != "" && room {
					about := strings.Fields(name + " " + link.Get("type").Text() + " " + link.Get("title").Text())
					room = c.addItem(Item{Name: href, Description: strings.Join(about, " ")})
					usable = usable || slices.Contains(apiRelations, name)
				}
			}
		}
	}
	if !usable {
		c.add(rules.WrongValue.On(v.Get("linkset"), "leads to no API").As(rules.Warning).
			Sayf(`The API catalog has no link under a relation that clients follow, such as "item" or "service-desc".`).
			Fixf(`Name each relation as a member, as in {"anchor": "https://api.example.com/", "service-desc": ` +
				`[{"href": "https://api.example.com/openapi.json"}]}.`))
	}
	return c
}
