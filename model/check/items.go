package check

import (
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
)

// linkedItems judges the files that an index vouches for.
func linkedItems(t *tree.Tree, out *Findings, n *model.Node) {
	for _, skill := range n.Content.Items {
		link := skill.Link
		if link == nil || link.Digest == "" {
			continue
		}
		ref, _ := n.Holder().Link(link.URL)
		d := t.Fetched(ref, model.WantSkill(link))
		if d == nil {
			continue
		}
		m, actual := t.Causes.Explain(d, nil), d.Sums.Of(link.Digest.Algorithm())
		switch {
		case m != nil && m.Rule != nil:
			fault := m.Fault(link.At, ref.URL)
			fault.Label = skill.Name + ": " + fault.Label
			out.inBody(n, fault)
		case m == nil && actual != link.Digest:
			out.inBody(n, wrongDigest(link.Digest, actual, link.DigestAt, "The skill "+text.Quote(skill.Name)))
		}
	}
}
