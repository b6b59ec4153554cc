package judge

import (
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

func checkDigest(claimed trust.Digest, sums trust.Sums, at jsondoc.Place, what string) (fault rules.Fault, wrong bool) {
	switch actual := sums.Of(claimed.Algorithm()); actual {
	case claimed:
		return fault, false
	case "":
		return rules.OverLimit.At(at, "too large to hash").
			Sayf("%s is larger than the limit of %s for hashing, so its digest was not checked.", what, text.Size(limits.HashedBytes)).Fixf("Check the digest by hand, or link a smaller artifact."), true
	default:
		return rules.DigestMismatch.At(at, "digest does not match").
			Sayf("%s should hash to %s, and hashes to %s.", what, claimed, actual).Fixf("If the change was meant, write the new digest, and sign again whatever covers it."), true
	}
}

// sumsOf returns the digests of an entry's document, and whether there was a document to hash.
func sumsOf(n *model.Node) (trust.Sums, bool) {
	switch {
	case n.State != model.OK || n.Kind == doc.KindEndpoint:
		return nil, false
	case n.Kind == doc.KindHTML && n.Entry.Type.Format() == doc.JSON: // a page answered in its place, which has its own finding
		return nil, false
	case n.Document != nil:
		return n.Document.Sums, true
	}
	return n.Entry.InlineSums, n.Entry.InlineSums != nil
}

// judgeDigests checks the entry's digest or, if it has none, those in its manifests.
func (s *session) judgeDigests(n *model.Node, t terms) {
	sums, obtained := sumsOf(n)
	check := func(claimed trust.Digest, at jsondoc.Place) bool {
		if claimed == "" {
			return false
		}
		result := "not checked"
		fault, wrong := checkDigest(claimed, sums, at, "The document")
		if obtained && wrong {
			result = fault.Label
			s.add(n, n.ListedIn, t, fault)
		} else if obtained {
			result = "matches"
		}
		n.Trust = append(n.Trust, doc.Fact{Label: "digest", Value: result + ": " + string(claimed)})
		return wrong || at == n.Entry.Place("digest")
	}
	if check(n.Entry.Digest, n.Entry.Place("digest")) {
		return
	}
	for _, m := range n.Entry.Manifests {
		if check(m.Digest, m.DigestAt) {
			return
		}
	}
}

// judgeSkills checks the files that a skill index vouches for.
func (s *session) judgeSkills(n *model.Node, t terms) {
	index := n.Holder()
	for _, skill := range n.Content.Items {
		if skill.Link == nil || skill.Link.Digest == "" {
			continue
		}
		ref, _ := index.Link(skill.Link.URL)
		d := s.fetched(ref, model.WantSkill(skill.Link))
		if d == nil {
			continue
		}
		if miss := s.explain(d, nil); miss != nil {
			if miss.rule != nil {
				fault := miss.fault(skill.Link.At, ref.URL)
				fault.Label = skill.Name + ": " + fault.Label
				s.add(n, index, t, fault)
			}
		} else if fault, wrong := checkDigest(skill.Link.Digest, d.Sums, skill.Link.DigestAt, "The skill "+text.Quote(skill.Name)); wrong {
			s.add(n, index, t, fault)
		}
	}
}
