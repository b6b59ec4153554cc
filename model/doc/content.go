package doc

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Content is what a body turned out to be. It depends on the bytes alone, and does not change once read.
type Content struct {
	Kind   Kind
	Format Format
	Summary
	Catalog    *Catalog
	Faults     []rules.Fault
	Signatures []*trust.Signature // a card's or a catalog's own
	Keys       *trust.KeySet

	// Syntax is why the body is not JSON. That is a fault only where JSON was promised.
	Syntax *rules.Fault
	// Members names the top-level members of a JSON object of no known kind.
	Members []string
	// Resembles describes a body of no known kind that is certainly no card.
	Resembles string

	readings map[Kind]*Content
}

// Summary is what a document says of itself, the same for every kind and dialect.
type Summary struct {
	Name, Description, Version string
	Dialect                    string
	SignIn                     string
	Endpoints                  []Endpoint
	Items                      []Item
	ListsItems                 bool // Items claims to be complete
	Tags                       []string
	Facts                      []Fact
	VersionAt, ItemsAt         jsondoc.Place
}

// Endpoint is where a card says that its server or agent runs.
type Endpoint struct {
	URL       string // as written: it may be relative, a template or a command
	Transport string
	Version   string // of the protocol
	At        jsondoc.Place
}

// Item is a tool, a skill, an operation or a link.
type Item struct {
	Name, Description string
	Parameters        []Fact
	Examples          []string
	Link              *Link
}

// Link is a file that an index vouches for.
type Link struct {
	URL          string
	Digest       trust.Digest
	At, DigestAt jsondoc.Place
}

// Fact is one labelled detail.
type Fact struct{ Label, Value string }

func (s *Summary) note(label string, values ...string) {
	if value := strings.Join(values, ", "); value != "" {
		s.Facts = append(s.Facts, Fact{label, value})
	}
}

// As returns the content read as the declared kind, if its bytes alone leave that open.
func (c *Content) As(declared Kind) *Content {
	if reading := c.readings[declared]; reading != nil {
		return reading
	}
	return c
}

// Phrase names what the content is in a sentence.
func (c *Content) Phrase() string {
	switch {
	case c.Resembles != "":
		return c.Resembles
	case c.Kind != KindOther:
		return c.Kind.Phrase()
	case len(c.Members) > 0:
		return "a JSON object with " + text.QuotedList(c.Members)
	case c.Format == JSON:
		return "JSON of another kind"
	}
	return "not JSON"
}

func (c *Content) add(f rules.Fault) { c.Faults = append(c.Faults, f) }

var (
	// A page may open with comments or an XML declaration, and needs no doctype.
	htmlStart = regexp.MustCompile(`(?is)^(?:\s|<!--.*?-->|<\?xml.*?\?>)*<(?:!doctype\s+html|html|head|body|title|meta|script|link|style|div|main|h1|p|a|br|center|iframe)[\s>/]`)
	// What a JSON file starts with when a tool or a person has got it wrong.
	jsonStart    = regexp.MustCompile("^(?:[{\\[“]|//|/\\*|```(?:json\\w*)?\\s*[{\\[])")
	openAPIStart = regexp.MustCompile(`(?m)(?:^|")(?:openapi|swagger)"?\s*:\s*["']?\d`)
)

const sniffBytes = 2048

// Read classifies and reads a body. whole is false if raw is only its start.
// It also returns the decoded text that every position refers to.
func Read(raw []byte, whole bool) (*Content, []byte) {
	if isArchive(raw) {
		return readArchive(raw, whole), nil
	}
	decoded, marked := jsondoc.Decode(raw)
	start := bytes.TrimSpace(decoded[:min(len(decoded), sniffBytes)])
	if isPage(start) {
		return readPage(decoded), decoded
	}
	if !whole {
		return readText(decoded, start), decoded
	}
	tree, syntax := jsondoc.Parse(decoded)
	if syntax != nil {
		c := readText(decoded, start)
		fault := syntaxFault(syntax)
		c.Syntax = &fault
		return c, decoded
	}
	c := ReadValue(tree.Root())
	for _, reading := range []*Content{c, c.readings[KindServerCard], c.readings[KindAgentCard]} {
		if reading != nil {
			reading.addSpelling(tree, marked)
		}
	}
	return c, decoded
}

// Worth returns how many bytes to read of a body that begins with start, when wanted were asked for.
func Worth(start []byte, wanted int64) int64 {
	start, _ = jsondoc.Decode(start)
	switch {
	case isArchive(start):
		return wanted
	case bytes.IndexByte(start, 0) >= 0:
		return 0
	case wanted < limits.DocumentBytes && openAPIStart.Match(start):
		return limits.DocumentBytes
	case isPage(start):
		return min(wanted, limits.PreviewBytes)
	}
	return wanted
}

func isPage(start []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) && htmlStart.Match(start)
}

func syntaxFault(e *jsondoc.SyntaxError) rules.Fault {
	if e.OverLimit {
		return rules.OverLimit.At(e.At, "over the limit").Sayf("The JSON is past the limit of %s.", e.Cause).Fixf("%s", e.Fix)
	}
	return rules.InvalidJSON.At(e.At, "invalid JSON").Sayf("The document is not valid JSON: it has %s.", e.Cause).Fixf("%s", e.Fix).Breaking(rules.EveryReader)
}

// addSpelling adds the faults that lie in how the JSON was written down.
func (c *Content) addSpelling(tree *jsondoc.Tree, marked bool) {
	if marked {
		c.add(rules.ByteOrderMark.At(jsondoc.Place{Position: jsondoc.Position{Line: 1, Column: 1}}, "byte-order mark").
			Sayf("The file starts with a byte-order mark, which many JSON parsers refuse.").Fixf("Save it as UTF-8 without a BOM."))
	}
	if e := tree.BadEncoding(); e != nil {
		c.add(syntaxFault(e))
	}
	for _, repeat := range tree.Duplicates {
		name := text.Quote(repeat.Name())
		fault := rules.DuplicateKey.At(repeat.Place(), "repeats "+name).
			Sayf("The member %s stands twice in one object; cardwalk reads the last.", name).Fixf("Keep one %s.", name)
		if entry := c.Catalog.entryAround(fault.At.Offset); entry != nil {
			entry.add(fault)
		} else {
			c.add(fault)
		}
	}
}

// ReadValue classifies and reads a JSON value, such as an entry's inline data.
func ReadValue(v jsondoc.Value) (c *Content) {
	switch {
	case isCatalog(v):
		c = readCatalog(v)
	case isOpenAPI(v):
		c = readOpenAPI(v)
	case isLinkset(v):
		c = readLinkset(v)
	case isRPCAnswer(v):
		c = readRPCAnswer(v)
	case namesServerDialect(v):
		c = readServerCard(v)
	case isSkillIndex(v):
		c = readSkillIndex(v)
	case isAgentCard(v):
		c = readAgentCard(v)
	case resemblesServerCard(v):
		c = readServerCard(v)
	default:
		c = readOther(v)
	}
	c.Format = JSON
	return c
}

// missing returns those of the named members that an object lacks, each behind prefix.
func missing(object jsondoc.Value, prefix string, names ...string) (absent []string) {
	for _, name := range names {
		if member := object.Get(name); !member.Exists() || member.Is(jsondoc.String) && member.Empty() {
			absent = append(absent, prefix+name)
		}
	}
	return absent
}

func distinct(words []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(words, func(word string) bool {
		repeated := seen[word]
		seen[word] = true
		return repeated
	})
}
