package judge

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// isEndpoint reports whether the answer to a GET is how a running MCP server answers one.
func isEndpoint(d *model.Document, declared doc.MediaType) bool {
	if d.Failure != nil || d.Challenge {
		return false
	}
	switch d.Status {
	case http.StatusOK, http.StatusBadRequest, http.StatusNotAcceptable:
		return d.Content.Kind == doc.KindEndpoint && (declared.Kind().IsCore() || declared.Kind() == "")
	case http.StatusMethodNotAllowed:
		return d.Content.Kind == doc.KindEndpoint || strings.Contains(declared.Essence(), "mcp") || d.AllowsPost && declared.Kind().IsCard()
	}
	return false
}

func tooLarge(d *model.Document, c *doc.Content) bool {
	return d != nil && d.Cut && (c.Format == doc.JSON || c.Format == doc.Text && d.Type.Format() == doc.JSON)
}

func overSize(fault rules.Fault, d *model.Document) rules.Fault {
	return fault.Sayf("%s is larger than the limit of %s.", d.Name(), text.Size(d.Want.Bytes)).Fixf("Split it up, or check that the server ends the response.")
}

// judgeBody compares the declared type, the served type and the body.
// It reports whether the body is fit to be judged as what it is.
func (s *session) judgeBody(n *model.Node, t terms) bool {
	e, d, c, declared := n.Entry, n.Document, n.Content, n.Declared()
	inEntry := func(fault rules.Fault) { s.add(n, n.ListedIn, t, fault) }
	promisesJSON := e.Type.Format() == doc.JSON
	switch {
	case n.Kind == doc.KindEndpoint:
		if declared.IsCore() {
			inEntry(endpointMismatch(n))
		}
		s.judgeEndpoints(n, t)
	case c.Kind == doc.KindHTML && d != nil && address.IsCodeHost(address.Host(d.URL)):
		inEntry(repositoryPage(n))
	case c.Kind == doc.KindHTML && d != nil && promisesJSON:
		inEntry(s.htmlResponse(n))
	case declared.IsCore() && tooLarge(d, c):
		n.State, n.Kind, n.Content, n.Why = model.Skipped, "", nil, "over the limit"
		inEntry(overSize(rules.OverLimit.At(e.Place("url"), n.Why), d))
	case c.Syntax != nil && c.Kind == doc.KindOther && promisesJSON && (c.Format == doc.JSON || c.Format == doc.Text && (declared != "" || d.Type.Format() == doc.JSON)):
		t.external = t.external || declared == doc.KindCatalog && s.isStrangers(d)
		s.once(n, t, func() { s.add(n, d, t, *c.Syntax) })
	case declared.IsCore() && c.Kind != declared:
		inEntry(kindMismatch(n))
	default:
		if d != nil && d.Path == "" && e.Type.Valid() {
			if fault, wrong := servedType(n); wrong {
				inEntry(fault)
			}
		}
		return true
	}
	return false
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

func (s *session) htmlResponse(n *model.Node) rules.Fault {
	d := n.Document
	fault := rules.HTMLResponse.At(n.Entry.Place("url"), "HTML page, not JSON").Sayf("%s answers with an HTML page, and the entry promises JSON.", n.URL)
	switch {
	case localeRedirect(d):
		return fault.Fixf("%s", localeAdvice(d))
	case len(d.Hops) > 0:
		return fault.Fixf("It redirects to the page %s. Serve the file at this URL, or correct the URL.", d.URL)
	case model.LooksLikeDocument(n.URL):
		return fault.Fixf("A catch-all route probably answers for a file that is not there. Deploy the file, or exempt its path from the route.")
	}
	return fault.Fixf("Link to the JSON document itself, or declare the page as text/html. If a catch-all route answered, deploy the file.")
}

func servedType(n *model.Node) (fault rules.Fault, wrong bool) {
	d, declared := n.Document, n.Entry.Type
	served, meant := d.Type.Essence(), declared.Meant()
	kind := doc.MediaType(meant).Kind()
	if served == declared.Essence() || served == meant || kind == doc.KindCatalog && d.Type.Format() == doc.JSON && isWellKnownCatalog(address.Path(d.Asked)) {
		return fault, false
	}
	fault = servedAs(rules.ServedType.At(n.Entry.Place("type"), ""), d, meant).Sayf("The entry declares %s, and the document is served %s.", declared.Essence(), servedPhrase(d))
	switch {
	case kind.IsCore():
	case isFair(d.Type, declared, n.Content):
		fault = fault.As(rules.Note).Fixf("That is a fair type for it, so only a strict reader will mind.")
	case n.Kind == doc.KindHTML:
		fault.Label = "HTML page, not the file"
		fault = fault.Fixf("Link to the file itself, or declare the page as text/html. If a catch-all route answered, deploy the file.")
	}
	return fault, true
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
