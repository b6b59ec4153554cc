package doc

import (
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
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
	usable := false
	for context := range v.Get("linkset").Elements() {
		c.note("API", context.Get("anchor").Text())
		for relation := range context.Members() {
			for link := range relation.Elements() {
				if href := link.Get("href").Text(); href != "" {
					usable = usable || slices.Contains(apiRelations, relation.Name())
					about := strings.Fields(relation.Name() + " " + link.Get("type").Text() + " " + link.Get("title").Text())
					c.Items = append(c.Items, Item{Name: href, Description: strings.Join(about, " ")})
				}
			}
		}
	}
	if !usable {
		c.add(rules.WrongValue.On(v.Get("linkset"), "leads to no API").As(rules.Warning).
			Sayf(`The API catalog has no link under a relation that clients follow, such as "item" or "service-desc".`).
			Fixf(`Name each relation as a member, as in {"anchor": "https://api.example.com/", "service-desc": [{"href": "https://api.example.com/openapi.json"}]}.`))
	}
	return c
}
