package explorer

import (
	"cmp"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/model/address"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/draft"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/compare"
	"github.com/cardwalk/cardwalk/ui/explorer/browse"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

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

	stack   []layer
	screens map[string]screen.Screen // that have been opened, by their keys
}

func (m *Model) newSite(session *fetch.Session, word string) *site {
	s := &site{frame: m, session: session, word: word, screens: map[string]screen.Screen{}}
	s.report = &model.Report{Site: model.Site{Target: word}}
	s.stack = []layer{{browse.New(s), opener{stays: true}}}
	return s
}

func (s *site) Report() *model.Report     { return s.report }
func (s *site) Overview() about.Overview  { return s.overview }
func (s *site) Diff() *compare.Diff       { return s.diff }
func (s *site) Session() *fetch.Session   { return s.session }
func (s *site) Theme() *paint.Theme       { return s.frame.theme }
func (s *site) Terminal() io.Writer       { return s.frame.Output }
func (s *site) SignInTerms() signin.Terms { return s.frame.SignIn }
func (s *site) TargetWord() string        { return s.word }
func (s *site) Spinner() paint.Span       { return paint.Accent.Of(s.frame.spinner.View()) }

func (s *site) Say(role paint.Role, words string) { s.frame.say(role, words) }
func (s *site) Ask(q screen.Question)             { s.frame.prompt.ask(q) }

func (s *site) Offer(prompt string, choices []screen.Binding) {
	s.frame.notice, s.frame.choices = paint.Accent.Line(prompt), choices
}

func (s *site) Area() screen.Rect {
	top := len(s.header())
	return screen.Rect{Y: top, Width: s.frame.width, Height: max(0, s.frame.height-top-2)}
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

var unfitForNames = regexp.MustCompile(`[^a-zA-Z0-9.-]+`)

// askToRecord keeps all that the site has answered so far.
func (s *site) askToRecord() {
	name := cmp.Or(strings.Trim(unfitForNames.ReplaceAllString(address.Host(s.report.URL), "-"), ".-"), "walk")
	if s.report.Path != "" {
		name = "walk"
	}
	s.Ask(screen.Question{
		Prompt: "Record to: ", Initial: name + time.Now().Format("-2006-01-02-1504") + ".har",
		Hint: "a HAR file of this walk, its probes, searches and calls; it opens without a network",
		Accept: func(path string) tea.Cmd {
			if path == "" {
				return nil
			}
			return func() tea.Msg {
				if err := s.session.Options().Recorder.Save(path); err != nil {
					return screen.Notice(paint.Error.Line("Not recorded: " + err.Error() + "."))
				}
				return screen.Notice(paint.Good.Line("Recorded to " + path + "."))
			}
		},
	})
}
