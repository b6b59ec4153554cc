package baseline_test

import (
	"os"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/baseline"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
)

func finding(severity rules.Severity) *model.Finding {
	return &model.Finding{Fault: rules.WrongValue.Whole("wrong").As(severity)}
}

func reportOf(target string, findings ...*model.Finding) *model.Report {
	return &model.Report{Site: model.Site{Target: target}, Findings: findings}
}

func TestOnlyAsManyAndAsBadAreAccepted(t *testing.T) {
	known := &baseline.Baseline{}
	known.Update([]*model.Report{reportOf("a", finding(rules.Warning), finding(rules.Warning))})
	known, _ = baseline.Read(known.Bytes())
	left := known.For(model.Site{Target: "another name for it"})
	Equal(t, "a worse one", left.Take(finding(rules.Error)), false)
	Equal(t, "the first", left.Take(finding(rules.Warning)), true)
	Equal(t, "what is left", left.Left(reportOf("")), 1)
	Equal(t, "a milder one", left.Take(finding(rules.Note)), true)
	Equal(t, "a third", left.Take(finding(rules.Warning)), false)
}

func TestEachSiteKeepsItsOwn(t *testing.T) {
	known := &baseline.Baseline{}
	known.Update([]*model.Report{
		reportOf("a", finding(rules.Error)), reportOf("b", finding(rules.Error)), reportOf("c"),
	})
	known.Update([]*model.Report{reportOf("b")})
	for target, want := range map[string]int{"a": 1, "b": 0, "c": 0} {
		Equal(t, "what is accepted at "+target, known.For(model.Site{Target: target}).Left(reportOf("")), want)
	}
}

func FuzzRead(f *testing.F) {
	stored, _ := os.ReadFile("../../testdata/stored/baseline-1.json")
	f.Add(stored)
	f.Add([]byte("\ufeff" + strings.ReplaceAll(string(stored), "\n", "\r\n")))
	f.Fuzz(func(t *testing.T, raw []byte) {
		known, err := baseline.Read(raw)
		if err != nil {
			return
		}
		again, err := baseline.Read(known.Bytes())
		if err != nil || again.Len() != known.Len() {
			t.Fatalf("what was written cannot be read again: %v", err)
		}
	})
}

func TestWhatCannotBeSeenIsKept(t *testing.T) {
	s := NewSite(t)
	s.List(s.Doc("n", doc.TypeCatalog, Catalog(s.Card("a").Set("tags", "x"))))
	known := &baseline.Baseline{}
	known.Update([]*model.Report{s.Check()})
	s.Handle(At("n"), Reply(401, "text/plain", ""))
	s.Options.Baseline = known
	Equal(t, "those that no longer occur", s.Check().Lapsed, 0)
	s.Options.Baseline = nil
	known.Update([]*model.Report{s.Check()})
	Equal(t, "it is still known", strings.Contains(string(known.Bytes()), "entry/tags"), true)
}

func TestAFindingStandsForNoOther(t *testing.T) {
	release := func(version string, changes ...any) JSON {
		return Inline("a", doc.TypeServerCard, ServerCard().Set("version", version).Set(changes...)).
			Set("version", version)
	}
	skills := func(one, two any) []JSON {
		skill := JSON{"description": "Cuts."}
		return []JSON{
			Inline("a", doc.TypeAgentCard, AgentCard().Set("skills", []JSON{
				skill.Set("id", "s1", "name", "s1", "tags", one), skill.Set("id", "s2", "name", "s2", "tags", two),
			})),
		}
	}
	for name, c := range map[string][2][]JSON{
		"another release": {
			{release("1.0.0", "name", nil), release("2.0.0")}, {release("1.0.0"), release("2.0.0", "name", nil)},
		},
		"another skill": {skills(nil, []string{"x"}), skills([]string{"x"}, nil)},
	} {
		s, known := NewSite(t), &baseline.Baseline{}
		s.List(c[0]...)
		known.Update([]*model.Report{s.Check()})
		s.List(c[1]...)
		s.Options.Baseline = known
		Equal(t, name, s.Check().Counts.Problems(), 1)
	}
}
