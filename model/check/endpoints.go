package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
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
	in := n.Holder()
	if n.Kind == doc.KindEndpoint {
		in = cmp.Or(n.ListedIn, in)
	}
	var urls []string
	var probes []*model.Probe
	for _, v := range n.Endpoints() {
		if v.Ref.URL != "" && n.Kind != doc.KindEndpoint && !strings.HasPrefix(v.URL, "/") &&
			!slices.Contains(urls, v.Ref.URL) {
			urls = append(urls, v.Ref.URL)
			for _, fault := range unfetchedAddress(t, in, v.Ref.URL, v.At) {
				out.inBody(n, fault.In(v.URL))
			}
		}
		if v.Diagnosis != nil && !slices.Contains(probes, v.Probe) {
			probes = append(probes, v.Probe)
			rungs(out, n, in, v)
		}
	}
	if live := n.LiveServer(); live != nil {
		card := n
		if n == t.Endpoint {
			card = cmp.Or(t.EndpointCard, n)
		}
		out.inBody(card, drift(t.CardOf(n), n.LiveItems(), live.Server)...)
	}
}

// rungs reports what a probe has found.
func rungs(out *Findings, n *model.Node, in *model.Document, v model.EndpointView) {
	spelledOut := address.ScopeOfURL(v.Ref.URL) != address.Public // and so blamed already
	for i := range v.Diagnosis.Rungs {
		rung := &v.Diagnosis.Rungs[i]
		for _, fault := range rung.Faults {
			if fault.Rule == rules.PrivateAddress && spelledOut {
				continue
			}
			out.add(n, in, n.Listing(), fault)
			found := out.All[len(out.All)-1]
			found.Rung = rung
			if n.Parent == nil && n.Kind == doc.KindEndpoint {
				found.Document = n.URL // and not where a GET was redirected to
			}
		}
	}
}

// drift compares the running server's tools and version with the card's.
func drift(card *doc.Content, items []model.Item, live *doc.Server) (faults []rules.Fault) {
	const hint = "Write the card anew from the server: `cardwalk new card --endpoint URL`."
	tools := map[model.Drift][]string{}
	for _, item := range items {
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
		faults = append(faults,
			rules.CardDrift.At(*cmp.Or(card.ItemsAt, &jsondoc.Start), "tools differ from the server's").Of("tools").
				Sayf("The server %s.", strings.Join(clauses, ", and ")).Fixf(hint))
	}
	if card.Version != "" && live.Version != "" && !sameVersion(card.Version, live.Version) {
		faults = append(faults, rules.CardDrift.At(card.VersionAt, "server is "+live.Version).Of("version").
			Sayf("The card says version %s, and the server says %s.", card.Version, live.Version).Fixf(hint))
	}
	return faults
}
