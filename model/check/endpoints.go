package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/cause"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
)

// endpoints judges where each card says that it runs and, if it was probed, what answered there.
func endpoints(t *tree.Tree, out *Findings) {
	for _, n := range t.Nodes {
		switch {
		case !tree.HasEndpoints(n):
		case n.Kind == doc.KindEndpoint:
			endpointsOf(t, out, n)
		default:
			out.once(n, inEndpoints, func() { endpointsOf(t, out, n) })
		}
	}
}

func endpointsOf(t *tree.Tree, out *Findings, n *model.Node) {
	var judged []string
	for _, v := range n.Endpoints() {
		if v.Ref.URL != "" && !slices.Contains(judged, v.Ref.URL) {
			judged = append(judged, v.Ref.URL)
			endpoint(t, out, n, v)
		}
	}
	if live := n.LiveServer(); live != nil {
		out.inBody(n, drift(n, live)...)
	}
}

func endpoint(t *tree.Tree, out *Findings, n *model.Node, v model.EndpointView) {
	in := n.Holder()
	var bySpelling []rules.Fault
	if n.Kind == doc.KindEndpoint {
		in, v.At = n.ListedIn, n.Entry.Place("url")
	} else if !strings.HasPrefix(v.URL, "/") {
		bySpelling = unfetchedAddress(t, in, v.Ref.URL, v.At)
	}
	for _, fault := range bySpelling {
		out.inBody(n, fault.In(v.URL))
	}
	if v.Probe == nil || v.Probe.Liveness != model.NoAnswer {
		return
	}
	m := t.Causes.Explain(&model.Document{Response: v.Probe.Response, Asked: v.Ref.URL}, nil)
	if m == nil || m.RefusesGET {
		m = cause.Dead("", v.Probe.Detail, "")
	}
	switch {
	case m.State == model.Dead:
		out.add(n, in, n.Listing(), rules.DeadEndpoint.At(v.At, "endpoint is dead").In(v.URL).
			Sayf("Nothing speaks %s at %s: %s.", v.Ref.Protocol, v.Ref.URL, m.Cause).
			Fixf("Start the server, or correct the endpoint's URL and transport."))
	case m.Rule != nil && (m.Rule != rules.PrivateAddress || len(bySpelling) == 0):
		out.add(n, in, n.Listing(), m.Fault(v.At, v.Ref.URL).In(v.URL))
	}
}

// drift compares the running server's tools and version with the card's.
func drift(n *model.Node, live *model.Probe) (faults []rules.Fault) {
	const hint = "Write the card anew from the server: `cardwalk new card --endpoint URL`."
	card := cmp.Or(n.Content, &doc.Content{})
	tools := map[model.Drift][]string{}
	for _, item := range n.LiveItems {
		tools[item.Drift] = append(tools[item.Drift], item.Name)
	}
	var clauses []string
	if added := tools[model.NotInCard]; added != nil {
		clauses = append(clauses, "has "+text.List(added)+", which the card leaves out")
	}
	if removed := tools[model.NotOnServer]; removed != nil {
		clauses = append(clauses, "lacks "+text.List(removed)+", which the card lists")
	}
	if clauses != nil {
		faults = append(faults, rules.CardDrift.At(card.ItemsAt, "tools differ from the server's").Of("tools").
			Sayf("The server %s.", strings.Join(clauses, ", and ")).Fixf(hint))
	}
	if card.Version != "" && live.Version != "" && !sameVersion(card.Version, live.Version) {
		faults = append(faults, rules.CardDrift.At(card.VersionAt, "server is "+live.Version).Of("version").
			Sayf("The card says version %s, and the server says %s.", card.Version, live.Version).Fixf(hint))
	}
	return faults
}
