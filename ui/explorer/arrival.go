package explorer

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/compare"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/ui/explorer/browse"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// arrival is a report, with the slow work on it already done off the main loop.
type arrival struct {
	site *site
	fetch.Update
	forTree  tea.Msg
	overview about.Overview
	problems model.Problems
	diff     *compare.Diff
}

func (s *site) await() tea.Msg {
	update, open := <-s.session.Updates
	if !open {
		return nil
	}
	return prepare(s, update)
}

func prepare(s *site, update fetch.Update) arrival {
	a := arrival{site: s, Update: update, forTree: browse.Prepare(update.Report), overview: about.Survey(update.Report)}
	if update.Done {
		a.problems = model.ProblemsOf(update.Report)
		if s.old != nil && !update.Unreachable {
			a.diff = compare.Reports(s.old, update.Report)
		}
		for _, f := range update.Findings {
			if f.Fix != nil {
				f.In.Patcher.Prepare()
			}
		}
	}
	return a
}

func (m *Model) receive(a arrival) tea.Cmd {
	s := a.site
	s.report, s.overview = a.Report, a.overview
	s.watching = a.Watching
	if a.Done {
		s.diff = a.diff
	}
	s.stack[0].Update(a.forTree)
	notice := s.noteChanges(a)
	if notice != nil && s == m.site() {
		m.notice = notice
	}
	return s.await
}

// noteChanges keeps a finished walk's problems, and says what a save or a reload has changed.
func (s *site) noteChanges(a arrival) paint.Line {
	if !a.Done {
		return nil
	}
	// A file that is half written, or a server that is restarting, hides the other problems without fixing them.
	for _, f := range a.Findings {
		if a.Watched && (a.Unreachable || isUnparsedRoot(f)) {
			s.reloaded = true
			return paint.Error.Line(f.Message)
		}
	}
	before, asked := s.known, s.reloaded
	s.known, s.reloaded = a.problems, false
	fixed, added := s.known.Since(before)
	switch {
	case before == nil && a.Trouble != "":
		return paint.Warning.Line(a.Trouble)
	case before == nil || !asked && (!a.Watched || a.Path == "" && fixed+added == 0):
		return nil
	case added > 0:
		return paint.Warning.Line(fmt.Sprintf("%d fixed, %d new", fixed, added))
	case fixed > 0:
		return paint.Good.Line(fmt.Sprintf("%d fixed, 0 new", fixed))
	}
	return paint.Faint.Line("Checked again: 0 fixed, 0 new")
}

func isUnparsedRoot(f *model.Finding) bool {
	return f.Rule == rules.InvalidJSON && f.Node != nil && f.Node.Parent == nil && f.Node.Kind == doc.KindOther
}
