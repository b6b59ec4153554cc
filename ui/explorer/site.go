package explorer

import (
	"cmp"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/draft"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/compare"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/ui/explorer/browse"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

const maxHistory = 20

// site is one open site, with its screens. It is their screen.Frame.
type site struct {
	frame    *Model
	session  *fetch.Session
	word     string // that names it on a command line
	report   *model.Report
	overview about.Overview
	watching bool
	known    model.Problems // the problems of the last finished walk
	reloaded bool           // the person is waiting to hear what a reload changed

	old  *model.Report // that it is compared with; may be nil
	diff *compare.Diff

	written []*draft.Set // the fixes that can be undone

	stack []layer
	made  map[string]screen.Screen // by their keys
}

// arrival is a report, with the slow work on it already done off the main loop.
type arrival struct {
	site *site
	fetch.Update
	forTree  tea.Msg
	overview about.Overview
	problems model.Problems
	diff     *compare.Diff
}

func (m *Model) newSite(session *fetch.Session, target string) *site {
	s := &site{
		frame: m, session: session, word: target, report: &model.Report{Site: model.Site{Target: target}},
		made: map[string]screen.Screen{},
	}
	s.stack = []layer{{browse.New(s), door{stays: true}}}
	return s
}

func (m *Model) open(target fetch.Target, options fetch.Options) tea.Cmd {
	s := m.newSite(fetch.Open(m.ctx, target, options), cmp.Or(target.File, target.Given))
	kept := m.history[:min(len(m.history), m.current+1)]
	kept = kept[max(0, len(kept)-maxHistory):]
	for _, old := range m.history {
		if !slices.Contains(kept, old) {
			old.session.Close()
		}
	}
	m.history = append(slices.Clone(kept), s)
	m.current = len(kept)
	return s.await
}

func (m *Model) travel(step int) {
	if to := m.current + step; to >= 0 && to < len(m.history) {
		m.current = to
	} else {
		m.say(paint.Faint, "There is no other site in that direction. O opens one.")
	}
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
	s.report, s.watching, s.overview = a.Report, a.Watching, a.overview
	if a.Done {
		s.diff = a.diff
	}
	s.stack[0].Update(a.forTree)
	if notice := s.news(a); notice != nil && s == m.site() {
		m.notice = notice
	}
	return s.await
}

// news says what a save or a reload has changed.
func (s *site) news(a arrival) paint.Line {
	if !a.Done {
		return nil
	}
	// A file that is half written, or a server that is restarting, hides the other problems without fixing them.
	for _, f := range a.Findings {
		if a.Watched && (a.Unreachable || f.Rule == rules.InvalidJSON && f.Node != nil && f.Node.Parent == nil &&
			f.Node.Kind == doc.KindOther) {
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

func (s *site) reload() {
	n := s.top().Focus().Node
	if n == nil || n.Parent == nil {
		s.reloadAll()
		return
	}
	s.session.Reload(n)
	s.reloaded = true
	s.Say(paint.Faint, "Reloading "+n.Name+"…")
}

func (s *site) reloadAll() {
	s.session.ReloadAll()
	s.reloaded = true
	s.Say(paint.Faint, "Reloading…")
}

// Wrote implements screen.Frame.
func (s *site) Wrote(drafts *draft.Set) {
	s.written = append(s.written, drafts)
	if !s.watching {
		s.reloadAll()
	}
}

func (s *site) undo() {
	if len(s.written) == 0 {
		s.Say(paint.Faint, "There is no fix to undo.")
		return
	}
	last := s.written[len(s.written)-1]
	s.written = s.written[:len(s.written)-1]
	if !s.watching {
		defer s.session.ReloadAll()
	}
	if err := last.Undo(); err != nil {
		s.Say(paint.Error, err.Error()+".")
	} else {
		s.Say(paint.Good, "Undone.")
	}
}
