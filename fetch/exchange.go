package fetch

import (
	"fmt"
	"slices"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/limits"
)

// exchangeKey is what two requests must have in common to share a response.
type exchangeKey struct {
	url         string
	unguarded   bool
	credentials bool
}

// exchange is the one request for a URL, and those who wait for it.
type exchange struct {
	exchangeKey
	response *model.Response
	want     model.Want
	running  bool
	waiters  []waiter
}

type waiter struct {
	want model.Want
	then func(*model.Response)
}

// ask gets one URL, once. It is asked again only if too little of it was read for a later want.
func (w *walk) ask(key exchangeKey, want model.Want, then func(*model.Response)) {
	x := w.exchanges[key]
	if x == nil {
		if len(w.exchanges) >= limits.Documents {
			w.emit(model.Limited{Limit: errDocuments.Detail})
			then(&model.Response{URL: key.url, Failure: errDocuments})
			return
		}
		x = &exchange{exchangeKey: key, want: want, response: w.memory.recall(key, want)}
		if w.exchanges[key] = x; x.response != nil {
			w.record(x.response)
		}
	}
	if !x.running && x.response != nil && x.response.Satisfies(want) {
		then(x.response)
		return
	}
	x.want, x.waiters = x.want.With(want), append(x.waiters, waiter{want, then})
	if !x.running {
		x.running, w.starting = true, append(w.starting, x)
	}
}

// launch sends what the last step asked for. Waiting until now lets entries that share a URL pool their wants.
func (w *walk) launch() {
	var local []func()
	for _, x := range w.starting {
		key, want := x.exchangeKey, x.want
		done := func(r *model.Response) { w.post(func() { w.settle(x, r) }) }
		switch {
		case isFile(key.url):
			local = append(local, func() { done(w.readFile(key.url, want)) })
		case w.forbids(key.url) && (key.unguarded || w.AllowPrivate || address.ScopeOfHost(address.Host(key.url)) == address.Public): // else the guard refuses it, which is a finding
			local = append(local, func() { done(offline(key.url)) })
		default:
			w.request(key, want, done)
		}
	}
	if w.starting = nil; local != nil {
		go func() {
			for _, read := range local {
				if w.ctx.Err() == nil {
					read()
				}
			}
		}()
	}
}

func (w *walk) settle(x *exchange, r *model.Response) {
	waiters := x.waiters
	x.response, x.running, x.waiters = r, false, nil
	w.memory.keep(x.exchangeKey, r)
	w.record(r)
	if r.Failed(model.OverLimit) {
		w.emit(model.Limited{Limit: r.Failure.Detail})
	}
	for _, waiting := range waiters {
		w.ask(x.exchangeKey, waiting.want, waiting.then)
	}
}

func (w *walk) record(r *model.Response) {
	if r.Exchange != nil && !r.Failed(model.PrivateAddress) {
		w.emit(model.Answered{Response: r})
	}
}

func failed(url string, cause model.Cause, detail string) *model.Response {
	return &model.Response{URL: url, Failure: &model.Failure{Cause: cause, Detail: detail}}
}

// follow gets a URL and whatever it redirects to.
func (w *walk) follow(ref model.Ref, want model.Want, then func(*model.Document)) {
	w.hop(&model.Document{Asked: ref.URL}, ref, true, want, then)
}

// hop makes one request of a chain. atHome says that the chain has not yet left the credentials' origin.
func (w *walk) hop(d *model.Document, ref model.Ref, atHome bool, want model.Want, then func(*model.Document)) {
	key := exchangeKey{url: ref.URL, credentials: atHome && w.credentials.Origin != "" && address.Origin(ref.URL) == w.credentials.Origin}
	// Everyone asks under guard first. So those who may go further still share public responses with those who may not.
	w.ask(key, want, func(r *model.Response) {
		if r.Failed(model.PrivateAddress) && ref.Private {
			key.unguarded = true
			w.ask(key, want, func(r *model.Response) { w.arrive(d, r, want, then) })
		} else {
			w.arrive(d, r, want, then)
		}
	})
}

func (w *walk) arrive(d *model.Document, r *model.Response, want model.Want, then func(*model.Document)) {
	if r.Redirects() {
		d.Hops = append(d.Hops, r)
		switch next, err := address.Resolve(r.URL, r.Location); {
		case err != nil:
			r = failed(r.URL, model.BadRedirect, "its redirect cannot be followed: "+err.Error())
		case slices.ContainsFunc(d.Hops, func(hop *model.Response) bool { return hop.URL == next }):
			r = failed(next, model.RedirectLoop, "it redirects in a loop, back to "+next)
		case len(d.Hops) > limits.Redirects:
			r = failed(next, model.RedirectLoop, fmt.Sprintf("it redirects more often than the limit of %d times", limits.Redirects))
		default:
			w.hop(d, model.Ref{URL: next, Private: r.Private}, r.Credentials, want, then)
			return
		}
	}
	d.Response, d.Base = r, r.URL
	then(d)
}
