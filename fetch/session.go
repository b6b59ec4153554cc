package fetch

import (
	"context"
	"time"

	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/fetch/registry"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
)

const (
	pollLocal  = time.Second
	pollRemote = 3 * time.Second
	searchPage = 20
)

// Update is a session's latest report.
type Update struct {
	*model.Report
	Watching bool
	Watched  bool   // the walk was started by the watch, not by the person
	Trouble  string // why files cannot be watched
}

// Session keeps a site open for the explorer. Whatever is asked of it, it walks
// the site again, and fetches only what it has forgotten or never had.
type Session struct {
	// Updates holds the latest update that has not been read. It is closed when the session ends.
	Updates chan Update

	target   Target
	options  Options
	commands chan func(*memory)
	ctx      context.Context
	cancel   context.CancelFunc
}

// Open starts a session, which must be closed.
func Open(ctx context.Context, t Target, o Options) *Session {
	s := &Session{Updates: make(chan Update, 1), target: t, options: o, commands: make(chan func(*memory), 64)}
	s.ctx, s.cancel = context.WithCancel(ctx)
	go s.run()
	return s
}

// Close ends the session. It does not wait for requests in flight.
func (s *Session) Close() { s.cancel() }

func (s *Session) run() {
	defer close(s.Updates)
	m := newMemory(nil)
	update := Update{Watching: s.polls()}
	var saved <-chan struct{}
	if s.target.Path != "" && s.target.data == nil {
		if watcher, err := folder.NewWatcher(); err != nil {
			update.Trouble = "Files cannot be watched: " + err.Error()
		} else {
			defer watcher.Close()
			m.watcher, saved, update.Watching = watcher, watcher.Changed, true
		}
	}
	for s.ctx.Err() == nil {
		stop, poll := s.walk(m, update)
		var change func(*memory)
		select {
		case change = <-s.commands:
			update.Watched = false
		case <-saved:
			change, update.Watched = (*memory).forgetSaved, true
		case <-poll:
			change, update.Watched = func(m *memory) { m.doubt(s.isOwn) }, true
		case <-s.ctx.Done():
		}
		if stop(); change != nil {
			change(m)
		}
	}
}

func (s *Session) polls() bool { return s.options.Poll && s.target.Origin() != "" }

func (s *Session) isOwn(url string) bool {
	return address.Related(address.Host(url), address.Host(s.target.URL))
}

// walk starts a walk. stop ends it and waits until it has let go of the memory; poll fires when the next is due.
func (s *Session) walk(m *memory, update Update) (stop func(), poll <-chan struct{}) {
	ctx, cancel := context.WithCancel(s.ctx)
	stopped, due := make(chan struct{}), make(chan struct{})
	publish := func(report *model.Report) {
		update.Report = report
		select {
		case <-s.Updates:
		default:
		}
		s.Updates <- update
	}
	go func() {
		defer close(stopped)
		w := newWalk(s.target, s.options, nil)
		if w.memory = m; !s.polls() || !update.Watched { // a poll that finds nothing new should not be seen
			w.progress = publish
		}
		report := w.run(ctx)
		if w.client.Close(); !report.Interrupted {
			publish(report)
		}
		if s.polls() {
			pause := pollRemote
			if s.target.Form == model.DevServer {
				pause = pollLocal
			}
			select {
			case <-time.After(pause):
				close(due)
			case <-ctx.Done():
			}
		}
	}()
	return func() { cancel(); <-stopped }, due
}

func (s *Session) do(change func(*memory)) {
	select {
	case s.commands <- change:
	default: // the keys are coming faster than walks can start
	}
}

// ReloadAll walks the site afresh, and repeats the probes.
func (s *Session) ReloadAll() {
	s.do(func(m *memory) {
		clear(m.responses)
		clear(m.doubted)
		clear(m.answers)
		m.slowDiscovery = false
		for ref := range m.probes {
			m.probes[ref] = nil
		}
	})
}

// Reload fetches again a node's document, what lies below it, and the catalog that lists it.
func (s *Session) Reload(n *model.Node) {
	s.do(func(m *memory) {
		urls := map[string]bool{}
		add := func(d *model.Document) {
			for _, r := range d.Responses() {
				urls[r.URL] = true
			}
		}
		var below func(n *model.Node)
		below = func(n *model.Node) {
			add(n.Document)
			for _, child := range n.Children {
				below(child)
			}
		}
		below(n)
		add(n.ListedIn)
		m.forget(func(url string) bool { return urls[url] })
	})
}

// Probe asks the endpoints that a node names.
func (s *Session) Probe(n *model.Node) {
	s.do(func(m *memory) {
		for _, ref := range n.ProbeRefs() {
			m.probes[ref] = nil
		}
	})
}

// Search asks the registry that a node stands for.
func (s *Session) Search(n *model.Node, query string) {
	s.do(func(m *memory) {
		ref := n.SearchRef()
		m.searches[ref.URL] = registry.Pager{Ref: ref, PageSize: searchPage, Referrals: true, Search: model.Search{Query: query, Pending: true}}
	})
}

// SearchMore gets the next page of a registry's results.
func (s *Session) SearchMore(n *model.Node) {
	s.do(func(m *memory) {
		if pager := m.searches[n.SearchRef().URL]; pager.More {
			pager.Pending = true
			m.searches[pager.Ref.URL] = pager
		}
	})
}
