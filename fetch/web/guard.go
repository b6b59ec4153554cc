package web

import (
	"net/http"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
)

// reach is which addresses a request may go to. Requests of different reach never share a connection.
type reach uint8

const (
	publicOnly reach = iota
	privateOnly
	named // by the user, in a remap: either
)

// permit says whether an address may be asked.
func (c *Client) permit(host string, scope address.Scope, r reach) *model.Failure {
	host = c.Secrets.Text(host, "")
	switch {
	case c.AllowPrivate:
	case scope == address.LinkLocal:
		return failuref(model.LinkLocalAddress, "%s is a link-local address", host)
	case scope == address.Public && r == privateOnly:
		return failuref(model.Unreachable, "%s resolves now to a private address and now to a public one", host)
	case scope != address.Public && r == publicOnly:
		return failuref(model.PrivateAddress, "%s is a %s address", host, scope)
	}
	return nil
}

func scopeOf(request *http.Request) address.Scope {
	return address.ScopeOfURL(request.URL.String())
}

// guard refuses a private address that the URL spells out. What a name resolves to is judged as it is dialled.
func (c *Client) guard(next http.RoundTripper) http.RoundTripper {
	return layer(func(request *http.Request) (*http.Response, error) {
		if scope := scopeOf(request); scope != address.Public {
			if refusal := c.permit(request.URL.Hostname(), scope, callOf(request).reach); refusal != nil {
				return nil, refusal
			}
		}
		return next.RoundTrip(request)
	})
}

var errOffline = &model.Failure{Cause: model.Offline, Detail: "--offline forbids the network"}

// offline lets only loopback through, for which no proxy is ever used.
func (c *Client) offline(next http.RoundTripper) http.RoundTripper {
	if !c.Offline {
		return next
	}
	return layer(func(request *http.Request) (*http.Response, error) {
		if scopeOf(request) != address.Loopback {
			return nil, errOffline
		}
		return next.RoundTrip(request)
	})
}
