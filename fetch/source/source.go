// Package source says what answers a walk's requests: the web, a folder, or something that wraps one of them.
package source

import (
	"context"
	"fmt"
	"slices"

	"github.com/cardwalk/cardwalk/fetch/body"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/limits"
)

// Key is what two requests must have in common to share a response.
type Key struct {
	URL         string
	Unguarded   bool // it is meant for a private address
	Credentials bool // the user's headers belong with it
}

// Request asks for one URL. No redirect is followed.
type Request struct {
	Key
	Want   model.Want
	Stale  *model.Response // an earlier response, which a source may confirm instead of reading it anew
	Reader *body.Reader
	Urgent bool // it goes ahead of the others at its host
	// Retrying is called, from any goroutine, when a try has failed and another is to follow. It may be nil.
	Retrying func()
}

// Source answers requests.
type Source interface {
	// Get returns at once, so that a request that has to wait holds no goroutine.
	// It calls done once, from any goroutine.
	Get(ctx context.Context, request *Request, done func(*model.Response))
}

// Follow returns where the last of a chain of redirects leads, or else the failure that ends the chain.
func Follow(hops []*model.Response) (next string, failed *model.Response) {
	last := hops[len(hops)-1]
	next, err := address.Resolve(last.URL, last.Location())
	switch {
	case err != nil:
		return "", Failed(last.URL, model.BadRedirect, "its redirect cannot be followed: "+err.Error())
	case slices.ContainsFunc(hops, func(hop *model.Response) bool { return hop.URL == next }):
		return "", Failed(next, model.RedirectLoop, "it redirects in a loop, back to "+next)
	case len(hops) > limits.Redirects:
		return "", Failed(next, model.RedirectLoop,
			fmt.Sprintf("it redirects more often than the limit of %d times", limits.Redirects))
	}
	return next, nil
}

// The failures that any source may meet.
var (
	Unfinished = &model.Failure{Cause: model.Unfinished, Detail: "it did not finish"} // it was called off
	Malformed  = &model.Failure{Cause: model.Unreachable, Detail: "its URL is malformed"}
)

// Failed returns the response that stands for no answer.
func Failed(url string, cause model.Cause, detail string) *model.Response {
	return &model.Response{URL: url, Failure: &model.Failure{Cause: cause, Detail: detail}}
}
