package model

import (
	"strings"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
)

// Search is what a registry has answered to a query so far.
type Search struct {
	Query   string
	Pages   []*Document // each with its results as a catalog
	Results []doc.Result
	More    bool // there is another page
	Cut     bool // there is, but it is past the limit
	Pending bool
	Problem string
}

// Matches is the answer to a search.
type Matches struct {
	Results  []doc.Result
	Why      []string // what matched, by result, if the site's own entries were searched
	Asked    []string // the registries; none if the site's own entries were searched
	Cut      bool     // there are more than the limit
	Problems []string
}

// SearchEndpoint returns the URL at which the registry with the given base is searched.
func SearchEndpoint(base string) string {
	path, query, hasQuery := strings.Cut(base, "?")
	path = strings.TrimRight(path, "/")
	if !strings.HasSuffix(address.Path(path), "/search") {
		path += "/search"
	}
	if hasQuery {
		path += "?" + query
	}
	return path
}
