package tree

import (
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/ladder"
)

// CardOf returns what is published about a node's server. It is never nil.
func (t *Tree) CardOf(n *model.Node) *doc.Content {
	switch {
	case n == t.Endpoint && t.EndpointCard != nil:
		return t.EndpointCard.Content
	case n.Kind.IsCard():
		return n.Content
	}
	return &doc.Content{}
}

// HasEndpoints reports whether a node is a card that is what it was declared as, or else an endpoint itself.
func HasEndpoints(n *model.Node) bool {
	return n.Fit == model.LiveEndpoint || n.Fit == model.Fits && n.Kind.IsCard()
}

func liveItems(card *doc.Content, live *model.Probe) []model.Item {
	listed, served := names(card.Items), names(live.Server.Items)
	items := []model.Item{}
	for _, tool := range live.Server.Items {
		item := model.Item{Item: tool}
		if card.ListsItems && !listed[tool.Name] {
			item.Drift = model.NotInCard
		}
		items = append(items, item)
	}
	absent := model.NotOnServer
	if !live.Server.ListsItems || card.NeedsKey && !live.SignedIn() {
		absent = model.NotSeen
	}
	for _, tool := range card.Items {
		if !served[tool.Name] {
			items = append(items, model.Item{Item: tool, Drift: absent})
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

// WhyNoEndpoint says what the target answered when it was tried as an MCP endpoint and was none, and else returns "".
func (t *Tree) WhyNoEndpoint() string {
	tried := t.Probes[t.Tried.Ref]
	if tried == nil || tried.Pending() || t.Endpoint != nil {
		return ""
	}
	return ladder.Climb(tried, ladder.Claim{ProbeRef: t.Tried.Ref}, t.Causes).Detail
}
