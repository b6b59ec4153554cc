package doc

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
)

var (
	// What a JSON file starts with when a tool or a person has got it wrong.
	jsonStart    = regexp.MustCompile("^(?:[{\\[“]|//|/\\*|(?:```|~~~)(?i:json\\w*)?\\s*[{\\[/])")
	openAPIStart = regexp.MustCompile(`(?m)(?:^|")(?:openapi|swagger)"?\s*:\s*["']?\d`)
)

const sniffBytes = 2048

// Read classifies and reads a body. whole is false if raw is only its start.
// It also returns the decoded text that every position refers to.
func Read(raw []byte, whole bool) (*Content, []byte) {
	return ReadBlanked(raw, whole, func(text []byte) []byte { return text })
}

// Blank overwrites the secrets in a text with as many bytes.
type Blank func([]byte) []byte

// ReadBlanked is Read for a body that may repeat a secret. Nothing that it returns does.
func ReadBlanked(raw []byte, whole bool, blank Blank) (*Content, []byte) {
	if isArchive(raw) {
		return readArchive(raw, whole, blank).bounded(), nil
	}
	served, marked := jsondoc.Decode(raw)
	decoded := blank(served)
	start := bytes.TrimSpace(decoded[:min(len(decoded), sniffBytes)])
	if isPage(start) {
		return assumed(readPage(decoded), decoded), decoded
	}
	if !whole {
		c := assumed(readText(decoded, start), decoded)
		if reading := c.readings()[KindOpenAPI]; reading != nil {
			reading.Faults = nil // it was cut short here, and not by its author
		}
		return c, decoded
	}
	tree, errors := parse(served, start)
	if tree == nil {
		c := assumed(readText(decoded, start), decoded)
		for _, e := range errors {
			if !bytes.Equal(decoded, served) {
				e.At.Pointer = "" // it is made of names as they were served
			}
			c.extras.Edit().syntax = append(c.Syntax(), syntaxFault(e))
		}
		return c, decoded
	}
	tree.ShowAs(decoded)
	c := readValue(tree.Root(), func(Kind) bool { return true })
	c.addSpelling(tree, marked)
	for _, reading := range c.readings() {
		reading.extras.Edit().spelling = c.Spelling()
	}
	return c, decoded
}

func parse(text, start []byte) (*jsondoc.Tree, []*jsondoc.SyntaxError) {
	if jsonStart.Match(start) {
		return jsondoc.ParseLoosely(text)
	}
	tree, e := jsondoc.Parse(text)
	if e != nil {
		return nil, []*jsondoc.SyntaxError{e}
	}
	return tree, nil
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

// readValue classifies and reads a JSON value. One of no known kind is also read as each that it may be declared as.
func readValue(v jsondoc.Value, mayBeDeclared func(Kind) bool) *Content {
	at := slices.IndexFunc(kinds, func(d descriptor) bool { return d.is != nil && d.is(v) })
	if at < 0 {
		at = slices.IndexFunc(kinds, func(d descriptor) bool { return d.resembles != nil && d.resembles(v) })
	}
	if at >= 0 {
		c := kinds[at].read(v)
		c.Format = JSON
		if c.Doubtful {
			c.canBe(KindOther, readOther(v))
		}
		return c.bounded()
	}
	c := readOther(v)
	for i := range kinds {
		if d := &kinds[i]; d.assume != nil && c.Resembles() == "" && mayBeDeclared(d.kind) {
			c.canBe(d.kind, d.assume(v))
		}
	}
	return c.bounded()
}

// assumed gives a text of no known kind the readings that an entry may declare.
func assumed(c *Content, text []byte) *Content {
	for i := range kinds {
		if d := &kinds[i]; d.assumeText != nil && !c.Kind.IsDocument() {
			c.canBe(d.kind, d.assumeText(text))
		}
	}
	return c.bounded()
}

// readText reads what is not JSON. start is its first bytes, less white space.
func readText(text, start []byte) *Content {
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return resembling("empty", Text)
	case bytes.IndexByte(start, 0) >= 0:
		return &Content{Kind: KindOther, Format: Binary}
	case jsonStart.Match(start):
		return &Content{Kind: KindOther, Format: JSON}
	case bytes.HasPrefix(start, []byte("<")):
		return resembling("XML", XML)
	}
	for _, d := range kinds {
		if d.readText == nil {
			continue
		}
		if c := d.readText(text); c != nil {
			return c
		}
	}
	return &Content{Kind: KindOther, Format: Text}
}

// Tree parses what a card or an OpenAPI description was read from, be that JSON or YAML.
func (c *Content) Tree() jsondoc.Value {
	if c.Format != YAML {
		return ParseRaw(c.Raw)
	}
	root, _ := parseYAML(c.Raw) // it has been parsed before
	return ParseRaw(root.appendJSON(nil, 0, new(int)))
}

// ParseRaw parses the Raw of an item. What has been dropped is absent.
func ParseRaw(raw []byte) jsondoc.Value {
	if tree, _ := jsondoc.ParseLoosely(raw); tree != nil {
		return tree.Root()
	}
	return jsondoc.Value{}
}
