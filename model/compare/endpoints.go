package compare

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

// endpoints reports whether any is gone or new.
func (c *comparer) endpoints(n *notes, before, after *model.Node) (moved bool) {
	spell := func(e model.EndpointView) string {
		return strings.TrimSpace(e.Address() + " " + e.Transport + " " + e.Version)
	}
	index := func(node *model.Node) map[string]model.EndpointView {
		all := map[string]model.EndpointView{}
		for _, e := range node.Endpoints() {
			key := c.plain(e.Address()) + " " + doc.TransportKey(e.Transport) + " " + e.Tenant() +
				strconv.FormatBool(e.Ref.Legacy)
			if node.Kind == doc.KindEndpoint {
				key = "" // it is what was named, or the entry's link
			}
			all[key] = e
		}
		return all
	}
	olds, news := index(before), index(after)
	var gone, come []string
	for key, old := range olds {
		if fresh, stays := news[key]; stays {
			liveness(n, old, fresh)
		} else {
			gone = append(gone, spell(old))
		}
	}
	for key, fresh := range news {
		if _, stays := olds[key]; !stays {
			come = append(come, spell(fresh))
		}
	}
	switch {
	case gone != nil && come != nil:
		n.add(Breaking, "its endpoint has changed", sortedList(gone), sortedList(come))
	case gone != nil:
		n.add(Breaking, "an endpoint is gone", sortedList(gone), "")
	case come != nil:
		n.add(Added, "an endpoint is new", "", sortedList(come))
	}
	return gone != nil || come != nil
}

// health is what a probe has shown.
type health string

const (
	unseen health = "not seen"
	open   health = "alive"
	locked health = "needs sign-in"
	dead   health = "dead"
)

func healthOf(e model.EndpointView) health {
	switch d := e.Diagnosis; {
	case d == nil:
		return unseen
	case d.Liveness == model.Alive:
		return open
	case d.Liveness == model.NeedsSignIn:
		return locked
	case d.Obstacle() != nil:
		return dead
	}
	return unseen
}

func liveness(n *notes, before, after model.EndpointView) {
	was, is := healthOf(before), healthOf(after)
	old, fresh := cmp.Or(before.Outcome(), "not probed"), cmp.Or(after.Outcome(), "not probed")
	switch {
	case was == is:
	case was == unseen || is == unseen:
		n.add(Unknown, "its endpoint could be asked on one side only", old, fresh)
	case is == dead:
		n.add(Breaking, "its endpoint is newly dead", old, fresh)
	case was == dead:
		n.add(Added, "its endpoint is no longer dead", old, fresh)
	case was == open && before.Probe.SignedIn() || is == open && after.Probe.SignedIn():
		n.add(Unknown, "its endpoint was signed in to on one side only", old, fresh)
	default:
		n.add(Breaking, "its endpoint's sign-in has changed", string(was), string(is))
	}
}
