package check

import (
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/author"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
)

func roots(t *tree.Tree, out *Findings) {
	for _, r := range t.Roots {
		if r.Node != nil && r.Content != nil && !r.IsEndpoint() {
			out.inBody(r.Node, withItemsCompleted(r.Node, converted(t, r, RootFaults(t, r)))...)
			if !r.IsCatalog() {
				linkedItems(t, out, r.Node)
			}
		}
	}
}

// RootFaults returns what is wrong with a root document itself, its entries aside.
func RootFaults(t *tree.Tree, r *tree.Root) (faults []rules.Fault) {
	d, c := r.Document, r.Content
	switch {
	case tree.TooLarge(d, c):
		return []rules.Fault{overSize(rules.OverLimit.Whole("over the limit"), d)}
	case c.Kind == doc.KindHTML:
		return []rules.Fault{rules.HTMLResponse.Whole("HTML page, not JSON").Breaking(rules.EveryReader).
			Sayf("The file is an HTML page, not JSON.").Fixf("Save the JSON document itself.")}
	case c.Syntax() != nil && (r.IsCatalog() || !c.Kind.IsDocument()) || d.Compressed():
		return unparsable(d, c)
	case r.Expect.IsCard() && c.Kind == doc.KindOther && r.Lookup.Route != model.Given:
		return []rules.Fault{anotherFormat(r)}
	case !r.IsCatalog() && !c.Kind.IsDocument():
		return []rules.Fault{rules.ContentMismatch.At(jsondoc.Start, "is not "+r.Expect.Phrase()).
			Sayf("This is the place of %s, and the document is %s.", r.Expect.Phrase(), c.Phrase()).
			Fixf("Put %s here.", r.Expect.Phrase())}
	case !r.IsCatalog() && r.Lookup.Route != model.Given:
		faults = append(faults, unlisted(t, r)...)
	case r.Lookup.Route == model.Given && c.Kind == doc.KindOther && cardNamed(r.Ref.URL) != "":
		card := cardNamed(r.Ref.URL).Phrase()
		return []rules.Fault{rules.ContentMismatch.At(jsondoc.Start, "is not "+card).Breaking(rules.EveryReader).
			Sayf("The file is named as %s, and is %s.", card, c.Phrase()).Fixf("Put %s here.", card)}
	case r.IsCatalog() && c.Catalog == nil:
		return append(slices.Clone(c.Spelling()), notACatalog(c))
	}
	return slices.Concat(faults, c.Spelling(), faultsAs("", c), rootHeaders(r))
}

// cardNamed returns the kind of card that a file's name leaves no doubt about, or "".
func cardNamed(url string) doc.Kind {
	switch path := address.Path(url); {
	case strings.HasSuffix(path, "agent-card.json"):
		return doc.KindAgentCard
	case strings.HasSuffix(path, "server-card.json"):
		return doc.KindServerCard
	}
	return ""
}

// converted gives a home-made catalog the edit that makes a real one of it.
func converted(t *tree.Tree, r *tree.Root, faults []rules.Fault) []rules.Fault {
	last := len(faults) - 1
	if last < 0 || faults[last].Rule != rules.NotACatalog || !r.Content.MayBeHomeMadeCatalog() ||
		r.Document.Patcher == nil || len(r.Document.Patcher.Text()) > limits.DocumentBytes {
		return faults
	}
	root := doc.ParseRaw(r.Document.Patcher.Text())
	if catalog := author.Convert(root, t.DomainOf(r.Document)); catalog != "" {
		faults[last] = faults[last].Editing(jsondoc.Edit{Op: jsondoc.Replace, At: root.Place(), Value: catalog})
	}
	return faults
}

func anotherFormat(r *tree.Root) rules.Fault {
	return rules.InvalidCard.At(jsondoc.Start, "another format").Of("format").As(rules.Note).
		Sayf("Clients look for %s at %s, and this is %s.", r.Expect.Phrase(), address.Path(r.Ref.URL),
			r.Content.Phrase()).
		Fixf("If it is meant for another reader, nothing need change.")
}

func notACatalog(c *doc.Content) rules.Fault {
	fault := rules.NotACatalog.At(jsondoc.Start, "no entries array").Breaking(rules.EveryReader).
		Fixf(`Write {"specVersion": "1.0", "host": {…}, "entries": […]}, with an "identifier", "displayName", ` +
			`"type" and "url" in each entry.`)
	switch {
	case slices.Contains(c.Members(), "entries"):
		return fault.Sayf(`The document's "entries" is not an array.`)
	case len(c.Members()) > 0:
		return fault.Sayf(`The document has no "entries" array; it has %s instead.`, text.QuotedList(c.Members()))
	}
	return fault.Sayf(`The document has no "entries" array; it is %s.`, c.Phrase())
}
