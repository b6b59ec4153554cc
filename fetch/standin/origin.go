package standin

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
)

const (
	sampledLinks = 50
	prefixDepth  = 3
)

// Decide works out the public origin from the first root catalog, and calls then once it has.
func (s *StandIn) Decide(root model.Find, then func()) {
	prefix, _, found := strings.Cut(root.Ref.URL, "/.well-known/")
	if found && strings.HasPrefix(root.Ref.URL, s.local) {
		s.local = prefix + "/"
	}
	decide := func(origin, from string) {
		s.public, s.decided = origin, true
		s.graph.Apply(model.StoodIn{Origin: origin, From: from})
		then()
	}
	if s.Origin != "" {
		decide(s.Origin, "--origin")
		return
	}
	catalog := root.Content.Catalog
	s.countHits(catalog, func(hits map[string]int) { decide(choose(catalog, hits)) })
}

// countHits counts, for each URL prefix, how many of a catalog's links under it exist locally.
func (s *StandIn) countHits(catalog *doc.Catalog, then func(hits map[string]int)) {
	hits, waiting := map[string]int{}, 1
	finish := func() {
		waiting--
		if waiting == 0 {
			then(hits)
		}
	}
	for _, e := range sample(catalog, nil) {
		for _, prefix := range prefixesOf(e.URL) {
			waiting++
			s.loader.LoadFirst(s.typed(s.local+e.URL[len(prefix):]), model.WantEntry(e), func(d *model.Document) {
				// Every site has a catalog at the same path, so finding our own there proves nothing.
				if d.OK() && d.Content.Kind != doc.KindHTML && d.Content.Catalog != catalog &&
					!strings.HasSuffix(d.URL, model.ARDPath) {
					hits[prefix]++
				}
				finish()
			})
		}
	}
	finish()
}

func choose(catalog *doc.Catalog, hits map[string]int) (origin, from string) {
	named := address.OfIdentity(catalog.HostIdentifier)
	if !mayStandIn(named) {
		named = ""
	}
	likelier := func(a, b string) int {
		return cmp.Or(cmp.Compare(hits[a], hits[b]), cmp.Compare(affinity(a, named), affinity(b, named)),
			cmp.Compare(len(b), len(a)))
	}
	switch {
	case len(hits) > 0:
		return slices.MaxFunc(slices.Sorted(maps.Keys(hits)), likelier), "the entries' links"
	case named != "":
		return named, "host.identifier"
	}
	if published := "https://" + publisherOf(catalog) + "/"; mayStandIn(published) && strings.Contains(published, ".") {
		return published, "the entries' identifiers"
	}
	return "", "nothing"
}

// publisherOf returns the domain that most of a catalog's entries name as theirs, or "" if it is no one publisher's.
func publisherOf(catalog *doc.Catalog) string {
	counts := map[string]int{}
	for _, e := range catalog.Entries {
		counts[e.Publisher()]++
	}
	total := len(catalog.Entries) - counts[""]
	for publisher, count := range counts {
		if u, err := address.Parse("https://" + publisher); err == nil && u.Path == "/" && 2*count > total {
			return u.Host
		}
	}
	return ""
}

func affinity(prefix, named string) int {
	if address.Related(address.Host(prefix), address.Host(named)) {
		return 1
	}
	return 0
}

func mayStandIn(url string) bool {
	host := address.Host(url)
	return address.IsWeb(url) && address.ScopeOfHost(host) == address.Public && !address.IsCodeHost(host)
}

func sample(catalog *doc.Catalog, entries []*doc.Entry) []*doc.Entry {
	for _, e := range catalog.Entries {
		switch {
		case len(entries) == sampledLinks:
			return entries
		case e.Inline() != nil && e.Inline().Catalog != nil:
			entries = sample(e.Inline().Catalog, entries)
		case !e.Unusable && mayStandIn(e.URL) && e.Type.Kind() != doc.KindRegistry:
			entries = append(entries, e)
		}
	}
	return entries
}

// prefixesOf returns the folders of a URL that could be a web root.
func prefixesOf(url string) (prefixes []string) {
	prefix := address.Origin(url)
	segments := strings.Split(address.Path(url), "/")
	for _, segment := range segments[:min(len(segments)-1, 1+prefixDepth)] {
		if segment == ".well-known" || strings.Contains(segment, "%") {
			break
		}
		prefix += segment + "/"
		prefixes = append(prefixes, prefix)
	}
	return prefixes
}
