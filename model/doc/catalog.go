package doc

import (
	"cmp"
	"slices"
	"sort"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

// KindCatalog is an AI Catalog or an ARD manifest.
const KindCatalog Kind = "catalog"

// A catalog's media type, and its well-known paths.
const (
	TypeCatalog   = "application/ai-catalog+json"
	AICatalogPath = "/.well-known/ai-catalog.json"
	ARDPath       = "/.well-known/ard.json"
)

func catalogKind() descriptor {
	return descriptor{
		kind: KindCatalog, tag: "catalog", phrase: "a catalog", item: "entry",
		types:   []string{TypeCatalog},
		guesses: []string{"application/ai-catalog", "application/catalog+json", "catalog"},
		paths:   []string{AICatalogPath, ARDPath},
		limit:   limits.CatalogBytes,
		is:      isCatalog, read: readCatalog,
	}
}

// Catalog is a list of entries, in any revision of either specification.
type Catalog struct {
	SpecVersion    string
	Revision       rules.Readers // of AI Catalog, by which it is judged
	HostIdentifier string
	HostAt         jsondoc.Place
	Entries        []*Entry
	Manifests      []Manifest // the host's
}

const shownPastLimit = 1000

func isCatalog(v jsondoc.Value) bool { return v.Get("entries").Is(jsondoc.Array) }

func readCatalog(v jsondoc.Value) *Content {
	size, room := sizeOf(v), roomIn(len(v.Raw()))
	if size > limits.Entries {
		room.entries = shownPastLimit
	}
	c := readCatalogWithin(v, room)
	fault := rules.OverLimit.At(v.Get("entries").Place(), "too many entries")
	switch {
	case size > limits.Entries:
		c.add(fault.Sayf("The catalog has %d entries, and the limit is %d; only the first %d are shown.", size,
			limits.Entries, shownPastLimit).
			Fixf("Publish a registry that can be searched instead."))
	case !room.left() && limits.Entries-room.entries < size:
		fault.Label = "too many faults"
		c.add(fault.Sayf("The catalog has more faults than the limit for its size; "+
			"only the first %d of its %d entries are shown.", limits.Entries-room.entries, size).
			Fixf("Mend these, and check again."))
	}
	return c
}

// readCatalogWithin reads as many entries as its document has room left for.
func readCatalogWithin(v jsondoc.Value, room *room) *Content {
	catalog := &Catalog{SpecVersion: v.Get("specVersion").Scalar(), Revision: revisionOf(v)}
	c := &Content{Kind: KindCatalog, Catalog: catalog}
	newShape(c.faults(), catalog.Revision).object(v, catalogLayout)
	c.describeCatalog(v)
	if s := trust.OfCatalog(v); s != nil {
		c.extras.Edit().signatures = append(c.Signatures(), s)
	}
	entries := v.Get("entries")
	for value := range entries.Elements() {
		if value.Is(anObject) && room.left() {
			catalog.Entries = append(catalog.Entries, readEntry(value, catalog.Revision, room))
		}
	}
	c.Doubtful = catalog.SpecVersion == "" &&
		!slices.ContainsFunc(catalog.Entries, func(e *Entry) bool { return e.Publisher() != "" })
	catalog.findDuplicates()
	c.readCollections(v.Get("collections"), room)
	if len(catalog.Entries) == 0 && entries.Empty() {
		c.add(rules.EmptyCatalog.At(entries.Place(), "empty").Breaking(rules.AgentReady).
			Sayf("The catalog lists nothing.").Fixf("List what the site offers, or remove the file."))
	}
	return c
}

// sizeOf counts a catalog's entries, with those of the catalogs that stand inline in it.
func sizeOf(catalog jsondoc.Value) (size int) {
	size = catalog.Get("collections").Len()
	for entry := range catalog.Get("entries").Elements() {
		size += 1 + sizeOf(entry.First("data", "inline"))
	}
	return size
}

func (c *Content) describeCatalog(v jsondoc.Value) {
	host := v.Get("host")
	c.Dialect = "AI Catalog " + text.Clip(c.Catalog.SpecVersion, 20)
	if isBlank(v.Get("specVersion")) {
		c.Dialect = "no specVersion"
	}
	c.Name = cmp.Or(host.Get("displayName").Scalar(), host.Text(), v.Get("name").Text())
	c.Description = cmp.Or(host.Get("description").Text(), v.Get("description").Text())
	c.Catalog.HostIdentifier, c.Catalog.HostAt = host.Get("identifier").Scalar(), host.Get("identifier").Place()
	c.Catalog.Manifests = readManifests(host, jsondoc.Value{}, c.add)
	c.note("host", c.Catalog.HostIdentifier)
	c.note("docs", host.Get("documentationUrl").Text())
	c.Facts = append(c.Facts, customData(v)...)
}

func lacksHost(s shape, catalog, stray jsondoc.Value) {
	if stray.Exists() {
		s.add(misspelt(stray, "host").Breaking(scanners))
		return
	}
	s.add(rules.MissingHost.On(catalog, "no host").Breaking(scanners).
		Sayf(`The catalog has no "host", so nothing says whose it is.`).
		Set("host", party(cmp.Or(catalog.Get("name").Text(), rules.YourDomain), rules.YourDomain)))
}

// readCollections reads the first draft's links to child catalogs as entries.
func (c *Content) readCollections(collections jsondoc.Value, room *room) {
	if !collections.Is(jsondoc.Array) || collections.Empty() {
		return
	}
	c.add(rules.OutdatedSpelling.At(collections.Place(), "collections").
		Sayf(`"collections" is from the first draft, and current readers ignore it.`).
		Fixf(`Move each into "entries", with an "identifier" and "type": %q.`, TypeCatalog))
	for v := range collections.Elements() {
		if v.Get("url").Is(jsondoc.String) && room.left() {
			room.entries--
			e := describeEntry(v)
			e.Type = TypeCatalog
			e.readURL(v.Get("url"))
			c.Catalog.Entries = append(c.Catalog.Entries, e)
		}
	}
}

func (c *Catalog) findDuplicates() {
	type release struct{ identifier, version string }
	firsts, releases := make(map[string]*Entry, len(c.Entries)), map[release]*Entry{}
	for _, e := range c.Entries {
		earlier := firsts[e.Identifier]
		if earlier == nil || e.Identifier == "" {
			firsts[e.Identifier] = e
			continue
		}
		if e.Version != "" && earlier.Version != "" && e.Version != earlier.Version {
			key := release{e.Identifier, e.Version}
			earlier = releases[key]
			if earlier == nil {
				releases[key] = e
				continue
			}
		}
		e.add(rules.DuplicateIdentifier.At(e.Place("identifier"), "duplicate identifier").Breaking(c.Revision|ard).
			Sayf("The entry at line %d already has the identifier %s.", earlier.At.Line, text.Quote(e.Identifier)).
			Fixf(`Give each entry its own identifier or, if they are releases of one thing, its own "version".`))
	}
}

// Size returns the number of entries and of their faults, with those of inline catalogs. c may be nil.
func (c *Catalog) Size() (entries, faults int) {
	if c == nil {
		return 0, 0
	}
	for _, e := range c.Entries {
		entries, faults = entries+1, faults+len(e.Faults)
		if e.Inline() != nil {
			inner, innerFaults := e.Inline().Catalog.Size()
			entries, faults = entries+inner, faults+innerFaults+len(e.Inline().Faults)
		}
	}
	return entries, faults
}

// FaultsWithin iterates over a content's faults, those of its entries,
// and those of the catalogs that stand inline in them.
func (c *Content) FaultsWithin(yield func(rules.Fault) bool) { c.eachFault(yield) }

func (c *Content) eachFault(yield func(rules.Fault) bool) bool {
	stops := func(f rules.Fault) bool { return !yield(f) }
	if slices.ContainsFunc(c.Faults, stops) {
		return false
	}
	return c.Catalog == nil || !slices.ContainsFunc(c.Catalog.Entries, func(e *Entry) bool {
		nests := e.Inline() != nil && e.Inline().Catalog != nil && e.Type.Kind() == KindCatalog
		return slices.ContainsFunc(e.Faults, stops) || nests && !e.Inline().eachFault(yield)
	})
}

// entryAround returns the innermost entry whose text holds offset.
func (c *Catalog) entryAround(offset int) *Entry {
	if c == nil {
		return nil
	}
	i := sort.Search(len(c.Entries), func(i int) bool { return c.Entries[i].End() > offset })
	if i == len(c.Entries) || c.Entries[i].At.Offset > offset {
		return nil
	}
	e := c.Entries[i]
	if e.Inline() != nil {
		return cmp.Or(e.Inline().Catalog.entryAround(offset), e)
	}
	return e
}

// customData lists an object's metadata and extensions.
func customData(object jsondoc.Value) (facts []Fact) {
	for _, name := range []string{"metadata", "extensions"} {
		for member := range object.Get(name).Members() {
			if len(facts) < maxFacts {
				facts = append(facts, Fact{member.Name(), cmp.Or(member.Scalar(), string(member.Raw()))})
			}
		}
	}
	return facts
}
