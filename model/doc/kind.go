// Package doc tells what a body is and reads it, whatever it was declared or served as.
package doc

import (
	"cmp"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
)

// Kind is what a body is. The empty Kind means that nothing was read.
type Kind string

// descriptor is all that there is to know about one kind of document. Each stands in its kind's file.
type descriptor struct {
	kind   Kind
	tag    string // one word, for a column
	phrase string // with its article
	item   string // what it unfolds into
	role   string // its word in an identifier, if a new catalog is to list it

	types   []string               // that declare it, today's first
	guesses []string               // what people write who know the kind and not its type
	paths   []string               // at which every site is asked for one
	file    func(name string) bool // whether a file's name declares it; may be nil
	limit   int64                  // of bytes that are read; 0 for what is no document of its own

	// is and resembles say that JSON is of the kind; resembles counts only if no kind's is does. Both may be nil.
	is, resembles func(jsondoc.Value) bool
	// read summarises JSON, and notes its faults.
	read func(jsondoc.Value) *Content
	// readText is for what is not JSON. It returns nil if the text is of another kind, and may be nil.
	readText func([]byte) *Content
	// assume and assumeText read what is of no known kind as this one, for an entry that declares it so.
	// They return nil if it plainly is not, and may be nil.
	assume     func(jsondoc.Value) *Content
	assumeText func([]byte) *Content
}

var (
	kinds  []descriptor
	byKind = map[Kind]*descriptor{}
)

// The order is that in which a body is tried.
func init() {
	kinds = []descriptor{
		catalogKind(),
		openAPIKind(),
		apiCatalogKind(),
		endpointKind(),
		serverCardKind(),
		skillIndexKind(),
		agentCardKind(),
		skillKind(),
		llmsTxtKind(),
		registryKind(),
		pageKind(),
		otherKind(),
	}
	for i := range kinds {
		byKind[kinds[i].kind] = &kinds[i]
	}
	byKind[""] = &descriptor{}
	indexTypes()
}

// Tag names the kind in one word, for a column.
func (k Kind) Tag() string { return byKind[k].tag }

// Phrase names the kind in a sentence, with its article.
func (k Kind) Phrase() string { return byKind[k].phrase }

// ItemNoun says what a document of the kind unfolds into.
func (k Kind) ItemNoun() string { return byKind[k].item }

// Role returns the kind's word in an identifier, and "" if a new catalog does not list the kind.
func (k Kind) Role() string { return byKind[k].role }

// Limit returns how many bytes of such a document are read.
func (k Kind) Limit() int64 { return cmp.Or(byKind[k].limit, limits.PreviewBytes) }

// MediaType returns the type that an entry should declare for the kind, if there is one.
func (k Kind) MediaType() string {
	if types := byKind[k].types; types != nil {
		return types[0]
	}
	return ""
}

// IsDocument reports whether the kind is one that cardwalk reads and judges.
func (k Kind) IsDocument() bool { return byKind[k].limit > 0 }

// IsCard reports whether the kind is an MCP server card or an A2A agent card.
func (k Kind) IsCard() bool { return k == KindServerCard || k == KindAgentCard }

// IsServer reports whether the kind stands for an MCP server: its card, or the server itself.
func (k Kind) IsServer() bool { return k == KindServerCard || k == KindEndpoint }

// IsCore reports whether the kind is one that readers dispatch on: a card or a catalog.
func (k Kind) IsCore() bool { return k.IsCard() || k == KindCatalog }

// WellKnownPaths iterates over the paths that every site is asked for, with the kind that belongs at each.
func WellKnownPaths(yield func(string, Kind) bool) {
	for _, d := range kinds {
		for _, path := range d.paths {
			if !yield(path, d.kind) {
				return
			}
		}
	}
}

// KindAt returns the kind that a well-known path declares, and "" for any other path.
func KindAt(path string) Kind {
	for known, kind := range WellKnownPaths {
		if strings.HasSuffix(path, known) {
			return kind
		}
	}
	return ""
}

// KindNamed returns the kind that the name of a path's file declares, or "".
func KindNamed(path string) Kind {
	name := path[strings.LastIndexByte(path, '/')+1:]
	for i := range kinds {
		if d := &kinds[i]; d.file != nil && d.file(name) {
			return d.kind
		}
	}
	return ""
}
