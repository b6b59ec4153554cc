package loader

import (
	"sync"
	"time"
)

// mailbox carries the results of slow work to the loader's goroutine. Posting never blocks.
type mailbox struct {
	mu      sync.Mutex
	steps   []func()
	arrived chan struct{}
}

func newMailbox() *mailbox { return &mailbox{arrived: make(chan struct{}, 1)} }

func (l *Loader) post(step func()) {
	if l.ctx.Err() != nil {
		return // what was cut off by the end is no fact about the site
	}
	m := l.mailbox
	m.mu.Lock()
	m.steps = append(m.steps, step)
	m.mu.Unlock()
	select {
	case m.arrived <- struct{}{}:
	default:
	}
}

// Arrived receives when there is something to deliver.
func (l *Loader) Arrived() <-chan struct{} { return l.mailbox.arrived }

// Deliver runs the callbacks of what has arrived.
func (l *Loader) Deliver() {
	m := l.mailbox
	m.mu.Lock()
	steps := m.steps
	m.steps = nil
	m.mu.Unlock()
	for _, step := range steps {
		step()
	}
}

// After calls then after a while, unless the walk has ended.
func (l *Loader) After(wait time.Duration, then func()) {
	walk := l.walk
	time.AfterFunc(wait, func() {
		l.post(func() {
			if l.walk == walk {
				then()
			}
		})
	})
}
