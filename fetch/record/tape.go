// Package record keeps a walk as a HAR file, and answers a later walk from one.
package record

import (
	"context"

	"github.com/cardwalk/cardwalk/fetch/pointers"
	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
)

// Tape is put between a walk and the world. A Recorder notes what passes, and a Player answers in the world's place.
type Tape interface {
	Source(next source.Source) source.Source
	Resolver(next Resolver) Resolver
	// Conversation returns what wraps each exchange of one conversation with an endpoint.
	Conversation(with model.Ref, purpose Purpose) func(next web.Exchange) web.Exchange
}

// Resolver answers discovery's DNS questions.
type Resolver = func(context.Context, pointers.Question) pointers.Answer

// Purpose says why a request was made.
type Purpose string

// The purposes.
const (
	document Purpose = "document"
	Probe    Purpose = "probe"
	Search   Purpose = "search"
	Call     Purpose = "call"
)

// Tapes is several tapes, the one that is nearest the world first. None at all changes nothing.
type Tapes []Tape

// Source implements Tape.
func (all Tapes) Source(next source.Source) source.Source {
	for _, t := range all {
		next = t.Source(next)
	}
	return next
}

// Resolver implements Tape.
func (all Tapes) Resolver(next Resolver) Resolver {
	for _, t := range all {
		next = t.Resolver(next)
	}
	return next
}

// Conversation implements Tape.
func (all Tapes) Conversation(with model.Ref, purpose Purpose) func(web.Exchange) web.Exchange {
	var wraps []func(web.Exchange) web.Exchange
	for _, t := range all {
		wraps = append(wraps, t.Conversation(with, purpose))
	}
	return func(next web.Exchange) web.Exchange {
		for _, wrap := range wraps {
			next = wrap(next)
		}
		return next
	}
}
