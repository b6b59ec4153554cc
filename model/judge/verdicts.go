package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/check"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/tree"
)

// reader is a client on whose behalf a verdict is given.
type reader struct {
	name, about string
	bit         rules.Readers
	looks       string // where it looks for a catalog
	finds       func(model.Find) bool
}

// atOrigin reports whether a find is at one of the origin's own well-known paths.
func atOrigin(f model.Find, path string) bool {
	return f.Lookup.Route == model.WellKnown && !f.Lookup.Below && strings.HasSuffix(f.Ref.URL, path)
}

func atAICatalogPath(f model.Find) bool { return atOrigin(f, model.AICatalogPath) }

var readers = []reader{
	{"ai-catalog", "a client of the AI Catalog specification", rules.AICatalog,
		`at ` + model.AICatalogPath + ` or behind rel="ai-catalog"`,
		func(f model.Find) bool { return atAICatalogPath(f) || f.Rel == "ai-catalog" }},
	{"ard", "a client of Agentic Resource Discovery 0.91", rules.ARD, "on any of ARD's routes",
		func(f model.Find) bool { return f.Lookup.Route != model.WellKnown || !f.Lookup.Below }},
	{"agent-ready", "an agent-readiness scanner", rules.AgentReady, "at " + model.AICatalogPath + " on the origin",
		atAICatalogPath},
}

// Readers names the verdicts.
func Readers() (names []string) {
	for _, r := range readers {
		names = append(names, r.name)
	}
	return names
}

func verdicts(t *tree.Tree) (all []model.Verdict) {
	for _, r := range readers {
		v := model.Verdict{Reader: r.name, About: r.about}
		v.Result, v.Reasons = r.verdict(t)
		all = append(all, v)
	}
	return all
}

var preference = []model.Result{model.Fail, model.Unknown, model.Pass}

func (r reader) verdict(t *tree.Tree) (best model.Result, reasons []string) {
	candidates := t.Roots
	if own := slices.IndexFunc(candidates, r.mustRead); own >= 0 {
		candidates = candidates[own : own+1]
	}
	for _, candidate := range candidates {
		if candidate.IsEndpoint() {
			return model.Unknown, []string{"An endpoint needs no catalog."}
		}
		if candidate.Lookup.Route == model.Given && !candidate.IsCatalog() {
			return model.Unknown, []string{"A lone document has no catalog."}
		}
		route := slices.IndexFunc(candidate.Routes, func(f model.Find) bool {
			return f.Lookup.Route == model.Given || r.finds(f)
		})
		if !candidate.IsCatalog() || route < 0 {
			continue
		}
		result, why := r.accepts(t, candidate)
		if result == model.Pass {
			why = []string{"It accepts " + candidate.Document.Name() + "."}
		}
		if slices.Index(preference, result) > slices.Index(preference, best) {
			best, reasons = result, why
		}
	}
	if best != "" {
		return best, reasons
	}
	if !t.Finished() {
		return model.Unknown, []string{"Discovery has not finished."}
	}
	for _, f := range t.CatalogPaths() {
		if m := t.Inconclusive(f); m != nil && (r.finds(f) || t.Unreachable()) {
			return model.Unknown, []string{f.Document.Asked + " could not be checked: " + m.Cause + "."}
		}
	}
	for _, l := range t.Lookups {
		might := model.Find{Lookup: &l}
		if l.Route == model.LinkHeader {
			might.Rel = "ai-catalog"
		}
		if d := l.Searched; d != nil && d.Unanswered() && r.finds(might) {
			return model.Unknown, []string{d.Asked + " could not be checked: " + t.Causes.Explain(d, nil).Cause + "."}
		}
	}
	reasons = []string{"There is no catalog " + r.looks + "."}
	if len(t.Roots) > 0 && t.Roots[0].IsCatalog() && t.Roots[0].Lookup.Below {
		reasons = append(reasons,
			"The one at "+t.Roots[0].Ref.URL+" lies below a path, where only a pointer from the origin would lead it.")
	}
	return model.Fail, reasons
}

// mustRead reports whether a root is the one at which the reader stops: ARD need not look past ard.json.
func (r reader) mustRead(root *tree.Root) bool {
	atARDPath := func(f model.Find) bool { return atOrigin(f, model.ARDPath) }
	return r.bit == rules.ARD && slices.ContainsFunc(root.Routes, atARDPath)
}

// accepts judges a root that the reader would find.
func (r reader) accepts(t *tree.Tree, candidate *tree.Root) (model.Result, []string) {
	d, c := candidate.Document, candidate.Content
	if tree.TooLarge(d, c) || c.SyntaxError().Rule == rules.OverLimit {
		return model.Unknown, []string{"The catalog is past a limit, and was not read."}
	}
	var objections tally
	objections.add(check.RootFaults(t, candidate), r.bit)
	objections.addEntries(c.Catalog, r.bit)
	reasons := objections.reasons(r.bit)
	if r.bit == rules.AgentReady && d.Path == "" && d.Type.Essence() != "application/json" &&
		c.Kind == doc.KindCatalog {
		reasons = append(reasons, "It is served "+check.ServedPhrase(d)+", and the scanner asks for application/json.")
	}
	switch {
	case len(reasons) > 0:
		return model.Fail, reasons
	case r.bit == rules.AgentReady && d.Path != "":
		return model.Unknown, []string{"The content is fine, and a file has no Content-Type or CORS header to judge."}
	}
	return model.Pass, nil
}

// tally folds faults of one sort into the first of them and a count.
type tally struct {
	first  []rules.Fault
	counts []int
}

func (t *tally) add(faults []rules.Fault, reader rules.Readers) {
	for _, fault := range faults {
		if fault.Breaks&reader == 0 {
			continue
		}
		alike := func(f rules.Fault) bool { return f.Rule == fault.Rule && f.Variant == fault.Variant }
		if i := slices.IndexFunc(t.first, alike); i >= 0 {
			t.counts[i]++
		} else {
			t.first, t.counts = append(t.first, fault), append(t.counts, 1)
		}
	}
}

// addEntries adds the faults of a catalog's entries, and of the catalogs that stand inline in them. c may be nil.
func (t *tally) addEntries(c *doc.Catalog, reader rules.Readers) {
	if c == nil {
		return
	}
	for _, e := range c.Entries {
		t.add(e.Faults, reader)
		if model.Nests(e, e.Inline()) && reader != rules.AgentReady { // a scanner opens none
			t.add(e.Inline().Faults, reader)
			t.addEntries(e.Inline().Catalog, reader)
		}
	}
}

func (t *tally) reasons(reader rules.Readers) (reasons []string) {
	for i, fault := range t.first {
		var where []string
		if reader != rules.AgentReady {
			where = append(where, (fault.Breaks & reader).Name())
		}
		if fault.At.Line > 0 {
			where = append(where, fmt.Sprint("line ", fault.At.Line))
		}
		reason := strings.TrimPrefix(strings.Join(where, ", ")+": "+fault.Message, ": ")
		if t.counts[i] > 1 {
			reason += fmt.Sprintf(" (and %d more like it)", t.counts[i]-1)
		}
		reasons = append(reasons, reason)
	}
	return reasons
}
