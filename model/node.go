package model

import (
	"cmp"

	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/sparse"
)

// State says only whether a node's document was obtained.
type State string

// The states. Pending appears only while a walk is running.
const (
	Pending    State = "pending"
	OK         State = "ok"
	Dead       State = "dead"
	Unverified State = "unverified"
	Skipped    State = "skipped"
)

// Signed is how far a node's signatures hold.
type Signed string

// The values of Signed. The empty one means that there is no signature.
const (
	ByPublisher     Signed = "publisher"
	ByThirdParty    Signed = "third-party"
	NotVerified     Signed = "unverified"
	SignatureFailed Signed = "failed"
)

// Terms say how a document is judged, and whose its faults are.
type Terms struct{ ARD, External, Nested bool }

// Fit is how a node's body relates to what was declared.
type Fit uint8

// The values of Fit.
const (
	Fits Fit = iota
	LiveEndpoint
	RepositoryPage
	PageForJSON
	PageForFile
	TooLarge
	TooDeep
	Unparsable
	OtherKind
	OtherFormat
)

// Node is a root document or an entry.
type Node struct {
	ID       int    // its place in Report.Nodes
	Key      uint64 // tells it from its siblings, and is the same in every walk of the site
	Depth    int
	Parent   *Node
	Children []*Node
	SameAs   *Node // where the entries of a catalog that is listed more than once stand

	Name, URL string
	State     State
	Why       string // it was not obtained
	Kind      doc.Kind
	Fit       Fit
	Terms     Terms // for the entries below it, if it is Expanded
	Expanded  bool  // its catalog's entries, or its registry's results, stand here
	External  bool  // a stranger's catalog lists it
	Cycle     bool
	Release   bool // a sibling has its identifier too

	Entry    *doc.Entry   // nil for a root
	ListedIn *Document    // nil for a root
	Document *Document    // nil if inline or not asked
	Content  *doc.Content // nil if not obtained
	Extras   sparse.Part[Extras]

	Findings []*Finding // worst first
}

// Extras is what few nodes have. Each field is read by the Node's method of its name.
type Extras struct {
	Below  Counts
	Signed Signed
	Twins  []*Document
	Trust  []doc.Fact
	Linked []*Document
	Search *Search
	Live
}

// Live is what a node's endpoints have answered.
type Live struct {
	Probed    []EndpointView
	LiveItems []Item
	Others    []doc.Item
}

// Below counts the findings of the node's descendants.
func (n *Node) Below() Counts { return n.Extras.Get().Below }

// Signed says how far the node's signatures hold.
func (n *Node) Signed() Signed { return n.Extras.Get().Signed }

// Twins returns the other root catalogs with the same entries.
func (n *Node) Twins() []*Document { return n.Extras.Get().Twins }

// Trust returns what is known of the node's digests and signatures.
func (n *Node) Trust() []doc.Fact { return n.Extras.Get().Trust }

// Linked returns the documents of a skill index, by item. Any may be nil.
func (n *Node) Linked() []*Document { return n.Extras.Get().Linked }

// Search returns what the node's registry has answered, or nil.
func (n *Node) Search() *Search { return n.Extras.Get().Search }

// Probed returns the node's endpoints if one of them was probed, and else nil.
func (n *Node) Probed() []EndpointView { return n.Extras.Get().Probed }

// LiveItems returns the tools that a probe listed, and nil if none did.
func (n *Node) LiveItems() []Item { return n.Extras.Get().LiveItems }

// Others returns the prompts and resources that a probe listed.
func (n *Node) Others() []doc.Item { return n.Extras.Get().Others }

// Drift is how a card and its running server disagree on a tool.
type Drift string

// The values of Drift. The empty one means that they agree.
const (
	NotOnServer Drift = "not on the server"
	NotSeen     Drift = "not seen without sign-in"
	NotInCard   Drift = "not in the card"
)

// Item is a tool or skill of a node.
type Item struct {
	doc.Item
	Drift Drift
}

// Identifier returns the entry's identifier, or a root catalog's host's.
func (n *Node) Identifier() string {
	switch {
	case n.Entry != nil:
		return n.Entry.Identifier
	case n.Content != nil && n.Content.Catalog != nil:
		return n.Content.Catalog.HostIdentifier
	}
	return ""
}

// Description returns the entry's description, or else its document's.
func (n *Node) Description() string {
	if n.Entry != nil && n.Entry.Description != "" {
		return n.Entry.Description
	}
	if n.Content == nil {
		return ""
	}
	return n.Content.Description
}

