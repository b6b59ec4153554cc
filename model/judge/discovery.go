package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

func (s *session) siteName() string { return cmp.Or(s.Path, s.URL) }

func (s *session) judgeDiscovery() {
	s.listAttempts()
	s.compareRoots()
	if s.report.Done && !s.Ended.Interrupted {
		pointed := s.judgePointers()
		s.judgeAbsence(pointed)
		s.judgeUnseen()
	}
}

func (s *session) listAttempts() {
	unfinished := "waiting"
	if s.report.Done {
		unfinished = "did not finish"
	}
	for i := range s.Lookups {
		l := &s.Lookups[i]
		if len(l.Leads) == 0 {
			s.report.Discovery = append(s.report.Discovery, model.Attempt{Route: l.Route, URL: l.URL, Pending: !l.Done && !s.report.Done, Detail: cmp.Or(l.Detail, unfinished)})
		}
		for _, f := range s.finds {
			if f.Lookup != l {
				continue
			}
			attempt := model.Attempt{Route: l.Route, URL: f.Ref.URL, Found: f.Found(), Detail: s.whatCameBack(f)}
			if attempt.Detail == "" {
				attempt.Detail, attempt.Pending = unfinished, !s.report.Done
			}
			if f.Document != nil && f.Document.Path != "" {
				attempt.URL = f.Document.Path
			}
			if f.Found() && !f.Meant {
				attempt.Detail += "; not the one meant"
			}
			s.report.Discovery = append(s.report.Discovery, attempt)
		}
	}
}

// whatCameBack describes the end of a lead in a few words, and returns "" if it has none yet.
func (s *session) whatCameBack(f model.Find) string {
	d := f.Document
	switch {
	case f.Expect == doc.KindRegistry:
		return "a registry, " + notSearched
	case d == nil:
		return ""
	case f.Content != nil && f.Content.Catalog != nil:
		return "a catalog of " + text.Count(len(f.Content.Catalog.Entries), "entry") + viaRedirect(d)
	case f.Content != nil && f.Content.Syntax != nil:
		return "invalid JSON" + viaRedirect(d)
	}
	if m := s.diagnose(d, nil); m != nil {
		return m.label + viaRedirect(d)
	}
	return d.Content.Phrase() + viaRedirect(d)
}

func viaRedirect(d *model.Document) string {
	if len(d.Hops) == 0 {
		return ""
	}
	return ", at " + d.URL
}

// judgePointers reports what was pointed at and is not there, and returns whether anything was.
func (s *session) judgePointers() (reported bool) {
	var done []string
	for _, f := range s.finds {
		route := f.Lookup.Route
		sibling := func(other model.Find) bool { return other.Lookup == f.Lookup && other.Found() }
		if !f.Meant || f.Found() || f.Document == nil || route == model.WellKnown || route == model.Given || slices.Contains(done, f.Ref.URL) ||
			f.Guessed && (slices.ContainsFunc(s.finds, sibling) || slices.Contains(done, f.Lookup.URL)) {
			continue
		}
		done = append(done, f.Ref.URL, f.Lookup.URL)
		var pointers []string
		for _, other := range s.finds {
			if r := other.Lookup.Route; other.Ref.URL == f.Ref.URL && r != model.WellKnown && r != model.Given && !slices.Contains(pointers, r.Pointer()) {
				pointers = append(pointers, r.Pointer())
			}
		}
		m := s.explain(f.Document, nil)
		if m == nil {
			m = dead("", "it is "+f.Document.Content.Phrase(), "Point at the catalog itself. If a catch-all route answered, deploy the file.")
		}
		if m.rule == nil {
			continue
		}
		fault := m.fault(f.At, f.Ref.URL)
		if m.state == model.Dead {
			fault = rules.DeadPointer.At(f.At, "dead pointer").Fixf("%s", m.hint).
				Sayf("There is no catalog at %s, which is named by %s: %s.", f.Document.Asked, text.List(pointers), m.cause)
		}
		s.record(&model.Finding{Fault: fault, Document: f.Lookup.URL, In: f.In}, terms{})
		reported = reported || fault.Severity == rules.Error
	}
	return reported
}

