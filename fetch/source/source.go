// Package source says what answers a walk's requests: the web, a folder, or something that wraps one of them.
package source

import (
	"context"

	"github.com/cardwalk/cardwalk/fetch/body"
	"github.com/cardwalk/cardwalk/model"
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
	// Get returns at once, so that a request that has to wait holds no goroutine. It calls done once, from any goroutine.
	Get(ctx context.Context, request *Request, done func(*model.Response))
}

// Failed returns the response that stands for no answer.
func Failed(url string, cause model.Cause, detail string) *model.Response {
	return &model.Response{URL: url, Failure: &model.Failure{Cause: cause, Detail: detail}}
}
