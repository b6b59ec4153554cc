package tree

import (
	"cmp"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/ladder"
)

// settler says of each node of a grown tree what became of it.
type settler struct {
	*Tree
	linked    map[*doc.Content][]*model.Document
	firstWith map[*doc.Content]*model.Node // whose probes the later ones share
}

// setOutcome says what became of a node's link, and how its body fits.
func (s *settler) setOutcome(n *model.Node) {
	d := n.Document
	if n.Entry == nil {
		if n.Content != nil && n != s.Endpoint && TooLarge(d, n.Content) {
			n.State, n.Kind, n.Why, n.Fit = model.Skipped, "", overTheLimit, model.TooLarge
		}
		return
	}
	if d != nil && isEndpoint(d, n.Entry.Type) {
		n.Kind, n.Fit = doc.KindEndpoint, model.LiveEndpoint
		return
	}
	if d != nil {
		if m := s.Causes.Explain(d, n.Entry); m != nil {
			n.State, n.Why, n.Kind, n.Content = m.State, m.RowLabel(), "", nil
		}
	}
	if n.State != model.OK {
		return
	}
	n.Fit = fitOf(n)
	switch n.Fit {
	case model.TooLarge:
		n.State, n.Kind, n.Content, n.Why = model.Skipped, "", nil, overTheLimit
	case model.TooDeep:
		n.State, n.Why = model.Skipped, overTheLimit
	}
}

// attachProbes gives a node what its endpoints have answered, and the running server's tools in place of its card's.
func (s *settler) attachProbes(n *model.Node) {
	if len(s.Probes) == 0 || !HasEndpoints(n) {
		return
	}
	if first := s.firstWith[n.Content]; first != nil && n.Kind.IsCard() {
		if first.Probed() != nil {
			n.Extras.Edit().Live = first.Extras.Get().Live
		}
		return
	}
	s.firstWith[n.Content] = n
	card := s.CardOf(n)
	views := n.Endpoints()
	for i := range views {
		v := &views[i]
		if n == s.Endpoint {
			v.Ref = s.Tried.Ref
		}
		v.Probe = s.Probes[v.Ref]
		if v.Probe == nil {
			continue
		}
		at := v.At
		if n.Entry != nil && n.Kind == doc.KindEndpoint {
			at = n.Entry.Place("url")
		}
		v.Diagnosis = ladder.Climb(v.Probe, ladder.Claim{ProbeRef: v.Ref, At: at, NeedsKey: card.NeedsKey}, s.Causes)
		n.Extras.Edit().Probed = views
	}
	live := n.LiveServer()
	if live == nil {
		return
	}
	if n == s.Endpoint {
		n.Name, n.Content = cmp.Or(live.Server.Name, live.Server.ID, n.Name), &live.Server.Content
	}
	n.Extras.Edit().Others = live.Server.Others()
	if live.Server.ListsItems || live.Server.Items != nil {
		n.Extras.Edit().LiveItems = liveItems(card, live)
	}
}

// attachLinked gives a skill index the documents of its skills.
func (s *settler) attachLinked(n *model.Node) {
	if n.Content == nil || !n.Content.HasLinks {
		return
	}
	if s.linked[n.Content] == nil {
		linked := make([]*model.Document, len(n.Content.Items))
		for i, item := range n.Content.Items {
			if item.Link != nil {
				ref, _ := n.Holder().Link(item.Link.URL)
				linked[i] = s.Fetched(ref, model.WantSkill(item.Link))
			}
		}
		s.linked[n.Content] = linked
	}
	n.Extras.Edit().Linked = s.linked[n.Content]
}
