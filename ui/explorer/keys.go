package explorer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// scope is the set of places in which a key works.
type scope uint8

const (
	inTree scope = 1 << iota
	inDetail
	inProblems
	inPage
	inCopyMenu

	onRow      = inTree | inDetail
	everywhere = onRow | inProblems | inPage
)

// binding is one line of the table that feeds dispatch, the hint bar, the help and the manual.
type binding struct {
	key.Binding
	group string
	scope scope
	run   func(*Model, string) tea.Cmd
	hint  string            // a word for the hint bar, if it is to be there
	when  func(*Model) bool // the hint shows only then; may be nil
}

func bind(scope scope, keys, shown, about string, run func(*Model, string) tea.Cmd) binding {
	return binding{Binding: key.NewBinding(key.WithKeys(strings.Split(keys, ",")...), key.WithHelp(shown, about)), scope: scope, run: run}
}

func (b binding) hinted(word string, when func(*Model) bool) binding {
	b.hint, b.when = word, when
	return b
}

// do adapts an action that needs no key and starts no work.
func do(action func(*Model)) func(*Model, string) tea.Cmd {
	return func(m *Model, _ string) tea.Cmd {
		action(m)
		return nil
	}
}

// start adapts an action that starts work.
func start(action func(*Model) tea.Cmd) func(*Model, string) tea.Cmd {
	return func(m *Model, _ string) tea.Cmd { return action(m) }
}

// either adapts an action to a pair of directions: -1 for the keys listed, else +1.
func either(backward string, action func(*Model, int)) func(*Model, string) tea.Cmd {
	return func(m *Model, pressed string) tea.Cmd {
		if slices.Contains(strings.Split(backward, ","), pressed) {
			action(m, -1)
		} else {
			action(m, 1)
		}
		return nil
	}
}

func opens(v view) func(*Model, string) tea.Cmd { return do(func(m *Model) { m.toggleView(v) }) }

func group(name string, members ...binding) []binding {
	for i := range members {
		members[i].group = name
	}
	return members
}

