package loader

import (
	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
)

// Load gets a URL and whatever it redirects to. If that is known already, then is called before Load returns.
func (l *Loader) Load(ref model.Ref, want model.Want, then func(*model.Document)) {
	l.LoadAs(ref.URL, ref, want, then)
}

// LoadAs is Load for a document that stands in for the one at another URL.
func (l *Loader) LoadAs(asked string, ref model.Ref, want model.Want, then func(*model.Document)) {
	c := &chain{loader: l, document: &model.Document{Asked: asked}, want: want, then: then}
	c.get(ref, true)
}

// LoadFirst is Load for what goes ahead of the entries in a host's queue.
func (l *Loader) LoadFirst(ref model.Ref, want model.Want, then func(*model.Document)) {
	c := &chain{loader: l, document: &model.Document{Asked: ref.URL}, want: want, urgent: true, then: then}
	c.get(ref, true)
}

// chain is a document on its way through redirects.
type chain struct {
	loader   *Loader
	document *model.Document
	want     model.Want
	urgent   bool
	then     func(*model.Document)
}

// get makes one request. atHome says that the chain has not yet left the origin of the user's headers.
func (c *chain) get(ref model.Ref, atHome bool) {
	home := c.loader.HeaderOrigin
	key := source.Key{URL: ref.URL, Credentials: atHome && home != "" && address.Origin(ref.URL) == home}
	if !ref.Private {
		c.loader.get(key, waiter{c, c.arrive})
		return
	}
	// Those who may go further ask under guard first, and so share public responses with those who may not.
	c.loader.get(key, waiter{c, func(r *model.Response) {
		if r.Failed(model.PrivateAddress) {
			c.loader.get(source.Key{URL: key.URL, Credentials: key.Credentials, Unguarded: true}, waiter{c, c.arrive})
		} else {
			c.arrive(r)
		}
	}})
}

func (c *chain) arrive(r *model.Response) {
	d := c.document
	if r.Redirects() {
		d.Detour.Edit().Hops = append(d.Hops(), r)
		next, failed := source.Follow(d.Hops())
		if failed == nil {
			c.get(model.Ref{URL: next, Private: r.Private}, r.Credentials)
			return
		}
		r = failed
	}
	d.Response, d.Base = r, r.URL
	c.then(d)
}
