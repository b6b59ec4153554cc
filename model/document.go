package model

import (
	"cmp"
	"slices"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/sparse"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Ref names a document by its URL and by who asks. What a private document
// may see is never handed to a public one.
type Ref struct {
	URL     string
	Private bool // the asker may be led to a private address
}

// Document is what came of following a URL to its end.
type Document struct {
	*Response        // the last
	Asked     string // the first URL
	Base      string // what relative links are resolved against; "" if nothing
	Local     bool   // the folder or development server answered
	Detour    sparse.Part[Detour]
}

// Detour is how a document came to be another than the one that was asked for.
// Each field is read by the Document's method of its name.
type Detour struct {
	Hops              []*Response
	Lacked            *Response
	MovedTo, MovedURL string
}

// Hops returns the redirects on the way.
func (d *Document) Hops() []*Response { return d.Detour.Get().Hops }

// Lacked returns the folder's or development server's answer if the live site was asked instead, and else nil.
func (d *Document) Lacked() *Response { return d.Detour.Get().Lacked }

// MovedTo returns a local file of the same name as one that is missing, or "".
func (d *Document) MovedTo() string { return d.Detour.Get().MovedTo }

// MovedURL returns where that file will be once it is deployed.
func (d *Document) MovedURL() string { return d.Detour.Get().MovedURL }

// Name returns the file that one would edit: its path, or else its final URL.
func (d *Document) Name() string { return cmp.Or(d.Path, d.URL) }

// RefusesBrowsers reports whether the document, or a redirect to it, is forbidden to a page of another origin.
func (d *Document) RefusesBrowsers() bool {
	return d.RefusesOrigin || slices.ContainsFunc(d.Hops(), func(hop *Response) bool { return hop.RefusesOrigin })
}

// Link returns the reference that a link in the document makes.
func (d *Document) Link(link string) (Ref, bool) {
	url, err := address.Resolve(d.Base, link)
	return Ref{url, d.Private}, err == nil
}

// Target returns what one of the document's entries points at, if that is a URL that can be asked.
func (d *Document) Target(e *doc.Entry) (Ref, bool) {
	if e.Relative {
		return d.Link(e.URL)
	}
	return Ref{e.URL, d.Private}, e.URL != "" && !e.Unusable
}

// Read returns the document's content as an entry or a well-known path declares it, or nil if it was not obtained.
func (d *Document) Read(declared doc.Kind) *doc.Content {
	if d == nil || !d.OK() || d.Challenge {
		return nil
	}
	if d.Content.Kind == doc.KindHTML && d.Type.Format() == doc.HTML {
		return d.Content // only its label tells a page from Markdown that opens with a tag
	}
	if !declared.IsDocument() {
		declared = cmp.Or(doc.KindNamed(address.Path(d.Asked)), declared)
	}
	return d.Content.As(declared)
}

// Responses returns every response that went into the document, in order. d may be nil.
func (d *Document) Responses() (all []*Response) {
	if d == nil {
		return nil
	}
	if d.Lacked() != nil {
		all = append(all, d.Lacked())
	}
	return append(append(all, d.Hops()...), d.Response)
}

// MayNest reports whether an entry brings a catalog's entries into the tree.
// One that lists a catalog as, say, plain JSON only mentions it.
func MayNest(e *doc.Entry) bool { return e.Type == "" || e.Type.Meant() == doc.TypeCatalog }

// Nests reports whether an entry, whose document is c, nests a catalog.
func Nests(e *doc.Entry, c *doc.Content) bool { return c != nil && c.Catalog != nil && MayNest(e) }

// HostDID returns the DID document of a catalog's host, if that is a did:web. c stands in d, and may be nil.
func HostDID(d *Document, c *doc.Content) (Ref, bool) {
	if c == nil || c.Catalog == nil {
		return Ref{}, false
	}
	url := trust.DIDDocumentURL(c.Catalog.HostIdentifier)
	return Ref{url, d.Private}, url != "" && !address.IsPlaceholder(address.Host(url))
}
