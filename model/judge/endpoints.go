package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// judgeEndpoints judges where a card says that it runs and, if it was probed, what answered there.
func (s *session) judgeEndpoints(n *model.Node, t terms) {
	views, in := n.Endpoints(), n.Holder()
	var judged []string
	for i := range views {
		v := &views[i]
		if v.Probe = s.Probes[v.Ref]; v.Probe != nil {
			n.Probed = views
		}
		if n.Kind == doc.KindEndpoint {
			in, v.At = n.ListedIn, n.Entry.Place("url")
		}
		if v.Ref.URL == "" || slices.Contains(judged, v.Ref.URL) {
			continue
		}
		judged = append(judged, v.Ref.URL)
		before := len(n.Findings) + s.report.Ignored
		if n.Kind != doc.KindEndpoint && !strings.HasPrefix(v.URL, "/") {
			s.onceAt(n, t, v.At, func() { s.judgeAddress(n, in, t, v.Ref.URL, v.At) })
		}
		if v.Probe != nil && v.Probe.Liveness == model.NoAnswer {
			s.judgeSilence(n, in, t, v, len(n.Findings)+s.report.Ignored > before)
		}
	}
	if live := slices.IndexFunc(views, func(v model.EndpointView) bool { return v.Probe != nil && v.Probe.ListsItems }); live >= 0 {
		s.judgeDrift(n, t, views[live].Probe)
	}
}

func (s *session) judgeSilence(n *model.Node, in *model.Document, t terms, v *model.EndpointView, blamed bool) {
	m := s.explain(&model.Document{Response: v.Probe.Response, Asked: v.Ref.URL}, nil)
	if m == nil || m.refusesGET {
		m = dead("", v.Probe.Detail, "")
	}
	switch {
	case m.state == model.Dead:
		s.add(n, in, t, rules.DeadEndpoint.At(v.At, "endpoint is dead").
			Sayf("Nothing speaks %s at %s: %s.", v.Ref.Protocol, v.Ref.URL, m.cause).Fixf("Start the server, or correct the endpoint's URL and transport."))
	case m.rule != nil && (m.rule != rules.PrivateAddress || !blamed):
		s.add(n, in, t, m.fault(v.At, v.Ref.URL))
	}
}

// judgeDrift shows the running server's tools, and compares them and its version with the card's.
func (s *session) judgeDrift(n *model.Node, t terms, live *model.Probe) {
	card := cmp.Or(n.Content, &doc.Content{})
	listed, served := names(card.Items), names(live.Items)
	var added, removed []string
	n.LiveItems = []model.Item{}
	for _, tool := range live.Items {
		item := model.Item{Item: tool}
		if card.ListsItems && !listed[tool.Name] {
			item.Drift, added = "not in the card", append(added, tool.Name)
		}
		n.LiveItems = append(n.LiveItems, item)
	}
	for _, tool := range card.Items {
		if !served[tool.Name] {
			n.LiveItems, removed = append(n.LiveItems, model.Item{Item: tool, Drift: model.NotOnServer}), append(removed, tool.Name)
		}
	}
	drift := func(at jsondoc.Place, label, message string) {
		s.add(n, n.Holder(), t, rules.CardDrift.At(at, label).Sayf("%s.", message).Fixf("Write the card anew from the server: `cardwalk new card --endpoint URL`."))
	}
	var clauses []string
	if len(added) > 0 {
		clauses = append(clauses, "has "+text.List(added)+", which the card leaves out")
	}
	if len(removed) > 0 {
		clauses = append(clauses, "lacks "+text.List(removed)+", which the card lists")
	}
	if len(clauses) > 0 {
		drift(card.ItemsAt, "tools differ from the server's", "The server "+strings.Join(clauses, ", and "))
	}
	if card.Version != "" && live.Version != "" && !sameVersion(card.Version, live.Version) {
		drift(card.VersionAt, "server is "+live.Version, "The card says version "+card.Version+", and the server says "+live.Version)
	}
}

func names(items []doc.Item) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item.Name] = true
	}
	return set
}
