package web

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cardwalk/cardwalk/fetch/pace"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
)

const (
	maxConnections = 96 // to a host, with room for streams of events beside the pace's own limit
	idleTime       = 5 * time.Second
)

type linkKey struct {
	origin string
	reach  reach
}

// link is the way to one origin.
type link struct {
	linkKey
	client *Client
	host   *pace.Host

	// What the server has chosen, once it has.
	multiplexed, plain atomic.Bool

	mu           sync.Mutex
	offer, http1 *http.Transport // made when first needed; the first offers HTTP/2
}

var warmRoots sync.Once

func (c *Client) linkTo(key linkKey) *link {
	c.mu.Lock()
	defer c.mu.Unlock()
	l := c.links[key]
	if l == nil {
		l = &link{linkKey: key, client: c}
		l.plain.Store(!strings.HasPrefix(key.origin, "https:"))
		l.host = c.pacer.NewHost(c.Secrets.Text(address.Host(key.origin), ""), l.closeIdle)
		c.links[key] = l
		if !l.plain.Load() && c.Network.Roots == nil && !c.Offline {
			// Reading the system's certificates takes as long as a round trip, so it runs beside the first.
			warmRoots.Do(func() { go x509.SystemCertPool() }) //nolint:errcheck // the handshake reports it
		}
	}
	return l
}

func (c *Client) allLinks() []*link {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Values(c.links))
}

// transport returns the connections on which HTTP/2 is offered, or those on which it is not.
func (l *link) transport(offerHTTP2 bool) *http.Transport {
	l.mu.Lock()
	defer l.mu.Unlock()
	kept := &l.http1
	if offerHTTP2 {
		kept = &l.offer
	}
	if *kept == nil {
		*kept = l.newTransport(offerHTTP2)
	}
	return *kept
}

func (l *link) newTransport(offerHTTP2 bool) *http.Transport {
	t := &http.Transport{
		TLSClientConfig:        &tls.Config{RootCAs: l.client.Network.Roots},
		Protocols:              new(http.Protocols),
		HTTP2:                  &http.HTTP2Config{MaxReceiveBufferPerStream: 1 << 20},
		MaxConnsPerHost:        maxConnections,
		MaxIdleConnsPerHost:    maxConnections,
		IdleConnTimeout:        idleTime,
		MaxResponseHeaderBytes: 256 << 10,
		OnProxyConnectResponse: l.checkTunnel,
	}
	t.Protocols.SetHTTP1(true)
	if offerHTTP2 {
		// A connection that is full or going away no longer counts,
		// so this only stops every waiting request from dialling.
		t.MaxConnsPerHost = 1
		t.Protocols.SetHTTP2(true)
	}
	proxy, err := l.proxy()
	t.Proxy = func(*http.Request) (*url.URL, error) { return proxy, err }
	t.DialContext = func(ctx context.Context, _, hostPort string) (net.Conn, error) {
		return l.dial(ctx, hostPort, proxy != nil)
	}
	return t
}

func (l *link) proxy() (*url.URL, error) {
	target, err := url.Parse(l.origin)
	if err != nil || l.client.Network.Proxy == nil || address.ScopeOfURL(l.origin) == address.Loopback {
		return nil, err
	}
	proxy, err := l.client.Network.Proxy(target)
	if err != nil {
		return nil, failuref(model.OurNetwork, "the proxy setting is not a URL")
	}
	return proxy, nil
}

func (l *link) dial(ctx context.Context, hostPort string, isProxy bool) (net.Conn, error) {
	c := l.client
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.ctx, cancel)()
	dialled, err := c.Network.Dial(ctx, hostPort, func(ip netip.Addr) error {
		scope := address.ScopeOf(ip)
		switch refusal := c.permit(fmt.Sprintf("%s (%s)", address.Host(l.origin), ip), scope, l.reach); {
		case isProxy:
		case refusal != nil:
			return refusal
		case c.Offline && scope != address.Loopback:
			return errOffline
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return own(c.ctx, dialled), nil
}

func (l *link) transports() []*http.Transport {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc([]*http.Transport{l.offer, l.http1}, func(t *http.Transport) bool { return t == nil })
}

func (l *link) closeIdle() {
	for _, t := range l.transports() {
		t.CloseIdleConnections()
	}
}

// renew gives later tries new connections, since one that has gone silent may be broken.
func (l *link) renew() {
	old := l.transports()
	l.mu.Lock()
	l.offer, l.http1 = nil, nil
	l.mu.Unlock()
	for _, t := range old {
		go t.CloseIdleConnections()
	}
}

func (l *link) checkTunnel(_ context.Context, _ *url.URL, request *http.Request, response *http.Response) error {
	switch response.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusProxyAuthRequired, http.StatusUnauthorized, http.StatusForbidden, http.StatusMethodNotAllowed,
		http.StatusTooManyRequests:
		return proxyRefusal(response.StatusCode)
	}
	host, _, _ := net.SplitHostPort(request.Host)
	host = l.client.Secrets.Text(host, "")
	return failuref(model.Unreachable, "the proxy cannot reach %s (%d)", host, response.StatusCode)
}

func proxyRefusal(status int) *model.Failure {
	return failuref(model.OurNetwork, "our proxy refuses with %d %s", status, http.StatusText(status))
}
