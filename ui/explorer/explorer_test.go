package explorer

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/cardwalk/cardwalk/fetch"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/judge"
	"github.com/cardwalk/cardwalk/model/text"
)

func TestMain(m *testing.M) {
	Seed()
	m.Run()
}

func TestKeysPageIsCurrent(t *testing.T) { Golden(t, "../../docs/keys.md", KeysPage()) }

func TestNoKeyIsBoundTwice(t *testing.T) {
	m := detached(t, 80, 24)
	m.arrive(awkwardSite(t))
	for _, opener := range []string{"j", "tab", "P", "d", "v", "x", "?"} {
		m.keysIn(opener)
		taken := map[string]bool{}
		for _, b := range m.keys() {
			for _, k := range b.Keys() {
				Equal(t, "after "+opener+", "+k+" has two meanings", taken[k] && b.Enabled(), false)
				taken[k] = taken[k] || b.Enabled()
			}
		}
	}
}

// node returns the node under the tree's cursor, or nil.
func (m *Model) node() *model.Node { return m.site().stack[0].Focus().Node }

var keyTypes = func() map[string]tea.KeyType {
	types := map[string]tea.KeyType{}
	for k := tea.KeyType(-100); k < 128; k++ {
		types[k.String()] = k
	}
	return types
}()

func (m *Model) keysIn(names ...string) {
	for _, name := range names {
		if k, named := keyTypes[name]; named {
			m.Update(tea.KeyMsg{Type: k})
		} else {
			m.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)})
		}
	}
}

// finish runs a command and those that it batches, and hands the explorer what they return.
func (m *Model) finish(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, part := range msg {
			m.finish(part)
		}
	default:
		m.Update(msg)
	}
}

// ask puts a question to the site, and waits for the answers.
func (m *Model) ask(question string) {
	m.keysIn("s", question)
	_, rank := m.Update(tea.KeyMsg{Type: tea.KeyEnter})
	m.finish(rank)
}

// detached returns an explorer whose reports the test supplies.
func detached(t testing.TB, width, height int) *Model {
	m := newModel(t.Context(), Config{Output: io.Discard})
	m.history = []*site{m.newSite(&fetch.Session{}, "")}
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return m
}

func (m *Model) arrive(r *model.Report) { m.Update(prepare(m.site(), fetch.Update{Report: r})) }

func awkwardSite(t testing.TB) *model.Report {
	s := NewSite(t)
	link := func(name string) JSON { return Entry(name, doc.TypeCatalog, At(name)) }
	minified, _ := json.Marshal(Catalog(link("south"), s.Doc("林檎 🍐👩‍🌾", doc.TypeServerCard,
		CommunityCard("pick", "press\x1b[2J")), Entry("gone", doc.TypeAgentCard, At("gone"))))
	s.Put(At("north"), doc.TypeCatalog, string(minified))
	s.Doc("south", doc.TypeCatalog, Catalog(link("north"), Inline("agent", doc.TypeAgentCard, AgentCard()), JSON{}))
	s.Put(Home+"/.well-known/agent.json", "application/json", "{\t\"name\": \"cut\r\n")
	s.Put(Home+"/robots.txt", "text/plain", "Agentmap: /nowhere")
	s.List(link("north"), link("south"), s.Behind(strings.Repeat("long ", 60), Reply(200, "text/html", Page)),
		s.Behind("empty", Reply(200, doc.TypeServerCard, "")), Entry("find", doc.TypeRegistry, Home))
	return s.Browse()
}

// eventsOf takes a finished walk apart, so that its events can be replayed in any order.
func eventsOf(r *model.Report) (opened model.Opened, events []model.Event) {
	opened.Site = r.Site
	for _, n := range r.Nodes {
		ref := model.Ref{URL: n.URL}
		if n.Parent == nil {
			opened.Lookups = append(opened.Lookups, model.Lookup{
				Route: model.WellKnown, Leads: []model.Lead{{Ref: ref, Expect: n.Kind}},
			})
		}
		if n.Document != nil {
			events = append(events, model.Fetched{Ref: ref, Document: n.Document},
				model.Answered{Response: n.Document.Response})
		}
	}
	return opened, events
}

