package explorer

import (
	"slices"

	"github.com/cardwalk/cardwalk/model"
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

// opener is a key that opens a screen. One without words is opened by another screen.
type opener struct {
	key, hint, about string
	build            func(screen.Frame) screen.Screen
	stays            bool                    // below a screen that is opened from it
	over             bool                    // it leaves all screens below it
	needs            func(screen.Focus) bool // something in focus to open it on; may be nil
	lack             string                  // what is said if that is not there
}

const changesKey, tourKey = "D", "W"

func openers() []opener {
	return []opener{
		{key: "F", hint: "fix", about: "see the fixes of this row or rule, and write them", build: pages.Fix,
			needs: hasFix, lack: "There is no fix here."},
		{key: "s", hint: "ask", about: "ask the site a question; on a registry, search that", build: answers.New},
		{key: tourKey, hint: "tour", about: "take the tour: how an agent finds this site", build: pages.Tour},
		{key: "P", hint: "problems", about: "Problems: all findings, by rule", build: problems.New, stays: true},
		{key: "d", hint: "discovery", about: "Discovery: every route, and the requests in time", build: discovery.New},
		{key: "v", hint: "verdicts", about: "Verdicts, with their reasons", build: pages.Verdicts},
		{key: changesKey, hint: "changes", about: "Changes: after `diff --explore`, how the site differs",
			build: changes.New, stays: true},
		{key: "x", hint: "explain", about: "explain the rule of this finding", build: pages.Rule,
			needs: hasFinding, lack: "There is no finding here to explain."},
		{key: "y m", build: pages.Connect},
		consoleOpener(),
	}
}

func hasFinding(f screen.Focus) bool { return f.Finding != nil }

func hasFix(f screen.Focus) bool {
	return slices.ContainsFunc(f.Findings, func(finding *model.Finding) bool { return finding.Fix != nil })
}

func consoleOpener() opener { return opener{key: "c", build: console.New} }

func helpOpener() opener {
	return opener{key: "?", over: true, build: func(f screen.Frame) screen.Screen { return pages.Help(f, allKeys()) }}
}

// layer is a screen on a site's stack.
type layer struct {
	screen.Screen
	opener opener
}

func (s *site) top() layer { return s.stack[len(s.stack)-1] }

// Leave implements screen.Frame.
func (s *site) Leave() { s.stack = s.stack[:len(s.stack)-1] }

// Open implements screen.Frame.
func (s *site) Open(key string) {
	all := append(openers(), helpOpener())
	s.toggle(all[slices.IndexFunc(all, func(o opener) bool { return o.key == key })])
}

// toggle opens an opener's screen, or closes it if it is on top. A screen keeps its state while it is closed.
func (s *site) toggle(o opener) {
	if s.top().opener.key == o.key {
		s.Leave()
		return
	}
	stack := slices.DeleteFunc(slices.Clone(s.stack), func(l layer) bool {
		return !l.opener.stays || l.opener.key == o.key
	})
	if o.over {
		stack = s.stack
	}
	below := stack[len(stack)-1]
	if o.needs != nil && !o.needs(below.Focus()) {
		s.Say(paint.Faint, o.lack)
		return
	}
	s.push(stack, o, screen.Opened{Focus: below.Focus(), Keys: below.Keys()})
}

func (s *site) push(stack []layer, o opener, opened screen.Opened) {
	if s.screens[o.key] == nil {
		s.screens[o.key] = o.build(s)
	}
	s.frame.pending = append(s.frame.pending, s.screens[o.key].Update(opened))
	s.stack = slices.Concat(stack, []layer{{s.screens[o.key], o}})
}

// Call implements screen.Frame.
func (s *site) Call(spot model.Spot) {
	if _, err := s.session.Peer(spot.Node); err != nil {
		s.Say(paint.Faint, text.Sentence(err.Error()))
		return
	}
	s.Reveal(screen.Place{Spot: spot})
	s.push(s.stack, consoleOpener(), screen.Opened{Focus: screen.Focus{Spot: spot}})
}

// Reveal implements screen.Frame.
func (s *site) Reveal(place screen.Place) {
	s.stack = s.stack[:1]
	s.top().Update(screen.Settle{})
	s.top().Update(place)
}
