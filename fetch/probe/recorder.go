package probe

import (
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

// recorder notes the latest HTTP answer, which libraries keep to themselves.
type recorder struct {
	next     http.RoundTripper
	patience time.Duration
	idle     *time.Timer // runs only between requests, since a request may have to wait its turn

	mu        sync.Mutex
	answer    model.Response
	challenge string
}

func newRecorder(next http.RoundTripper, patience time.Duration, giveUp func()) *recorder {
	return &recorder{next: next, patience: patience, idle: time.AfterFunc(patience, giveUp)}
}

func (r *recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	if answer, _ := r.latest(); answer.Failure != nil { // a library's second attempt would only wait as long again
		return nil, answer.Failure
	}
	r.idle.Stop()
	response, err := r.next.RoundTrip(request)
	r.idle.Reset(r.patience)
	r.mu.Lock()
	defer r.mu.Unlock()
	if failure, ok := errors.AsType[*model.Failure](err); ok && failure.Cause != model.Unfinished {
		r.answer = model.Response{Failure: failure}
	} else if err == nil && request.Method != http.MethodDelete {
		r.answer = model.Response{Status: response.StatusCode, Headers: model.ReadHeaders(response.Header), Content: &doc.Content{}}
		r.challenge = response.Header.Get("WWW-Authenticate")
	}
	return response, err
}

// latest returns the latest answer, and its WWW-Authenticate.
func (r *recorder) latest() (*model.Response, string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	answer := r.answer
	return &answer, r.challenge
}
