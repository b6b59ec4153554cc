// Package descriptors deals with this process running out of file descriptors, which is no fault of any site.
package descriptors

import (
	"context"
	"errors"
	"strings"
	"syscall"
	"time"
)

const (
	pause    = 25 * time.Millisecond
	patience = 3 * time.Second
)

// Short reports whether an error says that no descriptor was to be had.
func Short(err error) bool {
	// The resolver keeps only the words of the error that it met.
	return err != nil && (errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) ||
		strings.Contains(err.Error(), syscall.EMFILE.Error()))
}

// WaitOut calls open until it no longer fails for want of a descriptor, for a few seconds at most.
func WaitOut(ctx context.Context, open func() error) error {
	for started := time.Now(); ; {
		err := open()
		if !Short(err) || time.Since(started) > patience {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return err
		}
	}
}
