package doc

import (
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
)

// KindAPICatalog is the link set of RFC 9727.
const KindAPICatalog Kind = "api-catalog"

func apiCatalogKind() descriptor {
	return descriptor{
		kind: KindAPICatalog, tag: "APIs", phrase: "an API catalog", item: "link", role: "apis",
		types: []string{"application/linkset+json"},
		limit: limits.DocumentBytes,
		is:    isLinkset, read: readLinkset,
	}
}

func isLinkset(v jsondoc.Value) bool { return v.Get("linkset").Is(jsondoc.Array) }

func readLinkset(v jsondoc.Value) *Content {
	c := &Content{Kind: KindAPICatalog, Summary: Summary{Dialect: "RFC 9727"}}
	for context := range v.Get("linkset").Elements() {
		c.note("API", context.Get("anchor").Text())
		for relation := range context.Members() {
			for link := range relation.Elements() {
				if href := link.Get("href").Text(); href != "" {
					about := strings.Fields(relation.Name() + " " + link.Get("type").Text() + " " + link.Get("title").Text())
					c.Items = append(c.Items, Item{Name: href, Description: strings.Join(about, " ")})
				}
			}
		}
	}
	return c
}
