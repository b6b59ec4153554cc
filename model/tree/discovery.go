package tree

import (
	"cmp"
	"slices"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/cause"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// Attempts lists what discovery has tried.
func (t *Tree) Attempts() (all []model.Attempt) {
	unfinished := "waiting"
	if t.Done {
		unfinished = "did not finish"
	}
	for i := range t.Lookups {
		l := &t.Lookups[i]
		if len(l.Leads) == 0 {
			all = append(all, model.Attempt{
				Route: l.Route, URL: l.URL, Pending: !l.Done && !t.Done, Detail: cmp.Or(l.Detail, unfinished),
				Document: l.Searched,
			})
		}
		for _, f := range t.Finds {
			if f.Lookup != l {
				continue
			}
			attempt := model.Attempt{
				Route: l.Route, URL: f.Ref.URL, Found: f.Found(), Detail: t.WhatCameBack(f), Evidence: f.Written,
				Document: f.Document,
			}
			if attempt.Detail == "" {
				attempt.Detail, attempt.Pending = unfinished, !t.Done
			}
			if f.Document != nil && f.Document.Path != "" {
				attempt.URL = f.Document.Path
			}
			if why := t.WhyNoEndpoint(); l.Route == model.Given && why != "" {
				attempt.Detail += "; as an MCP endpoint, " + why
			}
			if f.Found() && !f.Meant {
				attempt.Detail += "; not the one meant"
			}
			all = append(all, attempt)
		}
	}
	if card := t.EndpointCard; card != nil {
		all = append(all, model.Attempt{Route: model.Given, URL: card.URL, Found: true, Detail: card.Kind.Phrase()})
	}
	return all
}

// WhatCameBack describes the end of a lead in a few words, and returns "" if it has none yet.
func (t *Tree) WhatCameBack(f model.Find) string {
	d := f.Document
	switch {
	case f.Expect == doc.KindRegistry:
		return "a registry, " + notSearched
	case d == nil:
		return ""
	case f.IsEndpoint():
		return "an MCP endpoint, " + t.Endpoint.Endpoints()[0].Outcome()
	case f.Content != nil && f.Content.Catalog != nil:
		return "a catalog of " + text.Count(len(f.Content.Catalog.Entries), "entry") + viaRedirect(d)
	case f.Content != nil && f.Content.Syntax() != nil && !f.Content.Kind.IsDocument():
		return "invalid JSON" + viaRedirect(d)
	}
	if m := t.Causes.Explain(d, nil); m != nil {
		return m.Label + viaRedirect(d)
	}
	return cmp.Or(f.Content, d.Content).Phrase() + viaRedirect(d)
}

func viaRedirect(d *model.Document) string {
	if len(d.Hops()) == 0 {
		return ""
	}
	return ", at " + d.URL
}

// CatalogPaths returns the finds at which the target's catalog had to be.
func (t *Tree) CatalogPaths() (paths []model.Find) {
	for _, f := range t.Finds {
		given := f.Lookup.Route == model.Given && (t.Form == model.File || model.LooksLikeDocument(f.Ref.URL))
		if f.Meant && f.Document != nil && (given || f.Lookup.Route == model.WellKnown && f.Expect == doc.KindCatalog) {
			paths = append(paths, f)
		}
	}
	return paths
}

// Inconclusive returns why a path's answer leaves open whether a catalog is there, or nil.
func (t *Tree) Inconclusive(f model.Find) *cause.Miss {
	d := f.Document
	m := t.Causes.Explain(d, nil)
	if m == nil || m.RefusesGET || d.Absent() && t.Form != model.File || d.Failed(model.RedirectLoop) ||
		d.Failed(model.BadRedirect) {
		return nil
	}
	return m
}

// HasCatalog reports whether there is a root that makes up for the lack of any other.
func (t *Tree) HasCatalog() bool {
	return slices.ContainsFunc(t.Roots, func(r *Root) bool {
		return r.IsCatalog() || r.Lookup.Route == model.Given || r.Expect == doc.KindRegistry
	})
}

// Obstacle returns the first catalog path that gave no clear answer, if the walk has ended without a catalog.
func (t *Tree) Obstacle() (model.Find, *cause.Miss) {
	if t.Finished() && !t.HasCatalog() {
		for _, f := range t.CatalogPaths() {
			if m := t.Inconclusive(f); m != nil {
				return f, m
			}
		}
	}
	return model.Find{}, nil
}

// Unreachable reports whether nothing at all can be said about the target.
func (t *Tree) Unreachable() bool {
	f, m := t.Obstacle()
	return m != nil && len(t.Roots) == 0 && (m.Rule != rules.PrivateAddress || len(f.Document.Hops()) == 0)
}
