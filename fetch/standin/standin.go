// Package standin lets a folder or a development server answer for a public origin.
package standin

import (
	"cmp"
	"strings"

	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/fetch/loader"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
)

// Config describes the target.
type Config struct {
	URL      string
	Form     model.Form
	Folder   *folder.Folder // that links are read from; may be nil
	Server   string         // or the development server, if that is not the target itself
	Origin   string         // as the user gave it
	Infer    bool           // the origin, if none was given
	Draft    bool           // the target is a text that is to become the site's catalog
	Distrust bool           // the target is held to the rules for a public document's links
	// Remapped reports whether the user has sent a URL elsewhere, which then answers for it.
	Remapped func(url string) bool
}

// StandIn wraps a loader for one walk. For a remote target it changes nothing.
type StandIn struct {
	Config
	loader        *loader.Loader
	graph         *model.Graph
	local, public string // prefixes that end in "/"; public is "" if there is none
	decided       bool
}

// New returns the stand-in that a target is, and tells graph its origin if that is known.
func New(config Config, l *loader.Loader, graph *model.Graph) *StandIn {
	s := &StandIn{Config: config, loader: l, graph: graph, decided: !config.Infer}
	s.local = cmp.Or(s.Server, address.Origin(s.URL)+"/")
	if s.Form != model.Remote && s.Origin != "" {
		// A development server's prefix is known only once its catalog is found.
		s.public, s.decided = s.Origin, s.Form != model.DevServer
		graph.Apply(model.StoodIn{Origin: s.Origin, From: "--origin"})
	}
	return s
}

// Decided reports whether it is settled which URLs the stand-in answers for.
func (s *StandIn) Decided() bool { return s.decided }

// typed returns the reference to a URL that the user's choice of target stands behind.
func (s *StandIn) typed(url string) model.Ref { return model.Ref{URL: url, Private: !s.Distrust} }

// Load gets a linked document: from the stand-in if that answers for it, else from the live site.
func (s *StandIn) Load(ref model.Ref, want model.Want, then func(*model.Document)) {
	if s.Form == model.Remote {
		s.loader.Load(ref, want, then)
		return
	}
	local, mapped := s.toLocal(ref.URL)
	if !mapped || folder.Holds(local) && s.Folder == nil {
		s.loader.Load(ref, want, func(d *model.Document) {
			s.Place(d)
			then(d)
		})
		return
	}
	s.loader.LoadAs(ref.URL, s.typed(local), want, func(here *model.Document) {
		s.Place(here)
		catchAll := here.OK() && here.Path == "" && here.Content.Kind == doc.KindHTML && want.Type.Format() != doc.HTML
		if !here.Absent() && !catchAll {
			then(here)
			return
		}
		s.loader.Load(model.Ref{URL: ref.URL}, want, func(live *model.Document) {
			if catchAll && (!live.OK() || live.Content.Kind == doc.KindHTML) {
				then(here)
				return
			}
			detour := live.Detour.Edit()
			detour.Lacked, detour.MovedTo, detour.MovedURL = here.Response, here.MovedTo(), here.MovedURL()
			then(live)
		})
	})
}

// Place notes that a document is a local one, and where it will be once it is deployed.
func (s *StandIn) Place(d *model.Document) {
	rest, under := strings.CutPrefix(d.URL, s.local)
	d.Local = under && s.Form != model.Remote
	if !d.Local || d.Path == "" {
		return
	}
	switch {
	case s.Draft && d.URL == s.URL && s.public != "":
		d.Base = s.public + model.AICatalogPath[1:]
	case s.public != "":
		d.Base = s.public + rest
	case s.Folder == nil:
		d.Base = ""
	}
	if d.Absent() && s.Folder != nil && d.Asked != s.URL && !isDiscoveryPath(d.Asked) {
		if name := s.Folder.Moved(d.URL); name != "" {
			detour := d.Detour.Get()
			detour.MovedTo = s.Folder.Path(name)
			detour.MovedURL = s.public + strings.TrimPrefix(folder.URL(name), folder.Base)
			d.Detour.Set(detour)
		}
	}
}

// isDiscoveryPath spares a sound folder the search for files that were only guessed at.
func isDiscoveryPath(url string) bool {
	return url == folder.Base+"robots.txt" || strings.HasPrefix(url, folder.Base+".well-known/")
}

func (s *StandIn) toLocal(url string) (string, bool) {
	rest, under := strings.CutPrefix(url, s.public)
	if !under || s.public == "" || s.Remapped(url) {
		return "", false
	}
	return s.local + rest, true
}

// Pointer returns where the stand-in holds what a pointer names. Discovery never asks the live site.
func (s *StandIn) Pointer(ref model.Ref) model.Ref {
	if local, ok := s.toLocal(ref.URL); ok {
		return s.typed(local)
	}
	public := address.IsWeb(ref.URL) && address.ScopeOfURL(ref.URL) == address.Public
	if public && !s.decided && !s.Remapped(ref.URL) {
		return s.typed(s.local + strings.TrimPrefix(address.Path(ref.URL), "/"))
	}
	return ref
}

// Endpoint returns where a running server is asked: at the development server, if that answers for it.
func (s *StandIn) Endpoint(ref model.Ref) model.Ref {
	if local, ok := s.toLocal(ref.URL); ok && s.Form == model.DevServer {
		return s.typed(local)
	}
	return ref
}
