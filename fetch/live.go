package fetch

import (
	"context"

	"github.com/cardwalk/cardwalk/fetch/probe"
	"github.com/cardwalk/cardwalk/fetch/registry"
	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

// resume takes up the probes and searches that a person has asked for.
func (w *walk) resume() {
	w.resumed = true
	for ref := range w.site.probed {
		w.probe(ref)
	}
	for _, pager := range w.site.searched {
		w.search(pager)
	}
}

func (w *walk) probeAll() {
	done := map[*doc.Content]bool{}
	for _, n := range w.report().Nodes {
		if !n.External && (n.Kind == doc.KindEndpoint || !done[n.Content]) {
			done[n.Content] = true
			for _, ref := range n.ProbeRefs() {
				w.probe(ref)
			}
		}
	}
}

func (w *walk) probe(ref model.ProbeRef) {
	if w.graph.Probes[ref] != nil {
		return
	}
	w.graph.Apply(model.Probed{Ref: ref, Probe: &model.Probe{}})
	w.calls++
	s, at := w.site, ref
	at.Ref = w.standIn.Endpoint(ref.Ref)
	s.probes.Do(ref, func(ctx context.Context) *model.Probe { return s.probe(ctx, at) }, func(result *model.Probe) {
		w.calls--
		w.graph.Apply(model.Probed{Ref: ref, Probe: result})
	})
}

// search shows what a registry has answered so far, and gets the next page if one is wanted.
func (w *walk) search(pager *registry.Pager) {
	w.graph.Apply(model.Searched{Endpoint: pager.Ref.URL, Search: &pager.Search})
	for _, page := range pager.Pages {
		w.crawl.From(page, page.Content)
	}
	if !pager.Pending {
		return
	}
	w.calls++
	s, at := w.site, w.standIn.Endpoint(pager.Ref)
	s.pages.Do(pager, func(ctx context.Context) registry.Pager { return s.nextPage(ctx, at, *pager) }, func(next registry.Pager) {
		w.calls--
		s.pages.Forget(pager)
		s.searched[next.Ref.URL] = &next
		w.search(&next)
	})
}

func (s *site) probe(ctx context.Context, ref model.ProbeRef) *model.Probe {
	return probe.Run(ctx, s.web.HTTP(web.Caller{Endpoint: ref.Ref, ReadOnly: true}), ref, s.options.Timeout, s.options.Secrets)
}

func (s *site) nextPage(ctx context.Context, at model.Ref, pager registry.Pager) registry.Pager {
	return pager.Next(ctx, s.web.HTTP(web.Caller{Endpoint: at}), at.URL, s.options.Secrets)
}

// Handshake asks the MCP server at an endpoint that the user named who it is and which tools it has.
func Handshake(ctx context.Context, t Target, o Options) *model.Probe {
	if t.Origin() == "" {
		return &model.Probe{Liveness: model.NoAnswer, Response: source.Failed(t.Given, model.Unreachable, "it is not a URL")}
	}
	o = o.Entrusted(t)
	client := web.New(o.Settings)
	defer client.Close()
	s := openSite(ctx, t, o, client, siteTerms{})
	defer s.close()
	return s.probe(ctx, model.ProbeRef{Ref: o.typed(s.target.URL), Protocol: model.MCP})
}
