package rank_test

import (
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rank"
)

func TestQuestions(t *testing.T) {
	s := NewSite(t)
	entry := func(name, description string) JSON {
		return Inline(name, "application/json", JSON{}).Set("description", description, "representativeQueries", nil)
	}
	s.List(entry("wasps", "How to be rid of a nest."), entry("ladders", "What it takes to pick from tall trees."),
		entry("saws", "Prunes old trees."),
		entry("林檎", "りんごの収穫時期"), Inline("shed", doc.TypeServerCard, CommunityCard("sharpenPruningSaw")))
	report := s.Check()
	for question, want := range map[string]string{
		"how do I prune a tree?": "saws: prunes, trees | shed: pruning in the tool sharpenPruningSaw | ladders: trees",
		"LADD":                   "ladders: ladders",
		"収穫":                     "林檎: 収穫",
		"how":                    "wasps: how",
		"?!":                     "",
	} {
		var got []string
		for _, hit := range rank.Resources(report, question) {
			got = append(got, hit.Node.Name+": "+hit.Why())
		}
		Equal(t, question, strings.Join(got, " | "), want)
	}
}
