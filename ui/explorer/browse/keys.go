package browse

import (
	"slices"

	"github.com/cardwalk/cardwalk/ui/explorer/outside"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
)

// Keys implements screen.Screen.
func (m *Model) Keys() []screen.Binding {
	bind, do, either := screen.Bind, screen.Do, screen.Either
	onRow, inDetail := m.node() != nil, m.split.InDetail
	pane := m.panes().List
	if inDetail {
		pane = m.panes().Detail
	}
	inTree, seeking := onRow && !inDetail, inDetail && m.detail.sought != ""
	takeAway := []screen.Binding{
		bind("y", "y", "copy, with one of the keys below", do(func() { m.Offer("Copy what?", m.copyKeys()) })).
			If(onRow).Hinted("copy", true),
	}
	for _, choice := range m.copyKeys() {
		takeAway = append(takeAway, choice.If(false)) // for the help alone
	}
	takeAway = append(takeAway, bind("o", "o", "open the URL in the browser", screen.Start(m.openInBrowser)).If(onRow))
	return slices.Concat(
		screen.Moves(pane.Inner().Height, m.move),
		screen.Group("Move",
			bind("K,J", "K J", "previous, next sibling", either("K", m.tree.moveToSibling)).If(inTree),
		),
		screen.Group("Fold",
			bind("left,h,right,l", "←→ h l", "fold or go to the parent; unfold", either("left,h", m.tree.fold)).
				If(inTree).Hinted("fold", true),
			bind("enter, ", "enter space", "fold or unfold; follow a cycle; search a registry", do(m.activate)).
				If(inTree),
			bind("H,L", "H L", "fold all, unfold all", either("H", m.foldAll)).If(inTree),
			bind("1,2,3,4,5,6,7,8,9", "1-9", "show that many levels", m.unfoldToDigit).If(inTree),
			bind("b", "b", "group entries by kind, tag or publisher, each in turn", do(m.cycleGrouping)).If(inTree).
				Hinted("group", len(m.groupings) > 1 && len(m.tree.report.Nodes) > 30),
			bind("f", "f", "focus on this catalog; esc comes back", do(m.focusOnRow)).If(inTree),
		),
		screen.Group("Ask the site",
			bind("s", "s", "search this registry", do(m.askQuery)).If(m.registry() != nil).Hinted("search", true),
			bind("M", "M", "more results", do(m.searchMore)).Hinted("more results", m.hasMoreResults()),
			bind("c", "c", "the console: call this tool, ask this agent, or sign in",
				do(func() { m.Call(m.Focus().Spot) })).If(onRow).Hinted(m.consoleHint(), m.canProbe()),
			bind("p", "p", "probe this card's endpoints; no tool is called", do(m.probe)).Hinted("probe", m.canProbe()),
		),
		screen.Group("Find",
			bind("n,N", "n N", "next, previous problem", either("N", m.seekProblem)).If(!seeking).
				Hinted("next problem", onRow && m.hasProblems()),
			bind("/", "/", "filter as you type; enter keeps it, esc clears it", do(m.askFilter)).If(!inDetail).
				Hinted("filter", inTree),
			bind("!", "!", "show only problems", do(m.tree.toggleProblemsOnly)),
			bind("t", "t", "show only one kind, each in turn", do(m.tree.cycleKind)),
			bind("esc,backspace", "esc", "leave the pane, clear the filter, leave the focus", do(m.back)).
				Hinted("back", m.canGoBack()),
		),
		screen.Group("Panes",
			bind("tab,shift+tab", "tab", "through the tree, About, Source and HTTP; shift+tab back",
				either("shift+tab", m.detail.cycleTab)).Hinted("pane", onRow),
			bind("I,S,T", "I S T", "show About, Source, HTTP without leaving the tree", m.detail.pickTab),
			bind("/", "/", "in a pane: find in its text", do(m.detail.askText)).If(inDetail).Hinted("find", true),
			bind("n,N", "n N", "then: the next, previous place", either("N", m.detail.seekText)).If(seeking).
				Hinted("next", true),
			bind("=", "=", "in Source: wrap long lines", do(m.detail.toggleWrap)).
				Hinted("wrap", inDetail && m.detail.tab == sourceTab),
			bind("enter", "enter", "in Source: between the entry and its document", do(m.detail.swapSource)).
				If(inDetail).Hinted("entry/document", m.detail.canSwapSource()),
			bind("left,h,right,l", "←→ h l", "in Source: scroll sideways; in HTTP: open a probe's previous, next step",
				either("left,h", m.detail.moveSideways)).If(inDetail).Hinted("steps", m.detail.hasRungs()),
		),
		m.split.Keys(),
		screen.Group("Take away", takeAway...),
		outside.EditKey(m, m.edit),
	)
}
