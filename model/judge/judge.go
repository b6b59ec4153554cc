// Package judge derives the tree, the findings and the verdicts from a walk's graph.
package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/trust"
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

// Judge makes the reports of one walk.
type Judge struct {
	Ignore   []Ignore
	verified map[verification]trust.Result // signatures are too slow to check for every report
}

// session is the making of one report.
type session struct {
	*Judge
	*model.Graph
	report *model.Report
	finds  []model.Find
	roots  []*root
	home   []string // the hosts whose catalogs are the publisher's own

	terms   map[*model.Node]terms // of each catalog, for its entries
	judged  map[judgedKey][]*model.Finding
	staging map[string]bool
	ourOwn  *model.Failure // the first sign that our own network has failed
	traffic *traffic
}

// terms say how a document is judged, and whose its faults are.
type terms struct{ ard, external, nested bool }

// Report judges the graph as it stands.
func (j *Judge) Report(g *model.Graph) *model.Report {
	s := &session{
		Judge: j, Graph: g, finds: g.Finds(),
		report: &model.Report{Site: g.Site, Done: !g.Ended.At.IsZero(), Interrupted: g.Ended.Interrupted},
		terms:  map[*model.Node]terms{}, judged: map[judgedKey][]*model.Finding{}, staging: map[string]bool{},
	}
	s.chooseRoots()
	s.growTree()
	s.markCycles()
	s.judgeDiscovery()
	for _, r := range s.roots {
		s.judgeRoot(r)
	}
	for _, n := range s.report.Nodes {
		if n.Entry != nil {
			s.judgeEntry(n)
		}
	}
	s.judgeWalk()
	s.giveVerdicts()
	s.sumUp()
	return s.report
}

// add records a fault in document in, on node n.
func (s *session) add(n *model.Node, in *model.Document, t terms, fault rules.Fault) {
	s.record(&model.Finding{Fault: fault, Node: n, In: in, Document: in.Name(), External: t.external}, t)
}

// addToSite records a fault that belongs to no node.
func (s *session) addToSite(document string, fault rules.Fault) {
	s.record(&model.Finding{Fault: fault, Document: document}, terms{})
}

func (s *session) record(f *model.Finding, t terms) {
	if t.ard && f.ARD != 0 {
		f.Severity = f.ARD
	}
	if t.nested && f.Rule == rules.MissingHost {
		f.Severity = rules.Note
	}
	if f.Severity == rules.Silent {
		return
	}
	if slices.ContainsFunc(s.Ignore, func(i Ignore) bool {
		return i.Rule == f.Rule && (i.Identifier == "" || f.Node != nil && f.Node.Identifier() == i.Identifier)
	}) {
		s.report.Ignored++
		return
	}
	s.report.Findings = append(s.report.Findings, f)
	if f.Node != nil {
		f.Node.Findings = append(f.Node.Findings, f)
	}
}

type judgedKey struct {
	content  *doc.Content
	offset   int
	external bool
}

// once runs judge for the first node that has a content. Later ones show its findings, which are counted once.
func (s *session) once(n *model.Node, t terms, judge func()) { s.onceAt(n, t, jsondoc.Place{}, judge) }

// onceAt is once for one place in the content.
func (s *session) onceAt(n *model.Node, t terms, at jsondoc.Place, judge func()) {
	key := judgedKey{n.Content, at.Offset, t.external}
	if shared, done := s.judged[key]; done {
		n.Findings = append(n.Findings, shared...)
		return
	}
	before := len(n.Findings)
	if judge(); len(n.Findings) > before {
		s.judged[key] = slices.Clone(n.Findings[before:])
	}
}

func (s *session) sumUp() {
	r := s.report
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
			i, r.Groups = len(r.Groups), append(r.Groups, model.Group{Rule: f.Rule, Severity: f.Severity, External: f.External})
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

	for _, n := range slices.Backward(r.Nodes) {
		slices.SortStableFunc(n.Findings, func(a, b *model.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
		if n.State == model.Pending {
			r.Pending++
		}
		if n.Parent == nil {
			continue
		}
		n.Parent.Below.Add(n.Below)
		for _, f := range n.Findings {
			if f.Node == n {
				n.Parent.Below.Count(f)
			}
		}
	}
	r.Requests = slices.Clone(s.Requests)
	slices.SortStableFunc(r.Requests, func(a, b *model.Response) int { return a.Exchange.Queued.Compare(b.Exchange.Queued) })
	for _, request := range r.Requests {
		if request.Exchange.Ended.After(r.LastAnswer) {
			r.LastAnswer = request.Exchange.Ended
		}
	}
	if r.Done {
		r.Took = s.Ended.At.Sub(s.Started)
	}
}
