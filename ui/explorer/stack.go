package explorer

import (
	"io"
	"slices"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/compare"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/explorer/answers"
	"github.com/cardwalk/cardwalk/ui/explorer/changes"
	"github.com/cardwalk/cardwalk/ui/explorer/console"
	"github.com/cardwalk/cardwalk/ui/explorer/discovery"
	"github.com/cardwalk/cardwalk/ui/explorer/pages"
	"github.com/cardwalk/cardwalk/ui/explorer/problems"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// door is a key that opens a screen. One without words is opened by another screen.
type door struct {
	key, hint, about string
	make             func(screen.Frame) screen.Screen
	stays            bool // below a screen that is opened from it
	over             bool // it leaves all screens below it
	// needs reports whether there is something in focus to open it on, and lack says that there is not.
	// Both may be empty.
	needs func(screen.Focus) bool
	lack  string
}

const changesKey = "D"

func doors() []door {
	return []door{
		{key: "F", hint: "fix", about: "see the fixes of this row or rule, and write them", make: pages.Fix,
			needs: hasFix, lack: "There is no fix here."},
		{key: "s", hint: "ask", about: "ask the site a question; on a registry, search that", make: answers.New},
		{key: "W", hint: "tour", about: "take the tour: how an agent finds this site", make: pages.Tour},
		{key: "P", hint: "problems", about: "Problems: all findings, by rule", make: problems.New, stays: true},
		{key: "d", hint: "discovery", about: "Discovery: every route, and the requests in time", make: discovery.New},
		{key: "v", hint: "verdicts", about: "Verdicts, with their reasons", make: pages.Verdicts},
		{key: changesKey, hint: "changes", about: "Changes: after `diff --explore`, how the site differs",
			make: changes.New, stays: true},
		{key: "x", hint: "explain", about: "explain the rule of this finding", make: pages.Rule, needs: hasFinding,
			lack: "There is no finding here to explain."},
		{key: "y m", make: pages.Connect},
		consoleDoor(),
	}
}

func hasFinding(f screen.Focus) bool { return f.Finding != nil }

func hasFix(f screen.Focus) bool {
	return slices.ContainsFunc(f.Findings, func(finding *model.Finding) bool { return finding.Fix != nil })
}

func consoleDoor() door { return door{key: "c", make: console.New} }

func helpDoor() door {
	return door{key: "?", over: true, make: func(f screen.Frame) screen.Screen { return pages.Help(f, allKeys()) }}
}

// layer is a screen on a site's stack.
type layer struct {
	screen.Screen
	door door
}

func (s *site) top() layer { return s.stack[len(s.stack)-1] }

// Leave implements screen.Frame.
func (s *site) Leave() { s.stack = s.stack[:len(s.stack)-1] }

// Open implements screen.Frame.
func (s *site) Open(key string) {
	all := append(doors(), helpDoor())
	s.enter(all[slices.IndexFunc(all, func(d door) bool { return d.key == key })])
}

// enter opens a door's screen, or closes it if it is on top. A screen keeps its state while it is closed.
func (s *site) enter(d door) {
	if s.top().door.key == d.key {
		s.Leave()
		return
	}
	stack := slices.DeleteFunc(slices.Clone(s.stack), func(l layer) bool {
		return !l.door.stays || l.door.key == d.key
	})
	if d.over {
		stack = s.stack
	}
	below := stack[len(stack)-1]
	if d.needs != nil && !d.needs(below.Focus()) {
		s.Say(paint.Faint, d.lack)
		return
	}
	s.push(stack, d, screen.Opened{Focus: below.Focus(), Keys: below.Keys()})
}

func (s *site) push(stack []layer, d door, opened screen.Opened) {
	if s.made[d.key] == nil {
		s.made[d.key] = d.make(s)
	}
	s.frame.pending = append(s.frame.pending, s.made[d.key].Update(opened))
	s.stack = slices.Concat(stack, []layer{{s.made[d.key], d}})
}

// Call implements screen.Frame.
func (s *site) Call(spot model.Spot) {
	if _, err := s.session.Peer(spot.Node); err != nil {
		s.Say(paint.Faint, text.Sentence(err.Error()))
		return
	}
	s.Reveal(screen.Place{Spot: spot})
	s.push(s.stack, consoleDoor(), screen.Opened{Focus: screen.Focus{Spot: spot}})
}

// Reveal implements screen.Frame.
func (s *site) Reveal(place screen.Place) {
	s.stack = s.stack[:1]
	s.top().Update(screen.Settle{})
	s.top().Update(place)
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
