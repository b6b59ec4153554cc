package signin

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	neturl "net/url"
	"slices"
	"strings"
	"sync"

	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/ladder"
)

// Pass is what signs a user in to one endpoint. It may be used from any goroutine.
type Pass struct {
	ring     *Ring
	endpoint string
	keys     []Typed

	mu      sync.Mutex
	grant   *Grant // nil if there is none, or none that works
	trouble error
	renewed bool
}

// Trouble returns why a stored sign-in could not be used, or nil.
func (p *Pass) Trouble() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.trouble
}

// Renewed reports whether a token was refused and has been replaced, so that another try may work.
func (p *Pass) Renewed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.renewed && p.grant != nil
}

// Same reports whether two passes stand for one sign-in.
func (p *Pass) Same(other *Pass) bool {
	token := func(p *Pass) string {
		p.mu.Lock()
		defer p.mu.Unlock()
		return cmp.Or(p.grant, &Grant{}).AccessToken
	}
	return token(p) == token(other) && slices.Equal(p.keys, other.keys)
}

// current returns the grant to use, renewed if it is due or is the one that was refused.
func (p *Pass) current(ctx context.Context, refused *Grant) *Grant {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch g := p.grant; {
	case g == nil:
	case g == refused && p.renewed:
		p.grant, p.trouble = nil, errors.New("the server refuses the stored token")
	case g == refused || g.isDue() && g.RefreshToken != "":
		p.grant, p.trouble = p.ring.refresh(ctx, g)
		p.renewed = g == refused
	}
	return p.grant
}

// Sign returns an exchange that signs the endpoint's requests in.
// Only those that are read-only are repeated after a 401.
func (p *Pass) Sign(next web.Exchange, readOnly bool) web.Exchange {
	return func(request *http.Request, url string) (*http.Response, *model.Response) {
		if address.Origin(url) != address.Origin(p.endpoint) {
			return next(request, url)
		}
		for grant := p.current(request.Context(), nil); ; {
			signed, names := p.signed(request, url, grant)
			response, r := next(signed, url)
			r.Credentials = r.Credentials || names != nil && r.Status != http.StatusUnauthorized
			r.Exchange.Sent = r.Exchange.Sent.Clone()
			for _, name := range names {
				if r.Exchange.Sent.Get(name) != "" {
					r.Exchange.Sent.Set(name, web.Hidden)
				}
			}
			if r.Status != http.StatusUnauthorized || grant == nil ||
				signed.Header.Get("Authorization") != "Bearer "+grant.AccessToken {
				return response, r
			}
			grant = p.current(request.Context(), grant)
			if !readOnly {
				return response, r
			}
			_ = response.Body.Close()
		}
	}
}

// signed returns a request with its credentials, and their names. A redirect gets them only within their resource.
func (p *Pass) signed(request *http.Request, url string, grant *Grant) (signed *http.Request, names []string) {
	signed = request.Clone(request.Context())
	signed.Body, _ = request.GetBody() // it is in memory
	if request.Response != nil && !ladder.IsResource(p.endpoint, url) &&
		(grant == nil || !ladder.IsResource(grant.Resource, url)) {
		return signed, nil
	}
	if grant != nil {
		signed.Header.Set("Authorization", "Bearer "+grant.AccessToken)
		names = append(names, "Authorization")
	}
	for _, k := range p.keys {
		name, value := k.Name, k.Value(k.Text)
		switch k.In {
		case "query":
			signed.URL.RawQuery = strings.TrimPrefix(signed.URL.RawQuery+"&"+neturl.Values{name: {value}}.Encode(), "&")
		case "cookie":
			signed.AddCookie(&http.Cookie{Name: name, Value: value})
			name = "Cookie"
		default:
			signed.Header.Set(name, value)
		}
		names = append(names, name)
	}
	return signed, names
}
