package check

import (
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/tree"
	"github.com/cardwalk/cardwalk/model/trust"
)

// pin is a digest by which one document vouches for another.
type pin struct {
	digest trust.Digest
	by     *model.Response
	at     string // the pointer of the entry or item
}

// protections is all in a tree that an edit could break.
type protections struct {
	signed map[*model.Response]map[string]bool // by pointer
	hashed map[*model.Response]map[string]bool // the entries whose inline data has a digest
	pins   map[*model.Response][]pin
}

func mark(set map[*model.Response]map[string]bool, in *model.Response, pointer string) {
	if set[in] == nil {
		set[in] = map[string]bool{}
	}
	set[in][pointer] = true
}

// covers reports whether a pointer lies at or below one of a set.
func covers(set map[string]bool, pointer string) bool {
	for len(set) > 0 && !set[pointer] && pointer != "" {
		pointer = pointer[:strings.LastIndexByte(pointer, '/')]
	}
	return set[pointer]
}

func protectionsOf(t *tree.Tree) *protections {
	s := &protections{
		signed: map[*model.Response]map[string]bool{},
		hashed: map[*model.Response]map[string]bool{},
		pins:   map[*model.Response][]pin{},
	}
	seen := map[*doc.Content]bool{}
	for _, n := range t.Nodes {
		if n.Entry != nil {
			s.addEntry(n)
		}
		if n.Content == nil || seen[n.Content] {
			continue
		}
		if n.Linked() != nil {
			seen[n.Content] = true
		}
		holder, own := n.Holder().Response, ""
		if n.Document == nil {
			own = n.Entry.At.Pointer
		}
		if n.Content.Signatures() != nil {
			mark(s.signed, holder, own)
		}
		if c := n.Content.Catalog; c != nil {
			for _, m := range c.Manifests {
				if m.Signature != nil {
					host, _, _ := strings.Cut(m.Signature.At.Pointer, "/trustManifest")
					mark(s.signed, holder, host)
				}
			}
		}
		for i, d := range n.Linked() {
			if link := n.Content.Items[i].Link; d != nil && link.Digest != "" {
				s.pins[d.Response] = append(s.pins[d.Response], pin{link.Digest, holder, link.At.Pointer})
			}
		}
	}
	return s
}

func (s *protections) addEntry(n *model.Node) {
	e, in := n.Entry, n.ListedIn.Response
	add := func(digest trust.Digest) {
		switch {
		case digest == "":
		case n.Document == nil:
			mark(s.hashed, in, e.At.Pointer+"/data")
		default:
			s.pins[n.Document.Response] = append(s.pins[n.Document.Response], pin{digest, in, e.At.Pointer})
		}
	}
	add(e.Digest())
	for _, m := range e.Manifests() {
		add(m.Digest)
		if m.Signature != nil {
			mark(s.signed, in, e.At.Pointer)
		}
	}
}

// signedDigest returns the digest of a document that a signature stands behind, however indirectly, or "".
func (s *protections) signedDigest(r *model.Response, seen map[*model.Response]bool) trust.Digest {
	if seen[r] {
		return ""
	}
	seen[r] = true
	for _, p := range s.pins[r] {
		if covers(s.signed[p.by], p.at) || s.signedDigest(p.by, seen) != "" {
			return p.digest
		}
	}
	return ""
}

// guardReleases drops the fix of a version where that alone tells an entry from another.
func guardReleases(all []Placed) {
	listed := map[*model.Node]map[string]int{}
	for _, f := range all {
		if f.Rule != rules.CardDrift || f.Fix == nil || f.Node.Parent == nil {
			continue
		}
		catalog := f.Node.Parent
		if listed[catalog] == nil {
			listed[catalog] = map[string]int{}
			for _, n := range catalog.Children {
				listed[catalog][n.Identifier()]++
			}
		}
		if id := f.Node.Identifier(); id != "" && listed[catalog][id] > 1 {
			f.Fix = nil
		}
	}
}

// guardFixes drops the fixes that would break a signature, and calls unsafe those that would break a digest.
func guardFixes(t *tree.Tree, all []Placed) {
	byDocument := map[*model.Response][]*model.Finding{}
	for _, f := range all {
		if f.Fix != nil && f.Fix.CopyTo == "" && f.On == f.Node {
			byDocument[f.In.Response] = append(byDocument[f.In.Response], f.Finding)
		}
	}
	if len(byDocument) == 0 {
		return
	}
	s := protectionsOf(t)
	for r, findings := range byDocument {
		if digest := s.signedDigest(r, map[*model.Response]bool{}); digest != "" {
			keepRestoring(findings, digest)
			continue
		}
		holds := slices.ContainsFunc(s.pins[r], func(p pin) bool { return r.Sums.Of(p.digest.Algorithm()) == p.digest })
		for _, f := range findings {
			signed := covers(s.signed[r], f.At.Pointer) ||
				f.Rule == rules.NotACatalog && slices.Contains(r.Content.Members(), "signature")
			switch {
			case signed && !respells(f):
				f.Fix = nil
			case holds || covers(s.hashed[r], f.At.Pointer) && !respells(f):
				f.Fault = f.SafeIf(false)
			}
		}
	}
}

// respells reports whether a fix changes only how the JSON is spelt, which its canonical form does not show.
func respells(f *model.Finding) bool {
	return f.Rule == rules.InvalidJSON || f.Rule == rules.ByteOrderMark
}

// keepRestoring keeps, of a signed document's fixes, only those that bring back the bytes that were signed:
// one, or all that respell it.
func keepRestoring(findings []*model.Finding, signed trust.Digest) {
	const tries = 20
	respelling := slices.DeleteFunc(slices.Clone(findings), func(f *model.Finding) bool { return !respells(f) })
	candidates := append(slices.Collect(slices.Chunk(findings[:min(len(findings), tries)], 1)), respelling)
	kept := slices.IndexFunc(candidates, func(some []*model.Finding) bool { return restores(some, signed) })
	if findings[0].In.Sums.Of(signed.Algorithm()) == signed {
		kept = -1
	}
	for _, f := range findings {
		if kept < 0 || !slices.Contains(candidates[kept], f) {
			f.Fix = nil
		}
	}
}

func restores(findings []*model.Finding, signed trust.Digest) bool {
	if len(findings) == 0 {
		return false
	}
	var spans []jsondoc.Span
	for _, f := range findings {
		for _, change := range f.Changes() {
			spans = append(spans, change.Spans...)
		}
	}
	jsondoc.SortSpans(spans)
	for i := 1; i < len(spans); i++ {
		if spans[i-1].Overlaps(spans[i]) {
			return false
		}
	}
	patched := jsondoc.Patched(findings[0].In.Patcher.Text(), spans)
	return trust.Sum(patched, signed.Algorithm()).Of(signed.Algorithm()) == signed
}
