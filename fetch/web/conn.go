package web

import (
	"context"
	"net"
	"runtime"
	"sync"
	"sync/atomic"
)

// maxBatch is how much may wait to be written, before a writer has to wait too.
const maxBatch = 64 << 10

// conn is a connection that is closed with its client, at the latest.
//
// net/http writes each HTTP/2 request by itself. Once batched is set, those that start together
// share a system call and a packet, and a failure shows in the next write or read.
type conn struct {
	net.Conn
	disown  func() bool
	batched atomic.Bool

	mu      sync.Mutex
	waiting []byte
	drained chan struct{} // closed when nothing is left to write; nil unless something is
	err     error
}

// own returns a connection that ends with ctx.
func own(ctx context.Context, dialled net.Conn) *conn {
	return &conn{Conn: dialled, disown: context.AfterFunc(ctx, func() { _ = dialled.Close() })}
}

func (c *conn) Write(p []byte) (int, error) {
	if !c.batched.Load() {
		return c.Conn.Write(p)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.waiting) >= maxBatch {
		drained := c.drained
		c.mu.Unlock()
		<-drained
		c.mu.Lock()
	}
	if c.err != nil {
		return 0, c.err
	}
	c.waiting = append(c.waiting, p...)
	if c.drained == nil {
		c.drained = make(chan struct{})
		go c.drain()
	}
	return len(p), nil
}

func (c *conn) drain() {
	var batch []byte
	var err error
	for {
		runtime.Gosched() // for the requests that are about to be written
		batch = c.take(batch[:0], err)
		if batch == nil {
			return
		}
		_, err = c.Conn.Write(batch)
	}
}

// take swaps what waits for an empty buffer. If nothing does, or the last write failed, it ends the draining.
func (c *conn) take(empty []byte, err error) (batch []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	batch, c.waiting, c.err = c.waiting, empty, err
	if err != nil {
		_ = c.Conn.Close() // so that no request waits for the answer to what was not sent
	} else if len(batch) > 0 {
		return batch
	}
	close(c.drained)
	c.drained = nil
	return nil
}

func (c *conn) Close() error {
	c.disown()
	return c.Conn.Close()
}
