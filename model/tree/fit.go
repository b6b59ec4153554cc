package tree

import (
	"net/http"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

const overTheLimit = "over the limit"

func fitOf(n *model.Node) model.Fit {
	d, c, declared := n.Document, n.Content, n.Declared()
	promisesJSON := n.Entry.Type.Format() == doc.JSON
	switch {
	case n.Kind == doc.KindEndpoint:
		return model.LiveEndpoint
	case c.Kind == doc.KindHTML && d != nil && address.IsCodeHost(address.Host(d.URL)):
		return model.RepositoryPage
	case c.Kind == doc.KindHTML && promisesJSON:
		return model.PageForJSON
	case c.Kind == doc.KindHTML && declared.IsDocument():
		return model.PageForFile
	case d != nil && d.Compressed() && (promisesJSON || declared.IsDocument()):
		return model.Unparsable
	case declared.IsCore() && TooLarge(d, c):
		return model.TooLarge
	case c.Syntax() != nil && c.Kind == doc.KindOther && promisesJSON && triesToBeJSON(n):
		return model.Unparsable
	case declared.IsDocument() && c.Kind != declared &&
		(declared.IsCore() || c.Kind != doc.KindOther || d == nil || !d.Cut):
		return model.OtherKind
	case declared.IsDocument() && c.Kind == declared && (d == nil || d.Size > 0) &&
		!sameFormat(n.Entry.Type.Format(), c.Format):
		return model.OtherFormat
	case model.Nests(n.Entry, c) && n.Depth > limits.CatalogDepth:
		return model.TooDeep
	}
	return model.Fits
}

// sameFormat reports whether a reader of the promised format gets through a body. JSON is YAML too.
func sameFormat(promised, actual doc.Format) bool {
	switch promised {
	case doc.JSON:
		return actual == doc.JSON
	case doc.Archive, doc.Text:
		return (promised == doc.Archive) == (actual == doc.Archive)
	}
	return true
}

func triesToBeJSON(n *model.Node) bool {
	format := n.Content.Format
	return format == doc.JSON || format == doc.Text && (n.Declared() != "" || n.Document.Type.Format() == doc.JSON)
}

// isEndpoint reports whether the answer to a GET is how a running MCP server answers one.
func isEndpoint(d *model.Document, declared doc.MediaType) bool {
	if d.Failure != nil || d.Challenge {
		return false
	}
	switch d.Status {
	case http.StatusOK, http.StatusBadRequest, http.StatusNotAcceptable:
		return d.Content.Kind == doc.KindEndpoint && (declared.Kind().IsDocument() || declared.Kind() == "")
	case http.StatusMethodNotAllowed:
		return d.Content.Kind == doc.KindEndpoint || strings.Contains(declared.Essence(), "mcp") ||
			d.AllowsPost && declared.Kind().IsCard()
	}
	return false
}

// TooLarge reports whether a JSON document was cut short by its limit. d may be nil.
func TooLarge(d *model.Document, c *doc.Content) bool {
	return d != nil && d.Cut && (c.Format == doc.JSON || c.Format == doc.Text && d.Type.Format() == doc.JSON)
}
