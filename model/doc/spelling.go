package doc

import (
	"bytes"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

func syntaxFault(e *jsondoc.SyntaxError) rules.Fault {
	if e.OverLimit {
		return rules.OverLimit.At(e.At, "over the limit").Sayf("The JSON is past the limit of %s.", e.Cause).
			Fixf("%s", e.Fix)
	}
	fault := rules.InvalidJSON.At(e.At, "invalid JSON").Of(string(e.Slip)).Breaking(rules.EveryReader).
		Sayf("The document is not valid JSON: it has %s.", e.Cause).Fixf("%s", e.Fix)
	if e.Remedy != nil {
		return fault.Splicing(*e.Remedy).Safely()
	}
	return fault
}

// addSpelling adds the faults that lie in how the JSON was written down.
func (c *Content) addSpelling(tree *jsondoc.Tree, marked bool) {
	add := func(f rules.Fault) { c.extras.Edit().spelling = append(c.Spelling(), f) }
	for _, slip := range tree.Slips {
		mend := jsondoc.Edit{Op: jsondoc.Mend, At: slip.At, Name: string(slip.Slip)}
		add(syntaxFault(slip).Editing(mend).SafeIf(slip.Slip != jsondoc.Comment))
		c.extras.Edit().keys = nil // no client gets a key out of it
	}
	if marked {
		add(rules.ByteOrderMark.At(jsondoc.Start, "byte-order mark").
			Sayf("The file starts with a byte-order mark, which many JSON parsers refuse.").
			Fixf("Save it as UTF-8 without a BOM.").
			Splicing(jsondoc.Span{}).Safely()) // the decoded text is right as it is
	}
	if e := tree.BadEncoding(); e != nil {
		add(syntaxFault(e).Of("encoding"))
	}
	for _, repeat := range tree.Duplicates {
		name := text.Quote(repeat.Name())
		fault := rules.DuplicateKey.On(repeat, "repeats "+name).
			Sayf("The member %s stands twice in one object; cardwalk reads the last.", name).Fixf("Keep one %s.", name)
		if saysTheSame(repeat) { // to choose between two values takes a person
			fault = fault.Editing(jsondoc.Edit{Op: jsondoc.Remove, At: repeat.Place(), Name: repeat.Name()}).Safely()
		}
		if entry := c.Catalog.entryAround(fault.At.Offset); entry != nil {
			entry.add(fault)
		} else {
			add(fault)
		}
	}
}

// saysTheSame reports whether all members of one name have one value.
func saysTheSame(repeat jsondoc.Value) bool {
	name := repeat.Name()
	for other := range repeat.Parent().Members() {
		if other.Named(name) && !bytes.Equal(other.Raw(), repeat.Raw()) {
			return false
		}
	}
	return true
}

// SyntaxError returns why a strict reader cannot parse the body as JSON. It is the zero Fault if one can.
func (c *Content) SyntaxError() rules.Fault {
	switch {
	case c.Syntax() != nil:
		return c.Syntax()[len(c.Syntax())-1]
	case c.Spelling() != nil && c.Spelling()[0].Rule == rules.InvalidJSON:
		return c.Spelling()[0]
	}
	return rules.Fault{}
}
