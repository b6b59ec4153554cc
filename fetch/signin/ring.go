package signin

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/secret"
)

// Ring holds what signs a user in, and hands each thing to its own endpoint alone.
type Ring struct {
	Store    *Store
	Web      *web.Source
	Settings web.Settings // whose Secrets are not nil

	failures map[string]failure // by refresh token; the store's lock guards it

	mu   sync.Mutex
	keys map[string][]Typed // by endpoint; they are never stored
}

// Typed is a key with the value that a person gave for it.
type Typed struct {
	call.Key
	Text string
}

// Destination returns where requests for an endpoint really go, which is what a credential belongs to.
func (r *Ring) Destination(endpoint string) string {
	remapped, _ := r.Settings.Remaps.Apply(endpoint)
	return cmp.Or(remapped, endpoint)
}

// RequireHTTPS says why no credential may go to an endpoint, or returns nil.
func (r *Ring) RequireHTTPS(endpoint string) error {
	if asked := r.Destination(endpoint); !strings.HasPrefix(asked, "https:") &&
		address.ScopeOfURL(asked) == address.Public {
		return fmt.Errorf("%s is not https, so anyone on the way could read what signs you in", asked)
	}
	return nil
}

// Give keeps keys for an endpoint, in memory.
func (r *Ring) Give(endpoint string, keys []Typed) {
	for _, k := range keys {
		if !k.Public {
			sent := http.Header{"Authorization": {k.Value(k.Text)}}
			r.Settings.Secrets.Add(append(secret.InHeader(sent), k.Text)...)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.keys == nil {
		r.keys = map[string][]Typed{}
	}
	r.keys[r.Destination(endpoint)] = keys
}

// Pass returns what the user has for an endpoint just now.
func (r *Ring) Pass(endpoint string) *Pass {
	p := &Pass{ring: r, endpoint: endpoint}
	r.mu.Lock()
	p.keys = r.keys[r.Destination(endpoint)]
	r.mu.Unlock()
	var grants []Grant
	grants, p.trouble = r.Store.All()
	if i := indexOf(grants, r.Destination(endpoint)); i >= 0 {
		p.grant = &grants[i]
		r.addSecrets(p.grant)
	}
	return p
}

func (r *Ring) addSecrets(g *Grant) {
	r.Settings.Secrets.Add(g.AccessToken, g.RefreshToken, g.ClientSecret)
}
