package check

import (
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
)

// unparsable says why a document that should be JSON cannot be read.
func unparsable(d *model.Document, c *doc.Content) []rules.Fault {
	if d.Compressed() && c.Kind == doc.KindSkill {
		return []rules.Fault{compressed(rules.InvalidSkill, d)}
	}
	if d.Compressed() {
		return []rules.Fault{compressed(rules.InvalidJSON, d).Breaking(rules.EveryReader)}
	}
	return c.Syntax()
}

func compressed(rule *rules.Rule, d *model.Document) rules.Fault {
	return rule.At(jsondoc.Start, "compressed unasked").Of("content-encoding").
		Sayf("The document comes with the Content-Encoding %s, which was not asked for, so a client sees only noise.",
			text.Quote(d.Encoding())).
		Fixf("Compress only as a request's Accept-Encoding allows. " +
			"Behind a cache, send Vary: Accept-Encoding and purge the stored copy.")
}

// spelling reports the slips in each JSON document that an entry links to.
func spelling(t *tree.Tree, out *Findings) {
	for n := range t.Entries {
		c := n.Content
		if c == nil || c.Spelling() == nil {
			continue
		}
		promised := n.Entry.Type.Format()
		if promised == doc.JSON || c.Kind != doc.KindOther && promised != doc.YAML {
			terms := n.Listing()
			terms.External = terms.External || model.Nests(n.Entry, c) && t.IsStrangers(n.Document)
			if n.SameAs == nil {
				out.once(n, inSpelling, func() { out.add(n, n.Document, terms, c.Spelling()...) })
			}
		}
	}
}
