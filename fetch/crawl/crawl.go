// Package crawl asks for everything that a catalog links to, and opens the catalogs that it nests.
package crawl

import (
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Load gets a document, and calls then on the crawl's goroutine.
type Load func(ref model.Ref, want model.Want, then func(*model.Document))

// Crawl is one walk's way down from its roots.
type Crawl struct {
	// OnlyCatalogs leaves out the entries that cannot nest others.
	OnlyCatalogs bool
	// OnCard is told of each card as it arrives, with the document that lists it and the one that holds it.
	// It may be nil.
	OnCard func(listedIn, in *model.Document, card *doc.Content)

	load              Load
	graph             *model.Graph
	depths            map[expansion]int
	strangers         map[*model.Document]bool
	pending           int
	entries, catalogs int
}

type expansion struct {
	content *doc.Content
	private bool
}

// New returns a crawl that tells graph what it gets.
func New(load Load, graph *model.Graph) *Crawl {
	return &Crawl{load: load, graph: graph, depths: map[expansion]int{}, strangers: map[*model.Document]bool{}}
}

// From starts at a root: content, which stands in d. A root that is known already costs nothing.
func (c *Crawl) From(d *model.Document, content *doc.Content) {
	c.announce(d, d, content, "")
	c.expand(d, content, 0)
}

// FromStranger is From for a registry's results, whose cards are not announced.
func (c *Crawl) FromStranger(d *model.Document, content *doc.Content) {
	c.strangers[d] = true
	c.expand(d, content, 0)
}

func (c *Crawl) announce(listedIn, in *model.Document, content *doc.Content, declared doc.Kind) {
	if c.OnCard != nil && content.Kind.IsCard() && (declared == content.Kind || !declared.IsDocument()) &&
		!c.strangers[listedIn] {
		c.OnCard(listedIn, in, content)
	}
}

// Done reports whether all that was asked for has come.
func (c *Crawl) Done() bool { return c.pending == 0 }

func (c *Crawl) expand(d *model.Document, content *doc.Content, depth int) {
	links := content.Catalog != nil || content.Signatures() != nil || content.HasLinks
	if !links || depth > limits.CatalogDepth {
		return
	}
	// A catalog that turns out to be nearer to the root is gone through again, since the limit may have cut it short.
	key := expansion{content, d.Private}
	known, again := c.depths[key]
	if again && known <= depth {
		return
	}
	c.depths[key] = depth
	c.loadKeys(d, content.Signatures()...)
	c.loadSkills(d, content.Items)
	if content.Catalog == nil {
		return
	}
	if ref, named := model.HostDID(d, content); named && depth == 0 && !c.OnlyCatalogs {
		c.loadInto(ref, model.WantKeys, nil)
	}
	for _, m := range content.Catalog.Manifests {
		c.loadKeys(d, m.Signature)
	}
	for _, e := range content.Catalog.Entries {
		if !model.MayNest(e) && (again || c.OnlyCatalogs) {
			continue
		}
		if !again {
			limit := c.count(e)
			if limit != "" {
				c.graph.Apply(model.Limited{Limit: limit})
				continue
			}
		}
		c.visit(d, e, depth+1)
	}
}

var entryLimit, catalogLimit = text.Count(limits.Entries, "entry"), text.Count(limits.Catalogs, "linked catalog")

// count counts an entry, and names the limit of the walk that it is past, if any.
func (c *Crawl) count(e *doc.Entry) (limit string) {
	c.entries++
	if c.entries > limits.Entries {
		return entryLimit
	}
	if e.Inline() == nil && e.Type.Kind() == doc.KindCatalog {
		c.catalogs++
		if c.catalogs > limits.Catalogs {
			return catalogLimit
		}
	}
	return ""
}

func (c *Crawl) visit(in *model.Document, e *doc.Entry, depth int) {
	for _, m := range e.Manifests() {
		c.loadKeys(in, m.Signature)
	}
	if ref, fetchable := in.Target(e); fetchable && e.Type.Kind() != doc.KindRegistry {
		c.loadInto(ref, model.WantEntry(e), func(d *model.Document) {
			c.open(e, in, d, d.Read(e.Type.Reading()), depth)
		})
	} else {
		c.open(e, in, in, e.Inline(), depth)
	}
}

func (c *Crawl) open(e *doc.Entry, listedIn, d *model.Document, content *doc.Content, depth int) {
	if content != nil && (content.Catalog == nil || model.MayNest(e)) {
		c.announce(listedIn, d, content, e.Type.Kind())
		c.expand(d, content, depth)
	}
}

func (c *Crawl) loadKeys(in *model.Document, signatures ...*trust.Signature) {
	for _, s := range signatures {
		if s != nil && s.KeyURL != "" {
			c.loadInto(model.Ref{URL: s.KeyURL, Private: in.Private}, model.WantKeys, nil)
		}
	}
}

func (c *Crawl) loadSkills(in *model.Document, items []doc.Item) {
	for _, item := range items {
		if item.Link == nil {
			continue
		}
		if ref, ok := in.Link(item.Link.URL); ok {
			c.loadInto(ref, model.WantSkill(item.Link), nil)
		}
	}
}

// loadInto loads a document into the graph. then may be nil.
func (c *Crawl) loadInto(ref model.Ref, want model.Want, then func(*model.Document)) {
	c.pending++
	c.load(ref, want, func(d *model.Document) {
		c.pending--
		c.graph.Apply(model.Fetched{Ref: ref, Document: d})
		if then != nil {
			then(d)
		}
	})
}
