package judge

import (
	"net/http"
	"slices"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// judgeUnseen reports the routes that gave no answer, since what they lead to has not been checked.
func (s *session) judgeUnseen() {
	if s.report.Unreachable {
		return
	}
	var misses []*miss
	urls := map[string][]string{} // by the label of their miss
	for _, d := range s.unseenRoutes() {
		m := s.explain(d, nil)
		reported := func(f *model.Finding) bool {
			return f.Document == d.Asked && (f.Rule == rules.DeadURL || f.Rule == rules.Unverified)
		}
		if m.rule == nil || slices.Contains(urls[m.label], d.Asked) || slices.ContainsFunc(s.report.Findings, reported) {
			continue
		}
		if urls[m.label] == nil {
			misses = append(misses, m)
		}
		urls[m.label] = append(urls[m.label], d.Asked)
	}
	for _, m := range misses {
		unseen := urls[m.label]
		s.addToSite(unseen[0], rules.Unverified.Whole(m.label).Fixf("%s", m.hint).
			Sayf("Discovery could not read %s, so a catalog there would be missed: %s.", text.List(unseen), m.cause))
	}
	if i := slices.IndexFunc(s.Lookups, func(l model.Lookup) bool { return l.Unanswered }); i >= 0 {
		s.addToSite(s.siteName(), rules.Unverified.Whole("no answer from DNS").As(rules.Note).
			Sayf("Discovery got no answer from DNS about %s, so a record there would be missed.", s.Lookups[i].URL).
			Fixf("Name a DNS server that answers, with --dns-server."))
	}
}

// unseenRoutes returns the documents of discovery of which it is unknown what they hold.
func (s *session) unseenRoutes() (unseen []*model.Document) {
	for _, f := range s.finds {
		// What a pointer names is judged as a link is.
		fixed := f.Lookup.Route == model.WellKnown || f.Lookup.Route == model.Given
		if d := f.Document; fixed && f.Meant && d != nil && (isUnanswered(d) || f.Expect == doc.KindCatalog && d.Status/100 == 5) {
			unseen = append(unseen, d)
		}
	}
	for _, l := range s.Lookups {
		if l.Searched != nil && isUnanswered(l.Searched) {
			unseen = append(unseen, l.Searched)
		}
	}
	return unseen
}

func isUnanswered(d *model.Document) bool {
	return d.MayBeLoad() || d.Status == http.StatusTooManyRequests ||
		d.Failed(model.RateLimited) || d.Failed(model.NotAsked) || d.Failed(model.OurNetwork)
}
