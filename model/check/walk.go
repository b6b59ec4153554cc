package check

import (
	"cmp"

	"github.com/cardwalk/cardwalk/model/cause"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
)

// wholeWalk reports what kept the walk from seeing everything.
func wholeWalk(t *tree.Tree, out *Findings) {
	if t.Limit != "" || len(t.Nodes)-len(t.Top) >= limits.Entries {
		out.onSite(siteName(t), rules.OverLimit.Whole("over the limit").
			Sayf("The walk reached its limit of %s, and left the rest unasked.",
				cmp.Or(t.Limit, text.Count(limits.Entries, "entry"))).
			Fixf("Check the nested catalogs one at a time, and that none of them generates catalogs without end."))
	}
	if sign := t.Causes.NetworkFailure(); sign != nil && !t.Unreachable() {
		out.onSite(siteName(t), rules.Unverified.Whole("our network failed").Of("network").
			Sayf("Some documents could not be asked for, through no fault of the site: %s.", sign.Detail).
			Fixf(cause.CheckOurNetwork))
	}
}
