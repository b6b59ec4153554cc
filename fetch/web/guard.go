package web

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
)

// permit says whether an address may be asked. A guarded request may go to public
// addresses only, and an unguarded one to private ones only, so the two never share a connection.
func (c *Client) permit(host string, scope address.Scope, unguarded bool) *model.Failure {
	switch {
	case c.AllowPrivate || scope == address.Public && !unguarded:
		return nil
	case scope == address.LinkLocal:
		return &model.Failure{Cause: model.LinkLocalAddress, Detail: host + " is a link-local address"}
	case scope == address.Public:
		return &model.Failure{Cause: model.Unreachable, Detail: host + " resolves now to a private address and now to a public one"}
	case !unguarded:
		return &model.Failure{Cause: model.PrivateAddress, Detail: fmt.Sprintf("%s is a %s address", host, scope)}
	}
	return nil
}

// route decides how a host is reached, or why it is not.
func (c *Client) route(key hostKey) (*http.Transport, *model.Failure) {
	target := &url.URL{Scheme: key.scheme, Host: key.host}
	scope := address.ScopeOfHost(address.Host(target.String()))
	if scope != address.Public {
		if refusal := c.permit(target.Hostname(), scope, key.unguarded); refusal != nil {
			return nil, refusal
		}
	}
	t := &http.Transport{
		TLSClientConfig:        &tls.Config{RootCAs: c.Network.Roots},
		ForceAttemptHTTP2:      true,
		MaxResponseHeaderBytes: 256 << 10,
		HTTP2:                  &http.HTTP2Config{MaxReceiveBufferPerStream: 2 << 20},
		OnProxyConnectResponse: checkTunnel,
	}
	var proxy *url.URL
	if c.Network.Proxy != nil && scope != address.Loopback {
		var err error
		if proxy, err = c.Network.Proxy(target); err != nil {
			return nil, &model.Failure{Cause: model.OurNetwork, Detail: "the proxy setting is not a URL"}
		}
	}
	t.Proxy = http.ProxyURL(proxy)
	t.DialContext = func(ctx context.Context, _, hostPort string) (net.Conn, error) {
		return c.Network.Dial(ctx, hostPort, func(ip netip.Addr) error {
			if proxy != nil {
				return nil
			}
			if refusal := c.permit(fmt.Sprintf("%s (%s)", target.Hostname(), ip), address.ScopeOf(ip), key.unguarded); refusal != nil {
				return refusal
			}
			return nil
		})
	}
	return t, nil
}

func checkTunnel(_ context.Context, _ *url.URL, request *http.Request, response *http.Response) error {
	switch response.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusProxyAuthRequired, http.StatusUnauthorized, http.StatusForbidden, http.StatusMethodNotAllowed, http.StatusTooManyRequests:
		return proxyRefusal(response.StatusCode)
	}
	host, _, _ := net.SplitHostPort(request.Host)
	return &model.Failure{Cause: model.Unreachable, Detail: fmt.Sprintf("the proxy cannot reach %s (%d)", host, response.StatusCode)}
}

func proxyRefusal(status int) *model.Failure {
	return &model.Failure{Cause: model.OurNetwork, Detail: fmt.Sprintf("our proxy refuses with %d %s", status, http.StatusText(status))}
}
