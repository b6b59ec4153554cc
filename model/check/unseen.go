package check

import (
	"slices"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/cause"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
)

// unseen reports the routes that gave no answer, since what they lead to has not been checked.
func unseen(t *tree.Tree, out *Findings) {
	var misses []*cause.Miss
	urls := map[string][]string{} // by the label of their miss
	for _, d := range unseenRoutes(t) {
		m := t.Causes.Explain(d, nil)
		reported := func(f Placed) bool {
			return f.Document == d.Asked && (f.Rule == rules.DeadURL || f.Rule == rules.Unverified)
		}
		if m.Rule == nil || slices.Contains(urls[m.Label], d.Asked) || slices.ContainsFunc(out.All, reported) {
			continue
		}
		if urls[m.Label] == nil {
			misses = append(misses, m)
		}
		urls[m.Label] = append(urls[m.Label], d.Asked)
	}
	for _, m := range misses {
		unseen := urls[m.Label]
		out.onSite(unseen[0], rules.Unverified.Whole(m.Label).Of("route").Fixf("%s", m.Hint).
			Sayf("Discovery could not read %s, so a catalog there would be missed: %s.", text.List(unseen), m.Cause))
	}
	if i := slices.IndexFunc(t.Lookups, func(l model.Lookup) bool { return l.Unanswered }); i >= 0 {
		out.onSite(siteName(t), rules.Unverified.Whole("no answer from DNS").Of("dns").As(rules.Note).
			Sayf("Discovery got no answer from DNS about %s, so a record there would be missed.", t.Lookups[i].URL).
			Fixf("Name a DNS server that answers, with --dns-server."))
	}
}

// unseenRoutes returns the documents of discovery of which it is unknown what they hold.
func unseenRoutes(t *tree.Tree) (unseen []*model.Document) {
	for _, f := range t.Finds {
		// What a pointer names is judged as a link is.
		if d := f.Document; f.Lookup.Route.IsFixed() && f.Meant && d != nil &&
			(d.Unanswered() || f.Expect == doc.KindCatalog && d.Status/100 == 5) {
			unseen = append(unseen, d)
		}
	}
	for _, l := range t.Lookups {
		if l.Searched != nil && l.Searched.Unanswered() {
			unseen = append(unseen, l.Searched)
		}
	}
	return unseen
}
