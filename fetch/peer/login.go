package peer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cardwalk/cardwalk/fetch/a2a"
	"github.com/cardwalk/cardwalk/fetch/mcp"
	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/ladder"
)

var errRecording = errors.New("a recording cannot be signed in to")

// Login finds out how to sign in, and does nothing of it. challenge is the answer that a call got, or nil.
func (p *Peer) Login(ctx context.Context, challenge *model.Step) (*signin.Login, error) {
	if p.all.Replays {
		return nil, errRecording
	}
	ring := p.all.Ring
	l := &wire.Line{
		Exchange: ring.Web.Exchange(web.Terms{Endpoint: p.Ref.Ref}), Secrets: ring.Settings.Secrets,
		Patience: wire.Patience(ring.Settings.Timeout),
	}
	if p.IsAgent() {
		p.agent().GetTask(ctx, l, a2a.NoTask)
	} else {
		session := mcp.Connect(ctx, l, p.Ref.URL, p.Ref.Protocol, nil)
		defer session.Close(ctx, l)
	}
	first := l.Steps[0]
	if i := slices.IndexFunc(l.Steps, (*model.Step).Challenged); i >= 0 {
		challenge = cmp.Or(challenge, l.Steps[i])
	}
	if challenge == nil && first.Unanswered() || first.Failure != nil {
		return nil, fmt.Errorf("%s cannot be reached: %s", p.URL, ladder.Answers(first))
	}
	// A server that lets anyone in may still want a sign-in for some of its tools.
	return ring.Prepare(ctx, l, p.Ref, cmp.Or(challenge, first))
}

// SignIn runs a login.
func (p *Peer) SignIn(ctx context.Context, login *signin.Login, terms signin.Terms) error {
	ctx, done := p.all.begin(ctx)
	defer done()
	return login.Run(ctx, p.all.Site, terms)
}

// CheckKeys says why no key may go to the peer, or returns nil.
func (p *Peer) CheckKeys() error {
	if p.all.Replays {
		return errRecording
	}
	return p.all.Ring.RequireHTTPS(p.Ref.URL)
}

// Give keeps keys for the peer, in memory.
func (p *Peer) Give(keys []signin.Typed) { p.all.Ring.Give(p.Ref.URL, keys) }

// FindLogin returns the one among some peers that can be signed in to.
func FindLogin(ctx context.Context, peers []*Peer) (*Peer, *signin.Login, error) {
	logins, errs := make([]*signin.Login, len(peers)), make([]error, len(peers))
	sideBySide(len(peers), func(i int) { logins[i], errs[i] = peers[i].Login(ctx, nil) })
	var willing []*Peer
	var login *signin.Login
	for i, p := range peers {
		if errs[i] == nil {
			willing, login = append(willing, p), logins[i]
		}
	}
	broken := slices.IndexFunc(errs, func(err error) bool { return !errors.Is(err, signin.ErrNoServer) })
	switch {
	case len(willing) == 1:
		return willing[0], login, nil
	case willing != nil:
		lead := fmt.Sprint(len(willing), " endpoints take a sign-in")
		return nil, nil, Ambiguous(lead, willing, "by its name, after the target")
	case broken >= 0 || len(peers) == 1:
		return nil, nil, errs[max(0, broken)]
	}
	return nil, nil, fmt.Errorf("none of the site's %d endpoints names an authorization server", len(peers))
}
