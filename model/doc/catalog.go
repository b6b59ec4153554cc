package doc

import (
	"cmp"
	"regexp"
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
	HostIdentifier string
	Entries        []*Entry
	Manifests      []Manifest // the host's
}

// newestRevision is the specVersion of the latest AI Catalog draft, which came after those marked "1.0".
const newestRevision = "0.9"

const shownPastLimit = 1000

var familiarVersion = regexp.MustCompile(`^(0\.9|1\.\d+)$`)

func isCatalog(v jsondoc.Value) bool { return v.Get("entries").Is(jsondoc.Array) }

func readCatalog(v jsondoc.Value) *Content {
	catalog := &Catalog{}
	c := &Content{Kind: KindCatalog, Catalog: catalog}
	c.readVersion(v)
	c.readHost(v)
	if s := trust.OfCatalog(v); s != nil {
		c.Signatures = append(c.Signatures, s)
	}
	listed := shape{c.add, rules.EveryReader}.list(v, "entries", jsondoc.Object)
	if len(listed) > limits.Entries {
		c.add(rules.OverLimit.At(listed[limits.Entries].Place(), "too many entries").
			Sayf("The catalog has %d entries, and the limit is %d; only the first %d are shown.", len(listed), limits.Entries, shownPastLimit).Fixf("Publish a registry that can be searched instead."))
		listed = listed[:shownPastLimit]
	}
	for _, value := range listed {
		catalog.Entries = append(catalog.Entries, readEntry(value, catalog.SpecVersion))
	}
	catalog.findDuplicates()
	c.readCollections(v.Get("collections"))
	if len(catalog.Entries) == 0 && v.Get("entries").Empty() {
		c.add(rules.EmptyCatalog.At(v.Get("entries").Place(), "empty").Breaking(rules.AgentReady).
			Sayf("The catalog lists nothing.").Fixf("List what the site offers, or remove the file."))
	}
	return c
}

func (c *Content) readVersion(v jsondoc.Value) {
	const readers = rules.AICatalog | rules.AgentReady
	version := shape{c.add, readers}.text(v, "specVersion")
	c.Catalog.SpecVersion, c.Dialect = version, "AI Catalog "+text.Clip(version, 20)
	switch member := v.Get("specVersion"); {
	case len(missing(v, "", "specVersion")) > 0:
		c.Dialect = "no specVersion"
		c.add(rules.MissingSpecVersion.At(v.Place(), "no specVersion").Breaking(readers).
			Sayf(`The catalog has no "specVersion", which AI Catalog requires.`).Fixf(`Add "specVersion": "1.0".`))
	case member.Is(jsondoc.String) && !familiarVersion.MatchString(version):
		c.add(rules.MissingSpecVersion.At(member.Place(), "unfamiliar specVersion").As(rules.Note).
			Sayf(`No AI Catalog revision has the "specVersion" %s.`, text.Quote(version)).Fixf(`Most catalogs say "1.0"; the newest draft says "0.9".`))
	}
}

func (c *Content) readHost(v jsondoc.Value) {
	check := shape{c.add, rules.AICatalog | rules.AgentReady}
	host := check.typed(v, "host", jsondoc.Object)
	if !v.Has("host") {
		c.add(rules.MissingHost.At(v.Place(), "no host").Breaking(rules.AgentReady).
			Sayf(`The catalog has no "host", so nothing says whose it is.`).Fixf(`Add "host": {"displayName": …, "identifier": your domain}.`))
	}
	check.require(host, "host", "displayName")
	if host.Exists() && len(missing(host, "", "identifier")) > 0 {
		c.add(rules.MissingField.At(host.Place(), "").As(rules.Silent).Breaking(rules.AgentReady).Sayf(`The host has no "identifier".`))
	}
	c.Name = cmp.Or(check.text(host, "displayName"), v.Get("host").Text(), v.Get("name").Text())
	c.Description = cmp.Or(host.Get("description").Text(), v.Get("description").Text())
	c.Catalog.HostIdentifier = check.text(host, "identifier")
	c.Catalog.Manifests = readManifests(check.only(rules.AICatalog), host, jsondoc.Value{})
	c.note("host", c.Catalog.HostIdentifier)
	c.note("docs", host.Get("documentationUrl").Text())
	c.Facts = append(c.Facts, customData(v)...)
}

// readCollections reads the first draft's links to child catalogs as entries.
func (c *Content) readCollections(collections jsondoc.Value) {
	if !collections.Is(jsondoc.Array) || collections.Empty() {
		return
	}
	c.add(rules.OutdatedSpelling.At(collections.Place(), "collections").
		Sayf(`"collections" is from the first draft, and current readers ignore it.`).Fixf(`Move each into "entries", with "type": %q.`, TypeCatalog))
	for v := range collections.Elements() {
		if v.Get("url").Is(jsondoc.String) && len(c.Catalog.Entries) < limits.Entries {
			e := describeEntry(v)
			e.Type = TypeCatalog
			e.readURL(v.Get("url"))
			c.Catalog.Entries = append(c.Catalog.Entries, e)
		}
	}
}

func (c *Catalog) findDuplicates() {
	type release struct{ identifier, version string }
	first, releases := make(map[string]*Entry, len(c.Entries)), map[release]*Entry{}
	for _, e := range c.Entries {
		earlier := first[e.Identifier]
		if earlier == nil || e.Identifier == "" {
			first[e.Identifier] = e
			continue
		}
		if e.Version != "" && earlier.Version != "" && e.Version != earlier.Version {
			key := release{e.Identifier, e.Version}
			if earlier = releases[key]; earlier == nil {
				releases[key] = e
				continue
			}
		}
		e.add(rules.DuplicateIdentifier.At(e.Place("identifier"), "duplicate identifier").Breaking(rules.AICatalog|rules.ARD).
			Sayf("The entry at line %d already has the identifier %s.", earlier.At.Line, text.Quote(e.Identifier)).
			Fixf(`Give each entry its own identifier or, if they are releases of one thing, its own "version".`))
	}
}

// Size returns the number of entries, with those of inline catalogs. c may be nil.
func (c *Catalog) Size() (size int) {
	if c == nil {
		return 0
	}
	for _, e := range c.Entries {
		if size++; e.Inline != nil {
			size += e.Inline.Catalog.Size()
		}
	}
	return size
}

// entryAround returns the innermost entry whose text holds offset.
func (c *Catalog) entryAround(offset int) *Entry {
	if c == nil {
		return nil
	}
	i := sort.Search(len(c.Entries), func(i int) bool { return c.Entries[i].End > offset })
	if i == len(c.Entries) || c.Entries[i].At.Offset > offset {
		return nil
	}
	e := c.Entries[i]
	if e.Inline != nil {
		return cmp.Or(e.Inline.Catalog.entryAround(offset), e)
	}
	return e
}

// customData lists an object's metadata and extensions.
func customData(object jsondoc.Value) (facts []Fact) {
	for _, name := range []string{"metadata", "extensions"} {
		for member := range object.Get(name).Members() {
			facts = append(facts, Fact{member.Name(), cmp.Or(member.Scalar(), string(member.Raw()))})
		}
	}
	return facts
}
