package fetch

import (
	"context"
	"net/http"

	"github.com/cardwalk/cardwalk/fetch/probe"
	"github.com/cardwalk/cardwalk/fetch/registry"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
)

const (
	concurrentProbes = 32
	// probeRequests is how many requests' worth of time one probe may take.
	probeRequests = 4
)

// knowsStandIn reports whether it is settled which URLs a development server answers for.
func (w *walk) knowsStandIn() bool { return w.decided || w.looking == 0 && !w.deciding }

// resumeRequests takes up, once, the probes and searches that a person has asked for in this session.
func (w *walk) resumeRequests() {
	if w.memory == nil || w.resumed || !w.knowsStandIn() {
		return
	}
	w.resumed = true
	for ref := range w.memory.probes {
		w.probe(ref)
	}
	for _, pager := range w.memory.searches {
		w.search(pager)
	}
}

func (w *walk) probeAll(report *model.Report) {
	for _, n := range report.Nodes {
		if !n.External {
			for _, ref := range n.ProbeRefs() {
				w.probe(ref)
			}
		}
	}
}

// caller returns the client for talking to a URL, and the URL at which the stand-in, if any, serves it.
func (w *walk) caller(ref model.Ref) (*http.Client, string) {
	if local, ok := w.toLocal(ref.URL); ok && w.target.Form == model.DevServer {
		ref = w.typed(local)
	}
	return w.client.Caller(ref.Private, w.credentials), ref.URL
}

func (w *walk) forbids(url string) bool {
	return w.Offline && address.ScopeOfHost(address.Host(url)) != address.Loopback
}

func (w *walk) probe(ref model.ProbeRef) {
	if w.graph.Probes[ref] != nil {
		return
	}
	if known := w.memory.probed(ref); known != nil {
		w.emit(model.Probed{Ref: ref, Probe: known})
		return
	}
	w.emit(model.Probed{Ref: ref, Probe: &model.Probe{}})
	w.pending++
	w.probing = append(w.probing, ref)
}

// launchProbes starts queued probes while there is room.
func (w *walk) launchProbes() {
	for ; len(w.probing) > 0 && w.probes < concurrentProbes; w.probing = w.probing[1:] {
		ref, at := w.probing[0], w.probing[0]
		var client *http.Client
		client, at.URL = w.caller(ref.Ref)
		w.probes++
		go func() {
			ctx, cancel := context.WithTimeout(w.ctx, probeRequests*w.Timeout)
			defer cancel()
			result := &model.Probe{Liveness: model.NoAnswer, Response: offline(at.URL)}
			if !w.forbids(at.URL) {
				result = probe.Run(ctx, client, at)
			}
			w.post(func() {
				w.pending, w.probes = w.pending-1, w.probes-1
				w.memory.keepProbe(ref, result)
				w.emit(model.Probed{Ref: ref, Probe: result})
			})
		}()
	}
}

// search shows what a registry has answered so far, and gets the next page if one is wanted.
func (w *walk) search(pager registry.Pager) {
	w.emit(model.Searched{Endpoint: pager.Ref.URL, Search: &pager.Search})
	for _, page := range pager.Pages {
		w.expand(page, page.Content, 0)
	}
	if !pager.Pending {
		return
	}
	w.pending++
	client, url := w.caller(pager.Ref)
	go func() {
		next := w.nextPage(w.ctx, client, url, pager)
		w.post(func() {
			w.pending--
			w.memory.searches[next.Ref.URL] = next
			w.search(next)
		})
	}()
}

func (w *walk) nextPage(ctx context.Context, client *http.Client, url string, pager registry.Pager) registry.Pager {
	if w.forbids(url) {
		pager.Pending, pager.More, pager.Problem = false, false, offline("").Failure.Detail
		return pager
	}
	return pager.Next(ctx, client, url)
}

func offline(url string) *model.Response {
	return failed(url, model.Offline, "--offline forbids the network")
}

// Handshake asks the MCP server at an endpoint that the user named who it is and which tools it has.
func Handshake(ctx context.Context, t Target, o Options) *model.Probe {
	if t.Origin() == "" {
		return &model.Probe{Liveness: model.NoAnswer, Response: failed(t.Given, model.Unreachable, "it is not a URL")}
	}
	w := newWalk(t, o, nil)
	defer w.client.Close()
	ctx, cancel := context.WithTimeout(ctx, probeRequests*o.Timeout)
	defer cancel()
	client, url := w.caller(w.typed(t.URL))
	return probe.Run(ctx, client, model.ProbeRef{Ref: model.Ref{URL: url}, Protocol: model.MCP})
}
