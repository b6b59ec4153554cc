package browse

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

func (m *Model) canProbe() bool { return m.node() != nil && len(m.node().ProbeRefs()) > 0 }

func (m *Model) probe() {
	switch n := m.node(); {
	case m.canProbe():
		m.Session().Probe(n)
		m.tree.setOpen(m.tree.cursor, true)
	case n != nil && len(n.Endpoints()) > 0:
		m.Say(paint.Faint, "Its endpoint is "+n.Endpoints()[0].Outcome()+".")
	default:
		m.Say(paint.Faint, "There is no endpoint on this row to probe.")
	}
}

func (m *Model) consoleHint() string {
	needsSignIn := func(v model.EndpointView) bool {
		return v.Diagnosis != nil && v.Diagnosis.Liveness == model.NeedsSignIn
	}
	switch n := m.node(); {
	case n == nil:
	case slices.ContainsFunc(n.Probed(), needsSignIn):
		return "sign in"
	case n.Kind == doc.KindAgentCard:
		return "talk"
	}
	return "call"
}

// registry returns the registry that the cursor is on, or whose result it is on, or nil.
func (m *Model) registry() *model.Node {
	for n := m.node(); n != nil; n = n.Parent {
		if n.Kind == doc.KindRegistry {
			return n
		}
	}
	return nil
}

func (m *Model) askQuery() {
	m.Ask(screen.Question{Prompt: "Search the registry: ", Hint: "enter asks it, esc cancels", Accept: m.search})
}

func (m *Model) search(query string) tea.Cmd {
	if registry := m.registry(); query != "" && registry != nil {
		m.Session().Search(registry, query)
		m.tree.reveal(registry)
		m.tree.setOpen(m.tree.cursor, true)
	}
	return nil
}

func (m *Model) hasMoreResults() bool {
	n := m.registry()
	return n != nil && n.Search() != nil && n.Search().More && !n.Search().Pending
}

func (m *Model) searchMore() {
	if !m.hasMoreResults() {
		m.Say(paint.Faint, "There are no more results to get.")
		return
	}
	m.Session().SearchMore(m.registry())
}
