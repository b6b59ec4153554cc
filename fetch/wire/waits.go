package wire

import (
	"context"
	"time"
)

// CloseTimeout is how long the answer to the last message of a call or a session is waited for.
const CloseTimeout = 2 * time.Second

// Patience returns the usual Line.Patience.
// A stream that goes on without its reply is not silent, so it gets a few timeouts and no more.
func Patience(timeout time.Duration) time.Duration { return 4 * timeout }

// Pause waits for a while, or until ctx ends.
func Pause(ctx context.Context, wait time.Duration) {
	select {
	case <-time.After(wait):
	case <-ctx.Done():
	}
}
