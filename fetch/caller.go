package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/fetch/body"
	"github.com/cardwalk/cardwalk/fetch/peer"
	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/fetch/standin"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/ladder"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
)

// Caller finds what a command is to call at a target. It must be closed.
type Caller struct {
	site  *site
	peers *peer.Peers

	report  *model.Report // nil until it is needed
	standIn *standin.StandIn
}

// Kinds says which peers are wanted.
type Kinds uint8

// The kinds, which may be combined.
const (
	Servers Kinds = 1 << iota
	Agents
)

// NewCaller sends nothing yet.
func NewCaller(ctx context.Context, t Target, o Options) *Caller {
	o = o.WithSecrets(t)
	client := web.New(o.Settings)
	peers := o.peers(t, client)
	return &Caller{site: openSite(ctx, t, o, client, siteTerms{keep: body.Bodies, ring: peers.Ring}), peers: peers}
}

// Close ends the sessions.
func (c *Caller) Close() {
	c.peers.Close()
	c.site.close()
	c.site.client.Close()
}

func (c *Caller) read(ctx context.Context) (*model.Report, error) {
	if c.report == nil {
		w := walkDocuments(ctx, c.site)
		c.report, c.standIn = w.report(), w.standIn
	}
	if c.report.Interrupted {
		return nil, errors.New("interrupted before the site was read")
	}
	return c.report, nil
}

// targetAsPeer returns the target as an endpoint, if it answers as one does.
func (c *Caller) targetAsPeer(ctx context.Context, sorts []doc.Sort) (_ *peer.Peer, why string) {
	if t := c.site.target; t.Origin() == "" || model.LooksLikeDocument(t.URL) {
		return nil, ""
	}
	p := c.peers.At(c.site.asEndpoint())
	_, outcome := p.Offers(ctx, sorts...)
	record := model.Probe{Steps: outcome.Steps}
	if outcome.Ending == call.Succeeded || record.FoundMCP() || slices.ContainsFunc(outcome.Steps, isList) {
		return p, ""
	}
	return nil, outcome.Problem
}

func isList(s *model.Step) bool { return s.Stage == model.List }

// Peers returns the one that a name fits, or else all the site's own of some kinds. Of a server, some sorts are wanted.
func (c *Caller) Peers(ctx context.Context, name string, kinds Kinds, sorts ...doc.Sort) (all []*peer.Peer, err error) {
	var p *peer.Peer
	var why string
	servers := kinds&Servers != 0
	hasPath := address.Path(c.site.target.URL) != "/"
	if servers && hasPath && name == "" {
		p, why = c.targetAsPeer(ctx, sorts)
		if p != nil {
			return []*peer.Peer{p}, nil
		}
	}
	r, err := c.read(ctx)
	if err != nil {
		return nil, err
	}
	if len(r.Nodes) == 0 && servers && (!hasPath || name != "") {
		p, _ = c.targetAsPeer(ctx, sorts)
		if p != nil {
			return []*peer.Peer{p}, nil
		}
	}
	switch {
	case len(r.Nodes) == 0 && why != "" && model.NamedAsEndpoint(r.URL):
		return nil, errors.New(why)
	case len(r.Nodes) == 0 && !servers && model.NamedAsEndpoint(r.URL):
		return nil, fmt.Errorf(
			"%s is no agent's card or site; if it is an MCP endpoint, `cardwalk call` calls its tools", r.Target)
	case len(r.Nodes) == 0:
		return nil, errors.New(strings.TrimSuffix(about.Whole(r).Description, "."))
	case name != "":
		return c.named(name, kinds)
	}
	return c.own(kinds)
}

func (c *Caller) named(name string, kinds Kinds) ([]*peer.Peer, error) {
	spot, err := about.Find(c.report, name)
	if err != nil {
		return nil, err
	}
	p, err := c.peers.Of(spot.Node, c.standIn.Endpoint)
	switch {
	case err != nil:
		return nil, err
	case p.IsAgent() && kinds&Agents == 0:
		return nil, fmt.Errorf("%s is an agent; `cardwalk ask` sends it a message", text.Quote(spot.Node.Name))
	case !p.IsAgent() && kinds&Servers == 0:
		return nil, fmt.Errorf("%s is an MCP server; `cardwalk call` calls its tools", text.Quote(spot.Node.Name))
	}
	return []*peer.Peer{p}, nil
}

func (c *Caller) own(kinds Kinds) (all []*peer.Peer, err error) {
	wanted := map[doc.Kind]Kinds{doc.KindServerCard: Servers, doc.KindEndpoint: Servers, doc.KindAgentCard: Agents}
	seen := map[[2]string]bool{}
	for _, n := range c.report.Nodes {
		kind := n.Kind
		if n.Content == nil {
			kind = cmp.Or(n.Declared(), kind)
		}
		if n.External || wanted[kind]&kinds == 0 || n.Content != nil && !tree.HasEndpoints(n) {
			continue
		}
		p, problem := c.peers.Of(n, c.standIn.Endpoint)
		if problem != nil {
			err = cmp.Or(err, problem)
		} else if key := [2]string{p.URL, p.Ref.Tenant}; !seen[key] {
			seen[key] = true
			all = append(all, p)
		}
	}
	if all != nil {
		return all, nil
	}
	if err != nil {
		return nil, err
	}
	noun := map[Kinds]string{Servers: "MCP server", Agents: "A2A agent", Servers | Agents: "server or agent"}[kinds]
	return nil, fmt.Errorf("%s lists no %s of its own; --entry names another publisher's", c.report.Target, noun)
}

// SignOut removes the sign-ins of the peer that a name fits, or else all of the target's, and returns them.
func (c *Caller) SignOut(ctx context.Context, name string) ([]signin.Grant, error) {
	ring := c.peers.Ring
	if stored, err := ring.Store.All(); err != nil || len(stored) == 0 {
		return nil, err
	}
	endpoints := map[string]bool{}
	if _, err := c.read(ctx); err != nil {
		return nil, err
	}
	listed, _ := c.own(Servers | Agents) // a site that is gone can still be signed out of
	if name != "" {
		var err error
		listed, err = c.named(name, Servers|Agents)
		if err != nil {
			return nil, err
		}
	}
	for _, p := range listed {
		endpoints[p.URL] = true
	}
	target := ring.Destination(c.site.target.URL)
	return ring.Forget(ctx, func(g signin.Grant) bool {
		return endpoints[g.Endpoint] || name == "" && (g.Site == c.peers.Site || ladder.IsResource(target, g.Endpoint))
	})
}
