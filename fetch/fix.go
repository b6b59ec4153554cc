package fetch

import (
	"context"

	"github.com/cardwalk/cardwalk/fetch/body"
	"github.com/cardwalk/cardwalk/fetch/draft"
	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/rules"
)

// Fixed is what has come of fixing a site.
type Fixed struct {
	*model.Report // with the fixes made
	Drafts        *draft.Set
	Made          map[*rules.Rule]int
}

// maxRounds is far more than fixes that wait for one another take.
// A mistake of syntax that hides the next takes one each.
const maxRounds = 500

// Fix makes the fixes that choose picks from each report, and reads the site again, until there are no more.
// It writes nothing, and asks for no remote document twice.
func Fix(ctx context.Context, t Target, o Options, choose func(*model.Report) []*model.Finding) Fixed {
	fixed := Fixed{Drafts: &draft.Set{Remote: t.Path == "", Recorded: t.recording != nil}, Made: map[*rules.Rule]int{}}
	s := openAlone(ctx, t, o, siteTerms{keep: body.Bodies, drafts: fixed.Drafts})
	defer s.close()
	read := func(outdated func(string) bool) {
		s.loader.Outdate(outdated)
		w := newWalk(s)
		w.run(ctx)
		fixed.Report = w.report()
	}
	read(fixed.Drafts.Holds)
	seen := map[string]bool{}
	for round := 0; round < maxRounds && !fixed.Interrupted && !seen[fixed.Drafts.State()]; round++ {
		seen[fixed.Drafts.State()] = true // in case two fixes undo each other
		made := fixed.Drafts.Apply(fixed.Report, choose(fixed.Report))
		if made == nil {
			break
		}
		for _, f := range made {
			fixed.Made[f.Rule]++
		}
		read(fixed.Drafts.Holds)
	}
	if fixed.Drafts.KeepUnreadable(fixed.Report) {
		read(folder.Holds)
	}
	return fixed
}

// Fixes picks the safe fixes of a report, and if unsafe is set then the others.
func Fixes(unsafe bool) func(*model.Report) []*model.Finding {
	return func(r *model.Report) (chosen []*model.Finding) {
		var later []*model.Finding
		for _, f := range r.Findings {
			switch {
			case f.Fix == nil:
			case f.Fix.Safe:
				chosen = append(chosen, f)
			case unsafe:
				later = append(later, f)
			}
		}
		return append(chosen, later...)
	}
}