func bindings() []binding {
	return slices.Concat(
		group("Move",
			bind(everywhere, "up,k,down,j", "↑↓ k j", "up, down", either("up,k", (*Model).move)).hinted("move", nil),
			bind(everywhere, "pgup,pgdown,ctrl+b,ctrl+f", "pgup pgdn", "a page up, down", either("pgup,ctrl+b", func(m *Model, step int) { m.move(step * m.pageRows()) })),
			bind(everywhere, "ctrl+u,ctrl+d", "ctrl+u ctrl+d", "half a page up, down", either("ctrl+u", func(m *Model, step int) { m.move(step * m.pageRows() / 2) })),
			bind(everywhere, "g,home,G,end", "g G", "to the top, the bottom", either("g,home", (*Model).moveToEnd)),
			bind(inTree, "K,J", "K J", "previous, next sibling", either("K", (*Model).moveToSibling)),
		),
		group("Fold",
			bind(inTree, "left,h,right,l", "←→ h l", "fold or go to the parent; unfold", either("left,h", (*Model).fold)).hinted("fold", nil),
			bind(inTree, "enter, ", "enter space", "fold or unfold; follow a cycle; search a registry", do((*Model).activate)),
			bind(inTree, "H,L", "H L", "fold all, unfold all", either("H", (*Model).foldAll)),
			bind(inTree, "1,2,3,4,5,6,7,8,9", "1-9", "show that many levels", (*Model).foldToLevel),
			bind(inTree, "f", "f", "focus on this catalog; esc comes back", do((*Model).focusOnRow)),
		),
		group("Ask the site",
			bind(onRow, "s", "s", "search this registry", do((*Model).askQuery)).hinted("search", onKind(doc.KindRegistry)),
			bind(onRow, "M", "M", "more results", do((*Model).searchMore)).hinted("more results", (*Model).hasMoreResults),
			bind(onRow, "p", "p", "probe this card's endpoints; no tool is called", do((*Model).probe)).hinted("probe", (*Model).canProbe),
		),
		group("Find",
			bind(onRow, "n,N", "n N", "next, previous problem", either("N", (*Model).seekProblem)).hinted("next problem", (*Model).hasProblems),
			bind(onRow, "/", "/", "filter as you type; enter keeps it, esc clears it", do((*Model).askFilter)).hinted("filter", inList),
			bind(onRow, "!", "!", "show only problems", do((*Model).toggleProblemsOnly)),
			bind(onRow, "t", "t", "show only one kind, each in turn", do((*Model).cycleKind)),
		),
		group("Detail pane",
			bind(onRow, "tab,shift+tab", "tab", "through the tree, Summary, Source and HTTP; shift+tab back", either("shift+tab", (*Model).cyclePane)).hinted("pane", nil),
			bind(onRow, "I,S,T", "I S T", "show Summary, Source, HTTP without leaving the tree", (*Model).pickTab),
			bind(inDetail, "enter", "enter", "in Source: between the entry and its document", do((*Model).swapSource)).hinted("entry/document", (*Model).canSwapSource),
			bind(inDetail, "left,h,right,l", "←→ h l", "in Source: scroll sideways; in HTTP: open a probe's previous, next step", either("left,h", (*Model).pan)).hinted("steps", (*Model).hasRungs),
			bind(onRow|inProblems, "z", "z", "fill the screen with this pane", do(func(m *Model) { m.zoomed = !m.zoomed })).hinted("zoom", inPane),
			bind(onRow|inProblems, "|", "|", "panes side by side, or stacked", do(func(m *Model) { m.flipped = !m.flipped })),
		),
		group("Views",
			bind(inProblems, "enter", "enter", "in Problems: go to the place, or unfold the repeats", do((*Model).openProblem)).hinted("go there", nil),
			bind(inProblems, "left,h,right,l, ", "←→ h l", "in Problems: fold, unfold", either("left,h", (*Model).foldProblems)).hinted("fold", nil),
			bind(everywhere, "P", "P", "Problems: all findings, by rule", opens(problemsView)).hinted("problems", inList),
			bind(everywhere, "d", "d", "Discovery: every route, and the requests in time", opens(discoveryView)).hinted("discovery", inList),
			bind(everywhere, "v", "v", "Verdicts, with their reasons", opens(verdictsView)).hinted("verdicts", inList),
			bind(everywhere, "x", "x", "explain the rule of this finding", do((*Model).explainRule)).hinted("explain", func(m *Model) bool { return m.finding() != nil && m.scope() != inPage }),
			bind(everywhere, "esc,backspace", "esc", "back: close the view, clear the filter, leave the focus", do((*Model).back)).hinted("back", (*Model).canGoBack),
		),
		group("Take away",
			bind(onRow, "y", "y", "copy, with one of the keys below", do((*Model).offerCopies)).hinted("copy", nil),
			bind(inCopyMenu, "u,y", "u", "after y: the URL", copies("the URL", urlOf)).hinted("URL", nil),
			bind(inCopyMenu, "i", "i", "after y: the identifier", copies("the identifier", identifierOf)).hinted("identifier", nil),
			bind(inCopyMenu, "j", "j", "after y: the document's JSON, or else the entry's", copies("the JSON", jsonOf)).hinted("JSON", nil),
			bind(inCopyMenu, "c", "c", "after y: a curl line that repeats the request", copies("a curl line", curlOf)).hinted("curl", nil),
			bind(inCopyMenu, "m", "m", "after y: an mcpServers entry for this server", copies("an mcpServers entry", clientEntryOf)).hinted("mcpServers", nil),
			bind(onRow, "o", "o", "open the URL in the browser", start((*Model).browse)),
			bind(onRow|inProblems, "e", "e", "edit the local file at the finding's line", start((*Model).edit)).hinted("edit", func(m *Model) bool { return m.site().report.Path != "" }),
		),
		group("Explorer",
			bind(everywhere, "r", "r", "reload this row, what is below it and its catalog", do((*Model).reload)).hinted("reload", nil),
			bind(everywhere, "R", "R", "reload everything", do((*Model).reloadAll)),
			bind(everywhere, "O,:", "O", "open another site", do(func(m *Model) { m.ask(askSite, "") })),
			bind(everywhere, "[,]", "[ ]", "back, forward through the sites", either("[", (*Model).travel)),
			bind(everywhere, "m", "m", "turn the mouse off, to select text; or on", start((*Model).toggleMouse)),
			bind(everywhere, "ctrl+z", "ctrl+z", "suspend", start(func(*Model) tea.Cmd { return tea.Suspend })),
			bind(everywhere, "?", "?", "these keys", opens(helpView)).hinted("help", nil),
			bind(everywhere, "q,ctrl+c", "q", "quit; ctrl+c too", start(func(*Model) tea.Cmd { return tea.Quit })).hinted("quit", nil),
		),
	)
}

