package fetch

import (
	"context"
	"time"

	"github.com/cardwalk/cardwalk/fetch/crawl"
	"github.com/cardwalk/cardwalk/fetch/discover"
	"github.com/cardwalk/cardwalk/fetch/standin"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/judge"
)

// frame is the least time between two reports of progress.
const frame = 40 * time.Millisecond

// walk is one pass over a site: it joins discovery, the crawl and the probes, and runs them on one goroutine.
type walk struct {
	site     *site
	progress func(*model.Report) // may be nil

	graph         model.Graph
	judge         judge.Judge
	plan          *discover.Plan
	standIn       *standin.StandIn
	discovery     *discover.Discovery
	crawl         *crawl.Crawl
	pending       int // probes and searches under way
	probedCards   map[*doc.Content]bool
	onlyDocuments bool // the target is not tried as an endpoint
	resumed       bool // the probes and searches that a person has asked for
}

func newWalk(s *site) *walk {
	t, o, webRoot := s.target, s.options, s.folder()
	w := &walk{site: s, judge: judge.Judge{Ignore: o.Ignore, Baseline: o.Baseline}}
	w.plan = discover.NewPlan(discover.Target{
		Ref: o.typed(t.URL), Form: t.Form, Prefix: t.Prefix(), Expect: t.expect, Folder: webRoot, NoDNS: o.Offline,
	})
	about := s.about()
	s.tellRecorder(about, model.Ended{Interrupted: true})
	if t.Form == model.Folder {
		about.WebRoots = webRoot.WebRoots()
	}
	w.graph.Apply(model.Opened{Site: about, Lookups: w.plan.Lookups})
	w.standIn = standin.New(standin.Config{
		URL: t.URL, Form: t.Form, Folder: webRoot, Server: t.server,
		Origin: o.Origin, Infer: t.standIn, Draft: t.data != nil, Distrust: o.Distrust, Remapped: o.isRemapped,
	}, s.loader, &w.graph)
	w.crawl = crawl.New(w.standIn.Load, &w.graph)
	if o.Probe {
		w.probedCards = map[*doc.Content]bool{}
		w.crawl.OnCard = w.probeEarly
	}
	return w
}

// walkDocuments makes a whole walk that does not try the target as an endpoint.
func walkDocuments(ctx context.Context, s *site) *walk {
	w := newWalk(s)
	w.onlyDocuments = true
	w.run(ctx)
	return w
}

// run walks until nothing is left to wait for, or ctx ends.
func (w *walk) run(ctx context.Context) {
	l := w.site.loader
	l.Begin(&w.graph)
	defer l.End()
	w.discovery = discover.Start(w.plan, l, w.standIn, &w.graph)
	w.serve(ctx)
	if w.graph.Form == model.Folder && w.graph.WebRoots == nil && ctx.Err() == nil {
		w.graph.Apply(model.Swept{Strays: w.plan.Folder.Strays(&w.graph)})
	}
	if w.site.options.Probe && ctx.Err() == nil {
		w.probeRest()
		w.serve(ctx)
	}
	w.graph.Apply(w.site.end(ctx.Err() != nil))
	w.site.tellRecorder(w.graph.Site, w.graph.Ended)
}

func (w *walk) report() *model.Report { return w.judge.Report(&w.graph) }

func (w *walk) serve(ctx context.Context) {
	l := w.site.loader
	var due <-chan time.Time
	reported, wait := 0, frame
	for {
		if !w.onlyDocuments {
			w.tryEndpoint()
		}
		w.discovery.Advance(w.crawl.From)
		if !w.resumed && (w.standIn.Decided() || w.discovery.Done()) {
			w.resume()
		}
		l.Send()
		if w.discovery.Done() && w.crawl.Done() && w.pending == 0 {
			return
		}
		if w.progress != nil && w.graph.Events > reported && due == nil {
			due = time.After(wait)
		}
		select {
		case <-l.Arrived():
			l.Deliver()
		case <-due:
			started := time.Now()
			w.progress(w.report())
			reported, due = w.graph.Events, nil
			wait = max(frame, 4*time.Since(started)) // reporting takes a fifth of the time at most
		case <-ctx.Done():
			return
		}
	}
}

// resume takes up the probes and searches that a person has asked for.
func (w *walk) resume() {
	w.resumed = true
	for ref := range w.site.probed {
		if ref != w.site.asEndpoint() { // every walk tries that one
			w.probe(ref)
		}
	}
	for _, pager := range w.site.searched {
		w.search(pager)
	}
}
