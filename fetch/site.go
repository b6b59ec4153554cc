// Package fetch walks a site: it finds the catalog, opens what that nests and links,
// and tells the model what it learns.
package fetch

import (
	"cmp"
	"context"
	"time"

	"github.com/cardwalk/cardwalk/fetch/body"
	"github.com/cardwalk/cardwalk/fetch/draft"
	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/fetch/loader"
	"github.com/cardwalk/cardwalk/fetch/record"
	"github.com/cardwalk/cardwalk/fetch/registry"
	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/limits"
)

// site is a target with all that outlives one walk of it.
type site struct {
	target  Target
	options Options
	client  *web.Client
	web     *web.Source
	ring    *signin.Ring
	tapes   record.Tapes
	memory  *folder.Memory // nil unless the site is recorded or replayed
	loader  *loader.Loader
	cancel  context.CancelFunc
	alone   bool // the client is its own, and is closed with it

	probes  *loader.Tasks[model.ProbeRef, *model.Probe]
	streams chan struct{}
	pages   *loader.Tasks[*registry.Pager, registry.Pager]
	// What a person has asked for, which every later walk shows too.
	probed   map[model.ProbeRef]bool
	searched map[string]*registry.Pager
}

// siteTerms are what sessions, calls and fixes need beyond a check.
type siteTerms struct {
	keep    body.Keep
	watcher *folder.Watcher
	drafts  *draft.Set   // that answer in place of their documents; may be nil
	ring    *signin.Ring // that its calls use too; may be nil
}

// openAlone is openSite for a target that shares its client with nothing.
func openAlone(ctx context.Context, t Target, o Options, terms siteTerms) *site {
	o = o.WithSecrets(t)
	s := openSite(ctx, t, o, web.New(o.Settings), terms)
	s.alone = true
	return s
}

// openSite connects a target to its sources. The site must be closed.
func openSite(ctx context.Context, t Target, o Options, client *web.Client, terms siteTerms) *site {
	t, o = o.shown(t), o.forTarget(t)
	s := &site{
		target: t, options: o, client: client, tapes: o.tapes(t),
		probed: map[model.ProbeRef]bool{}, searched: map[string]*registry.Pager{},
	}
	ctx, s.cancel = context.WithCancel(ctx)
	credentials := o.credentials(t)
	s.web = client.Source(credentials)
	s.ring = cmp.Or(terms.ring, o.ring(t, client))
	if t.recording != nil {
		s.restoreRequests(t.recording)
		credentials.Origin = t.recording.HeaderOrigin
	} else if o.Recorder != nil {
		s.memory = &folder.Memory{}
	}
	files := &folder.Source{Folder: s.folder(), Watcher: terms.watcher, Others: s.web, Secrets: o.Secrets}
	if t.Form == model.File {
		files.Named = folder.Named{URL: t.URL, Path: t.Path, Text: t.data, Problem: t.problem}
	}
	from := s.tapes.Source(files)
	if terms.drafts != nil {
		terms.drafts.Inner, from = from, terms.drafts
	}
	if o.KeepTexts || o.Recorder != nil {
		terms.keep = body.Bodies
	}
	s.loader = loader.New(ctx, loader.Config{
		Source: from, Resolve: s.tapes.Resolver(o.resolve), Now: time.Now,
		HeaderOrigin: credentials.Origin, Keep: terms.keep, Secrets: o.Secrets,
	})
	s.probes = loader.NewTasks[model.ProbeRef, *model.Probe](s.loader, limits.Probes)
	s.streams = make(chan struct{}, limits.Streams)
	s.pages = loader.NewTasks[*registry.Pager, registry.Pager](s.loader, 0)
	s.tellRecorder(s.about(), model.Ended{})
	return s
}

// folder returns the web root that the target's links are read from, or nil.
func (s *site) folder() *folder.Folder {
	if s.target.webRoot == "" {
		return nil
	}
	f := folder.New(s.target.webRoot)
	f.Memory = s.memory
	return f
}

// about describes a walk that starts now.
func (s *site) about() model.Site {
	t, o := s.target, s.options
	about := model.Site{
		Target: t.Given, URL: t.URL, Form: t.Form, Path: t.Path,
		HeaderOrigin: s.loader.HeaderOrigin, AllowPrivate: o.AllowPrivate, HasSecrets: o.Secrets.Any(),
		Started: s.loader.Now(),
	}
	if rec := t.recording; rec != nil {
		about.Started, about.HasSecrets, about.Recording = rec.Started, rec.HasSecrets, t.File
	}
	return about
}

// end describes a walk that ends now.
func (s *site) end(interrupted bool) model.Ended {
	if rec := s.target.recording; rec != nil {
		return model.Ended{At: cmp.Or(rec.Ended, rec.Started), Interrupted: interrupted || rec.Interrupted}
	}
	return model.Ended{At: s.loader.Now(), Interrupted: interrupted}
}

// close ends the requests in flight, and lets go of the responses.
func (s *site) close() {
	s.cancel()
	s.ring.AwaitRefresh()
	s.loader.Release()
	if s.alone {
		s.client.Close()
	}
}
