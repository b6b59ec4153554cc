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
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/ladder"
	"github.com/cardwalk/cardwalk/model/text"
)

// line returns a line to an authorization server. It keeps no body, since those hold tokens.
func (r *Ring) line(g *Grant, url string, patient bool) *wire.Line {
	terms := web.Terms{Endpoint: model.Ref{URL: url, Private: g.Private}, Patient: patient}
	return &wire.Line{Exchange: r.Web.Exchange(terms), Secrets: r.Settings.Secrets, Patience: refreshTime}
}

// refreshTime is how long a refresh may take, however short the timeout: its answer is the only copy of the next token.
// One that has failed is not tried again for as long.
const refreshTime = 30 * time.Second

// failure is a refresh that did not work.
type failure struct {
	at  time.Time
	err error
}

// useRefreshToken is called with the store locked.
func (r *Ring) useRefreshToken(ctx context.Context, g *Grant) error {
	token := g.RefreshToken
	if token == "" {
		return errors.New("it has no refresh token")
	}
	if last := r.failures[token]; time.Since(last.at) < refreshTime {
		return last.err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), refreshTime)
	defer cancel()
	l := r.line(g, g.TokenEndpoint, true)
	err := r.getTokens(ctx, l, g, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {token}})
	if ctx.Err() != nil && err != nil {
		err = fmt.Errorf("%s was silent for %v", g.TokenEndpoint, refreshTime)
	}
	if err != nil {
		r.failures = map[string]failure{token: {time.Now(), err}}
	}
	return err
}

// AwaitRefresh waits for a refresh that is under way.
func (r *Ring) AwaitRefresh() {
	if r.Store != nil {
		r.Store.turn.Lock()
		defer r.Store.turn.Unlock()
	}
}

// postForm posts a form in the name of a grant's client.
func postForm(ctx context.Context, l *wire.Line, g *Grant, to string, form url.Values) (*model.Step, jsondoc.Value) {
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Accept": {"application/json"}}
	form.Set("client_id", g.ClientID)
	switch {
	case g.ClientSecret == "" || g.AuthMethod == "none":
	case g.AuthMethod == "client_secret_post":
		form.Set("client_secret", g.ClientSecret)
	default:
		(&http.Request{Header: header}).SetBasicAuth(url.QueryEscape(g.ClientID), url.QueryEscape(g.ClientSecret))
	}
	step := &model.Step{Stage: model.Authorize, Method: http.MethodPost}
	return step, l.Send(ctx, step, wire.Request{URL: to, Header: header, Body: []byte(form.Encode())}).Read()
}

// getTokens posts a form to the token endpoint, and puts what it answers into g.
func (r *Ring) getTokens(ctx context.Context, l *wire.Line, g *Grant, form url.Values) error {
	form.Set("resource", g.Resource)
	step, body := postForm(ctx, l, g, g.TokenEndpoint, form)
	token, kind := body.Get("access_token").Served(), body.Get("token_type").Text()
	switch {
	case !step.OK() || token == "" && body.Has("error"):
		return fmt.Errorf("at %s %s", g.TokenEndpoint, ladder.Answers(step))
	case token == "" || !httpguts.ValidHeaderFieldValue(token):
		return fmt.Errorf("the answer of %s has no access_token", g.TokenEndpoint)
	case kind != "" && !strings.EqualFold(kind, "bearer"):
		return fmt.Errorf("%s gives a token of the type %s, and cardwalk sends only bearer tokens", g.TokenEndpoint,
			text.Quote(kind))
	}
	g.AccessToken = token
	g.RefreshToken = cmp.Or(body.Get("refresh_token").Served(), g.RefreshToken)
	g.Private = step.Private
	g.Renew = time.Time{}
	if life, err := time.ParseDuration(body.Get("expires_in").Scalar() + "s"); err == nil && life > 0 {
		g.Renew = time.Now().Add(life - min(life/5, time.Minute)).UTC()
	}
	r.addSecrets(g)
	return nil
}

// refresh returns the successor of a grant. A refresh token may work only once, so that another cardwalk's successor is
// taken if there is one, and nothing interrupts the way from the request to the file.
func (r *Ring) refresh(ctx context.Context, old *Grant) (*Grant, error) {
	var fresh Grant
	err := r.Store.change(ctx, func(grants []Grant) ([]Grant, error) {
		i := indexOf(grants, old.Endpoint)
		if i < 0 {
			return nil, errors.New("it has been signed out")
		}
		g := &grants[i]
		r.addSecrets(g)
		if g.AccessToken == old.AccessToken || g.isDue() {
			if err := r.useRefreshToken(ctx, g); err != nil {
				return nil, err
			}
		}
		fresh = *g
		return grants, nil
	})
	if err != nil {
		return nil, fmt.Errorf("the stored sign-in could not be renewed: %w", err)
	}
	return &fresh, nil
}

// Forget removes the sign-ins that fit, and returns them. Their issuers are asked to revoke them, and need not.
func (r *Ring) Forget(ctx context.Context, fits func(Grant) bool) (gone []Grant, err error) {
	if all, err := r.Store.All(); err != nil || !slices.ContainsFunc(all, fits) {
		return nil, err
	}
	err = r.Store.change(context.WithoutCancel(ctx), func(grants []Grant) ([]Grant, error) {
		gone = slices.DeleteFunc(slices.Clone(grants), func(g Grant) bool { return !fits(g) })
		return slices.DeleteFunc(grants, fits), nil
	})
	if err != nil {
		return nil, err
	}
	for i, g := range gone {
		if g.RevocationEndpoint != "" {
			r.addSecrets(&g)
			l := r.line(&g, g.RevocationEndpoint, false)
			form := url.Values{"token": {cmp.Or(g.RefreshToken, g.AccessToken)}}
			step, _ := postForm(ctx, l, &g, g.RevocationEndpoint, form)
			if !step.OK() {
				gone[i].Unrevoked = ladder.Answers(step)
			}
		}
	}
	return gone, nil
}
