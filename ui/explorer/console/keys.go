package console

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/ui/explorer/outside"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

// Keys implements screen.Screen.
func (m *Model) Keys() []screen.Binding {
	c := cmp.Or(m.current, &callee{Model: m})
	bind, do, either, start := screen.Bind, screen.Do, screen.Either, screen.Start
	inLeft := !m.split.InDetail
	e := c.editing()
	asked, signingIn := c.question != nil, c.signIn != nil
	free := inLeft && !asked && !signingIn
	composing, editing := free && c.list == nil, inLeft && e != nil
	inForm, confirming := editing && e.field() != nil, inLeft && asked && e == nil
	ended := c.outcome().Results != nil
	answer := func(action string) screen.Action { return do(func() { c.answer(action) }) }
	signIn := func() tea.Cmd { return c.offerSignIn(call.Outcome{}) }
	back := "back"
	if c.last().running() && !asked || c.signIn.waiting() {
		back = "cancel"
	}
	if asked {
		back = "decline"
	}
	keys := screen.Group("In the console",
		bind("enter", "enter", "send; nothing else does", start(c.send)).If(composing).Hinted("send", true),
		bind("enter", "enter", "in a server's list: open that", start(c.pick)).If(free && c.list != nil).
			Hinted("open", c.items != nil),
		bind("enter", "enter", "when a server asks: answer it", answer(call.Accept)).If(editing && asked).
			Hinted("answer", true),
		bind("enter", "enter", "when a sign-in is needed: start it", start(c.signIn.start)).
			If(inLeft && signingIn).Hinted("sign in", back == "back"),
		bind("k", "k", "then also: give a key or a token", do(c.signIn.askKeys)).
			If(inLeft && signingIn && back == "back"),
		bind("y", "y", "while it waits for the browser: copy the URL", start(c.signIn.copyPage)).
			If(inLeft && signingIn && c.signIn.page != ""),
		bind("y", "y", "call a destructive tool", answer(call.Accept)).If(confirming).Hinted("call it", true),
		bind("n", "n", "do not", answer(call.Decline)).If(confirming).Hinted("do not", true),
		bind("up,down", "↑↓", "the previous, next field", either("up", e.move)).If(inForm).
			Hinted("field", inForm && len(e.rows) > 1),
		bind("up,down", "↑↓", "for an agent: its skills' examples", either("up", c.pickExample)).
			If(composing && c.message != nil).Hinted("example", c.attempts == nil),
		bind("left,right", "←→", "pick a choice or a variant; fold, unfold", either("left", e.turn)).
			If(inForm && e.turns()).Hinted("pick", true),
		bind("tab,shift+tab", "tab", "through the form, Result, JSON and Wire",
			either("shift+tab", c.results.cycleTab)).Hinted("pane", true),
		bind("ctrl+e", "ctrl+e", "between the form and its JSON, which is sent unchecked", do(c.toggleJSON)).
			If(editing).Hinted("JSON", true),
		bind("ctrl+x", "ctrl+x", "clear the field; again for empty, for null, and for not sent", do(e.clear)).
			If(inForm).Hinted("empty/null", true),
		bind("ctrl+x", "ctrl+x", "for an agent: start a new conversation", do(c.startAnew)).
			If(composing && c.message != nil && !c.last().running()).Hinted("start anew", c.attempts != nil),
		bind("ctrl+p,ctrl+n", "ctrl+p ctrl+n", "an earlier, a later call", either("ctrl+p", c.recall)).If(composing).
			Hinted("earlier", c.attempts != nil),
		bind("ctrl+y", "ctrl+y", "copy the call as a command", start(c.copyCommand)).If(c.list == nil).
			Hinted("copy command", !asked && !signingIn),
		bind("y", "y", "in a result: copy it", start(c.results.copy)).If(!inLeft && ended).Hinted("copy", true),
		bind("ctrl+s", "ctrl+s", "save the answer's files, or else the answer", do(c.results.save)).If(ended).
			Hinted("save", !inLeft),
		bind("ctrl+o", "ctrl+o", "edit the JSON in $EDITOR", start(c.editOutside)).If(editing).Hinted("editor", true),
		bind("ctrl+l", "ctrl+l", "sign in, or give a key", start(signIn)).If(!asked && !signingIn),
		bind("pgup,pgdown", "pgup pgdn", "scroll the result from the form",
			either("pgup", func(step int) { c.results.scrollBy(5 * step) })).If(inLeft && c.list == nil),
		bind("f1", "f1", "these keys, where ? would be typed", do(func() { m.Open("?") })).Hinted("help", m.Typing()),
		bind("ctrl+t", "ctrl+t", "back to the tree, while the call goes on", do(m.leave)).
			Hinted("tree", c.last().running()),
		bind("esc", "esc", "decline a question, cancel the call, or go back", do(c.back)).Hinted(back, true),
	)
	for _, b := range screen.Moves(m.Area().Height/2, c.move) {
		keys = append(keys, b.If(!inLeft || free && c.list != nil))
	}
	for _, b := range m.split.Keys() {
		keys = append(keys, b.If(!inLeft))
	}
	return keys
}

func (c *callee) move(rows int) {
	if c.split.InDetail {
		c.results.scrollBy(rows)
	} else {
		c.list.Move(rows)
	}
}

func (c *callee) toggleJSON() {
	if problem := c.editing().toggle(); problem != "" {
		c.Say(paint.Warning, problem)
	}
}

func (c *callee) editOutside() tea.Cmd {
	e := c.editing()
	written := append(sheet.Indented(e.written()), '\n')
	return outside.EditText(c, "arguments.json", written, func(edited []byte) tea.Msg {
		return finished{c.Model, func() tea.Cmd {
			e.load(edited)
			if e.json == nil && e.problems != nil { // it may be wrong on purpose
				e.showJSON(edited)
			}
			return nil
		}}
	})
}

func (c *callee) back() {
	switch {
	case c.question != nil:
		c.answer(call.Decline)
	case c.last().running():
		c.last().cancel()
	case c.split.InDetail:
		c.split.InDetail, c.split.Zoomed = false, false
		c.results.tab = resultTab
	case c.signIn.waiting():
		c.signIn.cancel()
	case c.signIn != nil && c.list == nil:
		c.signIn = nil
	case c.from != nil:
		c.current = c.from
	default:
		c.leave()
	}
}