func TestRandomUseBreaksNothing(t *testing.T) {
	whole := awkwardSite(t)
	var keys []string
	for _, b := range allKeys() {
		keys = append(keys, b.Keys()...)
	}
	// no other site is opened
	keys = slices.DeleteFunc(append(keys, "p", "林", "esc", "j", "j", "l", "tab"), func(k string) bool {
		return k == "O" || k == ":"
	})
	rapid.Check(t, func(r *rapid.T) {
		m, graph := detached(t, 80, 24), &model.Graph{}
		opened, events := eventsOf(whole)
		graph.Apply(opened)
		events = rapid.Permutation(events).Draw(r, "events")
		for range 120 {
			switch action := rapid.IntRange(0, 19).Draw(r, "action"); {
			case action == 19:
				m.Update(tea.WindowSizeMsg{
					Width: rapid.IntRange(0, 220).Draw(r, "width"), Height: rapid.IntRange(0, 50).Draw(r, "height"),
				})
			case action == 18:
				m.Update(tea.MouseMsg{
					X: rapid.IntRange(0, 220).Draw(r, "x"), Y: rapid.IntRange(0, 50).Draw(r, "y"),
					Button: tea.MouseButton(rapid.IntRange(1, 5).Draw(r, "button")),
				})
			case action == 17:
				m.arrive(whole)
			case action > 11:
				for n := min(3, len(events)); n > 0; n, events = n-1, events[1:] {
					graph.Apply(events[0])
				}
				m.arrive(new(judge.Judge).Report(graph))
			default:
				m.keysIn(rapid.SampledFrom(keys).Draw(r, "key"))
			}
			checkScreen(r, m)
		}
	})
}

func checkScreen(t *rapid.T, m *Model) {
	screen, usable := m.View(), m.width >= minWidth && m.height >= minHeight
	lines := strings.Split(screen, "\n")
	if len(lines) > max(1, m.height) || usable && len(lines) != m.height {
		t.Fatalf("%d lines in a window of %d:\n%s", len(lines), m.height, screen)
	}
	for _, line := range lines {
		if width := ansi.StringWidth(line); width > m.width || strings.ContainsFunc(line, text.Unsafe) ||
			strings.ContainsAny(line, "│┃") && width != m.width {
			t.Fatalf("the line %q does not fit %d columns:\n%s", line, m.width, screen)
		}
	}
	if usable && len(m.site().stack) == 1 && m.node() == nil && len(m.site().report.Nodes) > 0 &&
		!strings.Contains(screen, "Nothing matches") {
		t.Fatalf("the cursor is lost:\n%s", screen)
	}
	if shown := strings.Contains(screen, "┃ > ") || strings.Contains(screen, "│ > "); usable && m.node() != nil &&
		len(m.site().stack) == 1 && strings.Contains(screen, "━ Catalog ") && !shown {
		t.Fatalf("the cursor is off the screen:\n%s", screen)
	}
}

func TestCursorFoldsAndFilterOutliveAReport(t *testing.T) {
	s := NewSite(t)
	team := s.Doc("team", doc.TypeCatalog, Catalog(s.Card("pear"), s.Card("plum")))
	other := s.Doc("other", doc.TypeCatalog, Catalog(s.Card("hidden")))
	s.List(other, team)
	m := detached(t, 140, 24)
	m.arrive(s.Browse())
	m.keysIn("j", "h", "G")
	Equal(t, "the cursor", m.node().Name, "plum")

	m.arrive(&model.Report{}) // as when a file is half written
	s.List(s.Card("new"), team, other)
	m.arrive(s.Browse())
	Equal(t, "the cursor", m.node().Name, "plum")
	Equal(t, "the folded catalog's entry shows", strings.Contains(rowNames(m), "hidden"), false)

	m.keysIn("/", "HID", "enter")
	m.arrive(s.Browse())
	Equal(t, "the rows", rowNames(m), "Orchard other hidden")
	m.keysIn("esc")
	Equal(t, "the cursor after the filter", m.node().Name, "hidden")
}

var rowName = regexp.MustCompile(`(?m)^┃ [> ] (?:  )*[ ▾▸] [^ ] (.*?)(  |┃)`)

func rowNames(m *Model) string {
	var names []string
	for _, row := range rowName.FindAllStringSubmatch(m.View(), -1) {
		names = append(names, row[1])
	}
	return strings.Join(names, " ")
}

func TestSharedCatalogUnfoldsAnywhereAndCyclesEnd(t *testing.T) {
	m := detached(t, 160, 60)
	m.arrive(awkwardSite(t))
	m.keysIn("j", "f", "L")
	Equal(t, "the rows", rowNames(m), "north south north agent prune (unnamed entry) 林檎 🍐👩🌾 pick press␛[2J gone")
}

