package check

import (
	"cmp"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/cause"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
)

func overSize(fault rules.Fault, d *model.Document) rules.Fault {
	return fault.Sayf("%s is larger than the limit of %s.", d.Name(), text.Size(d.Want.Bytes)).Fixf("Split it up, or check that the server ends the response.")
}

// bodies compares the declared type, the served type and the body.
func bodies(t *tree.Tree, out *Findings) {
	for n := range t.Entries {
		switch d := n.Document; n.Fit {
		case model.LiveEndpoint:
			if n.Declared().IsCore() {
				out.inEntry(n, endpointMismatch(n))
			}
		case model.RepositoryPage:
			out.inEntry(n, repositoryPage(n))
		case model.PageForJSON:
			out.inEntry(n, htmlResponse(n))
		case model.TooLarge:
			out.inEntry(n, overSize(rules.OverLimit.At(n.Entry.Place("url"), n.Why), d))
		case model.Unparsable:
			terms := n.Listing()
			terms.External = terms.External || n.Declared() == doc.KindCatalog && t.IsStrangers(d)
			out.once(n, inSpelling, func() { out.add(n, d, terms, unparsable(d, n.Content)...) })
		case model.OtherKind:
			out.inEntry(n, kindMismatch(n))
		default:
			if n.Content != nil && d != nil && d.Path == "" && n.Entry.Type.Valid() {
				out.inEntry(n, servedType(n)...)
			}
		}
	}
}

func endpointMismatch(n *model.Node) rules.Fault {
	fault := rules.ContentMismatch.At(n.Entry.Place("url"), "is a live endpoint, not a card").
		Sayf("The entry promises %s, and %s is a live endpoint.", n.Declared().Phrase(), n.URL)
	if n.Declared() == doc.KindServerCard {
		return fault.Fixf("Publish a card that names the endpoint, at %s/server-card for one, and link to that. `cardwalk new card --endpoint URL` writes it.", strings.TrimSuffix(n.URL, "/"))
	}
	return fault.Fixf("Link to the document that describes the endpoint.")
}

func kindMismatch(n *model.Node) rules.Fault {
	c := n.Content
	label := "is " + c.Kind.Phrase()
	if c.Kind == doc.KindOther {
		label = "is not " + n.Declared().Phrase()
	}
	fault := rules.ContentMismatch.At(n.Entry.Place("type"), label).Sayf("The entry promises %s, and the document is %s.", n.Declared().Phrase(), c.Phrase())
	if fitting := c.Kind.MediaType(); fitting != "" {
		return fault.Fixf(`Set "type" to %q, or link the right document.`, fitting)
	}
	return fault.Fixf(`Link %s, or set "type" to what the document is.`, n.Declared().Phrase())
}

func repositoryPage(n *model.Node) rules.Fault {
	fault := rules.RepositoryPage.At(n.Entry.Place("url"), "repository page, not the file").Sayf("%s is a code host's HTML page, not the file.", n.URL)
	raw := cmp.Or(address.RawFile(n.URL), address.RawFile(n.Document.URL))
	switch format := n.Entry.Type.Format(); {
	case format == doc.HTML && raw == "":
		fault = fault.As(rules.Silent)
	case format == "" || format == doc.HTML:
		fault = fault.As(rules.Note)
	}
	if raw == "" {
		return fault.Fixf("Link to the raw file in the repository, or declare the page as text/html.")
	}
	return fault.Fixf("Link to the raw file: %s", raw)
}

func htmlResponse(n *model.Node) rules.Fault {
	d := n.Document
	fault := rules.HTMLResponse.At(n.Entry.Place("url"), "HTML page, not JSON").Sayf("%s answers with an HTML page, and the entry promises JSON.", n.URL)
	switch {
	case cause.LocaleRedirect(d):
		return fault.Fixf("%s", cause.LocaleAdvice(d))
	case len(d.Hops) > 0:
		return fault.Fixf("It redirects to the page %s. Serve the file at this URL, or correct the URL.", d.URL)
	case model.LooksLikeDocument(n.URL):
		return fault.Fixf("A catch-all route probably answers for a file that is not there. Deploy the file, or exempt its path from the route.")
	}
	return fault.Fixf("Link to the JSON document itself, or declare the page as text/html. If a catch-all route answered, deploy the file.")
}

func servedType(n *model.Node) []rules.Fault {
	d, declared := n.Document, n.Entry.Type
	served, meant := d.Type.Essence(), declared.Meant()
	kind := doc.MediaType(meant).Kind()
	if served == declared.Essence() || served == meant || kind == doc.KindCatalog && d.Type.Format() == doc.JSON && tree.IsWellKnownCatalog(address.Path(d.Asked)) {
		return nil
	}
	fault := servedAs(rules.ServedType.At(n.Entry.Place("type"), ""), d, meant).Sayf("The entry declares %s, and the document is served %s.", declared.Essence(), ServedPhrase(d))
	switch {
	case kind.IsCore():
	case isFair(d.Type, declared, n.Content):
		fault = fault.As(rules.Note).Fixf("That is a fair type for it, so only a strict reader will mind.")
	case n.Kind == doc.KindHTML:
		fault.Label = "HTML page, not the file"
		fault = fault.Fixf("Link to the file itself, or declare the page as text/html. If a catch-all route answered, deploy the file.")
	}
	return []rules.Fault{fault}
}

// isFair reports whether a server might reasonably label the content so.
func isFair(served, declared doc.MediaType, c *doc.Content) bool {
	switch format := served.Format(); {
	case c.Kind == doc.KindHTML:
		return format == doc.HTML && declared.Format() == "" && declared.Kind() == ""
	case format == "":
		return served != "" && (c.Format == doc.Binary || declared.Format() == "")
	case format == doc.Binary:
		return c.Format != doc.JSON
	case format == doc.Text:
		return c.Format == doc.Text || c.Format == doc.YAML
	default:
		return format == c.Format || format == declared.Format()
	}
}
