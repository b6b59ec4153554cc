package fetch

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/fetch/pointers"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

type wellKnownPath struct {
	path string
	kind doc.Kind
}

var wellKnownPaths = []wellKnownPath{
	{model.AICatalogPath, doc.KindCatalog},
	{model.ARDPath, doc.KindCatalog},
	{"/.well-known/mcp-server-card.json", doc.KindServerCard},
	{"/.well-known/mcp/server-card.json", doc.KindServerCard},
	{"/.well-known/mcp.json", doc.KindServerCard},
	{"/.well-known/agent-card.json", doc.KindAgentCard},
	{"/.well-known/agent.json", doc.KindAgentCard},
}

// discovery is the state of the search for root documents.
type discovery struct {
	planned   []model.Lookup
	further   []func() // look-ups that have yet to start
	looking   int
	news      bool // something came in that may change the roots
	grace     <-chan time.Time
	abandoned bool
}

// open plans every look-up, and starts those at fixed URLs.
func (w *walk) open() {
	t := w.target
	root := address.Origin(t.URL) + "/"
	if t.Form == model.File || t.URL != root {
		w.planPath(model.Given, t.URL, cmp.Or(t.expect, expectedAt(address.Path(t.URL)), doc.KindCatalog), false)
	}
	if t.Form != model.File {
		for _, prefix := range slices.Compact([]string{t.Prefix(), root}) {
			for _, known := range wellKnownPaths {
				w.planPath(model.WellKnown, prefix+known.path[1:], known.kind, prefix != root)
			}
		}
		if t.URL != root && !model.LooksLikeDocument(t.URL) {
			w.planPage(t.URL, true)
		}
		w.planPage(root, false)
		w.planRobots(root + "robots.txt")
	}
	if _, err := netip.ParseAddr(address.Host(t.URL)); t.Form == model.Remote && err != nil && !w.Offline {
		for _, question := range pointers.Questions(address.Host(t.URL)) {
			w.planDNS(question)
		}
	}
	site := model.Site{Target: t.Given, URL: t.URL, Form: t.Form, Path: t.Path, HeaderOrigin: w.credentials.Origin, AllowPrivate: w.AllowPrivate, Started: time.Now()}
	if t.Form == model.Folder {
		site.WebRoots = w.folder.WebRoots()
	}
	w.emit(model.Opened{Site: site, Lookups: w.planned})
	w.presetStandIn()
	w.news = true
	if given := w.planned[0]; given.Route == model.Given && model.LooksLikeDocument(given.URL) {
		// It is very likely the catalog itself, and then nothing else need be asked.
		w.look(given.Leads[0].Ref, wantFor(given.Leads[0]), func(*model.Document) { w.followPlanned() })
	} else {
		w.followPlanned()
	}
}

func (w *walk) followPlanned() {
	if slices.ContainsFunc(w.graph.Finds(), isGivenRoot) {
		return
	}
	for _, l := range w.planned {
		if l.Route == model.Given || l.Route == model.WellKnown {
			w.followLeads(l.Leads)
		}
	}
	if w.decided {
		w.lookFurther()
	}
}

func isGivenRoot(f model.Find) bool { return f.Lookup.Route == model.Given && f.Found() }

func (w *walk) lookFurther() {
	further := w.further
	w.further = nil
	for _, start := range further {
		start()
	}
}

func (w *walk) plan(l model.Lookup) int {
	w.planned = append(w.planned, l)
	return len(w.planned) - 1
}

// typed returns the reference to a URL that the user's choice of target stands behind.
func (w *walk) typed(url string) model.Ref { return model.Ref{URL: url, Private: !w.Distrust} }

// expectedAt returns the kind that a well-known path declares, and "" for any other path.
func expectedAt(path string) doc.Kind {
	for _, known := range wellKnownPaths {
		if strings.HasSuffix(path, known.path) {
			return known.kind
		}
	}
	return ""
}

func (w *walk) planPath(route model.Route, url string, expect doc.Kind, below bool) {
	lead := model.Lead{Ref: w.typed(url), Expect: expect, Guessed: route == model.WellKnown}
	w.plan(model.Lookup{Route: route, URL: url, Below: below, Done: true, Leads: []model.Lead{lead}})
}

