package doc

import (
	"bytes"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
)

// ReadInPage gathers the ARD entries in a page's JSON-LD scripts into a catalog.
// Each script is a pair of offsets into page. It returns nil if there are none.
func ReadInPage(page []byte, scripts [][2]int) *Content {
	source, catalog := &jsondoc.Source{Text: page}, &Catalog{Revision: v10}
	room := roomIn(len(page))
	for _, script := range scripts {
		tree, syntax := source.Parse(script[0], script[1])
		if syntax != nil {
			continue // most scripts are someone else's data
		}
		taken := 0
		for v := range tree.Root().All() {
			if v.End() > taken && isInPageEntry(v) && room.left() {
				catalog.Entries = append(catalog.Entries, readEntry(v, v10, room))
				taken = v.End()
			}
		}
	}
	if len(catalog.Entries) == 0 {
		return nil
	}
	catalog.findDuplicates()
	return &Content{
		Kind: KindCatalog, Format: JSON, Catalog: catalog, Summary: Summary{Dialect: "ARD entries in the page"},
	}
}

func isInPageEntry(v jsondoc.Value) bool {
	if !v.Has("identifier") || v.Named("host") || v.Named("publisher") {
		return false
	}
	if strings.HasPrefix(v.Get("identifier").Text(), "urn:air:") {
		return !v.Has("@type") || v.Has("type", "displayName") // schema.org has an "identifier" too
	}
	for scope := v; scope.Exists(); scope = scope.Parent() {
		context := scope.Get("@context").Raw()
		if bytes.Contains(context[:min(len(context), limits.URLBytes)], []byte("agenticresourcediscovery.org")) {
			return v.Has("type", "url", "data")
		}
	}
	return false
}