// catalogPaths returns the finds at which the target's catalog had to be.
func (s *session) catalogPaths() (paths []model.Find) {
	for _, f := range s.finds {
		given := f.Lookup.Route == model.Given && (s.Form == model.File || model.LooksLikeDocument(f.Ref.URL))
		if f.Meant && f.Document != nil && (given || f.Lookup.Route == model.WellKnown && f.Expect == doc.KindCatalog) {
			paths = append(paths, f)
		}
	}
	return paths
}

// inconclusive returns why a path's answer leaves open whether a catalog is there, or nil.
func (s *session) inconclusive(f model.Find) *miss {
	d := f.Document
	m := s.diagnose(d, nil)
	if m == nil || m.refusesGET || d.Absent() && s.Form != model.File || d.Failed(model.RedirectLoop) || d.Failed(model.BadRedirect) {
		return nil
	}
	return m
}

func (s *session) judgeAbsence(pointed bool) {
	paths := s.catalogPaths()
	if slices.ContainsFunc(s.roots, func(r *root) bool {
		return r.IsCatalog() || r.Lookup.Route == model.Given || r.Expect == doc.KindRegistry
	}) {
		s.judgePaths(paths)
		return
	}
	for _, f := range paths {
		m := s.inconclusive(f)
		if m == nil {
			continue
		}
		url := cmp.Or(f.Document.Path, f.Ref.URL)
		if m.rule == rules.PrivateAddress && len(f.Document.Hops) > 0 {
			s.addToSite(url, m.fault(f.At, url))
			return
		}
		if len(s.roots) > 0 {
			s.addToSite(url, keptOut(m.label, m.cause, cmp.Or(m.hint, checkOurNetwork)).fault(f.At, url))
			return
		}
		if s.Form == model.Remote && !strings.ContainsAny(s.Target, ".:") {
			m.hint = "There is no file or folder of that name either. " + m.hint
		}
		s.report.Unreachable = true
		s.addToSite(url, rules.SiteUnreachable.Whole(m.label).
			Sayf("%s could not be checked: %s.", s.Target, m.cause).Fixf("%s", cmp.Or(m.hint, checkOurNetwork)))
		return
	}
	if !pointed {
		s.addToSite(s.siteName(), s.noCatalog(paths))
	}
}

func (s *session) noCatalog(paths []model.Find) rules.Fault {
	var tried []string
	hint := "Publish one at " + model.AICatalogPath + "; `cardwalk new catalog` writes it."
	for _, f := range slices.Backward(paths) {
		d := f.Document
		tried = slices.Insert(tried, 0, fmt.Sprintf("%s (%s)", cmp.Or(d.Path, address.Path(d.Asked)), s.whatCameBack(f)))
		cause := s.likelyCause(d, nil)
		switch {
		case !strings.HasSuffix(d.Asked, model.AICatalogPath) || f.Lookup.Below:
		case cause != "" && (d.Platform == model.GitHubPages || len(d.Hops) > 0):
			hint += " If you have: " + cause
		case d.OK() && d.Content.Kind == doc.KindHTML:
			hint += " If you have, a catch-all route answers in its place: check that the hidden folder .well-known was deployed."
		}
	}
	if len(s.WebRoots) > 0 {
		hint = "This looks like a project, not a web root. There is a .well-known in " + text.List(s.WebRoots) + ": give that folder as the target."
	}
	others := "no header, tag, robots.txt line or DNS record points at one"
	if s.Form != model.Remote {
		others = "nothing in its home page or robots.txt points at one"
	}
	return rules.NoCatalog.Whole("no catalog").Sayf("%s has no catalog: tried %s, and %s.", s.Target, text.List(tried), others).Fixf("%s", hint)
}

