package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/ladder"
)

// Terms are what a person says about a sign-in.
type Terms struct {
	ClientID string // "" registers a client
	Scope    string // "" takes the server's word
	Port     int    // of the callback; 0 takes any
	// Visit shows a person the page at which to allow it. It must not wait for them.
	Visit func(url string)
}

// Login is a sign-in whose way is known, and of which nothing has been done.
type Login struct {
	ring     *Ring
	line     *wire.Line
	endpoint string
	resource string
	scope    string
	server   *doc.SignIn
	Issuer   string
}

// ErrNoServer says that an endpoint has no OAuth at all.
var ErrNoServer = errors.New("names no authorization server, so it takes no OAuth sign-in")

// Prepare follows a challenge to its authorization server, on a line that signs nobody in.
// The error names the step that fails.
func (r *Ring) Prepare(ctx context.Context, l *wire.Line, ref model.ProbeRef, challenge *model.Step) (*Login, error) {
	if err := r.RequireHTTPS(ref.URL); err != nil {
		return nil, err
	}
	l.Steps = []*model.Step{challenge}
	Discover(ctx, l, challenge)
	chain := ladder.SignIn(&model.Probe{Steps: l.Steps, Asked: r.Destination(ref.URL)}, ladder.Claim{ProbeRef: ref})
	if fault := chain.Obstacle(); fault != nil {
		return nil, errors.New(strings.TrimSuffix(fault.Message, "."))
	}
	login := &Login{
		ring: r, line: l, endpoint: ref.URL, resource: address.Origin(ref.URL) + address.Path(ref.URL),
		scope: challenge.NamedScope(),
	}
	last := l.Steps[len(l.Steps)-1]
	named := challenge.NamedMetadata() != "" // so the last step asked for what is said to be there
	for _, step := range l.Steps {
		if m := step.Metadata; m != nil && step.Stage == model.ResourceMetadata {
			login.resource, login.scope = m.Resource, cmp.Or(login.scope, strings.Join(m.Scopes, " "))
			named = true
		}
	}
	switch m := last.Metadata; {
	case m == nil && (last.Failure != nil || named):
		return nil, fmt.Errorf("the metadata at %s could not be read: %s", last.Asked, ladder.Answers(last))
	case m == nil || last.Stage != model.IssuerMetadata:
		return nil, fmt.Errorf("%s %w", ref.URL, ErrNoServer)
	case !m.ForPeople:
		return nil, errors.New("the authorization server has no flow for people, only for programs")
	case !m.PKCE:
		return nil, fmt.Errorf(
			"the metadata at %s does not offer PKCE with S256, without which a code could be stolen", last.Asked)
	}
	login.server, login.Issuer = last.Metadata, address.Origin(last.Asked)
	if login.scope != "" && slices.Contains(login.server.Scopes, "offline_access") &&
		!strings.Contains(login.scope, "offline_access") {
		login.scope += " offline_access"
	}
	return login, nil
}

// secure returns a URL of the authorization server's in its one spelling, or "" if signing in may not go through it.
func (in *Login) secure(link string) string {
	url, err := address.Resolve("", link)
	if err != nil || !ladder.IsSecure(url, in.ring.Destination(in.endpoint)) {
		return ""
	}
	return url
}

// Run registers a client if need be, waits for the person, and stores the tokens. site is the target that led here.
func (in *Login) Run(ctx context.Context, site string, terms Terms) error {
	if in.ring.Store == nil {
		return errNoStore
	}
	if _, err := in.ring.Store.All(); err != nil {
		return err
	}
	back, err := listen(ctx, terms.Port)
	if err != nil {
		return fmt.Errorf("there is no port for the browser to come back to: %w", err)
	}
	defer back.close()
	l, scope := *in.line, cmp.Or(terms.Scope, in.scope)
	l.Keep = false
	g := Grant{
		Endpoint: in.ring.Destination(in.endpoint), Site: site,
		Resource: in.resource, Issuer: in.Issuer, ClientID: terms.ClientID,
		TokenEndpoint: in.secure(in.server.TokenEndpoint), RevocationEndpoint: in.secure(in.server.RevocationEndpoint),
	}
	if g.ClientID == "" {
		if err := in.register(ctx, &l, &g, back.url, scope); err != nil {
			return err
		}
	}
	verifier := oauth2.GenerateVerifier()
	config := oauth2.Config{
		ClientID: g.ClientID, RedirectURL: back.url, Scopes: strings.Fields(scope),
		Endpoint: oauth2.Endpoint{AuthURL: in.secure(in.server.AuthorizationEndpoint)},
	}
	terms.Visit(config.AuthCodeURL(back.state, oauth2.S256ChallengeOption(verifier),
		oauth2.SetAuthURLParam("resource", g.Resource)))
	code, err := back.await(ctx, in.server.Issuer)
	if err != nil {
		return err
	}
	in.ring.Settings.Secrets.Add(code, verifier)
	form := url.Values{
		"grant_type": {"authorization_code"}, "code": {code}, "code_verifier": {verifier}, "redirect_uri": {back.url},
	}
	if err := in.ring.getTokens(ctx, &l, &g, form); err != nil {
		return fmt.Errorf("the code could not be exchanged for a token: %w", err)
	}
	return in.ring.Store.change(ctx, func(grants []Grant) ([]Grant, error) {
		return append(slices.DeleteFunc(grants, func(old Grant) bool { return old.Endpoint == g.Endpoint }), g), nil
	})
}

func (in *Login) register(ctx context.Context, l *wire.Line, g *Grant, callback, scope string) error {
	at := in.secure(in.server.RegistrationEndpoint)
	if at == "" {
		return fmt.Errorf("%s registers no clients at an https URL; get a client ID there, "+
			"and give it with --client-id", in.Issuer)
	}
	g.AuthMethod = "none"
	if offered := in.server.AuthMethods; !slices.Contains(offered, "none") {
		bySecret := func(m string) bool { return m == "client_secret_post" || m == "client_secret_basic" }
		if i := slices.IndexFunc(offered, bySecret); i >= 0 {
			g.AuthMethod = offered[i]
		}
	}
	asked, err := json.Marshal(oauthex.ClientRegistrationMetadata{
		ClientName: "cardwalk", ApplicationType: "native", Scope: scope,
		RedirectURIs: []string{callback}, TokenEndpointAuthMethod: g.AuthMethod,
		GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
	})
	if err != nil {
		return err
	}
	step := &model.Step{Stage: model.Authorize, Method: http.MethodPost}
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}}
	client := l.Send(ctx, step, wire.Request{URL: at, Header: header, Body: asked}).Read()
	if !step.OK() || client.Get("client_id").Text() == "" {
		return fmt.Errorf("no client could be registered at %s: %s; --client-id names one that is", at,
			ladder.Answers(step))
	}
	g.ClientID, g.ClientSecret = client.Get("client_id").Served(), client.Get("client_secret").Served()
	g.AuthMethod = cmp.Or(client.Get("token_endpoint_auth_method").Text(), g.AuthMethod)
	in.ring.addSecrets(g)
	return nil
}
