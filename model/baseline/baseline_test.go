package baseline_test

import (
	"os"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/baseline"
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
	Equal(t, "what is left", left.Left(), 1)
	Equal(t, "a milder one", left.Take(finding(rules.Note)), true)
	Equal(t, "a third", left.Take(finding(rules.Warning)), false)
}

func TestEachSiteKeepsItsOwn(t *testing.T) {
	known := &baseline.Baseline{}
	known.Update([]*model.Report{reportOf("a", finding(rules.Error)), reportOf("b", finding(rules.Error)), reportOf("c")})
	known.Update([]*model.Report{reportOf("b")})
	for target, want := range map[string]int{"a": 1, "b": 0, "c": 0} {
		Equal(t, "what is accepted at "+target, known.For(model.Site{Target: target}).Left(), want)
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