// judgePaths reports the catalog paths that are empty although the site has something to show.
func (s *session) judgePaths(paths []model.Find) {
	for i, f := range paths {
		d := f.Document
		if f.Found() {
			continue
		}
		if f.Lookup.Route == model.Given {
			if m := s.explain(d, nil); m != nil && m.rule != nil {
				s.addToSite(d.Asked, m.fault(f.At, d.Asked))
			} else if m == nil && d.Content.Kind == doc.KindHTML {
				s.addToSite(d.Asked, rules.HTMLResponse.Whole("HTML page, not JSON").
					Sayf("%s answers with an HTML page.", d.Asked).Fixf("A catch-all route probably answers for a file that is not there. Deploy the file."))
			}
			continue
		}
		served := slices.IndexFunc(paths, func(other model.Find) bool {
			return other.Found() && other.Lookup.Route == model.WellKnown && other.Lookup.Below == paths[i].Lookup.Below
		})
		if served >= 0 && s.inconclusive(f) == nil {
			s.addToSite(paths[served].Document.Name(), rules.SinglePath.Whole("one path only").
				Sayf("%s is served, and %s is not.", address.Path(paths[served].Ref.URL), address.Path(f.Ref.URL)).
				Fixf("Serve the same file at both, so that clients of either specification find it."))
		}
	}
}

// compareRoots reports each root catalog that lists something else than the first.
func (s *session) compareRoots() {
	var first *root
	for _, r := range s.roots {
		switch {
		case r.twin || r.Content == nil || r.Content.Catalog == nil:
		case first == nil:
			first = r
		default:
			s.compare(first, r)
		}
	}
}

func (s *session) compare(first, r *root) {
	var clauses []string
	for _, pair := range [][2]*root{{r, first}, {first, r}} {
		// A page carries the entries that concern it, not all of them.
		if only := onlyIn(pair[0].Content.Catalog, pair[1].Content.Catalog); len(only) > 0 && pair[1].InPage == nil {
			clauses = append(clauses, "only "+pair[0].Document.Name()+" lists "+text.List(only))
		}
	}
	fault := rules.CatalogsDiffer.At(start, "differs from the other catalog").Fixf("Generate both from one source, or serve the same file at both.")
	switch {
	case len(clauses) > 0:
		s.add(r.node, r.Document, terms{}, fault.Sayf("The root catalogs differ: %s.", strings.Join(clauses, "; ")))
	case r.InPage == nil:
		s.add(r.node, r.Document, terms{}, fault.As(rules.Note).Sayf("It lists the same identifiers as %s, but not with the same links.", first.Document.Name()))
	}
}

func onlyIn(a, b *doc.Catalog) (identifiers []string) {
	listed := map[string]bool{}
	for _, e := range b.Entries {
		listed[e.Identifier] = true
	}
	for _, e := range a.Entries {
		if !listed[e.Identifier] {
			listed[e.Identifier] = true
			identifiers = append(identifiers, e.Identifier)
		}
	}
	return identifiers
}

func (s *session) judgeWalk() {
	if limit := s.Limit; limit != "" || len(s.report.Nodes)-len(s.report.Roots) >= limits.Entries {
		s.addToSite(s.siteName(), rules.OverLimit.Whole("over the limit").
			Sayf("The walk reached its limit of %s, and left the rest unasked.", cmp.Or(limit, text.Count(limits.Entries, "entry"))).
			Fixf("Check the nested catalogs one at a time, and that none of them generates catalogs without end."))
	}
	if s.ourOwn != nil && !s.report.Unreachable {
		s.addToSite(s.siteName(), rules.Unverified.Whole("our network failed").
			Sayf("Some documents could not be asked for, through no fault of the site: %s.", s.ourOwn.Detail).Fixf("%s", checkOurNetwork))
	}
}