func TestMarksLandOnMinifiedJSON(t *testing.T) {
	m := detached(t, 200, 40)
	m.arrive(awkwardSite(t))
	m.keysIn("/", "404", "enter", "S")
	for line := range strings.Lines(m.View()) {
		if strings.Contains(line, "← dead: 404") && strings.Contains(line, `"url": "`+At("gone")+`"`) {
			return
		}
	}
	t.Errorf("no mark is on the URL:\n%s", m.View())
}

func TestIdleExplorerSetsNoTimer(t *testing.T) {
	m := detached(t, 80, 24)
	_, whileBusy := m.Update(m.spinner.Tick())
	m.arrive(awkwardSite(t))
	_, whenDone := m.Update(m.spinner.Tick())
	Equal(t, "timers while busy and when done", fmt.Sprint(whileBusy != nil, whenDone != nil), "true false")
}

func TestEditLoopCountsOnlyWhatChanged(t *testing.T) {
	s := NewSite(t)
	broken := Entry("a", doc.TypeServerCard, At("gone")).Set("displayName", nil, "tags", "fruit")
	other := s.Card("b").Set("updatedAt", "today")
	m := detached(t, 120, 30)
	for _, step := range []struct {
		entries []JSON
		want    string
	}{
		{[]JSON{broken.Set("identifier", "urn:ai:orchard.example:a"), other}, ""},
		{[]JSON{other, broken}, "1 fixed, 0 new"},
		{[]JSON{other, broken.Set("identifier", "urn:air:orchard.example:apples")}, "Checked again: 0 fixed, 0 new"},
		{[]JSON{
			other.Set("updatedAt", nil, "tags", "fruit"), broken.Set("identifier", "urn:air:orchard.example:apples"),
		}, "1 fixed, 1 new"},
	} {
		s.List(step.entries...)
		m.site().reloaded = true
		m.arrive(s.Check())
		Equal(t, "notice", m.notice.String(), step.want)
	}
}

func TestNextProblemLeadsToAVerdictThatNoErrorExplains(t *testing.T) {
	s := NewSite(t)
	for name, c := range map[string]struct {
		other JSON
		keys  []string
	}{
		"no problem":         {s.Card("b"), []string{"n"}},
		"after the warnings": {s.Card("b").Set("version", "9"), []string{"n", "n"}},
	} {
		s.List(s.Card("a").Set("identifier", "pears"), c.other)
		m := detached(t, 120, 30)
		m.arrive(s.Check())
		for i, key := range c.keys {
			m.keysIn(key)
			Equal(t, name+": the reason is shown", strings.Contains(m.View(), "ARD 0.91, line"), i == len(c.keys)-1)
		}
	}
}

func TestSignsAreASCIIInAnotherCharacterSet(t *testing.T) {
	s := NewSite(t)
	s.List(s.Card("a").Set("description", strings.Repeat("long ", 99)),
		Entry(strings.Repeat("b", 99), doc.TypeServerCard, At("gone")))
	report := s.Browse()
	for locale, ascii := range map[string]bool{"de_DE.ISO-8859-1": true, "en_US.utf8": false, "C": false} {
		t.Setenv("LC_ALL", locale)
		m := detached(t, 100, 50)
		m.arrive(report)
		for _, keys := range [][]string{{"n"}, {"P"}, {"d"}, {"v"}, {"?"}, {"esc", "esc", "esc", "esc", "3"}, {"/"}} {
			m.keysIn(keys...)
			odd := strings.TrimFunc(m.View(), func(r rune) bool { return r < 0x80 })
			Equal(t, fmt.Sprintf("under %s, after %s, all is ASCII (%.9s)", locale, keys, odd), odd == "", ascii)
		}
	}
}

func TestNoPaneShowsASecret(t *testing.T) {
	const key = "Qz7/sesame"
	s := NewSite(t)
	s.Options.Header = http.Header{"X-Api-Key": {key}}
	s.Put(At("a"), doc.TypeServerCard, ServerCard().Set("description", key).String(), "X-Echo: "+key)
	s.List(Entry("a", doc.TypeServerCard, At("a")+"?k=Qz7%2Fsesame"),
		s.Behind("b", Reply(401, "text/plain", "bad key "+key)))
	m := detached(t, 200, 60)
	m.arrive(s.Browse())
	var seen string
	for _, key := range strings.Fields("S T j I S T j I S T d") {
		m.keysIn(key)
		seen += m.View()
	}
	Equal(t, "the secret is shown", strings.Contains(seen, "Qz7"), false)
	for _, blanked := range []string{`"description": "hiddenxxxx"`, "bad key hiddenxxxx", "?k=hiddenxxxxxx"} {
		Equal(t, blanked+" is shown", strings.Contains(seen, blanked), true)
	}
}
