package fetch

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/judge"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/trust"
)

// walk is one pass over a site. All its state belongs to the goroutine in run;
// whatever is slow happens elsewhere and posts its result to the inbox.
type walk struct {
	Options
	ctx          context.Context
	target       Target
	client       *web.Client
	credentials  web.Credentials
	folder       *folder.Folder
	memory       *memory             // nil outside a session
	progress     func(*model.Report) // may be nil
	onlyCatalogs bool
	resumed      bool

	graph   model.Graph
	judge   judge.Judge
	changed bool // since the last report
	inbox   chan func()
	pending int // what the walk has to wait for, discovery aside

	discovery
	standIn
	exchanges    map[exchangeKey]*exchange
	starting     []*exchange
	headers      map[doc.MediaType]http.Header
	probing      []model.ProbeRef // queued
	probes       int              // running
	depths       map[expansion]int
	entries      int
	catalogs     int
	held, parsed atomic.Int64 // bytes and entries, counted where they are read
	large        chan struct{}
}

type expansion struct {
	content *doc.Content
	private bool
}

// newWalk prepares a walk. Without a client it gets one of its own, which the caller must close.
func newWalk(t Target, o Options, client *web.Client) *walk {
	if client == nil {
		client = web.New(o.Settings)
	}
	w := &walk{
		Options: o, target: t, client: client, credentials: o.credentials(t), judge: judge.Judge{Ignore: o.Ignore},
		inbox: make(chan func(), 64), large: make(chan struct{}, largeReads),
		exchanges: map[exchangeKey]*exchange{}, depths: map[expansion]int{}, headers: map[doc.MediaType]http.Header{},
	}
	if t.webRoot != "" {
		w.folder = folder.New(t.webRoot)
	}
	return w
}

// run walks until nothing is left to wait for, or ctx ends.
func (w *walk) run(ctx context.Context) *model.Report {
	var cancel context.CancelFunc
	w.ctx, cancel = context.WithCancel(ctx)
	defer cancel()
	w.open()
	w.serve()
	if w.Probe && ctx.Err() == nil {
		w.probeAll(w.judge.Report(&w.graph))
		w.serve()
	}
	w.exchanges, w.depths = nil, nil // room for the report
	w.emit(model.Ended{At: time.Now(), Interrupted: ctx.Err() != nil})
	return w.judge.Report(&w.graph)
}

// frame is the least time between two reports of progress.
const frame = 40 * time.Millisecond

func (w *walk) serve() {
	var due <-chan time.Time
	for wait := frame; ; {
		w.advance()
		w.resumeRequests()
		w.launch()
		w.launchProbes()
		if w.pending == 0 && w.looking == 0 {
			return
		}
		if w.progress != nil && w.changed && due == nil {
			due = time.After(wait)
		}
		select {
		case step := <-w.inbox:
			step()
		case <-w.grace:
			w.abandonDiscovery()
		case <-due:
			started := time.Now()
			w.progress(w.judge.Report(&w.graph))
			w.changed, due, wait = false, nil, max(frame, 4*time.Since(started)) // reporting takes a fifth of the time at most
		case <-w.ctx.Done():
			return
		}
	}
}

func (w *walk) emit(e model.Event) {
	w.graph.Apply(e)
	w.changed = true
}

// post hands a step to the walk's goroutine, unless the walk has ended.
func (w *walk) post(step func()) {
	if w.ctx.Err() != nil {
		return // what was cut off by the end is no fact about the site
	}
	select {
	case w.inbox <- step:
	case <-w.ctx.Done():
	}
}

// need loads a document that the walk has to wait for. then may be nil.
func (w *walk) need(ref model.Ref, want model.Want, then func(*model.Document)) {
	w.pending++
	w.load(ref, want, func(d *model.Document) {
		w.pending--
		if w.emit(model.Fetched{Ref: ref, Document: d}); then != nil {
			then(d)
		}
	})
}

// expand asks for everything that content, which stands in d, links to.
func (w *walk) expand(d *model.Document, c *doc.Content, depth int) {
	if c.Catalog == nil && c.Signatures == nil && c.Kind != doc.KindSkillIndex || depth > limits.CatalogDepth {
		return
	}
	// A catalog that turns out to be nearer to the root is gone through again, since the limit may have cut it short.
	key := expansion{c, d.Private}
	known, again := w.depths[key]
	if again && known <= depth {
		return
	}
	w.depths[key] = depth
	w.needKeys(d, c.Signatures...)
	for _, item := range c.Items {
		if item.Link != nil && item.Link.Digest != "" {
			if ref, ok := d.Link(item.Link.URL); ok {
				w.need(ref, model.WantSkill(item.Link), nil)
			}
		}
	}
	if c.Catalog == nil {
		return
	}
	for _, m := range c.Catalog.Manifests {
		w.needKeys(d, m.Signature)
	}
	for _, e := range c.Catalog.Entries {
		if (model.MayNest(e) || !again && !w.onlyCatalogs) && (again || w.admit(e)) {
			w.visit(d, e, depth+1)
		}
	}
}

// admit counts an entry against the limits of the walk.
func (w *walk) admit(e *doc.Entry) bool {
	if w.entries++; w.entries > limits.Entries {
		w.emit(model.Limited{Limit: errEntries.Detail})
		return false
	}
	if e.Inline == nil && e.Type.Kind() == doc.KindCatalog {
		if w.catalogs++; w.catalogs > limits.Catalogs {
			w.emit(model.Limited{Limit: errCatalogs.Detail})
			return false
		}
	}
	return true
}

func (w *walk) visit(in *model.Document, e *doc.Entry, depth int) {
	for _, m := range e.Manifests {
		w.needKeys(in, m.Signature)
	}
	open := func(d *model.Document, c *doc.Content) {
		if c != nil && (c.Catalog == nil || model.MayNest(e)) {
			w.expand(d, c, depth)
		}
	}
	if ref, fetchable := in.Target(e); fetchable && e.Type.Kind() != doc.KindRegistry {
		w.need(ref, model.WantEntry(e), func(d *model.Document) { open(d, d.Read(e.Type.Kind())) })
	} else if e.Inline != nil {
		open(in, e.Inline)
	}
}

func (w *walk) needKeys(in *model.Document, signatures ...*trust.Signature) {
	for _, s := range signatures {
		if s != nil && s.KeyURL != "" {
			w.need(model.Ref{URL: s.KeyURL, Private: in.Private}, model.WantKeys, nil)
		}
	}
}
