package author

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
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

// entriesOf names each resource by an identifier that is not taken.
func entriesOf(origin string, resources []Resource, taken map[string]bool) (entries []entry) {
	uses := map[string]int{}
	for _, r := range resources {
		c := r.Content
		file := strings.TrimSuffix(path.Base(r.URL), path.Ext(r.URL))
		plain := fmt.Sprintf("urn:air:%s:%s:%s", address.Host(origin), c.Kind.Role(),
			cmp.Or(text.Slug(path.Base(c.Name)), text.Slug(file), c.Kind.Role()))
		identifier := plain
		for taken[identifier] {
			uses[plain]++
			identifier = fmt.Sprint(plain, "~", uses[plain]+1)
		}
		taken[identifier] = true
		entries = append(entries, entry{
			Identifier:  identifier,
			DisplayName: cmp.Or(strings.TrimSpace(c.Name), strings.TrimPrefix(address.Path(r.URL), "/")),
			Description: text.Clip(strings.TrimSpace(c.Description), 500),
			Type:        c.MediaType(), URL: r.URL, Version: c.Version, Tags: c.Tags, Queries: examples(c),
		})
	}
	return entries
}

// Catalog returns, as JSON, the catalog of the site at origin. Its entries are in the order given.
func Catalog(origin, name string, resources []Resource) ([]byte, error) {
	type host struct {
		DisplayName string `json:"displayName"`
		Identifier  string `json:"identifier"`
	}
	domain := address.Host(origin)
	return encode(struct {
		SpecVersion string  `json:"specVersion"`
		Host        host    `json:"host"`
		Entries     []entry `json:"entries"`
	}{"1.0", host{cmp.Or(strings.TrimSpace(name), domain), domain}, entriesOf(origin, resources, map[string]bool{})})
}

// Additions returns the edits that add resources to a catalog, which was read from a text.
func Additions(
	origin string, resources []Resource, catalog *doc.Catalog, written []byte,
) (edits []jsondoc.Edit, err error) {
	taken := map[string]bool{}
	for _, e := range catalog.Entries {
		taken[e.Key()] = true
	}
	list := doc.ParseRaw(written).Get("entries")
	all, err := encode(entriesOf(origin, resources, taken))
	if list.Empty() {
		return []jsondoc.Edit{{Op: jsondoc.Replace, At: list.Place(), Value: string(all)}}, err
	}
	for e := range doc.ParseRaw(all).Elements() {
		edits = append(edits, jsondoc.Edit{Op: jsondoc.Append, At: list.Place(), Value: string(e.Raw())})
	}
	return edits, err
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
