package doc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/sparse"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Content is what a body turned out to be. It depends on the bytes alone, and does not change once read.
type Content struct {
	Kind Kind
	Summary
	Raw     []byte // a card's or a description's JSON or YAML, or a text's Markdown; unless that has been dropped
	Catalog *Catalog
	Faults  []rules.Fault
	extras  sparse.Part[contentExtras]

	Format     Format
	NeedsKey   bool // it says that a client has to bring credentials
	ListsItems bool // Items claims to be complete
	// HasLinks says that an item stands for a file that is to be fetched, and Unfollowed that one should and does not.
	HasLinks, Unfollowed bool
	// Doubtful says that the kind was told from thin evidence, so that under a plain type it is of none.
	Doubtful bool
}

// Summary is what a document says of itself, the same for every kind and dialect.
type Summary struct {
	Name, Description, Version string
	Dialect                    string
	SignIn                     string
	Endpoints                  []Endpoint
	Items                      []Item
	Tags                       []string
	Facts                      []Fact
	VersionAt                  jsondoc.Place
	ItemsAt                    *jsondoc.Place // where a server card lists its tools; nil if it does not
}

// Endpoint is where a card says that its server or agent runs.
type Endpoint struct {
	URL       string // as written: it may be relative, a template or a command
	Transport string
	Version   string // of the protocol
	extras    sparse.Part[endpointExtras]
	At        jsondoc.Place
}

type endpointExtras struct{ filled, tenant string }

// Filled returns a template with its variables' defaults if each has one, and else "".
func (e Endpoint) Filled() string { return e.extras.Get().filled }

// Tenant returns the tenant that requests to an agent have to name, or "".
func (e Endpoint) Tenant() string { return e.extras.Get().tenant }

// contentExtras is what few documents have.
type contentExtras struct {
	mediaType        string // that declares it, where that is not its kind's usual one
	signatures       []*trust.Signature
	keys             *trust.KeySet
	syntax, spelling []rules.Fault
	members          []string
	resembles        string
	readings         map[Kind]*Content
}

// Signatures returns a card's or a catalog's own.
func (c *Content) Signatures() []*trust.Signature { return c.extras.Get().signatures }

// Keys returns those of a DID document or a JWK Set, or nil.
func (c *Content) Keys() *trust.KeySet { return c.extras.Get().keys }

// Syntax returns why the body cannot be read as JSON, the worst last. It is a fault only where JSON was promised.
func (c *Content) Syntax() []rules.Fault { return c.extras.Get().syntax }

// Spelling returns what is wrong with how JSON was written down that could be read all the same.
func (c *Content) Spelling() []rules.Fault { return c.extras.Get().spelling }

// Members names the top-level members of a JSON object of no known kind.
func (c *Content) Members() []string { return c.extras.Get().members }

// Resembles describes a body of no known kind that is certainly no card, and is "" for any other.
func (c *Content) Resembles() string { return c.extras.Get().resembles }

func (c *Content) readings() map[Kind]*Content { return c.extras.Get().readings }

// Fact is one labelled detail.
type Fact struct{ Label, Value string }

// No pane shows nearly so many.
const maxFacts = 100

func (s *Summary) note(label string, values ...string) {
	if value := strings.Join(values, ", "); value != "" && len(s.Facts) < maxFacts {
		s.Facts = append(s.Facts, Fact{label, value})
	}
}

// As returns the content read as the declared kind, if its bytes alone leave that open.
func (c *Content) As(declared Kind) *Content {
	if reading := c.readings()[declared]; reading != nil {
		return reading
	}
	return c
}

// DropRaw lets go of the body and of the facts, for those who will not show it. It is part of reading.
func (c *Content) DropRaw() {
	c.forEach(func(c *Content) {
		c.Raw, c.Facts = nil, nil
		for i := range c.Items {
			c.Items[i].Raw = nil
		}
	}, func(e *Entry) { e.details.Edit().facts = nil })
}

// DropKeywords lets go of what only a search reads. It is part of reading.
func (c *Content) DropKeywords() {
	c.forEach(func(c *Content) {
		for i := range c.Items {
			c.Items[i].Description, c.Items[i].Examples = "", nil
		}
	}, func(e *Entry) { e.details = sparse.Part[entryDetails]{} })
}

// forEach visits the content, its other readings, its entries and what those hold inline.
func (c *Content) forEach(content func(*Content), entry func(*Entry)) {
	content(c)
	for _, reading := range c.readings() {
		if reading != c {
			reading.forEach(content, entry)
		}
	}
	if c.Catalog == nil {
		return
	}
	for _, e := range c.Catalog.Entries {
		entry(e)
		if e.Inline() != nil {
			e.Inline().forEach(content, entry)
		}
	}
}

// MayBeEdited reports whether a fix may need the text that the content was read from.
func (c *Content) MayBeEdited() bool {
	hasFix := func(f rules.Fault) bool { return f.Fix != nil }
	for _, reading := range c.readings() {
		if slices.ContainsFunc(reading.Faults, hasFix) {
			return true
		}
	}
	return c.Catalog != nil || c.HasLinks || slices.ContainsFunc(c.Faults, hasFix) ||
		slices.ContainsFunc(c.Spelling(), hasFix) || c.Format == JSON && slices.ContainsFunc(c.Syntax(), hasFix)
}

// MayBeHomeMadeCatalog reports whether the content is JSON that follows no format, and so may be someone's own list.
func (c *Content) MayBeHomeMadeCatalog() bool {
	loose := c.Kind == KindOther || c.Doubtful || c.Dialect == DialectHomeMade || c.Dialect == DialectCommunity
	return loose && c.Format == JSON && c.Catalog == nil
}

// MediaType returns the type that an entry should declare for the content, or "" if its kind has none.
func (c *Content) MediaType() string { return cmp.Or(c.extras.Get().mediaType, c.Kind.MediaType()) }

// Phrase names what the content is in a sentence.
func (c *Content) Phrase() string {
	switch {
	case c.Resembles() != "":
		return c.Resembles()
	case c.Kind != KindOther:
		return c.Kind.Phrase()
	case len(c.Members()) > 0:
		return "a JSON object with " + text.QuotedList(c.Members())
	case c.Format == JSON && c.Syntax() == nil:
		return "JSON of another kind"
	case c.Format == Binary:
		return "binary data"
	case c.Format == Text:
		return "plain text"
	}
	return "not JSON"
}

// canBe gives the content a reading as a declared kind, unless that is nil.
func (c *Content) canBe(kind Kind, reading *Content) {
	if reading == nil {
		return
	}
	extras := c.extras.Edit()
	if extras.readings == nil {
		extras.readings = map[Kind]*Content{}
	}
	reading.Format = cmp.Or(reading.Format, c.Format)
	extras.readings[kind] = reading
}
