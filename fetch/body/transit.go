package body

import (
	"context"
	"sync"
)

const (
	sharedBytes = 48 << 20
	// When the shared memory is taken, this many bodies may still grow to their limit, so that some always finish.
	lanes = 2
)

// transit bounds the memory of the large bodies that are being read, so that many endless ones cannot fill it together.
type transit struct {
	mu    sync.Mutex
	taken int64
	lanes chan struct{}
}

func newTransit() *transit { return &transit{lanes: make(chan struct{}, lanes)} }

// claim is one body's part of the transit.
type claim struct {
	*transit
	bytes  int64
	inLane bool
}

func (t *transit) newClaim() *claim { return &claim{transit: t} }

// growTo waits until the body may have so many bytes.
func (c *claim) growTo(ctx context.Context, bytes int64) error {
	if c.inLane || c.share(bytes) {
		return nil
	}
	select {
	case c.lanes <- struct{}{}:
		c.inLane = true
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *claim) share(bytes int64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	fits := c.taken+bytes-c.bytes <= sharedBytes
	if fits {
		c.taken, c.bytes = c.taken+bytes-c.bytes, bytes
	}
	return fits
}

func (c *claim) release() {
	c.share(0)
	if c.inLane {
		<-c.lanes
	}
}
