package fetch

import (
	"context"
	"sync"

	"github.com/cardwalk/cardwalk/model"
)

// Side is one of two targets that are compared.
type Side struct {
	Target Target
	Options
}

// Comparable returns two sides on terms that make them comparable. The headers go to one origin alone,
// only the new side is recorded, and a side is probed if the other is a recording that was.
func Comparable(old, fresh Side) (Side, Side) {
	isLive := func(s Side) bool { return s.Target.recording == nil && s.Target.Origin() != "" }
	wasProbed := func(s Side) bool { return s.Target.recording != nil && s.Target.recording.Probe }
	old.Options, fresh.Options = old.WithSecrets(old.Target, fresh.Target), fresh.WithSecrets(old.Target, fresh.Target)
	if isLive(fresh) && old.HeaderOrigin(old.Target) != fresh.Target.Origin() {
		old.Header = nil
	} else if isLive(old) && fresh.HeaderOrigin(fresh.Target) != old.Target.Origin() {
		fresh.Header = nil
	}
	old.Recorder = nil
	old.Probe, fresh.Probe = old.Probe || wasProbed(fresh), fresh.Probe || wasProbed(old)
	return old, fresh
}

// ReadBoth reads two sides at once.
func ReadBoth(ctx context.Context, old, fresh Side) (before, after *model.Report) {
	var reading sync.WaitGroup
	reading.Go(func() { before = Read(ctx, old.Target, old.Options) })
	after = Read(ctx, fresh.Target, fresh.Options)
	reading.Wait()
	return before, after
}
