// Package discover finds a site's root documents, on every route at once.
package discover

import (
	"slices"

	"github.com/cardwalk/cardwalk/fetch/loader"
	"github.com/cardwalk/cardwalk/fetch/pointers"
	"github.com/cardwalk/cardwalk/fetch/standin"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

// Discovery is one walk's search for root documents.
type Discovery struct {
	plan    *Plan
	loader  *loader.Loader
	standIn *standin.StandIn
	graph   *model.Graph

	waiting         int                       // for so many documents
	questions       map[int]pointers.Question // that DNS has yet to answer, by their look-up
	news            bool                      // something came in that may change the roots
	deciding        bool                      // on the stand-in's origin
	pointersStarted bool
	awaitsCard      bool // of the endpoint that the target is
	timingDNS       bool
	ended           bool // the target is itself a root, so that no other route counts
}

// Start follows a plan, whose look-ups graph must have been opened with.
func Start(plan *Plan, l *loader.Loader, standIn *standin.StandIn, graph *model.Graph) *Discovery {
	d := &Discovery{
		plan: plan, loader: l, standIn: standIn, graph: graph, news: true, questions: map[int]pointers.Question{},
	}
	if given := plan.Lookups[0]; given.Route == model.Given && model.LooksLikeDocument(given.URL) {
		// It is very likely the catalog itself, and then nothing else need be asked.
		d.load(given.Leads[0].Ref, wantFor(given.Leads[0]), func(*model.Document) { d.loadPaths() })
	} else {
		d.loadPaths()
	}
	return d
}

// Done reports whether every route that counts has answered.
func (d *Discovery) Done() bool {
	return (d.ended || d.waiting == 0 && len(d.questions) == 0) && !d.deciding && !d.awaitsCard
}

// Advance calls found with each root, as soon as it is known to be one and perhaps again later.
func (d *Discovery) Advance(found func(*model.Document, *doc.Content)) {
	for d.news {
		d.news = false
		finds := d.graph.Finds()
		if !d.standIn.Decided() && !d.decide(finds) {
			continue
		}
		if slices.ContainsFunc(finds, isGivenRoot) {
			d.ended = true
			d.graph.Apply(model.Settled{})
		}
		for _, f := range finds {
			if f.Meant && f.Content != nil {
				found(f.Document, f.Content)
			}
			if f.IsCatalog() && !d.timingDNS && len(d.questions) > 0 {
				d.timingDNS = true
				d.loader.After(limits.DNSGrace, d.giveUpDNS)
			}
		}
	}
}

// TargetMayBeEndpoint reports whether the target has a path, at which a GET has turned out to give no document.
func (d *Discovery) TargetMayBeEndpoint() bool {
	given := d.plan.Lookups[0]
	got := d.graph.Documents[d.plan.Ref]
	if got == nil || given.Route != model.Given || !address.IsWeb(given.URL) || address.Path(given.URL) == "/" ||
		model.LooksLikeDocument(given.URL) {
		return false
	}
	if got.Failure == nil {
		if got.OK() && got.Content.Kind == doc.KindHTML { // a catch-all route may answer the GET
			return model.NamedAsEndpoint(given.URL)
		}
		return !got.OK() || !got.Read(given.Leads[0].Expect).Kind.IsDocument()
	}
	if got.Failed(model.TimedOut) || got.Failed(model.Dropped) { // as where a GET's stream sends no headers
		for _, other := range d.graph.Documents {
			if other.Status != 0 {
				return true
			}
		}
	}
	return len(got.Hops()) > 0
}

// Tried says that the target has been tried as an endpoint. If it is one, its card is looked for.
func (d *Discovery) Tried() {
	d.news = true
	if !d.graph.Probes[d.graph.Tried.Ref].FoundMCP() {
		return
	}
	card := d.graph.Tried.Card()
	d.awaitsCard = true
	d.loader.LoadFirst(card, model.WantType(doc.TypeServerCard), func(loaded *model.Document) {
		d.awaitsCard = false
		d.standIn.Place(loaded)
		d.graph.Apply(model.Fetched{Ref: card, Document: loaded})
	})
}

func isGivenRoot(f model.Find) bool { return f.Lookup.Route == model.Given && f.Found() }

// decide has the stand-in work out its origin from the first catalog,
// and reports whether finds can be acted on meanwhile.
func (d *Discovery) decide(finds []model.Find) bool {
	awaited := func(f model.Find) bool {
		return f.Meant && f.Lookup.Route == model.WellKnown && f.Expect == doc.KindCatalog && f.Document == nil
	}
	if d.deciding || slices.ContainsFunc(finds, awaited) {
		return false
	}
	first := slices.IndexFunc(finds, func(f model.Find) bool {
		return f.Meant && f.Content != nil && f.Content.Catalog != nil
	})
	if first < 0 {
		if !slices.ContainsFunc(finds, isGivenRoot) {
			d.startPointers()
		}
		return true
	}
	d.deciding = true
	d.standIn.Decide(finds[first], func() {
		d.deciding, d.news = false, true
		for _, f := range d.graph.Finds() {
			if f.Document != nil {
				placed := *f.Document
				d.standIn.Place(&placed)
				d.graph.Apply(model.Fetched{Ref: f.Ref, Document: &placed})
			}
		}
		if !isGivenRoot(finds[first]) {
			d.startPointers()
		}
	})
	return false
}

// loadPaths starts the look-ups at fixed URLs.
func (d *Discovery) loadPaths() {
	if slices.ContainsFunc(d.graph.Finds(), isGivenRoot) {
		return
	}
	for _, l := range d.plan.Lookups {
		if l.Route == model.Given || l.Route == model.WellKnown {
			d.loadLeads(l.Leads)
		}
	}
	if d.standIn.Decided() {
		d.startPointers()
	}
}

// startPointers starts, once, the look-ups that may point anywhere.
func (d *Discovery) startPointers() {
	if d.pointersStarted {
		return
	}
	d.pointersStarted = true
	for _, start := range d.plan.pointers {
		start(d)
	}
}

func (d *Discovery) endLookup(looked model.Looked) {
	looked.Leads = looked.Leads[:min(len(looked.Leads), limits.Pointers)]
	d.graph.Apply(looked)
	d.news = true
	d.loadLeads(looked.Leads)
}

func wantFor(lead model.Lead) model.Want {
	return model.WantType(doc.MediaType(lead.Expect.MediaType()))
}

func (d *Discovery) loadLeads(leads []model.Lead) {
	for _, lead := range leads {
		if lead.InPage != nil || lead.Expect == doc.KindRegistry {
			continue
		}
		want := wantFor(lead)
		if lead.Ref.URL == d.plan.URL && !model.LooksLikeDocument(lead.Ref.URL) {
			want = want.With(wantPage) // it may be a page
		}
		d.load(lead.Ref, want, nil)
	}
}

// load loads a document into the graph, unless discovery has ended by then. then may be nil.
func (d *Discovery) load(ref model.Ref, want model.Want, then func(*model.Document)) {
	if d.ended {
		return
	}
	d.waiting++
	d.loader.LoadFirst(ref, want, func(loaded *model.Document) {
		if d.ended {
			return
		}
		d.waiting--
		d.news = true
		d.standIn.Place(loaded)
		d.graph.Apply(model.Fetched{Ref: ref, Document: loaded})
		if then != nil {
			then(loaded)
		}
	})
}
