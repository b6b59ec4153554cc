package fetch

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/cardwalk/cardwalk/fetch/body"
	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/fetch/peer"
	"github.com/cardwalk/cardwalk/fetch/record"
	"github.com/cardwalk/cardwalk/fetch/standin"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
)

const (
	pollLocal  = time.Second
	pollRemote = 3 * time.Second
)

// Update is a session's latest report.
type Update struct {
	*model.Report
	Watching bool
	Watched  bool   // the walk was started by the watch, not by the person
	Trouble  string // why files cannot be watched
}

// Session keeps a site open for the explorer. Whatever is asked of it, it walks
// the site again, and fetches only what it has forgotten or never asked for.
type Session struct {
	// Updates holds the latest update that has not been read. It is closed when the session ends.
	Updates chan Update

	target   Target
	options  Options
	commands chan func(*site)
	client   *web.Client
	peers    *peer.Peers
	standIn  atomic.Pointer[standin.StandIn] // as the latest report had it
	ctx      context.Context
	cancel   context.CancelFunc
}

// Open starts a session, which must be closed.
func Open(ctx context.Context, t Target, o Options) *Session {
	o = o.WithSecrets(t)
	o.Recorder = cmp.Or(o.Recorder, record.NewRecorder())
	s := &Session{Updates: make(chan Update, 1), target: t, options: o, commands: make(chan func(*site), 64)}
	s.ctx, s.cancel = context.WithCancel(ctx)
	s.client = web.New(o.Settings)
	s.peers = o.peers(t, s.client)
	go s.run()
	return s
}

// Close ends the session. It does not wait for requests in flight.
func (s *Session) Close() { s.cancel() }

// CloseCalls cancels the session's calls, and waits until their servers have been told.
func (s *Session) CloseCalls() { s.peers.Close() }

// Peer returns the server or agent that a node stands for.
func (s *Session) Peer(n *model.Node) (*peer.Peer, error) {
	standIn := s.standIn.Load()
	if standIn == nil {
		return nil, errors.New("the site has not been read")
	}
	return s.peers.Of(n, standIn.Endpoint)
}

// Options returns the terms on which the session was opened.
func (s *Session) Options() Options { return s.options }

func (s *Session) run() {
	defer close(s.Updates)
	update := Update{Watching: s.polls()}
	terms := siteTerms{keep: body.Bodies, ring: s.peers.Ring}
	var saved <-chan struct{}
	if s.target.IsOnDisk() {
		watcher, err := folder.NewWatcher()
		if err != nil {
			update.Trouble = "Files cannot be watched: " + err.Error()
		} else {
			defer watcher.Close()
			terms.watcher, saved = watcher, watcher.Changed
			update.Watching = true
		}
	}
	defer s.client.Close()
	defer s.peers.Close()
	open := openSite(s.ctx, s.target, s.options, s.client, terms)
	defer open.close()
	for s.ctx.Err() == nil {
		stop, poll := s.walk(open, update)
		select {
		case change := <-s.commands:
			stop()
			change(open)
			update.Watched = false
		case <-saved:
			stop()
			changed, all := terms.watcher.Changes()
			open.loader.Outdate(func(url string) bool { return changed[url] || all && folder.Holds(url) })
			update.Watched = true
		case <-poll:
			stop()
			open.loader.Revalidate(s.isOwn)
			open.probes.Forget(open.asEndpoint())
			update.Watched = true
		case <-s.ctx.Done():
			stop()
		}
	}
}

func (s *Session) polls() bool {
	return s.options.Poll && s.target.Origin() != "" && s.target.recording == nil
}

func (s *Session) isOwn(url string) bool {
	return address.Related(address.Host(url), address.Host(s.target.URL))
}

// walk starts a walk. stop ends it and waits until it has let go of the site; poll fires when the next is due.
func (s *Session) walk(open *site, update Update) (stop func(), poll <-chan struct{}) {
	ctx, cancel := context.WithCancel(s.ctx)
	stopped, due := make(chan struct{}), make(chan struct{})
	var w *walk
	publish := func(report *model.Report) {
		s.standIn.Store(new(*w.standIn))
		update.Report = report
		select {
		case <-s.Updates:
		default:
		}
		s.Updates <- update
	}
	go func() {
		defer close(stopped)
		w = newWalk(open)
		if !s.polls() || !update.Watched { // a poll that finds nothing new should not be seen
			w.progress = publish
		}
		w.run(ctx)
		if ctx.Err() == nil {
			open.client.CloseIdleHTTP1()
			publish(w.report())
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

func (s *Session) do(change func(*site)) {
	select {
	case s.commands <- change:
	default: // the keys are coming faster than walks can start
	}
}

// ReloadAll walks the site afresh, and repeats the probes.
func (s *Session) ReloadAll() {
	s.do(func(open *site) {
		open.loader.Forget(func(string) bool { return true })
		open.loader.Answers.ForgetAll()
		open.probes.ForgetAll()
	})
}

// Reload fetches again a node's document, what lies below it, and the catalog that lists it.
func (s *Session) Reload(n *model.Node) {
	s.do(func(open *site) {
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
		if n.Parent == nil {
			open.probes.Forget(open.asEndpoint())
		}
		add(n.ListedIn)
		open.loader.Forget(func(url string) bool { return urls[url] })
	})
}

// Probe asks the endpoints that a node names.
func (s *Session) Probe(n *model.Node) {
	s.do(func(open *site) {
		for _, ref := range n.ProbeRefs() {
			open.probed[ref] = true
			open.probes.Forget(ref)
		}
	})
}

// Search asks the registry that a node stands for.
func (s *Session) Search(n *model.Node, query string) {
	s.do(func(open *site) {
		ref := n.SearchRef()
		open.searched[ref.URL] = newPager(ref, query)
	})
}

// SearchMore gets the next page of a registry's results.
func (s *Session) SearchMore(n *model.Node) {
	s.do(func(open *site) {
		if pager := open.searched[n.SearchRef().URL]; pager != nil && pager.More && !pager.Pending {
			more := *pager
			more.Pending = true
			open.searched[more.Ref.URL] = &more
		}
	})
}
