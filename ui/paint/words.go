package paint

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// RoleOf returns the colour of a severity. A stranger's faults are toned down.
func RoleOf(severity rules.Severity, external bool) Role {
	switch {
	case external || severity < rules.Warning:
		return Faint
	case severity == rules.Warning:
		return Warning
	}
	return Error
}

// Sign returns the glyph of a severity.
func Sign(severity rules.Severity, external bool) Span {
	return RoleOf(severity, external).Of([...]string{rules.Note: "·", rules.Warning: "▲", rules.Error: "✗"}[severity])
}

// Fault returns some words behind the sign of a severity, and in its colour.
func Fault(severity rules.Severity, external bool, words string) Line {
	return Line{Sign(severity, external), RoleOf(severity, external).Of(" " + words)}
}

// Glyph says in one column how a node stands, counting what lies below it.
func Glyph(n *model.Node) Span {
	own := n.Problem()
	switch {
	case own != nil && own.Severity == rules.Error:
		return Sign(own.Severity, own.External)
	case n.Below().Errors > 0:
		return Sign(rules.Error, false)
	case n.Cycle:
		return Warning.Of("↺")
	case n.State == model.Unverified:
		return RoleOf(rules.Warning, n.External).Of("?")
	case own != nil:
		return Sign(own.Severity, own.External)
	case n.Below().Warnings > 0:
		return Sign(rules.Warning, false)
	case n.State == model.OK:
		return Good.Of("✓")
	}
	return Faint.Of("–")
}

// Status says in a few words what a node holds, and what is wrong with it. An error comes first, and a warning last.
func Status(n *model.Node) (status Line) {
	add := func(parts ...Span) {
		if (Line(parts)).Width() == 0 {
			return
		}
		if len(status) > 0 {
			status = append(status, Faint.Of(" · "))
		}
		status = append(status, parts...)
	}
	var fault Line
	own := n.Problem()
	if own != nil {
		fault = RoleOf(own.Severity, own.External).Line(own.Label)
		problems := sort.Search(len(n.Findings), func(i int) bool { return n.Findings[i].Severity < rules.Warning })
		if problems > 1 {
			fault = append(fault, Faint.Of(fmt.Sprintf(" +%d", problems-1)))
		}
	}
	if own != nil && own.Severity == rules.Error {
		add(fault...)
		fault = nil
	}
	if own == nil || n.State == model.OK {
		add(Faint.Of(holdings(n)))
	}
	add(liveness(n))
	add(Tally(n.Below(), false)...)
	add(fault...)
	add(signed(n))
	return status
}

func holdings(n *model.Node) string {
	switch search := n.Search(); {
	case search != nil && search.Pending:
		return "searching"
	case search != nil && search.Problem != "":
		return "search failed: " + search.Problem
	case search != nil && (search.More || search.Cut):
		return fmt.Sprintf("first %d results for %s", len(search.Results), text.Quote(search.Query))
	case search != nil:
		return text.Count(len(search.Results), "result") + " for " + text.Quote(search.Query)
	case n.State != model.OK:
		return n.Why
	case n.SameAs != nil:
		return "shared: also listed elsewhere"
	case n.Content != nil && n.Content.Catalog != nil:
		return text.Count(len(n.Content.Catalog.Entries), "entry")
	case n.ItemCount() > 0:
		return text.Count(n.ItemCount(), n.Kind.ItemNoun())
	}
	return ""
}

func signed(n *model.Node) Span {
	switch n.Signed() {
	case model.ByPublisher:
		return Good.Of("signed by publisher")
	case model.ByThirdParty:
		return Accent.Of("signed by third party")
	case model.NotVerified, model.SignatureFailed:
		if own := n.Problem(); own == nil || own.Rule != rules.BadSignature && own.Rule != rules.UnverifiedSignature {
			return Faint.Of("signature " + string(n.Signed()))
		}
	default:
		hasIdentity := func(m doc.Manifest) bool { return m.Identity != "" }
		if n.Entry != nil && slices.ContainsFunc(n.Entry.Manifests(), hasIdentity) {
			return Faint.Of("claims an identity")
		}
	}
	return Span{}
}

func liveness(n *model.Node) (word Span) {
	for _, view := range n.Probed() {
		switch d := view.Diagnosis; {
		case d == nil:
		case d.Liveness == model.Probing:
			return Faint.Of("probing")
		case d.Liveness == model.Alive:
			word = Good.Of("live")
		case d.Liveness == model.NeedsSignIn && word.text == "":
			word = Good.Of("live, needs sign-in")
		}
	}
	return word
}

// Tally shows the counts of problems, in words if asked.
func Tally(c model.Counts, inWords bool) (tally Line) {
	errors, warnings := fmt.Sprint(c.Errors), fmt.Sprint(c.Warnings)
	if inWords {
		errors, warnings = text.Count(c.Errors, "error"), text.Count(c.Warnings, "warning")
	}
	add := func(n int, count Span) {
		if n > 0 && tally != nil {
			tally = append(tally, Space(2))
		}
		if n > 0 {
			tally = append(tally, count)
		}
	}
	add(c.Errors, Error.Of("✗ "+errors))
	add(c.Warnings, Warning.Of("▲ "+warnings))
	add(c.External, Faint.Of(fmt.Sprint(c.External, " external")))
	return tally
}

// Result returns the glyph of a verdict.
func Result(r model.Result) Span {
	switch r {
	case model.Pass:
		return Good.Of("✓")
	case model.Fail:
		return Error.Of("✗")
	}
	return Faint.Of("?")
}

// Where returns a finding's document, with its line and column if it has them.
func Where(f *model.Finding) string {
	if f.At.Line == 0 {
		return f.Document
	}
	return fmt.Sprintf("%s:%d:%d", f.Document, f.At.Line, f.At.Column)
}

// StandIn says which public origin a local target answers for, and returns "" if that is not in question.
func StandIn(site model.Site) string {
	switch {
	case site.Origin != "":
		return "stands in for " + strings.TrimSuffix(site.Origin, "/") + " (from " + site.OriginFrom + ")"
	case site.OriginFrom != "":
		return "stands in for no public origin: none fits (set one with --origin)"
	}
	return ""
}

// Recording says that a walk is not live.
func Recording(made time.Time) string {
	return "a recording of " + text.Moment(made)
}

// Explain returns all that there is to say about a rule.
func Explain(r *rules.Rule, columns int) []Line {
	part := func(label string, role Role, words string) []Line {
		return append([]Line{nil}, role.Hang(Faint.Line(label).Fit(8), words, columns)...)
	}
	return slices.Concat(
		Faint.Hang(Line{Heading.Of(r.ID), Space(2)}, r.Severities(), columns),
		part("When", Plain, r.When), part("Why", Plain, r.Why), part("Source", Plain, r.Source),
		part("Before", Error, r.Before), part("After", Good, r.After),
	)
}

// RungMark says in one column how a rung of a probe went.
func RungMark(r *model.Rung) Span {
	switch severity := r.Severity(); {
	case severity >= rules.Warning:
		return Sign(severity, false)
	case r.Aside:
		return Faint.Of("–")
	}
	return Good.Of("✓")
}

// RungRequest says what a rung asked, and what it got.
func RungRequest(r *model.Rung) string {
	url, _, _ := strings.Cut(r.Step.Asked, "?")
	return r.Name + ": " + r.Step.Method + " " + url + " → " + r.Status
}