// Tags returns the entry's tags, or else its document's.
func (n *Node) Tags() []string {
	if n.Entry != nil && len(n.Entry.Tags) > 0 {
		return n.Entry.Tags
	}
	if n.Content == nil {
		return nil
	}
	return n.Content.Tags
}

// Listing returns the terms of the catalog that lists the node, or a root's own.
func (n *Node) Listing() Terms { return cmp.Or(n.Parent, n).Terms }

// Holder returns the document in which the node's content is written.
func (n *Node) Holder() *Document { return cmp.Or(n.Document, n.ListedIn) }

// Declared returns the kind that the node's entry promises.
func (n *Node) Declared() doc.Kind {
	if n.Entry == nil {
		return ""
	}
	return n.Entry.Type.Kind()
}

// Label names what a node was declared as, or else what it is.
func (n *Node) Label() string {
	kind := cmp.Or(n.Declared(), n.Kind)
	if (kind == "" || kind == doc.KindOther) && n.Entry != nil && n.Entry.Type.Format() != doc.UnknownFormat {
		return n.Entry.Type.Format().String()
	}
	return cmp.Or(kind, doc.KindOther).Tag()
}

// EntryText returns the node's entry as its catalog has it, if that text was kept.
func (n *Node) EntryText() []byte {
	if n.Entry == nil || n.Entry.End() > len(n.ListedIn.Text) {
		return nil
	}
	return n.ListedIn.Text[n.Entry.At.Offset:n.Entry.End()]
}

// LinkedBy returns the document that one of the node's items links, or nil.
func (n *Node) LinkedBy(item int) *Document {
	if item >= len(n.Linked()) {
		return nil
	}
	return n.Linked()[item]
}

// ItemCount returns how many tools, skills or links the node unfolds into.
func (n *Node) ItemCount() int {
	if n.LiveItems() != nil || n.Content == nil {
		return len(n.LiveItems())
	}
	return len(n.Content.Items)
}

// RowCount is ItemCount with the prompts and resources, which follow the items.
func (n *Node) RowCount() int { return n.ItemCount() + len(n.Others()) }

// Noun says what one of the node's rows is.
func (n *Node) Noun(i int) string {
	if i >= n.ItemCount() {
		return n.Item(i).Sort.String()
	}
	return n.Kind.ItemNoun()
}

// Item returns one of the node's rows: the running server's, if it was probed.
func (n *Node) Item(i int) Item {
	if i >= n.ItemCount() {
		return Item{Item: n.Others()[i-n.ItemCount()]}
	}
	if n.LiveItems() != nil {
		return n.LiveItems()[i]
	}
	return Item{Item: n.Content.Items[i]}
}

// Endpoints returns where the node's server or agent is said to run.
func (n *Node) Endpoints() (views []EndpointView) {
	switch {
	case n.Probed() != nil:
		return n.Probed()
	case n.Kind == doc.KindEndpoint && n.Document != nil:
		ref := ProbeRef{Ref: Ref{n.URL, n.ListedIn == nil || n.ListedIn.Private}, Protocol: MCP, Either: true}
		views = append(views, EndpointView{Endpoint: doc.Endpoint{URL: n.URL}, Ref: ref})
	case n.Content != nil:
		for _, e := range n.Content.Endpoints {
			views = append(views, ViewEndpoint(n.Kind, e, n.Holder()))
		}
	}
	return views
}

// LiveServer returns the first probe of the node whose handshake succeeded, or nil.
func (n *Node) LiveServer() *Probe {
	for _, view := range n.Probed() {
		if view.Probe != nil && view.Probe.Server != nil {
			return view.Probe
		}
	}
	return nil
}

// ProbeRefs returns the probes that can be made of the node's endpoints.
func (n *Node) ProbeRefs() (refs []ProbeRef) {
	for _, view := range n.Endpoints() {
		if view.Unprobed == "" {
			refs = append(refs, view.Ref)
		}
	}
	return refs
}

// SearchRef returns where the registry that the node stands for is searched.
func (n *Node) SearchRef() Ref {
	ref := Ref{URL: n.URL, Private: n.ListedIn != nil && n.ListedIn.Private}
	if n.Entry == nil || !n.Entry.Referral {
		ref.URL = SearchEndpoint(n.URL)
	}
	return ref
}

// Problem returns the node's worst error or warning, or nil.
func (n *Node) Problem() *Finding {
	if len(n.Findings) == 0 || n.Findings[0].Severity < rules.Warning {
		return nil
	}
	return n.Findings[0]
}
