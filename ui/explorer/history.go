package explorer

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

const maxHistory = 20

func (m *Model) site() *site {
	if len(m.history) == 0 {
		return nil
	}
	return m.history[m.current]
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

func (m *Model) switchSite(step int) {
	if to := m.current + step; to >= 0 && to < len(m.history) {
		m.current = to
	} else {
		m.say(paint.Faint, "There is no other site in that direction. O opens one.")
	}
}

func (m *Model) askSite() {
	m.prompt.ask(screen.Question{
		Prompt: "Open: ", Hint: "a domain, URL, folder or file; enter alone opens the demo", Accept: m.openTyped,
	})
}

func (m *Model) openTyped(typed string) tea.Cmd {
	if typed != "" && typed != demoWord {
		return m.open(fetch.ParseTarget(typed), m.Options.ForAnotherSite())
	}
	target, options, err := m.Demo()
	if err != nil {
		m.say(paint.Error, "The demo could not start: "+err.Error())
		m.askSite()
		return nil
	}
	m.offerTour()
	opened := m.open(target, options.ForAnotherSite())
	m.site().word = demoWord
	return opened
}
