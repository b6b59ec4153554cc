package check

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/cause"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
)

func overSize(fault rules.Fault, d *model.Document) rules.Fault {
	return fault.Sayf("%s is larger than the limit of %s.", d.Name(), text.Size(d.Want.Bytes)).
		Fixf("Split it up, or check that the server ends the response.")
}

// bodies compares the declared type with the body.
func bodies(t *tree.Tree, out *Findings) {
	for n := range t.Entries {
		switch d := n.Document; n.Fit {
		case model.LiveEndpoint:
			if n.Declared().IsDocument() {
				out.inEntry(n, endpointMismatch(n))
			}
		case model.RepositoryPage:
			out.inEntry(n, repositoryPage(n))
		case model.PageForJSON:
			out.inEntry(n, htmlResponse(n))
		case model.PageForFile:
			out.inEntry(n, pageForFile(rules.ServedType.At(n.Entry.Place("type"), ""), n))
		case model.OtherFormat:
			out.inEntry(n, formatMismatch(n))
		case model.TooLarge:
			out.inEntry(n, overSize(rules.OverLimit.At(n.Entry.Place("url"), n.Why), d))
		case model.Unparsable:
			terms := n.Listing()
			terms.External = terms.External || n.Declared() == doc.KindCatalog && t.IsStrangers(d)
			out.once(n, inSpelling, func() { out.add(n, d, terms, unparsable(d, n.Content)...) })
		case model.OtherKind:
			out.inEntry(n, kindMismatch(n))
		default:
			if isUndeclared(t, n) {
				out.inEntry(n, undeclared(n))
			} else if d != nil && d.Failed(model.Offline) && address.IsRepositoryPage(n.URL) {
				out.inEntry(n, repositoryPage(n))
			}
		}
	}
}

func endpointMismatch(n *model.Node) rules.Fault {
	fault := rules.ContentMismatch.At(n.Entry.Place("url"), "is a live endpoint, not a card").
		Sayf("The entry promises %s, and %s is a live endpoint.", n.Declared().Phrase(), n.URL)
	if n.Declared() == doc.KindServerCard {
		return fault.Fixf("Publish a card that names the endpoint, at %s/server-card for one, and link to that. "+
			"`cardwalk new card --endpoint URL` writes it.", strings.TrimSuffix(n.URL, "/"))
	}
	return fault.Fixf("Link to the document that describes the endpoint.")
}

func kindMismatch(n *model.Node) rules.Fault {
	c := n.Content
	label := "is " + c.Kind.Phrase()
	if c.Kind == doc.KindOther {
		label = "is not " + n.Declared().Phrase()
	}
	fault := rules.ContentMismatch.At(n.Entry.Place("type"), label).
		Sayf("The entry promises %s, and the document is %s.", n.Declared().Phrase(), c.Phrase())
	if n.Entry.Misplaced() != nil {
		return fault.Also(*n.Entry.Misplaced())
	}
	if fitting := c.MediaType(); fitting != "" {
		return retyped(fault, n, fitting).And("Or link the right document.")
	}
	return fault.Fixf(`Link %s, or set "type" to what the document is.`, n.Declared().Phrase())
}

func retyped(fault rules.Fault, n *model.Node, mediaType string) rules.Fault {
	fault = fault.Set(path.Base(n.Entry.Place("type").Pointer), jsondoc.Quote(mediaType))
	// A root may be served as plain JSON, and so may much else, but a card or a nested catalog needs its own type.
	if d := n.Document; d != nil && d.Path == "" && n.Kind.IsCore() && d.Type.Essence() != mediaType {
		fault = fault.And("Serve it as that type too.")
	}
	return fault
}

func formatMismatch(n *model.Node) rules.Fault {
	c := n.Content
	fault := rules.ContentMismatch.At(n.Entry.Place("type"), "is "+c.Format.String()).Of("format").
		Sayf("The entry promises %s as %s, and it comes as %s.", c.Kind.Phrase(), n.Entry.Type.Format(), c.Format)
	return retyped(fault, n, c.MediaType())
}

// isUndeclared reports whether a card or catalog is listed under a type that hides what it is.
func isUndeclared(t *tree.Tree, n *model.Node) bool {
	c := n.Content
	if c == nil || !c.Kind.IsCore() || !n.Entry.Type.IsPlain() {
		return false
	}
	// To nest a catalog that is in the tree already would only make a cycle.
	for above := n.Parent; above != nil; above = above.Parent {
		if above.Content == c {
			return false
		}
	}
	return !slices.ContainsFunc(t.Roots, func(r *tree.Root) bool { return r.IsCatalog() && r.Content == c })
}

func undeclared(n *model.Node) rules.Fault {
	fault := rules.ContentMismatch.At(n.Entry.Place("type"), "is "+n.Kind.Phrase()).Of("plain").As(rules.Warning).
		Sayf("The document is %s, and the entry declares only %s, so agents that look for one pass it by.",
			n.Kind.Phrase(), n.Entry.Type.Essence())
	return retyped(fault, n, n.Content.MediaType())
}

func pageForFile(fault rules.Fault, n *model.Node) rules.Fault {
	fault.Label = "HTML page, not the file"
	return fault.Sayf("The entry declares %s, and %s is an HTML page.", n.Entry.Type.Essence(),
		cmp.Or(n.URL, "its data")).
		Fixf("Link to the file itself, or declare the page as text/html. " +
			"If a catch-all route answered, deploy the file.")
}

func repositoryPage(n *model.Node) rules.Fault {
	fault := rules.RepositoryPage.At(n.Entry.Place("url"), "repository page, not the file").
		Sayf("%s is a code host's HTML page, not the file.", n.URL)
	raw := cmp.Or(address.RawFile(n.URL), address.RawFile(n.Document.URL))
	switch format := n.Entry.Type.Format(); {
	case format == doc.HTML && raw == "":
		fault = fault.As(rules.Silent)
	case format == doc.UnknownFormat || format == doc.HTML:
		fault = fault.As(rules.Note)
	}
	if raw == "" {
		return fault.Fixf("Link to the raw file in the repository, or declare the page as text/html.")
	}
	return fault.Write(jsondoc.Quote(raw))
}

func htmlResponse(n *model.Node) rules.Fault {
	d := n.Document
	fault := rules.HTMLResponse.At(n.Entry.Place("url"), "HTML page, not JSON").
		Sayf("%s answers with an HTML page, and the entry promises JSON.", n.URL)
	switch {
	case d == nil:
		return fault.Sayf(`The entry promises JSON, and its "data" is an HTML page.`).
			Fixf(`Put the document itself into "data".`)
	case cause.LocaleRedirect(d):
		return fault.Fixf("%s", cause.LocaleAdvice(d))
	case len(d.Hops()) > 0:
		return fault.Fixf("It redirects to the page %s. Serve the file at this URL, or correct the URL.", d.URL)
	case model.LooksLikeDocument(n.URL):
		return fault.Fixf("A catch-all route probably answers for a file that is not there. " +
			"Deploy the file, or exempt its path from the route.")
	}
	return fault.Fixf("Link to the JSON document itself, or declare the page as text/html. " +
		"If a catch-all route answered, deploy the file.")
}
