package fetch

import (
	"crypto/rand"
	"io"
	"slices"
	"time"

	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/fetch/record"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
)

// readRecording returns the target that a recording stands for.
// Its names are only ever shown: no file is opened by them.
func readRecording(given, path string, from io.Reader) Target {
	rec, err := record.Read(from)
	if err != nil {
		return Target{Given: given, Form: model.File, Path: path, URL: folder.Base + "-", problem: err}
	}
	t := Target{
		Given: rec.Target, Form: model.Form(slices.Index(record.Forms, rec.Form)), URL: rec.URL,
		Path: rec.Path, File: given, webRoot: rec.WebRoot, server: rec.Server, standIn: rec.StandIn, recording: rec,
	}
	if rec.Text {
		t.data = []byte{}
	}
	return t
}

// forTarget returns the options on which a recording was made, as far as they shape a walk, and else o.
func (o Options) forTarget(t Target) Options {
	rec := t.recording
	if rec == nil {
		return o
	}
	o.Origin, o.AllowPrivate, o.Offline = rec.Origin, rec.AllowPrivate, rec.Offline
	o.Probe = o.Probe || rec.Probe
	o.Header, o.SignIns, o.Remaps, o.Distrust = nil, nil, nil, false
	for _, r := range rec.Remaps {
		o.Remaps = append(o.Remaps, web.Remap(r))
	}
	if rec.HasSecrets || rec.SignedIn {
		o.Secrets = o.Secrets.With(rand.Text()) // for those who ask whether there were any
	}
	return o
}

// tapes returns what is put between a target's walks and the world.
func (o Options) tapes(t Target) (all record.Tapes) {
	if t.recording != nil {
		all = append(all, t.recording.Play(o.Paced))
	}
	if o.Recorder != nil {
		all = append(all, o.Recorder)
	}
	return all
}

// restoreRequests takes up what a person had asked for when a recording was made.
func (s *site) restoreRequests(rec *record.Recording) {
	s.memory = rec.Folder()
	for _, p := range rec.Probed {
		at := model.Ref{URL: p.URL, Private: p.Private}
		ref := model.ProbeRef{Ref: at, Protocol: p.Protocol, Either: p.Either, Legacy: p.Legacy, Tenant: p.Tenant}
		s.probed[ref] = true
	}
	for _, made := range rec.Searched {
		pager := newPager(model.Ref{URL: made.URL, Private: made.Private}, made.Query)
		pager.Least = made.Pages
		s.searched[made.URL] = pager
	}
}

// tellRecorder says how far a walk has come.
func (s *site) tellRecorder(about model.Site, end model.Ended) {
	t, o := s.target, s.options
	if o.Recorder == nil {
		return
	}
	walk := record.Walk{
		Target: t.Given, URL: t.URL, Form: record.Forms[t.Form], Path: t.Path, WebRoot: t.webRoot, Server: t.server,
		StandIn: t.standIn, Text: t.data != nil,
		Origin: o.Origin, HeaderOrigin: about.HeaderOrigin, AllowPrivate: o.AllowPrivate, Offline: o.Offline,
		Probe: o.Probe, HasSecrets: about.HasSecrets,
		Started: about.Started, Ended: end.At, Interrupted: end.Interrupted,
	}
	for _, r := range o.Remaps {
		walk.Remaps = append(walk.Remaps, record.Remap(r))
	}
	for p := range s.probed {
		walk.Probed = append(walk.Probed, record.Probed{
			URL: p.URL, Private: p.Private, Protocol: p.Protocol, Either: p.Either, Legacy: p.Legacy, Tenant: p.Tenant,
		})
	}
	for _, p := range s.searched {
		walk.Searched = append(walk.Searched, record.Searched{
			URL: p.Ref.URL, Private: p.Ref.Private, Query: o.Secrets.Text(p.Query, ""), Pages: len(p.Pages),
		})
	}
	o.Recorder.Note(walk, s.memory, o.Secrets)
}

// Recorded returns when the target was recorded, and zero if it is no recording.
func (t Target) Recorded() (at time.Time) {
	if t.recording != nil {
		at = t.recording.Started
	}
	return at
}
