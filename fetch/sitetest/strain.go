package sitetest

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cardwalk/cardwalk/model/doc"
)

// Many returns the entries of n server cards on a host, for all of which h answers.
func (s *Site) Many(origin, name string, n int, h http.HandlerFunc) (entries []JSON) {
	for i := range n {
		url := fmt.Sprintf("%s/%s/%d.json", origin, name, i)
		s.Handle(url, h)
		entries = append(entries, Entry(fmt.Sprint(name, i), doc.TypeServerCard, url))
	}
	return entries
}

// Slow answers after a while, unless the client has left.
func Slow(wait time.Duration, h http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(wait):
			h(w, r)
		case <-r.Context().Done():
		}
	}
}

// RateLimit is a bucket of tokens, as in nginx's limit_req.
func RateLimit(perSecond, burst float64, refuse, h http.HandlerFunc) http.HandlerFunc {
	var mu sync.Mutex
	tokens, filled := burst, time.Now()
	return func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		tokens, filled = min(burst, tokens+perSecond*time.Since(filled).Seconds()), time.Now()
		answer := refuse
		if tokens >= 1 {
			tokens, answer = tokens-1, h
		}
		mu.Unlock()
		answer(w, r)
	}
}

// Workers makes requests queue up for one of n workers.
func Workers(n int, h http.HandlerFunc) http.HandlerFunc {
	working := make(chan struct{}, n)
	return func(w http.ResponseWriter, r *http.Request) {
		working <- struct{}{}
		defer func() { <-working }()
		h(w, r)
	}
}

// AtMost refuses the requests beyond n at once, as in nginx's limit_conn.
func AtMost(n int32, refuse, h http.HandlerFunc) http.HandlerFunc {
	var active atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) {
		answer := h
		if active.Add(1) > n {
			answer = refuse
		}
		defer active.Add(-1)
		answer(w, r)
	}
}

// First lets one handler answer the first n requests, and another the rest.
func First(n int32, first, rest http.HandlerFunc) http.HandlerFunc {
	var asked atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1) <= n {
			first(w, r)
		} else {
			rest(w, r)
		}
	}
}

// Reset drops the connection, or on HTTP/2 the stream.
func Reset(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
