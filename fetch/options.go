package fetch

import (
	"net/http"

	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/judge"
)

// Options are the terms of a walk.
type Options struct {
	web.Settings
	Header  http.Header // for the target's origin only
	Origin  string      // as ParseOrigin returns it
	Offline bool
	Probe   bool
	Poll    bool // a session asks a server for changes
	Ignore  []judge.Ignore
	// Distrust holds the target itself to the rules for a public document's links.
	Distrust bool
}

// ForAnotherSite returns the options without what was meant for the first target alone.
func (o Options) ForAnotherSite() Options {
	o.Header, o.Origin = nil, ""
	return o
}

// HeaderOrigin returns the one origin that the user's headers may go to for a target, or "".
func (o Options) HeaderOrigin(t Target) string {
	if origin := t.Origin(); origin != "" {
		return origin
	}
	return address.Origin(o.Origin)
}

func (o Options) credentials(t Target) web.Credentials {
	header := o.Header
	if t.basic != "" && header.Get("Authorization") == "" {
		if header = header.Clone(); header == nil {
			header = http.Header{}
		}
		header.Set("Authorization", t.basic)
	}
	if len(header) == 0 {
		return web.Credentials{}
	}
	return web.Credentials{Origin: o.HeaderOrigin(t), Header: header}
}
