// Package tree resolves a walk's graph into the tree of its resources: what stands where, and what became of each.
package tree

import (
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/cause"
	"github.com/cardwalk/cardwalk/model/doc"
)

// Tree is a graph, resolved. The checks only read it.
type Tree struct {
	*model.Graph
	Causes   *cause.Explainer
	Done     bool
	Platform model.Platform // that serves the target

	Finds   []model.Find
	Roots   []*Root
	Top     []*model.Node
	Nodes   []*model.Node // each before its children: the visible ones, then those of twins
	Visible []*model.Node

	// Endpoint is the target, if that is a running server; EndpointCard is the card below it. Either may be nil.
	Endpoint, EndpointCard *model.Node

	BadSignatures  []CheckedSignature
	SameSignatures [][2]*model.Node // a node, and a later one that lists the same signed card
	BadDigests     []DigestClaim

	domains  map[*model.Document]string
	repeated map[*model.Response]bool
	shownAs  map[*model.Node]*model.Node
	home     []string // the hosts whose catalogs are the publisher's own
}

// Resolve returns the tree of a graph as it stands.
func Resolve(g *model.Graph, verified Verified) *Tree {
	t := &Tree{
		Graph: g, Causes: cause.New(g), Done: !g.Ended.At.IsZero(), Finds: g.Finds(),
		domains: map[*model.Document]string{},
		shownAs: map[*model.Node]*model.Node{},
	}
	grown := &grower{Tree: t, expanded: map[string]*model.Node{}}
	grown.chooseRoots()
	t.Platform = t.findPlatform()
	grown.grow()
	markCycles(t.Nodes)
	t.repeated = repeatedIn(t.Nodes)
	s := &settler{t, map[*doc.Content][]*model.Document{}, map[*doc.Content]*model.Node{}}
	v := &verifier{t, verified, map[signedCard]checkedCard{}}
	for _, n := range t.Nodes {
		s.setOutcome(n)
		s.attachProbes(n)
		s.attachLinked(n)
		v.checkTrust(n)
	}
	return t
}

// Finished reports whether the walk has run to its end, so that what was not found is not there.
func (t *Tree) Finished() bool { return t.Done && !t.Ended.Interrupted }

// Entries iterates over the nodes that are no roots.
func (t *Tree) Entries(yield func(*model.Node) bool) {
	for _, n := range t.Nodes {
		if n.Entry != nil && !yield(n) {
			return
		}
	}
}

func repeatedIn(nodes []*model.Node) map[*model.Response]bool {
	repeated, seen := map[*model.Response]bool{}, make(map[*model.Response]bool, len(nodes))
	for _, n := range nodes {
		if d := n.Document; d != nil && seen[d.Response] {
			repeated[d.Response] = true
		} else if d != nil {
			seen[d.Response] = true
		}
	}
	return repeated
}

// IsRepeated reports whether another node has the same document.
func (t *Tree) IsRepeated(n *model.Node) bool {
	return n.Document != nil && t.repeated[n.Document.Response]
}

// Fetched returns a document once enough of it has been read.
func (t *Tree) Fetched(ref model.Ref, want model.Want) *model.Document {
	if d := t.Documents[ref]; d != nil && d.Satisfies(want) {
		return d
	}
	return nil
}
