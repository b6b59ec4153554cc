package explorer

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

func TestALongTextCanBeSearchedAndWrapped(t *testing.T) {
	s := NewSite(t)
	body := strings.Repeat("Wait a **day**.\n\n", 600) + "Then the needle " + strings.Repeat("goes on ", 30) +
		"to its end.\n\n" + strings.Repeat("Rest.\n\n", 50) + "A second needle."
	s.Put(Home+"/graft/SKILL.md", "text/markdown", "---\nname: graft\ndescription: Joins trees.\n---\n"+body)
	s.List(Entry("graft", "application/agent-skills+md", Home+"/graft/SKILL.md"))
	m := detached(t, 140, 30)
	m.arrive(s.Browse())
	m.keysIn("j")
	m.shows(t, "skill Joins trees.", "Wait a day.")
	m.keysIn("tab", "/", "NEEDLE", "enter")
	m.shows(t, "Then the needle")
	m.keysIn("n")
	m.shows(t, "A second needle")
	m.keysIn("tab", "/", "then the", "enter")
	Equal(t, "the end of a long line shows", strings.Contains(m.View(), "end."), false)
	m.keysIn("=")
	m.shows(t, "Then the needle", "end.")
}

func TestAToolHasItsOwnSource(t *testing.T) {
	s := NewSite(t)
	s.List(s.Doc("a", doc.TypeServerCard, CommunityCard().Set("tools", []JSON{
		{"name": "pick"}, {"name": "fell", "annotations": JSON{"destructiveHint": true}},
	})))
	m := detached(t, 140, 30)
	m.arrive(s.Browse())
	m.keysIn("L", "G", "S")
	m.shows(t, "! fell", `"destructiveHint": true`)
	Equal(t, "another tool's JSON shows", strings.Contains(m.View(), `"pick"`), false)
}

func TestGroupsKeepTheCursorAndLeadToProblems(t *testing.T) {
	s := NewSite(t)
	tagged := func(name string, tags ...string) JSON {
		return s.Card(name).Set("tags", append([]string{"all"}, tags...))
	}
	s.List(tagged("a", "pear"), tagged("b", "plum"), tagged("c", "pear"), tagged("d", "plum").Set("url", At("gone")),
		tagged("e", "pear"))
	m := detached(t, 140, 30)
	m.arrive(s.Browse())
	m.keysIn("j", "b")
	Equal(t, "the rows", rowNames(m), "Orchard pear a c e plum")
	m.shows(t, "Catalog by tag", "✗ plum")
	m.keysIn("G")
	m.shows(t, "> ▸ ✗ plum", "2 entries")
	m.keysIn("n")
	m.arrive(s.Browse())
	Equal(t, "the cursor", m.node().Name, "d")
	m.keysIn("!")
	Equal(t, "the rows with problems", rowNames(m), "Orchard plum d")
}

func TestTheTourWorksOnAnyTarget(t *testing.T) {
	s := NewSite(t)
	s.Card("a")
	s.Put(At("broken"), doc.TypeCatalog, "{")
	s.Put(At("empty"), doc.TypeCatalog, Catalog().String())
	for target, want := range map[string]string{
		Domain: "no catalog", "nowhere.example": "The site has 1 error", At("a"): "is an MCP server",
		At("broken"): "The site has", At("empty"): "0 entries",
	} {
		s.Target = target
		m, seen := detached(t, 120, 40), ""
		m.keysIn("W")
		m.arrive(s.Browse())
		for range 8 {
			seen += m.View()
			m.keysIn("right")
		}
		Equal(t, target+": the tour says "+want,
			strings.Contains(seen, want) && strings.Contains(seen, "What is broken"), true)
	}
}

func TestDiscoveryLeavesOutGuessesAtAnOrigin(t *testing.T) {
	s := NewSite(t)
	s.Options.Offline = true
	s.Target = Files(t, model.AICatalogPath, Catalog(Entry("a", doc.TypeServerCard, Home+"/deep/down/a.json")).
		String(), "deep/down/a.json", ServerCard().String())
	var cards []string
	for _, request := range s.Browse().Requests {
		if strings.HasSuffix(request.Path, "a.json") {
			cards = append(cards, filepath.ToSlash(strings.TrimPrefix(request.Path, s.Target)))
		}
	}
	Equal(t, "requests for the card", fmt.Sprint(cards), "[/deep/down/a.json]")
}

func TestARecordingOpensNoFile(t *testing.T) {
	s := NewSite(t)
	s.Target = Files(t, model.AICatalogPath,
		Catalog(Inline("a", doc.TypeServerCard, ServerCard()).Set("tags", "pear")).String())
	r := s.Browse()
	r.Recording = "walk.har"
	m := detached(t, 120, 30)
	m.arrive(r)
	m.keysIn("e")
	Equal(t, "it is refused", strings.Contains(m.View(), "no local file to edit"), true)
}

func TestEachSiteKeepsItsOwnAnswers(t *testing.T) {
	s, m := NewSite(t), detached(t, 120, 30)
	s.List(s.Card("pear-tree"))
	m.arrive(s.Browse())
	m.ask("tree")

	m.history, m.current = append(m.history, m.newSite(&fetch.Session{}, "")), 1
	s.List(s.Card("plum-tree"))
	m.arrive(s.Browse())
	m.ask("tree")
	m.shows(t, "plum-tree")
	m.keysIn("[")
	m.shows(t, "pear-tree")
}

func TestTheRowMayGoWhileCopyingIsOffered(t *testing.T) {
	s := NewSite(t)
	s.List(s.Card("a"))
	report := s.Browse()
	for key, want := range map[rune]string{'m': "Only an MCP server", 'j': "this row has no JSON"} {
		m := detached(t, 120, 30)
		m.arrive(report)
		m.keysIn("j", "y")
		m.arrive(&model.Report{}) // as when a server restarts
		_, cmd := m.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{key}})
		m.finish(cmd)
		m.shows(t, want)
	}
}