func inList(m *Model) bool { return m.scope() == inTree }
func inPane(m *Model) bool { return m.scope() == inDetail }

func onKind(kind doc.Kind) func(*Model) bool {
	return func(m *Model) bool { return m.node() != nil && m.node().Kind == kind }
}

func (m *Model) scope() scope {
	switch {
	case m.copying:
		return inCopyMenu
	case m.view() == problemsView:
		return inProblems
	case m.view() != treeView:
		return inPage
	case m.inDetail:
		return inDetail
	}
	return inTree
}

func (m *Model) press(msg tea.KeyMsg) tea.Cmd {
	if msg.Type == tea.KeyCtrlC {
		return tea.Quit
	}
	if msg.Type == tea.KeyRunes && len(msg.Runes) > 1 && !msg.Paste && m.asking == askNothing { // keys that came in one read
		first := m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: msg.Runes[:1]})
		m.settle()
		return tea.Batch(first, m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: msg.Runes[1:]}))
	}
	if m.notice = nil; m.asking != askNothing {
		return m.answer(msg)
	}
	scope := m.scope()
	m.copying = false
	for _, b := range m.keys {
		if b.scope&scope != 0 && key.Matches(msg, b.Binding) {
			return b.run(m, msg.String())
		}
	}
	return nil
}

// hints drops what does not fit, but never the last two: help and quit.
func (m *Model) hints(width int) (bar paint.Line) {
	var items []paint.Line
	for _, b := range m.keys {
		// Without a row, only the keys that work everywhere have anything to do.
		usable := b.scope&m.scope() != 0 && (m.scope() != inTree || m.node() != nil || b.scope == everywhere)
		if b.hint != "" && usable && (b.when == nil || b.when(m)) {
			shown, _, _ := strings.Cut(b.Help().Key, " ")
			items = append(items, paint.Line{paint.Accent.Of(" " + shown), paint.Faint.Of(" " + b.hint), paint.Space(1)})
		}
	}
	for len(items) > 2 && paint.Join(items...).Width()-1 > width {
		items = slices.Delete(items, len(items)-3, len(items)-2)
	}
	bar = paint.Join(items...)
	return bar[:len(bar)-1]
}

func (m *Model) helpLines(width int) (lines []paint.Line) {
	for i, b := range m.keys {
		if i == 0 || b.group != m.keys[i-1].group {
			lines = append(lines, nil, paint.Heading.Line(b.group))
		}
		lines = append(lines, paint.Hang(paint.Accent.Line("  "+b.Help().Key).Fit(17), paint.Plain.Wrap(b.Help().Desc, width-17))...)
	}
	lines = append(lines, nil, paint.Heading.Line("Signs"))
	return append(lines[1:], paint.Hang(paint.Line{paint.Space(2)}, paint.Plain.Wrap(signs, width-2))...)
}

const signs = "✓ sound   ✗ error   ▲ warning   · note   ? kept out   ↺ cycle   – not asked"

// KeysPage returns the manual's page on the keys.
func KeysPage() string {
	var b strings.Builder
	b.WriteString("# Keys\n\n<!-- Written from ui/explorer/keys.go by: go test ./ui/explorer -update -->\n\n" +
		"`?` shows this list in the explorer. The wheel scrolls the pane under the pointer; a click selects a row or a tab, and a second click folds the row. " +
		"`--no-mouse` starts without the mouse.\n")
	all := bindings()
	for i, k := range all {
		if i == 0 || k.group != all[i-1].group {
			fmt.Fprintf(&b, "\n## %s\n\n| Key | Does |\n|---|---|\n", k.group)
		}
		fmt.Fprintf(&b, "| `%s` | %s |\n", strings.NewReplacer(" ", "` `", "|", `\|`).Replace(k.Help().Key), k.Help().Desc)
	}
	return b.String() + "\n## Signs\n\n    " + signs + "\n"
}
