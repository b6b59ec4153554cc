package fetch

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/fetch/peer"
	"github.com/cardwalk/cardwalk/fetch/pointers"
	"github.com/cardwalk/cardwalk/fetch/record"
	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/baseline"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/judge"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/secret"
)

// Options are the terms of a walk.
type Options struct {
	web.Settings
	Header   http.Header // for the target's origin only
	Origin   string      // as ParseOrigin returns it
	Probe    bool
	Poll     bool // a session asks a server for changes
	Ignore   []judge.Ignore
	Baseline *baseline.Baseline // may be nil
	// KeepTexts has a check keep the documents, for a report that shows them.
	KeepTexts bool
	// Resolve answers discovery's DNS questions. If it is nil, the network does.
	Resolve func(context.Context, pointers.Question) pointers.Answer
	SignIns *signin.Store // nil uses no stored token
	// Visit stands in for the browser at a sign-in. It may be nil.
	Visit       func(url string) error
	Silence     time.Duration    // that a call may keep; 0 is the usual limit
	Interactive bool             // a person can answer a server's questions
	Recorder    *record.Recorder // is told all that is learnt of the target; may be nil
	Paced       bool             // a recording takes as long as its walk did
	// Distrust holds the target itself to the rules for a public document's links.
	Distrust bool
}

// ForAnotherSite returns the options without what was meant for the first target alone.
func (o Options) ForAnotherSite() Options {
	o.Header, o.Origin, o.Recorder, o.Baseline = nil, "", nil, nil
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

// WithSecrets returns the options with the secrets of their headers and of the targets,
// which are then blanked in all that a site says.
func (o Options) WithSecrets(targets ...Target) Options {
	secrets, public := secret.InHeader(o.Header), o.Origin
	for _, t := range targets {
		secrets = slices.Concat(secrets, t.secrets, secret.InHeader(Options{}.credentials(t).Header))
		public += " " + t.Origin()
	}
	// A target's own name is in every report, and judging needs it.
	o.Secrets = o.Secrets.With(slices.DeleteFunc(secrets, func(s string) bool {
		return strings.Contains(public, s) || doc.IsVocabulary(s)
	})...)
	for _, t := range targets {
		o.Secrets.Remember(t.URL, t.exact)
	}
	return o
}

// peers returns those that can be called from a target. They must be closed, before the client is.
func (o Options) peers(t Target, client *web.Client) *peer.Peers {
	o = o.forTarget(t)
	site := t.URL
	if t.Path != "" {
		site, _ = filepath.Abs(t.Path)
	}
	return peer.New(peer.Config{
		Ring: o.ring(t, client), Tapes: o.tapes(t), Replays: t.recording != nil,
		Site: site, Silence: cmp.Or(o.Silence, limits.Silence), Interactive: o.Interactive,
	})
}

func (o Options) ring(t Target, client *web.Client) *signin.Ring {
	return &signin.Ring{Store: o.SignIns, Web: client.Source(o.credentials(t)), Settings: o.Settings}
}

// shown returns a target without a header's secret that its URL repeats.
func (o Options) shown(t Target) Target {
	if t.Origin() != "" {
		t.URL, t.Given = o.Secrets.Text(t.URL, ""), o.Secrets.Text(t.Given, "")
	}
	return t
}

// typed returns the reference to a URL that the user's choice of target stands behind.
func (o Options) typed(url string) model.Ref { return model.Ref{URL: url, Private: !o.Distrust} }

func (o Options) resolve(ctx context.Context, q pointers.Question) pointers.Answer {
	ctx, cancel := context.WithTimeout(ctx, o.Timeout)
	defer cancel()
	if o.Resolve != nil {
		return o.Resolve(ctx, q)
	}
	answer := q.LookUp(ctx, o.Network)
	for i, p := range answer.Pointers {
		answer.Pointers[i].URL, answer.Pointers[i].Written = o.Secrets.Text(p.URL, ""), o.Secrets.Text(p.Written, "")
	}
	return answer
}

func (o Options) isRemapped(url string) bool {
	_, remapped := o.Remaps.Apply(url)
	return remapped
}
