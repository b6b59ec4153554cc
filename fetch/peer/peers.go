// Package peer calls the tools of servers and sends messages to agents, for a command or for the console.
package peer

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/cardwalk/cardwalk/fetch/record"
	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/model"
)

// Config is the terms of all calls from one site.
type Config struct {
	Ring        *signin.Ring
	Tapes       record.Tapes
	Replays     bool          // so nothing may go to the network
	Site        string        // the target, by which its sign-ins are known
	Silence     time.Duration // that a call may keep
	Interactive bool          // a person can answer a server's questions
}

// Peers holds the connections that outlast a call. It must be closed.
type Peers struct {
	Config
	ctx    context.Context // of the connections, which ends only after their farewells
	cancel context.CancelFunc

	stopping context.Context // of the calls
	stop     context.CancelFunc

	mu      sync.Mutex
	idle    map[model.ProbeRef]*connection
	active  sync.WaitGroup
	closing sync.Once
}

// New returns peers of which none is connected.
func New(config Config) *Peers {
	all := &Peers{Config: config, idle: map[model.ProbeRef]*connection{}}
	all.ctx, all.cancel = context.WithCancel(context.Background())
	all.stopping, all.stop = context.WithCancel(context.Background())
	return all
}

// begin counts a piece of work, which Close cancels and waits for.
func (all *Peers) begin(ctx context.Context) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(ctx)
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.stopping.Err() != nil {
		cancel()
		return ctx, cancel
	}
	all.active.Add(1)
	release := context.AfterFunc(all.stopping, cancel)
	return ctx, func() {
		release()
		cancel()
		all.active.Done()
	}
}

// Close cancels the calls under way, tells their servers, and ends the sessions.
func (all *Peers) Close() { all.closing.Do(all.close) }

func (all *Peers) close() {
	all.mu.Lock()
	all.stop()
	all.mu.Unlock()
	all.active.Wait()
	var farewells sync.WaitGroup
	for ref := range all.snapshot() {
		if c := all.take(ref); c != nil {
			farewells.Go(c.close)
		}
	}
	farewells.Wait()
	all.cancel()
}

func (all *Peers) snapshot() map[model.ProbeRef]*connection {
	all.mu.Lock()
	defer all.mu.Unlock()
	return maps.Clone(all.idle)
}

// take returns the idle connection to an endpoint, or nil. A second call at the same time makes its own.
func (all *Peers) take(ref model.ProbeRef) *connection {
	all.mu.Lock()
	defer all.mu.Unlock()
	c := all.idle[ref]
	delete(all.idle, ref)
	return c
}

func (all *Peers) put(ref model.ProbeRef, c *connection) {
	all.mu.Lock()
	other := all.idle[ref]
	all.idle[ref] = c
	all.mu.Unlock()
	if other != nil {
		other.close()
	}
}
