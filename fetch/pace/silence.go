package pace

import (
	"sync/atomic"
	"time"
)

// kibibyte is how much of a body buys a second. It counts only if it came within one.
const kibibyte = 1024

// deadline is until when there is reason to go on waiting.
type deadline struct{ until time.Time }

func (l *deadline) extend(by, timeout time.Duration) {
	now := time.Now()
	l.until = now.Add(min(timeout, max(0, l.until.Sub(now))+by))
}

func (h *Host) hear() {
	h.heardAt = time.Now()
	h.deadline.extend(h.pacer.timeout, h.pacer.timeout)
}

// Watch tells when a try has timed out: when it, its host and the line have all been silent for the timeout.
type Watch struct {
	host    *Host
	expired func()
	timer   *time.Timer
	stopped bool
	away    atomic.Bool // the reader is busy with something else than waiting for bytes

	// These belong to the reader.
	answeredAt, countedAt time.Time
	counted               int
}

// Watch starts to watch the ticket's try. It must be stopped.
func (t *Ticket) Watch(expired func()) *Watch {
	w := &Watch{host: t.host, expired: expired}
	p := t.host.pacer
	p.mu.Lock()
	defer p.mu.Unlock()
	w.timer = time.AfterFunc(p.timeout, w.check)
	return w
}

func (w *Watch) check() {
	p := w.host.pacer
	p.mu.Lock()
	left := time.Until(later(w.host.deadline.until, p.line.until))
	if w.away.Load() {
		left = p.timeout
	}
	expired := left <= 0 && !w.stopped
	if left > 0 && !w.stopped {
		w.timer.Reset(left)
	}
	p.mu.Unlock()
	if expired {
		w.expired()
	}
}

// Answered says that the headers have come.
func (w *Watch) Answered() {
	w.answeredAt = time.Now()
	w.away.Store(true)
	w.host.pacer.mu.Lock()
	defer w.host.pacer.mu.Unlock()
	w.host.hear()
}

// Read times one read of the body.
func (w *Watch) Read(read func([]byte) (int, error), into []byte) (int, error) {
	w.away.Store(false)
	n, err := read(into)
	w.away.Store(true)
	now := time.Now()
	if now.Sub(w.countedAt) > time.Second {
		w.countedAt, w.counted = now, 0
	}
	w.counted += n
	if w.counted >= kibibyte {
		w.credit(time.Duration(w.counted) * time.Second / kibibyte)
		w.countedAt, w.counted = now, 0
	}
	return n, err
}

func (w *Watch) credit(by time.Duration) {
	h, p := w.host, w.host.pacer
	p.mu.Lock()
	defer p.mu.Unlock()
	h.heardAt = time.Now()
	h.deadline.extend(by, p.timeout)
	if h.heardAt.Sub(w.answeredAt) > min(calm, p.timeout/2) {
		p.line.extend(by, p.timeout)
	}
}

// Stop ends the watch.
func (w *Watch) Stop() {
	w.host.pacer.mu.Lock()
	defer w.host.pacer.mu.Unlock()
	w.stopped = true
	w.timer.Stop()
}
