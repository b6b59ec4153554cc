package tree

import (
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/trust"
)

// DigestClaim is a digest that an entry gives, with that of its document.
type DigestClaim struct {
	Node            *model.Node
	At              jsondoc.Place
	Claimed, Actual trust.Digest // Actual is empty if the document is too large to hash
}

// sumsOf returns the digests of an entry's document, and whether there was a document to hash.
func sumsOf(n *model.Node) (trust.Sums, bool) {
	switch {
	case n.State != model.OK || n.Kind == doc.KindEndpoint:
		return trust.Sums{}, false
	case n.Fit == model.PageForJSON || n.Fit == model.PageForFile ||
		n.Fit == model.RepositoryPage && n.Entry.Type.Format() != doc.HTML:
		// a page answered in its place, which has its own finding
		return trust.Sums{}, false
	case n.Document != nil:
		return n.Document.Sums, !n.Document.Compressed()
	}
	return n.Entry.InlineSums(), n.Entry.InlineSums().Algorithms() != 0
}

// checkDigests compares the entry's digest or, if it has none, those in its manifests.
func (v *verifier) checkDigests(n *model.Node) {
	if e := n.Entry; e.Digest() != "" {
		v.checkDigest(n, e.Digest(), e.DigestAt())
		return
	}
	for _, m := range n.Entry.Manifests() {
		if m.Digest != "" && !v.checkDigest(n, m.Digest, m.DigestAt) {
			return
		}
	}
}

func (v *verifier) checkDigest(n *model.Node, claimed trust.Digest, at jsondoc.Place) (holds bool) {
	sums, obtained := sumsOf(n)
	actual, result := sums.Of(claimed.Algorithm()), "digest does not match"
	switch {
	case !obtained:
		result = "not checked"
	case actual == claimed:
		result = "matches"
	case actual == "":
		result = "too large to hash"
	}
	if obtained && actual != claimed {
		v.BadDigests = append(v.BadDigests, DigestClaim{n, at, claimed, actual})
	}
	addTrust(n, doc.Fact{Label: "digest", Value: result + ": " + string(claimed)})
	return actual == claimed
}
