package cause

import (
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
)

// Explainer weighs each failure against what the whole walk shows. It belongs to one goroutine.
type Explainer struct {
	graph   *model.Graph
	seen    *traffic
	staging map[string]bool
}

// New returns the explainer of a graph as it stands.
func New(g *model.Graph) *Explainer { return &Explainer{graph: g, staging: map[string]bool{}} }

// traffic is what the walk as a whole shows about hosts.
type traffic struct {
	reached      bool            // some remote host has answered, so our network works
	servesHidden map[string]bool // origins that serve something from a hidden folder
	recovered    map[string]bool // origins at which a second try has worked
}

func (x *Explainer) traffic() *traffic {
	if x.seen != nil {
		return x.seen
	}
	x.seen = &traffic{servesHidden: map[string]bool{}, recovered: map[string]bool{}}
	for _, d := range x.graph.Documents {
		x.seen.reached = x.seen.reached || d.Status != 0 && d.Path == "" && !d.Private
		if d.HostRecovered {
			x.seen.recovered[address.Origin(d.URL)] = true
		}
		if d.OK() && d.Content.Kind != doc.KindHTML && strings.Contains(address.Path(d.URL), "/.") {
			x.seen.servesHidden[address.Origin(d.URL)] = true
		}
	}
	return x.seen
}

// IsStaging is address.IsStaging, which is too slow to ask for each of a host's links.
func (x *Explainer) IsStaging(host string) bool {
	is, known := x.staging[host]
	if !known {
		is = address.IsStaging(host)
		x.staging[host] = is
	}
	return is
}

// NetworkFailure returns a sign that our own network has failed, or nil.
func (x *Explainer) NetworkFailure() (sign *model.Failure) {
	consider := func(r *model.Response) {
		if r == nil || !r.Failed(model.OurNetwork) && (!r.Failed(model.LookupFailed) || x.traffic().reached) {
			return
		}
		if sign == nil || r.Failure.Detail < sign.Detail { // the same one, in whatever order they came
			sign = r.Failure
		}
	}
	for _, d := range x.graph.Documents {
		consider(d.Response)
	}
	for _, p := range x.graph.Probes {
		for _, step := range p.Steps {
			consider(step.Response)
		}
	}
	return sign
}
