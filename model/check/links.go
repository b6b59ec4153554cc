package check

import (
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/cause"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/tree"
)

// links reports what became of each entry's link.
func links(t *tree.Tree, out *Findings) {
	for n := range t.Entries {
		d := n.Document
		if d == nil || n.Fit == model.LiveEndpoint && !d.OK() {
			continue
		}
		if m := t.Causes.Explain(d, n.Entry); m != nil {
			if m.Rule != nil {
				out.inEntry(n, m.LinkFault(n.Entry.Place("url"), n.URL))
			}
			continue
		}
		if d.Lacked() != nil {
			out.inEntry(n, rules.OnlyLive.At(n.Entry.Place("url"), "only on the live site").
				Sayf("%s is served by the live site, and %s.", n.URL, cause.Lacks(d)).Fixf("%s", cause.AddLocally(d)))
		}
	}
}