func (w *walk) planDNS(q pointers.Question) {
	index := w.plan(model.Lookup{Route: q.Route, URL: q.Name})
	answered := func(answer pointers.Answer) {
		var leads []model.Lead
		for _, url := range answer.URLs {
			lead, ok := w.lead(pointers.Pointer{URL: url}, w.target.URL, false)
			if address.Origin(lead.Ref.URL) == w.target.Origin() {
				lead.Ref = w.typed(lead.Ref.URL)
			}
			switch {
			case !ok:
			case q.Registry:
				leads = append(leads, model.Lead{Ref: lead.Ref, Expect: doc.KindRegistry})
			case q.Route == model.DNSTXT:
				leads = append(leads, lead)
			default: // the record names only a host
				for _, path := range []string{model.ARDPath, model.AICatalogPath} {
					lead.Ref.URL, lead.Guessed = address.Origin(lead.Ref.URL)+path, true
					leads = append(leads, lead)
				}
			}
		}
		w.looked(index, cmp.Or(answer.Problem, "no record"), leads)
	}
	w.further = append(w.further, func() {
		if answer, known := w.memory.answer(q); known {
			answered(answer)
			return
		}
		w.looking++
		go func() {
			ctx, cancel := context.WithTimeout(w.ctx, w.Timeout)
			defer cancel()
			answer := q.Ask(ctx, w.Network)
			w.post(func() {
				if !w.abandoned {
					w.looking--
					w.memory.keepAnswer(q, answer)
					answered(answer)
				}
			})
		}()
	})
}

// lead turns a pointer in the document at base into a lead.
func (w *walk) lead(p pointers.Pointer, base string, private bool) (model.Lead, bool) {
	url, err := address.Resolve(base, p.URL)
	lead := model.Lead{Ref: model.Ref{URL: url, Private: private}, Expect: doc.KindCatalog, Rel: p.Rel}
	lead.At.Position = p.At
	if local, ok := w.localPointer(url); ok {
		lead.Ref = w.typed(local)
	}
	return lead, err == nil
}

func (w *walk) looked(index int, otherwise string, leads []model.Lead) {
	leads = leads[:min(len(leads), limits.Pointers)]
	w.emit(model.Looked{Index: index, Detail: otherwise, Leads: leads})
	w.news = true
	w.followLeads(leads)
}

func wantFor(lead model.Lead) model.Want {
	return model.WantType(doc.MediaType(lead.Expect.MediaType()))
}

func (w *walk) followLeads(leads []model.Lead) {
	for _, lead := range leads {
		if lead.InPage == nil && lead.Expect != doc.KindRegistry {
			want := wantFor(lead)
			if lead.Ref.URL == w.target.URL && !model.LooksLikeDocument(lead.Ref.URL) {
				want = want.With(wantPage) // it may be a page
			}
			w.look(lead.Ref, want, nil)
		}
	}
}

// look loads a document that the walk waits for only until discovery is abandoned. then may be nil.
func (w *walk) look(ref model.Ref, want model.Want, then func(*model.Document)) {
	if w.abandoned {
		return
	}
	w.looking++
	w.follow(ref, want, func(d *model.Document) {
		if w.abandoned {
			return
		}
		w.looking--
		w.news = true
		w.place(d)
		if w.emit(model.Fetched{Ref: ref, Document: d}); then != nil {
			then(d)
		}
	})
}

// advance starts the walk at each root as soon as it is known to be one.
func (w *walk) advance() {
	for w.news {
		w.news = false
		finds := w.graph.Finds()
		if !w.decideStandIn(finds) {
			continue
		}
		if slices.ContainsFunc(finds, isGivenRoot) {
			w.looking, w.abandoned = 0, true
			w.emit(model.Settled{})
		}
		for _, f := range finds {
			if f.Meant && f.Content != nil {
				w.expand(f.Document, f.Content, 0)
			}
			if f.IsCatalog() && w.grace == nil && !w.abandoned {
				w.grace = time.After(limits.DiscoveryGrace)
				if w.memory != nil && w.memory.slowDiscovery {
					w.grace = time.After(frame)
				}
			}
		}
	}
}

// abandonDiscovery stops waiting for the routes that have not answered.
func (w *walk) abandonDiscovery() {
	if w.abandoned || w.looking == 0 {
		return
	}
	w.looking, w.abandoned, w.news = 0, true, true
	for _, f := range w.graph.Finds() {
		if f.Document == nil && f.Expect != doc.KindRegistry {
			w.emit(model.Fetched{Ref: f.Ref, Document: &model.Document{Asked: f.Ref.URL, Response: failed(f.Ref.URL, model.Unfinished, "it did not finish")}})
		}
	}
	w.memory.noteSlowDiscovery()
}
