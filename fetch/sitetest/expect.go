package sitetest

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/rules"
)

// Node returns the first node with a name.
func Node(t testing.TB, r *model.Report, name string) *model.Node {
	t.Helper()
	i := slices.IndexFunc(r.Nodes, func(n *model.Node) bool { return n.Name == name })
	if i < 0 {
		t.Fatalf("no node is named %q in\n%s", name, Describe(r))
	}
	return r.Nodes[i]
}

// Describe spells out a report's nodes and findings.
func Describe(r *model.Report) string {
	var b strings.Builder
	for _, n := range r.Nodes {
		fmt.Fprintf(&b, "%s%s %s %s %s\n", strings.Repeat("  ", n.Depth), n.Name, n.State, n.Kind, n.Signed())
	}
	for _, f := range r.Findings {
		fmt.Fprintf(&b, "%s %s:%d:%d %s %s %s\n", label(f), f.Document, f.At.Line, f.At.Column, f.At.Pointer,
			f.Message, f.Hint)
	}
	return b.String()
}

func label(f *model.Finding) string {
	label := f.Severity.String() + " " + f.Rule.ID
	if f.Node != nil && f.Node.Entry != nil {
		label += " on " + f.Node.Name
	}
	if f.External {
		label += " (external)"
	}
	return label
}

// Expect requires that a report has the given findings, and no other error or warning. Each is written
// "error dead-url on NAME", and may go on with "|" and words that its pointer, message or hint must contain.
func Expect(t testing.TB, r *model.Report, wanted ...string) {
	t.Helper()
	rest := slices.Clone(r.Findings)
	for _, want := range wanted {
		parts := strings.Split(want, "|")
		i := slices.IndexFunc(rest, func(f *model.Finding) bool {
			return label(f) == parts[0] && !slices.ContainsFunc(parts[1:], func(words string) bool {
				return !strings.Contains(f.At.Pointer+" "+f.Message+" "+f.Hint, words)
			})
		})
		if i < 0 {
			t.Fatalf("missing: %s\nin\n%s", want, Describe(r))
		}
		if rest[i].Severity >= rules.Warning && rest[i].Hint == "" {
			t.Errorf("%s has no hint", want)
		}
		rest = slices.Delete(rest, i, i+1)
	}
	for _, f := range rest {
		if f.Severity >= rules.Warning {
			t.Fatalf("false alarm: %s\nin\n%s", label(f), Describe(r))
		}
	}
}

// Verdicts returns a report's verdicts as three words: for ai-catalog, ard and agent-ready.
func Verdicts(r *model.Report) string {
	return fmt.Sprint(r.Verdicts[0].Result, " ", r.Verdicts[1].Result, " ", r.Verdicts[2].Result)
}

// Equal fails the test unless got is want.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// Updating is set by go test -update.
var Updating = flag.Bool("update", false, "rewrite the files that tests compare their output with")

// Golden compares text with a file or, with -update, writes it there.
func Golden(t testing.TB, path, text string) {
	t.Helper()
	if *Updating {
		Write(t, path, text)
		return
	}
	stored, _ := os.ReadFile(path) // one that is missing differs too
	if changes := diff.Diff(path, stored, "now", []byte(text)); changes != nil {
		t.Errorf("%s is stale (go test -update rewrites it):\n%s", path, changes)
	}
}

// Seed makes property tests try the same inputs on every run, unless -rapid.seed is given. Call it from TestMain.
func Seed() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
}
