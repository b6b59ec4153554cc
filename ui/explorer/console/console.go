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

// Model is the screen's state. It keeps a desk for each thing that has been opened.
type Model struct {
	screen.Frame
	split screen.Split
	desks map[subject]*desk
	desk  *desk
	away  bool
}

// subject names a thing from one report to the next.
type subject struct {
	endpoint model.ProbeRef
	sort     doc.Sort
	name     string
}

// news is the end of some work, to be taken in on the main loop.
type news struct {
	owner *Model
	apply func() tea.Cmd
}

// New returns the screen.
func New(f screen.Frame) screen.Screen { return &Model{Frame: f, desks: map[subject]*desk{}} }

// later does work off the main loop, and then on it what that returns.
func (m *Model) later(work func() func() tea.Cmd) tea.Cmd {
	return func() tea.Msg { return news{m, work()} }
}

// Update implements screen.Screen.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.Opened:
		return m.open(msg.Spot)
	case news:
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
	m.away, m.split.InDetail, m.split.Zoomed = false, false, false
	var item *doc.Item
	if spot.IsItem {
		item = new(spot.Node.Item(spot.Index).Item)
	}
	return m.show(p, item, nil)
}

// show goes to the desk of an item, or without one to that of a whole server or agent.
func (m *Model) show(p *peer.Peer, item *doc.Item, from *desk) tea.Cmd {
	var offer call.Offer
	if item != nil && !p.IsAgent() {
		offer = call.OfferOf(*item)
	}
	key := subject{p.Ref, offer.Sort, offer.Subject()}
	d := m.desks[key]
	isNew := d == nil
	if isNew {
		d = &desk{Model: m, peer: p, offer: offer, task: &call.Task{}}
		switch {
		case p.IsAgent():
			d.message = new(newLine(""))
		case item == nil:
			d.list = &screen.Cursor{}
		default:
			d.editor = newEditor(offer.Schema)
		}
	}
	if item != nil && d.message != nil && item.Examples != nil && d.attempts == nil {
		*d.message = newLine(item.Examples[0])
	}
	m.desk, m.desks[key], d.from = d, d, from
	if !isNew && (d.link.Ending == call.Running || d.last().running() || d.gate != nil && d.gate.cancel != nil) {
		return nil
	}
	d.gate = nil
	return d.connect()
}

func (d *desk) pick() tea.Cmd {
	if len(d.items) == 0 {
		return nil
	}
	return d.show(d.peer, &d.items[max(0, min(d.list.At, len(d.items)-1))], d)
}

func (m *Model) leave() {
	m.away = true
	m.Leave()
}

// Typing implements screen.Typist.
func (m *Model) Typing() bool {
	d := m.desk
	return d != nil && !m.split.InDetail && (d.editing() != nil || d.message != nil && d.gate == nil)
}

// Type implements screen.Typist.
func (m *Model) Type(msg tea.KeyMsg) tea.Cmd {
	if e := m.desk.editing(); e != nil {
		e.press(msg)
	} else {
		m.desk.message.press(msg)
	}
	return nil
}

// Focus implements screen.Screen.
func (m *Model) Focus() screen.Focus {
	return screen.Focus{
		Spot: model.Spot{Node: m.desk.peer.Node}, Trail: paint.Faint.Line("It goes to " + m.desk.peer.URL),
	}
}

func (m *Model) point(msg tea.MouseMsg) {
	d, panes := m.desk, m.desk.panes()
	if msg.Button == tea.MouseButtonLeft {
		m.split.InDetail = panes.Detail.Holds(msg)
	}
	switch e := d.editing(); {
	case panes.Detail.Holds(msg):
		d.scrollResult(screen.Wheel(msg))
	case d.list != nil:
		d.list.Point(msg, panes.List)
	case e != nil && e.field() != nil && (d.question == nil || screen.Wheel(msg) != 0):
		e.cursor.Point(msg, panes.List)
		e.move(0)
	}
}
