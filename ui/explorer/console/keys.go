package console

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/ui/explorer/outside"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Keys implements screen.Screen.
func (m *Model) Keys() []screen.Binding {
	d := cmp.Or(m.desk, &desk{Model: m})
	bind, do, either, start := screen.Bind, screen.Do, screen.Either, screen.Start
	inLeft := !m.split.InDetail
	e, asked, gated := d.editing(), d.question != nil, d.gate != nil
	free := inLeft && !asked && !gated
	composing, editing := free && d.list == nil, inLeft && e != nil
	inForm, confirming := editing && e.field() != nil, inLeft && asked && e == nil
	ended := d.outcome().Results != nil
	answer := func(action string) screen.Action { return do(func() { d.answer(action) }) }
	back := "back"
	if d.last().running() && !asked || gated && d.gate.cancel != nil {
		back = "cancel"
	}
	if asked {
		back = "decline"
	}
	keys := screen.Group("In the console",
		bind("enter", "enter", "send; nothing else does", start(d.send)).If(composing).Hinted("send", true),
		bind("enter", "enter", "in a server's list: open that", start(d.pick)).If(free && d.list != nil).
			Hinted("open", d.items != nil),
		bind("enter", "enter", "when a server asks: answer it", answer(call.Accept)).If(editing && asked).
			Hinted("answer", true),
		bind("enter", "enter", "when a sign-in is needed: start it", start(d.enterGate)).If(inLeft && gated).
			Hinted("sign in", back == "back"),
		bind("k", "k", "then also: give a key or a token", do(d.askKeys)).If(inLeft && gated && back == "back"),
		bind("y", "y", "while it waits for the browser: copy the URL", start(d.copyPage)).
			If(inLeft && gated && d.gate.page != ""),
		bind("y", "y", "call a destructive tool", answer(call.Accept)).If(confirming).Hinted("call it", true),
		bind("n", "n", "do not", answer(call.Decline)).If(confirming).Hinted("do not", true),
		bind("up,down", "↑↓", "the previous, next field", either("up", func(step int) { e.move(step) })).If(inForm).
			Hinted("field", inForm && len(e.rows) > 1),
		bind("up,down", "↑↓", "for an agent: its skills' examples", either("up", d.pickOpener)).
			If(composing && d.message != nil).Hinted("example", d.attempts == nil),
		bind("left,right", "←→", "pick a choice or a variant; fold, unfold",
			either("left", func(step int) { e.turn(step) })).If(inForm && e.turns()).Hinted("pick", true),
		bind("tab,shift+tab", "tab", "through the form, Result, JSON and Wire", either("shift+tab", d.cyclePane)).
			Hinted("pane", true),
		bind("ctrl+e", "ctrl+e", "between the form and its JSON, which is sent unchecked", do(d.toggleJSON)).
			If(editing).Hinted("JSON", true),
		bind("ctrl+x", "ctrl+x", "clear the field; again for empty, for null, and for not sent",
			do(func() { e.clear() })).If(inForm).Hinted("empty/null", true),
		bind("ctrl+x", "ctrl+x", "for an agent: start a new conversation", do(d.startAnew)).
			If(composing && d.message != nil && !d.last().running()).Hinted("start anew", d.attempts != nil),
		bind("ctrl+p,ctrl+n", "ctrl+p ctrl+n", "an earlier, a later call", either("ctrl+p", d.recall)).If(composing).
			Hinted("earlier", d.attempts != nil),
		bind("ctrl+y", "ctrl+y", "copy the call as a command", start(d.copyCommand)).If(d.list == nil).
			Hinted("copy command", !asked && !gated),
		bind("y", "y", "in a result: copy it", start(d.copyResult)).If(!inLeft && ended).Hinted("copy", true),
		bind("ctrl+s", "ctrl+s", "save the answer's files, or else the answer", do(d.save)).If(ended).
			Hinted("save", !inLeft),
		bind("ctrl+o", "ctrl+o", "edit the JSON in $EDITOR", start(d.editOutside)).If(editing).Hinted("editor", true),
		bind("ctrl+l", "ctrl+l", "sign in, or give a key", start(func() tea.Cmd { return d.openGate(call.Outcome{}) })).
			If(!asked && !gated),
		bind("pgup,pgdown", "pgup pgdn", "scroll the result from the form",
			either("pgup", func(step int) { d.scrollResult(5 * step) })).If(inLeft && d.list == nil),
		bind("f1", "f1", "these keys, where ? would be typed", do(func() { m.Open("?") })).Hinted("help", m.Typing()),
		bind("ctrl+t", "ctrl+t", "back to the tree, while the call goes on", do(m.leave)).
			Hinted("tree", d.last().running()),
		bind("esc", "esc", "decline a question, cancel the call, or go back", do(d.back)).Hinted(back, true),
	)
	for _, b := range screen.Moves(m.Area().Height/2, d.move) {
		keys = append(keys, b.If(!inLeft || free && d.list != nil))
	}
	for _, b := range m.split.Keys() {
		keys = append(keys, b.If(!inLeft))
	}
	return keys
}

func (d *desk) move(rows int) {
	if d.split.InDetail {
		d.scrollResult(rows)
	} else {
		d.list.Move(rows)
	}
}

func (d *desk) toggleJSON() {
	if problem := d.editing().toggle(); problem != "" {
		d.Say(paint.Warning, problem)
	}
}

func (d *desk) copyPage() tea.Cmd {
	page := d.gate.page
	return outside.Copy(d, "the URL", func() (string, error) { return page, nil })
}

func (d *desk) back() {
	switch {
	case d.question != nil:
		d.answer(call.Decline)
	case d.last().running():
		d.last().cancel()
	case d.split.InDetail:
		d.split.InDetail, d.split.Zoomed, d.results.tab = false, false, resultTab
	case d.gate != nil && d.gate.cancel != nil:
		d.gate.cancel()
	case d.gate != nil && d.list == nil:
		d.gate = nil
	case d.from != nil:
		d.desk = d.from
	default:
		d.leave()
	}
}
