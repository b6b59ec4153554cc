// Package judge makes a report of a walk's graph: its tree, what the checks find there, and the verdicts.
package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/baseline"
	"github.com/cardwalk/cardwalk/model/check"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/tree"
)

// Ignore leaves a rule out: everywhere, or on the entry with the given identifier.
type Ignore struct {
	Rule       *rules.Rule
	Identifier string
}

// ParseIgnore reads RULE or RULE=IDENTIFIER.
func ParseIgnore(s string) (Ignore, error) {
	id, identifier, _ := strings.Cut(s, "=")
	rule, err := rules.Find(strings.TrimSpace(id))
	return Ignore{rule, strings.TrimSpace(identifier)}, err
}

func (i Ignore) covers(f *model.Finding) bool {
	return i.Rule == f.Rule && (i.Identifier == "" || f.Node != nil && f.Node.Identifier() == i.Identifier)
}

// Judge makes the reports of one walk.
type Judge struct {
	Ignore   []Ignore
	Baseline *baseline.Baseline // may be nil
	verified tree.Verified
}

// Report judges the graph as it stands.
func (j *Judge) Report(g *model.Graph) *model.Report {
	if j.verified == nil {
		j.verified = tree.Verified{}
	}
	t := tree.Resolve(g, j.verified)
	r := &model.Report{
		Site: g.Site, Roots: t.Top, Nodes: t.Visible, Discovery: t.Attempts(), Verdicts: verdicts(t),
		Done: t.Done, Interrupted: g.Ended.Interrupted, Unreachable: t.Unreachable(), Platform: t.Platform,
	}
	j.enter(r, check.Run(t))
	group(r)
	countBelow(r)
	addTimes(r, g)
	return r
}

// enter takes in the findings that are neither ignored nor accepted.
func (j *Judge) enter(r *model.Report, all []check.Placed) {
	allowance, used := j.Baseline.For(r.Site), make([]bool, len(j.Ignore))
	left := map[*model.Finding]bool{}
	for _, f := range all {
		if f.On != f.Node {
			continue
		}
		for i, ignore := range j.Ignore {
			if ignore.covers(f.Finding) {
				used[i], left[f.Finding] = true, true
			}
		}
		switch accepted := allowance.Take(f.Finding); {
		case left[f.Finding]:
			r.Ignored++
		case accepted:
			r.Accepted++
			left[f.Finding] = true
		default:
			r.Findings = append(r.Findings, f.Finding)
		}
	}
	for _, f := range all {
		if f.On != nil && !left[f.Finding] &&
			!slices.ContainsFunc(j.Ignore, func(i Ignore) bool { return i.covers(f.Finding) }) {
			f.On.Findings = append(f.On.Findings, f.Finding)
		}
	}
	if !r.Done || r.Interrupted || r.Unreachable {
		return
	}
	r.Lapsed = allowance.Left(r)
	for i, ignore := range j.Ignore {
		if !used[i] {
			r.Idle = append(r.Idle, strings.TrimSuffix(ignore.Rule.ID+"="+ignore.Identifier, "="))
		}
	}
}

func group(r *model.Report) {
	owner := func(f *model.Finding) int {
		if f.Node == nil {
			return -1
		}
		return f.Node.ID
	}
	slices.SortStableFunc(r.Findings, func(a, b *model.Finding) int { return cmp.Compare(owner(a), owner(b)) })
	for _, f := range r.Findings {
		r.Counts.Count(f)
		i := slices.IndexFunc(r.Groups, func(g model.Group) bool {
			return g.Rule == f.Rule && g.Severity == f.Severity && g.External == f.External
		})
		if i < 0 {
			i = len(r.Groups)
			r.Groups = append(r.Groups, model.Group{Rule: f.Rule, Severity: f.Severity, External: f.External})
		}
		r.Groups[i].Findings = append(r.Groups[i].Findings, f)
	}
	weight := func(g model.Group) rules.Severity {
		if g.External {
			return g.Severity
		}
		return g.Severity + rules.Error
	}
	slices.SortStableFunc(r.Groups, func(a, b model.Group) int { return cmp.Compare(weight(b), weight(a)) })
}

func countBelow(r *model.Report) {
	for _, n := range slices.Backward(r.Nodes) {
		slices.SortStableFunc(n.Findings, func(a, b *model.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
		if n.State == model.Pending {
			r.Pending++
		}
		if n.Parent == nil {
			continue
		}
		below := &n.Parent.Extras.Edit().Below
		below.Add(n.Below())
		for _, f := range n.Findings {
			if f.Node == n {
				below.Count(f)
			}
		}
	}
}

// withoutGuesses drops the requests that failed and that nothing links: those by which a stand-in tried out its origin.
func withoutGuesses(requests []*model.Response, g *model.Graph) []*model.Response {
	linked := map[*model.Exchange]bool{}
	add := func(d *model.Document) {
		for _, r := range d.Responses() {
			linked[r.Exchange] = true
		}
	}
	for _, d := range g.Documents {
		add(d)
	}
	for _, l := range g.Lookups {
		add(l.Searched)
	}
	return slices.DeleteFunc(requests, func(r *model.Response) bool { return !r.OK() && !linked[r.Exchange] })
}

func addTimes(r *model.Report, g *model.Graph) {
	r.Requests = slices.Clone(g.Requests)
	if g.OriginFrom != "" && r.Requests != nil {
		r.Requests = withoutGuesses(r.Requests, g)
	}
	slices.SortStableFunc(r.Requests, func(a, b *model.Response) int {
		return a.Exchange.Queued.Compare(b.Exchange.Queued)
	})
	for _, request := range r.Requests {
		if request.Exchange.Ended.After(r.LastAnswer) {
			r.LastAnswer = request.Exchange.Ended
		}
	}
	if r.Done {
		r.Took = g.Ended.At.Sub(g.Started)
	}
}
