package main

import (
	"context"
)

// unlessInterrupted returns what read does, or gives it up when ctx ends: a pipe may never be written to.
func unlessInterrupted[T any](ctx context.Context, read func() T) (result T, finished bool) {
	results := make(chan T, 1)
	go func() { results <- read() }()
	select {
	case result = <-results:
		return result, true
	case <-ctx.Done():
		return result, false
	}
}
