package doc

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

var (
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
func ReadValue(v jsondoc.Value) *Content {
	read := readOther
	at := slices.IndexFunc(kinds, func(d descriptor) bool { return d.is != nil && d.is(v) })
	if at < 0 {
		at = slices.IndexFunc(kinds, func(d descriptor) bool { return d.resembles != nil && d.resembles(v) })
	}
	if at >= 0 {
		read = kinds[at].read
	}
	c := read(v)
	c.Format = JSON
	return c
}

// readText reads what is not JSON. start is its first bytes, less white space.
func readText(text, start []byte) *Content {
	switch {
	case bytes.IndexByte(start, 0) >= 0:
		return &Content{Kind: KindOther, Format: Binary}
	case jsonStart.Match(start):
		return &Content{Kind: KindOther, Format: JSON}
	case bytes.HasPrefix(start, []byte("<")):
		return &Content{Kind: KindOther, Format: XML, Resembles: "XML"}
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
