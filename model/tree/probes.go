package tree

import (
	"cmp"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

// attachProbes gives a node what its endpoints have answered, and the running server's tools in place of its card's.
func (t *Tree) attachProbes(n *model.Node) {
	if len(t.Probes) == 0 || !HasEndpoints(n) {
		return
	}
	if first := t.firstWith[n.Content]; first != nil && n.Kind.IsCard() {
		n.Probed, n.LiveItems = first.Probed, first.LiveItems
		return
	}
	t.firstWith[n.Content] = n
	views := n.Endpoints()
	for i := range views {
		views[i].Probe = t.Probes[views[i].Ref]
		if views[i].Probe != nil {
			n.Probed = views
		}
	}
	if live := n.LiveServer(); live != nil {
		n.LiveItems = liveItems(cmp.Or(n.Content, &doc.Content{}), live)
	}
}

// HasEndpoints reports whether a node is a card that is what it was declared as, or else an endpoint itself.
func HasEndpoints(n *model.Node) bool {
	return n.Fit == model.LiveEndpoint || n.Fit == model.Fits && n.Kind.IsCard()
}

func liveItems(card *doc.Content, live *model.Probe) []model.Item {
	listed, served := names(card.Items), names(live.Items)
	items := []model.Item{}
	for _, tool := range live.Items {
		item := model.Item{Item: tool}
		if card.ListsItems && !listed[tool.Name] {
			item.Drift = model.NotInCard
		}
		items = append(items, item)
	}
	for _, tool := range card.Items {
		if !served[tool.Name] {
			items = append(items, model.Item{Item: tool, Drift: model.NotOnServer})
		}
	}
	return items
}

func names(items []doc.Item) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item.Name] = true
	}
	return set
}
