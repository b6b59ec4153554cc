// Package console is the screen on which a tool is called, an agent is asked, and one signs in.
package console

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/cardwalk/cardwalk/fetch/peer"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Model is the screen's state. It keeps each thing that has been opened.
type Model struct {
	screen.Frame
	split   screen.Split
	callees map[subject]*callee
	current *callee
	away    bool // another screen is on top
}

// subject names a thing from one report to the next.
type subject struct {
	endpoint model.ProbeRef
	sort     doc.Sort
	name     string
}

// finished is the end of some work, to be taken in on the main loop.
type finished struct {
	owner *Model
	apply followUp
}

// followUp is what the main loop does once some work has ended.
type followUp func() tea.Cmd

// New returns the screen.
func New(f screen.Frame) screen.Screen { return &Model{Frame: f, callees: map[subject]*callee{}} }

// inBackground does work off the main loop.
func (m *Model) inBackground(work func() followUp) tea.Cmd {
	return func() tea.Msg { return finished{m, work()} }
}

// Update implements screen.Screen.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.Opened:
		return m.open(msg.Spot)
	case finished:
		if msg.owner == m {
			return msg.apply()
		}
	case tea.MouseMsg:
		m.point(msg)
	}
	return nil
}

func (m *Model) open(spot model.Spot) tea.Cmd {
	p, _ := m.Session().Peer(spot.Node) // whoever opens the screen has asked
	m.away = false
	m.split.InDetail, m.split.Zoomed = false, false
	var item *doc.Item
	if spot.IsItem {
		item = new(spot.Node.Item(spot.Index).Item)
	}
	return m.show(p, item, nil)
}

// show goes to an item, or without one to a whole server or agent.
func (m *Model) show(p *peer.Peer, item *doc.Item, from *callee) tea.Cmd {
	var offer call.Offer
	if item != nil && !p.IsAgent() {
		offer = call.OfferOf(*item)
	}
	key := subject{p.Ref, offer.Sort, offer.Subject()}
	c := m.callees[key]
	isNew := c == nil
	if isNew {
		c = newCallee(m, p, offer)
		m.callees[key] = c
		switch {
		case p.IsAgent():
			c.message = new(newLine(""))
		case item == nil:
			c.list = &screen.Cursor{}
		default:
			c.editor = newEditor(offer.Schema)
		}
	}
	if item != nil && c.message != nil && item.Examples != nil && c.attempts == nil {
		*c.message = newLine(item.Examples[0])
	}
	m.current = c
	c.from = from
	if !isNew && (c.connection.Ending == call.Running || c.last().running() || c.signIn.waiting()) {
		return nil
	}
	c.signIn = nil
	return c.connect()
}

func (m *Model) leave() {
	m.away = true
	m.Leave()
}

// Typing implements screen.Typist.
func (m *Model) Typing() bool {
	c := m.current
	return c != nil && !m.split.InDetail && (c.editing() != nil || c.message != nil && c.signIn == nil)
}

// Type implements screen.Typist.
func (m *Model) Type(msg tea.KeyMsg) tea.Cmd {
	if e := m.current.editing(); e != nil {
		e.press(msg)
	} else {
		m.current.message.press(msg)
	}
	return nil
}

// Focus implements screen.Screen.
func (m *Model) Focus() screen.Focus {
	return screen.Focus{
		Spot: model.Spot{Node: m.current.peer.Node}, Trail: paint.Faint.Line("It goes to " + m.current.peer.URL),
	}
}

func (m *Model) point(msg tea.MouseMsg) {
	c, panes := m.current, m.current.panes()
	if msg.Button == tea.MouseButtonLeft {
		m.split.InDetail = panes.Detail.Holds(msg)
	}
	switch e := c.editing(); {
	case panes.Detail.Holds(msg):
		c.results.scrollBy(screen.Wheel(msg))
	case c.list != nil:
		c.list.Point(msg, panes.List)
	case e != nil && e.field() != nil && (c.question == nil || screen.Wheel(msg) != 0):
		e.cursor.Point(msg, panes.List)
		e.move(0)
	}
}
