package model

import (
	"iter"
	"slices"
	"time"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
)

// Report is a graph as people and programs see it. It does not change once made.
type Report struct {
	Site
	Roots      []*Node
	Nodes      []*Node // each before its children
	Findings   []*Finding
	Groups     []Group
	Verdicts   []Verdict
	Discovery  []Attempt
	Platform   Platform    // that serves the site, if that can be told
	Requests   []*Response // in the order in which they were queued; only kept for the explorer
	LastAnswer time.Time

	Counts           Counts
	Ignored          int
	Idle             []string // what was to be ignored, and did not occur
	Accepted, Lapsed int      // findings of a baseline that have occurred, and those that have not
	Pending          int
	Done             bool
	Interrupted      bool
	Unreachable      bool
	Took             time.Duration
}

// Finding is a fault with its owner.
type Finding struct {
	rules.Fault
	Node     *Node      // nil if it is about the whole site
	Entry    *doc.Entry // in whose text it lies; nil if it is elsewhere
	Rung     *Rung      // of a probe, on which it was found; may be nil
	Document string
	In       *Document // nil if Document was not obtained
	External bool
	Twin     *Finding // the same in a twin of its catalog, which is not shown; may be nil
}

// Group is the findings of one rule and severity, worst first in a report.
type Group struct {
	Rule     *rules.Rule
	Severity rules.Severity
	External bool
	Findings []*Finding
}

// Examples is how many findings of a group are spelled out where people read them.
const Examples = 3

// Counts tallies findings. A stranger's errors and warnings are counted apart.
type Counts struct{ Errors, Warnings, Notes, External int }

// Count adds a finding.
func (c *Counts) Count(f *Finding) {
	switch {
	case f.Severity == rules.Note:
		c.Notes++
	case f.External:
		c.External++
	case f.Severity == rules.Error:
		c.Errors++
	default:
		c.Warnings++
	}
}

// Add adds another tally.
func (c *Counts) Add(other Counts) {
	c.Errors += other.Errors
	c.Warnings += other.Warnings
	c.Notes += other.Notes
	c.External += other.External
}

// Problems returns the number of errors and warnings, a stranger's too.
func (c Counts) Problems() int { return c.Errors + c.Warnings + c.External }

// Result is a verdict's value.
type Result string

// The results.
const (
	Pass    Result = "pass"
	Fail    Result = "fail"
	Unknown Result = "unknown"
)

// Verdict says whether one reader would accept the root catalog.
type Verdict struct {
	Reader  string
	About   string
	Result  Result
	Reasons []string
}

// Attempt is one thing that discovery tried.
type Attempt struct {
	Route   Route
	URL     string
	Found   bool
	Pending bool
	Detail  string

	Evidence string    // the header, tag, line or record that points there
	Document *Document // that was found, or else searched; may be nil
}

// IsOwnOrigin reports whether a URL is on the origin of the target, or of its first root.
func (r *Report) IsOwnOrigin(url string) bool {
	origin := address.Origin(url)
	return origin == address.Origin(r.URL) ||
		len(r.Roots) > 0 && r.Roots[0].Document != nil && origin == address.Origin(r.Roots[0].Document.URL)
}

// ExitStatus returns 2 if the target could not be checked, 1 if it has errors or a required verdict
// does not pass, and else 0. When strict, warnings and a stranger's faults count as errors.
func (r *Report) ExitStatus(strict bool, required ...string) int {
	unmet := func(v Verdict) bool { return v.Result != Pass && slices.Contains(required, v.Reader) }
	switch {
	case r.Unreachable || r.Interrupted:
		return 2
	case r.Counts.Errors > 0 || strict && r.Counts.Problems() > 0 || slices.ContainsFunc(r.Verdicts, unmet):
		return 1
	}
	return 0
}

// Spot is a node, or one of its items.
type Spot struct {
	Node   *Node
	IsItem bool
	Index  int
}

// Spots iterates over each node and its items. The items of a document that is listed again come only once.
func (r *Report) Spots() iter.Seq[Spot] {
	return func(yield func(Spot) bool) {
		seen := map[*doc.Content]bool{}
		for _, n := range r.Nodes {
			if !yield(Spot{Node: n}) {
				return
			}
			if n.RowCount() == 0 || seen[n.Content] && n.Kind != doc.KindEndpoint {
				continue
			}
			seen[n.Content] = true
			for i := range n.RowCount() {
				if !yield(Spot{n, true, i}) {
					return
				}
			}
		}
	}
}
