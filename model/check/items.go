package check

import (
	"path"
	"slices"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
	"github.com/cardwalk/cardwalk/model/trust"
)

// linkedItems judges the skills that an index lists. Their findings belong to the index's node.
func linkedItems(t *tree.Tree, out *Findings, n *model.Node) {
	index := n.Holder()
	judged := map[*model.Document]bool{}
	for i, d := range n.Linked() {
		if d == nil {
			continue
		}
		item := n.Content.Items[i]
		ref, _ := index.Link(item.Link.URL)
		add := func(in *model.Document, faults []rules.Fault) {
			for _, fault := range faults {
				fault.Label = text.Clip(item.Name, 40) + ": " + fault.Label
				out.add(n, in, n.Listing(), fault.In(item.Name))
			}
		}
		inIndex, inSkill := linkedSkill(t, item, ref.URL, d)
		add(index, inIndex)
		if !judged[d] {
			judged[d] = true
			add(d, inSkill)
		}
	}
}

func linkedSkill(t *tree.Tree, item doc.Item, url string, d *model.Document) (inIndex, inSkill []rules.Fault) {
	link := item.Link
	if m := t.Causes.Explain(d, nil); m != nil {
		if m.Rule != nil {
			inIndex = append(inIndex, m.LinkFault(link.At, url))
		}
		return inIndex, nil
	}
	c := d.Read(doc.KindSkill)
	wrong := rules.InvalidSkill.At(link.At, "is no skill").Of("link")
	switch isArchive := c.Format == doc.Archive; {
	case d.Compressed():
		return nil, unparsable(d, c)
	case c.Kind == doc.KindHTML && address.RawFile(url) != "":
		wrong = wrong.Sayf("%s is a code host's HTML page, not the skill.", url)
		return []rules.Fault{wrong.Write(jsondoc.Quote(address.RawFile(url)))}, nil
	case c.Kind != doc.KindSkill:
		return []rules.Fault{wrong.Sayf("%s is %s, not a skill.", url, c.Phrase()).
			Fixf("Link to the skill's SKILL.md or archive. If a catch-all route answered, deploy the file.")}, nil
	case link.Type != "" && isArchive != (link.Type.Format() == doc.Archive):
		right := map[bool]string{true: `"archive"`, false: `"skill-md"`}[isArchive]
		inIndex = append(inIndex, wrong.Of("type").
			Sayf("%s comes as %s, which is not what its item says.", url, c.Format).Set("type", right))
	}
	if actual := d.Sums.Of(link.Digest.Algorithm()); actual != link.Digest {
		inIndex = append(inIndex, wrongDigest(link.Digest, actual, link.DigestAt, "The skill "+text.Quote(item.Name)))
	}
	return inIndex, c.Faults
}

// withItemsCompleted adds to the faults of an index's items the edits that copy from the skills what those lack.
func withItemsCompleted(n *model.Node, faults []rules.Fault) []rules.Fault {
	var byItem map[string]int
	for i, fault := range faults {
		if fault.Rule != rules.InvalidSkill || fault.Variant != doc.IncompleteItem {
			continue
		}
		if byItem == nil {
			faults, byItem = slices.Clone(faults), map[string]int{}
			for at, d := range n.Linked() {
				if d != nil && d.Read(doc.KindSkill) != nil && d.Read(doc.KindSkill).Kind == doc.KindSkill {
					byItem[path.Dir(n.Content.Items[at].Link.At.Pointer)] = at
				}
			}
		}
		at, read := byItem[fault.At.Pointer]
		if !read {
			continue
		}
		d := n.Linked()[at]
		skill := d.Read(doc.KindSkill)
		known := map[string]string{
			"name": skill.Name, "description": skill.Description, "digest": string(d.Sums.Of(trust.SHA256)),
		}
		for _, name := range n.Content.Items[at].Link.Lacks {
			if known[name] != "" {
				faults[i] = faults[i].Also(fault.Set(name, jsondoc.Quote(known[name])).Worded(""))
			}
		}
	}
	return faults
}
