package author

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/text"
)

// Resource is a document that a catalog is to list.
type Resource struct {
	URL     string
	Content *doc.Content
}

type entry struct {
	Identifier  string   `json:"identifier"`
	DisplayName string   `json:"displayName"`
	Type        string   `json:"type"`
	URL         string   `json:"url"`
	Description string   `json:"description,omitzero"`
	Version     string   `json:"version,omitzero"`
	Tags        []string `json:"tags,omitempty"`
	Queries     []string `json:"representativeQueries,omitempty"`
}

// Catalog returns, as JSON, the catalog of the site at origin. Its entries are in the order given.
func Catalog(origin, name string, resources []Resource) ([]byte, error) {
	type host struct {
		DisplayName string `json:"displayName"`
		Identifier  string `json:"identifier"`
	}
	domain := address.Host(origin)
	var entries []entry
	taken := map[string]int{}
	for _, r := range resources {
		c := r.Content
		file := strings.TrimSuffix(path.Base(r.URL), path.Ext(r.URL))
		identifier := fmt.Sprintf("urn:air:%s:%s:%s", domain, c.Kind.Role(), cmp.Or(text.Slug(path.Base(c.Name)), text.Slug(file), c.Kind.Role()))
		if taken[identifier]++; taken[identifier] > 1 {
			identifier += fmt.Sprint("~", taken[identifier]) // no slug has a tilde, so this is free
		}
		entries = append(entries, entry{
			identifier, cmp.Or(strings.TrimSpace(c.Name), strings.TrimPrefix(address.Path(r.URL), "/")), c.MediaType(), r.URL,
			text.Clip(strings.TrimSpace(c.Description), 500), c.Version, c.Tags, examples(c),
		})
	}
	return encode(struct {
		SpecVersion string  `json:"specVersion"`
		Host        host    `json:"host"`
		Entries     []entry `json:"entries"`
	}{"1.0", host{cmp.Or(strings.TrimSpace(name), domain), domain}, entries})
}

// examples takes up to five, from each skill in turn.
func examples(c *doc.Content) (queries []string) {
	const most = 5
	for round := range most {
		for _, item := range c.Items {
			if round < len(item.Examples) && len(queries) < most && !slices.Contains(queries, item.Examples[round]) {
				queries = append(queries, item.Examples[round])
			}
		}
	}
	return queries
}
