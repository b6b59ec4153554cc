package check

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/cause"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
)

// discovery judges the routes by which the catalog was, or was not, found.
func discovery(t *tree.Tree, out *Findings) {
	if !t.Finished() || t.Endpoint != nil {
		return
	}
	pointed := deadPointers(t, out)
	f, obstacle := t.Obstacle()
	switch {
	case t.HasCatalog():
		emptyPaths(t, out)
	case obstacle != nil:
		url := cmp.Or(f.Document.Path, f.Ref.URL)
		out.onSite(url, obstacleFault(t, f, url, obstacle))
	case !pointed:
		out.onSite(siteName(t), noCatalog(t))
	}
	if !t.Unreachable() {
		unseen(t, out)
	}
}

func siteName(t *tree.Tree) string { return cmp.Or(t.Path, t.URL) }

// deadPointers reports what was pointed at and is not there, and returns whether anything was.
func deadPointers(t *tree.Tree, out *Findings) (reported bool) {
	var done []string
	for _, f := range t.Finds {
		if !f.Meant || f.Found() || f.Document == nil || f.Lookup.Route.IsFixed() || slices.Contains(done, f.Ref.URL) {
			continue
		}
		foundSibling := func(other model.Find) bool { return other.Lookup == f.Lookup && other.Found() }
		if f.Guessed && (slices.ContainsFunc(t.Finds, foundSibling) || slices.Contains(done, f.Lookup.URL)) {
			continue
		}
		done = append(done, f.Ref.URL, f.Lookup.URL)
		m := t.Causes.Explain(f.Document, nil)
		if m == nil {
			m = cause.Dead("", "it is "+f.Document.Content.Phrase(),
				"Point at the catalog itself. If a catch-all route answered, deploy the file.")
		}
		if m.Rule == nil {
			continue
		}
		fault := m.Fault(f.At, f.Ref.URL)
		if m.State == model.Dead {
			fault = rules.DeadPointer.At(f.At, "dead pointer").Fixf("%s", m.Hint).
				Sayf("There is no catalog at %s, which is named by %s: %s.",
					f.Document.Asked, text.List(pointersTo(t, f.Ref.URL)), m.Cause)
		}
		out.record(&model.Finding{Fault: fault.In(f.Ref.URL), Document: f.Lookup.URL, In: f.In}, model.Terms{})
		reported = reported || fault.Severity == rules.Error
	}
	return reported
}

func pointersTo(t *tree.Tree, url string) (pointers []string) {
	for _, f := range t.Finds {
		if r := f.Lookup.Route; f.Ref.URL == url && !r.IsFixed() && !slices.Contains(pointers, r.Pointer()) {
			pointers = append(pointers, r.Pointer())
		}
	}
	return pointers
}

func obstacleFault(t *tree.Tree, f model.Find, url string, m *cause.Miss) rules.Fault {
	hint := cmp.Or(m.Hint, cause.CheckOurNetwork)
	switch {
	case m.Rule == rules.PrivateAddress && len(f.Document.Hops()) > 0:
		return m.Fault(f.At, url)
	case !t.Unreachable():
		return cause.KeptOut(m.Label, m.Cause, hint).Fault(f.At, url)
	case t.Form == model.Remote && !strings.ContainsAny(t.Target, ".:"):
		hint = "There is no file or folder of that name either. " + m.Hint
	}
	return rules.SiteUnreachable.Whole(m.Label).Sayf("%s could not be checked: %s.", t.Target, m.Cause).Fixf("%s", hint)
}

func noCatalog(t *tree.Tree) rules.Fault {
	var tried []string
	hint := "Publish one at " + model.AICatalogPath + "; `cardwalk new catalog` writes it."
	for _, f := range slices.Backward(t.CatalogPaths()) {
		d := f.Document
		tried = slices.Insert(tried, 0,
			fmt.Sprintf("%s (%s)", cmp.Or(d.Path, address.Path(d.Asked)), t.WhatCameBack(f)))
		likely := t.Causes.Likely(d, nil)
		switch {
		case !strings.HasSuffix(d.Asked, model.AICatalogPath) || f.Lookup.Below:
		case likely != "" && (d.Platform == model.GitHubPages || len(d.Hops()) > 0):
			hint += " If you have: " + likely
		case d.OK() && d.Content.Kind == doc.KindHTML:
			hint += " If you have, a catch-all route answers in its place: " +
				"check that the hidden folder .well-known was deployed."
		}
	}
	if i := slices.IndexFunc(t.Strays, func(s model.Stray) bool { return s.Kind == doc.KindCatalog }); i >= 0 {
		hint = "There is one at " + t.Strays[i].Path + ": move it to " +
			filepath.Join(t.Path, model.AICatalogPath) + "."
	}
	if len(t.WebRoots) > 0 {
		hint = "This looks like a project, not a web root. There is a .well-known in " + text.List(t.WebRoots) +
			": give that folder as the target."
	}
	others := "no header, tag, robots.txt line or DNS record points at one"
	if t.Form != model.Remote {
		others = "nothing in its home page or robots.txt points at one"
	}
	if why := t.WhyNoEndpoint(); why != "" {
		others += ". Tried as an MCP endpoint, " + why
	}
	return rules.NoCatalog.Whole("no catalog").
		Sayf("%s has no catalog: tried %s, and %s.", t.Target, text.List(tried), others).Fixf("%s", hint)
}

// emptyPaths reports the catalog paths that are empty although the site has something to show.
func emptyPaths(t *tree.Tree, out *Findings) {
	paths := t.CatalogPaths()
	for _, f := range paths {
		d := f.Document
		if f.Found() {
			continue
		}
		if f.Lookup.Route == model.Given {
			if m := t.Causes.Explain(d, nil); m != nil && m.Rule != nil {
				out.onSite(d.Asked, m.Fault(f.At, d.Asked))
			} else if m == nil && d.Content.Kind == doc.KindHTML {
				out.onSite(d.Asked, rules.HTMLResponse.Whole("HTML page, not JSON").
					Sayf("%s answers with an HTML page.", d.Asked).
					Fixf("A catch-all route probably answers for a file that is not there. Deploy the file."))
			}
			continue
		}
		served := slices.IndexFunc(paths, func(other model.Find) bool {
			return other.Found() && other.Lookup.Route == model.WellKnown && other.Lookup.Below == f.Lookup.Below
		})
		if served >= 0 && t.Inconclusive(f) == nil && paths[served].Content.Catalog != nil {
			in := paths[served].Document
			out.record(&model.Finding{Fault: singlePath(paths[served], f), Document: in.Name(), In: in}, model.Terms{})
		}
	}
}

func singlePath(served, absent model.Find) rules.Fault {
	fault := rules.SinglePath.Whole("one path only").
		Sayf("%s is served, and %s is not.", address.Path(served.Ref.URL), address.Path(absent.Ref.URL)).
		Fixf("Serve the same file at both, so that clients of either specification find it.")
	reader, verdict := rules.AICatalog, "ai-catalog"
	if strings.HasSuffix(absent.Ref.URL, model.ARDPath) {
		reader, verdict = rules.ARD, "ard"
	}
	for own := range served.Content.FaultsWithin {
		if own.Breaks&reader != 0 {
			return fault.And("The " + verdict + " verdict will then need this mended too: " + own.Message)
		}
	}
	if absent.Document.Absent() && absent.Document.Path != "" && served.Document.Path != "" {
		fault.Fix = &rules.Fix{CopyTo: absent.Document.Path}
	}
	return fault
}
