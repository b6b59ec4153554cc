// Package check finds what is wrong in a resolved tree. Each file holds one family of checks.
package check

import (
	"cmp"
	"slices"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/tree"
)

// A row shows the first of its worst findings, so what became of the link comes first.
var checks = []func(*tree.Tree, *Findings){
	differingRoots, discovery, strays, roots,
	links, bodies, spelling, headers, contents, endpoints, entries, addresses, placeholders,
	digests, signatures, identities, wholeWalk,
}

// Run runs every check.
func Run(t *tree.Tree) []Placed {
	out := &Findings{tree: t, shared: map[sharedKey][]Placed{}}
	for _, check := range checks {
		check(t, out)
	}
	guardReleases(out.All)
	guardFixes(t, out.All)
	pointToSettings(t, out.All)
	return foldTwins(t, out.All)
}

// Placed is a finding on a node that shows it: its own, or a later one that has the same document.
type Placed struct {
	*model.Finding
	On *model.Node
}

// Findings gathers what the checks find.
type Findings struct {
	All    []Placed
	tree   *tree.Tree
	shared map[sharedKey][]Placed
}

// add records faults in document in, on node n.
func (out *Findings) add(n *model.Node, in *model.Document, terms model.Terms, faults ...rules.Fault) {
	for _, fault := range faults {
		f := &model.Finding{Fault: fault, Node: n, In: in, Document: in.Name(), External: terms.External}
		if in == n.ListedIn && n.Entry.Holds(fault.At) {
			f.Entry = n.Entry
		}
		out.record(f, terms)
	}
}

// inEntry records faults in the catalog that lists a node.
func (out *Findings) inEntry(n *model.Node, faults ...rules.Fault) {
	out.add(n, n.ListedIn, n.Listing(), faults...)
}

// inBody records faults in a node's own content.
func (out *Findings) inBody(n *model.Node, faults ...rules.Fault) {
	out.add(n, n.Holder(), n.Listing(), faults...)
}

// onSite records a fault that belongs to no node.
func (out *Findings) onSite(document string, fault rules.Fault) {
	out.record(&model.Finding{Fault: fault, Document: document}, model.Terms{})
}

func (out *Findings) record(f *model.Finding, terms model.Terms) {
	if terms.ARD && f.ARD != 0 {
		f.Severity = f.ARD
	}
	if terms.Nested && f.Rule == rules.MissingHost {
		f.Severity, f.Fix = rules.Note, nil
	}
	if f.Severity == rules.Silent {
		return
	}
	f.Hint = out.fillIn(f.In, f.Hint)
	out.completeFix(f)
	out.All = append(out.All, Placed{f, f.Node})
}

type sharedKey struct {
	content  *doc.Content
	part     part
	external bool
}

// part is a part of a document.
type part uint8

const (
	inHeaders part = iota
	inSpelling
	inContent
	inStrictContent
	inEndpoints
)

// once runs check for the first node that has a part of a content.
// Later ones show its worst findings, which count once.
func (out *Findings) once(n *model.Node, p part, check func()) {
	if !out.tree.IsRepeated(n) {
		check()
		return
	}
	key := sharedKey{n.Content, p, n.External}
	if shared, done := out.shared[key]; done {
		out.share(n, shared)
		return
	}
	before := len(out.All)
	check()
	found := slices.Clone(out.All[before:])
	slices.SortStableFunc(found, func(a, b Placed) int { return cmp.Compare(b.Severity, a.Severity) })
	out.shared[key] = found[:min(len(found), limits.SharedFaults)]
}

// share shows on a node what an earlier one owns.
func (out *Findings) share(n *model.Node, found []Placed) {
	for _, first := range found {
		out.All = append(out.All, Placed{first.Finding, n})
	}
}
