package fetch

import (
	"context"

	"github.com/cardwalk/cardwalk/fetch/body"
	"github.com/cardwalk/cardwalk/fetch/probe"
	"github.com/cardwalk/cardwalk/fetch/record"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/cause"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/ladder"
	"github.com/cardwalk/cardwalk/model/tree"
)

// probeEarly starts a card's probes as it arrives, if it is certain that no stranger lists it.
func (w *walk) probeEarly(listedIn, in *model.Document, card *doc.Content) {
	own := listedIn.Local || address.Related(address.Host(listedIn.URL), address.Host(w.graph.URL))
	if !own || w.probedCards[card] {
		return
	}
	w.probedCards[card] = true
	for _, e := range card.Endpoints {
		if view := model.ViewEndpoint(card.Kind, e, in); view.Unprobed == "" {
			w.probe(view.Ref)
		}
	}
}

// probeRest starts the probes for which it takes the whole tree to know that they are due.
func (w *walk) probeRest() {
	for _, n := range tree.Resolve(&w.graph, tree.Verified{}).Visible {
		started := n.Kind != doc.KindEndpoint && w.probedCards[n.Content]
		if !started && !n.External && tree.HasEndpoints(n) && n.Probed() == nil {
			w.probedCards[n.Content] = true
			for _, ref := range n.ProbeRefs() {
				w.probe(ref)
			}
		}
	}
}

// tryEndpoint asks whether a target that has turned out to be no document is an MCP server.
func (w *walk) tryEndpoint() {
	if w.graph.Tried.Ref.URL != "" || !w.discovery.TargetMayBeEndpoint() {
		return
	}
	tried := model.Tried{Ref: w.site.asEndpoint()}
	w.graph.Apply(tried)
	w.probeThen(tried.Ref, w.discovery.Tried)
}

func (w *walk) probe(ref model.ProbeRef) {
	if w.graph.Probes[ref] == nil {
		w.probeThen(ref, func() {})
	}
}

func (w *walk) probeThen(ref model.ProbeRef, then func()) {
	w.graph.Apply(model.Probed{Ref: ref, Probe: &model.Probe{}})
	w.pending++
	s, at := w.site, ref
	at.Ref = w.standIn.Endpoint(ref.Ref)
	s.probes.Do(ref, func(ctx context.Context) *model.Probe { return s.probe(ctx, at) }, func(result *model.Probe) {
		w.pending--
		w.graph.Apply(model.Probed{Ref: ref, Probe: result})
		then()
	})
}

// asEndpoint names the probe of the target itself.
func (s *site) asEndpoint() model.ProbeRef {
	return model.ProbeRef{Ref: s.options.typed(s.target.URL), Protocol: model.MCP, Either: true}
}

func (s *site) probe(ctx context.Context, ref model.ProbeRef) *model.Probe {
	exchange := s.web.Exchange(web.Terms{Endpoint: ref.Ref, ReadOnly: true})
	taped := s.tapes.Conversation(ref.Ref, record.Probe)
	line := &wire.Line{
		Exchange: taped(exchange), Signed: taped(s.ring.Pass(ref.URL).Sign(exchange, true)),
		Secrets: s.options.Secrets, Keep: s.loader.Keep == body.Bodies, Patience: wire.Patience(s.options.Timeout),
	}
	result := probe.Prober{Line: line, Streams: s.streams}.Run(ctx, ref)
	result.Asked = s.ring.Destination(ref.URL)
	return result
}

// Handshake asks the MCP server at an endpoint that the user named who it is and which tools it has.
func Handshake(ctx context.Context, t Target, o Options) (*model.Probe, *model.Diagnosis) {
	if t.Origin() == "" {
		return nil, &model.Diagnosis{Liveness: model.NoAnswer, Detail: "it is not a URL"}
	}
	s := openAlone(ctx, t, o, siteTerms{})
	defer s.close()
	ref := s.asEndpoint()
	result := s.probe(ctx, ref)
	return result, ladder.Climb(result, ladder.Claim{ProbeRef: ref}, cause.New(&model.Graph{}))
}
