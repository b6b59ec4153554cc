package fetch

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"strings"

	"github.com/cardwalk/cardwalk/fetch/pointers"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/judge"
)

// Options are the terms of a walk.
type Options struct {
	web.Settings
	Header http.Header // for the target's origin only
	Origin string      // as ParseOrigin returns it
	Probe  bool
	Poll   bool // a session asks a server for changes
	Ignore []judge.Ignore
	// Resolve answers discovery's DNS questions. If it is nil, the network does.
	Resolve func(context.Context, pointers.Question) pointers.Answer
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
	c := web.Credentials{Header: o.Header}
	if t.user != nil && o.Header.Get("Authorization") == "" {
		request := http.Request{Header: http.Header{}}
		maps.Copy(request.Header, o.Header)
		password, _ := t.user.Password()
		request.SetBasicAuth(t.user.Username(), password)
		c.Header = request.Header
	}
	if len(c.Header) > 0 {
		c.Origin = o.HeaderOrigin(t)
	}
	return c
}

// Secrets returns, for hiding and not for sending, all that the user has entrusted to a run.
func (o Options) Secrets(targets ...Target) web.Credentials {
	all := http.Header{}
	maps.Copy(all, o.Header.Clone())
	for _, t := range targets {
		if t.user != nil {
			password, _ := t.user.Password()
			all["Authorization"] = append(all["Authorization"], o.credentials(t).Header.Get("Authorization"), password)
		}
	}
	return web.Credentials{Header: all}
}

// typed returns the reference to a URL that the user's choice of target stands behind.
func (o Options) typed(url string) model.Ref { return model.Ref{URL: url, Private: !o.Distrust} }

func (o Options) resolve(ctx context.Context, q pointers.Question) pointers.Answer {
	ctx, cancel := context.WithTimeout(ctx, o.Timeout)
	defer cancel()
	if o.Resolve != nil {
		return o.Resolve(ctx, q)
	}
	return q.Ask(ctx, o.Network)
}

func (o Options) isRemapped(url string) bool {
	_, remapped := o.Remaps.Apply(url)
	return remapped
}

// ParseRemap reads PUBLIC=LOCAL. Either side may leave out its scheme, as a target may.
func ParseRemap(typed string) (web.Remap, error) {
	public, local, found := strings.Cut(typed, "=")
	from, to := ParseSite(public), ParseSite(local)
	switch {
	case !found || from.problem != nil || to.problem != nil:
		return web.Remap{}, errors.New("it must be two URLs, as in https://api.example.com=http://localhost:3000")
	case from.user != nil || to.user != nil || strings.ContainsAny(typed, "?#"):
		return web.Remap{}, errors.New("a prefix can have no password, query or fragment")
	}
	return web.Remap{Public: from.URL, Local: to.URL}, nil
}
