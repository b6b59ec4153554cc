package web_test

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/net/netutil"

	"github.com/cardwalk/cardwalk/fetch/body"
	"github.com/cardwalk/cardwalk/fetch/sandbox"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type server struct {
	*httptest.Server
	client          *web.Client
	conns, requests atomic.Int32
}

// serve starts a TLS server on loopback, and a client on the system's own dialer. streams is 0 for HTTP/1.1.
func serve(t *testing.T, streams int, h func(*server, http.ResponseWriter, *http.Request)) *server {
	s := &server{}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		h(s, w, r)
	}))
	s.EnableHTTP2 = streams > 0
	s.Config.HTTP2 = &http.HTTP2Config{MaxConcurrentStreams: streams}
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.conns.Add(1)
		}
	}
	s.StartTLS()
	t.Cleanup(s.Close)
	network := web.System("")
	network.Roots = x509.NewCertPool()
	network.Roots.AddCert(s.Certificate())
	s.client = newClient(t, network)
	return s
}

func newClient(t *testing.T, network web.Network) *web.Client {
	client := web.New(web.Settings{Network: network, Timeout: time.Minute})
	t.Cleanup(client.Close)
	return client
}

// getAll asks for n URLs at once, and counts the outcomes.
func getAll(t *testing.T, client *web.Client, base string, n int, unguarded bool) map[string]int {
	var mu sync.Mutex
	var all sync.WaitGroup
	outcomes, from, reader := map[string]int{}, client.Source(web.Credentials{}), body.NewReader(body.Summaries, nil)
	for i := range n {
		all.Add(1)
		key := source.Key{URL: fmt.Sprint(base, "/", i), Unguarded: unguarded}
		from.Get(t.Context(), &source.Request{Key: key, Want: model.WantKeys, Reader: reader}, func(r *model.Response) {
			mu.Lock()
			defer mu.Unlock()
			if r.Failure != nil {
				outcomes[r.Failure.Detail]++
			} else {
				outcomes[fmt.Sprint(r.Status)]++
			}
			all.Done()
		})
	}
	all.Wait()
	return outcomes
}

func (s *server) get(t *testing.T, n int) string {
	return fmt.Sprint(getAll(t, s.client, s.URL, n, true))
}

func briefly(*server, http.ResponseWriter, *http.Request) { runtime.Gosched() }

func TestOneConnectionOnHTTP2(t *testing.T) {
	s := serve(t, 250, briefly)
	Equal(t, "outcomes", s.get(t, 600), "map[200:600]")
	Equal(t, "connections", s.conns.Load(), 1)
}

// The first requests leave before the server has said how few it takes.
func TestServerWithFewStreams(t *testing.T) {
	for range 20 {
		s := serve(t, 3, briefly)
		Equal(t, "outcomes", s.get(t, 40), "map[200:40]")
		Equal(t, "requests", s.requests.Load(), 40)
	}
}

func TestConnectionsAreReusedOnHTTP1(t *testing.T) {
	s := serve(t, 0, briefly)
	Equal(t, "outcomes", s.get(t, 500), "map[200:500]")
	if conns := s.conns.Load(); conns > 250 {
		t.Errorf("%d connections", conns)
	}
}

func TestHangingRequestsHoldUpNoOthers(t *testing.T) {
	for _, streams := range []int{0, 250} {
		hanging := map[int]int32{0: 8, 250: 40}[streams]
		rest := make(chan struct{})
		var arrived atomic.Int32
		s := serve(t, streams, func(*server, http.ResponseWriter, *http.Request) {
			if n := arrived.Add(1); n <= hanging {
				<-rest
			} else if n == 60 {
				close(rest)
			}
		})
		Equal(t, "outcomes", s.get(t, 60), "map[200:60]")
	}
}

// Such a server reads no other connection while one is open, however idle.
func TestServerWithOneThread(t *testing.T) {
	s := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	s.Listener = netutil.LimitListener(s.Listener, 1)
	s.Start()
	defer s.Close()
	client := newClient(t, web.System(""))
	Equal(t, "outcomes", fmt.Sprint(getAll(t, client, s.URL, 40, true)), "map[200:40]")
}

func TestFailuresAreNamed(t *testing.T) {
	s := serve(t, 250, briefly)
	failure := func(client *web.Client, base string, unguarded bool) string {
		return fmt.Sprint(getAll(t, client, base, 3, unguarded))
	}
	Equal(t, "guarded", failure(s.client, s.URL, false), "map[127.0.0.1 is a loopback address:3]")
	Equal(t, "connections under guard", s.conns.Load(), 0)
	Equal(t, "untrusted", failure(newClient(t, web.System("")), s.URL, true),
		"map[its TLS certificate is self-signed, by \"O=Acme Co\":3]")
	Equal(t, "misnamed",
		failure(s.client, fmt.Sprint("https://localhost:", netip.MustParseAddrPort(s.Listener.Addr().String()).Port()),
			true)[:44], "map[its TLS certificate is for another name ")

	plain := httptest.NewServer(http.NotFoundHandler())
	Equal(t, "no TLS", failure(s.client, "https://"+plain.Listener.Addr().String(), true),
		"map[it does not speak TLS on that port:3]")
	plain.Close()
	Equal(t, "closed", failure(s.client, plain.URL, true), "map[127.0.0.1 refused the connection:3]")
}

func TestGuardJudgesWhatANameResolvesTo(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	names, stopped, err := sandbox.Start(ctx, sandbox.Config{Records: []string{"rebound.example. A 127.0.0.1"}})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { cancel(); stopped() }()
	inside := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer inside.Close()
	network := web.System(names.DNSServer)
	network.Proxy = nil
	client := newClient(t, network)
	base := fmt.Sprint("http://rebound.example:", netip.MustParseAddrPort(inside.Listener.Addr().String()).Port())
	Equal(t, "unguarded", fmt.Sprint(getAll(t, client, base, 1, true)), "map[200:1]")
	Equal(t, "guarded, with a connection open", fmt.Sprint(getAll(t, client, base, 1, false)),
		"map[rebound.example (127.0.0.1) is a loopback address:1]")
}

func TestProxyFailuresAreOurs(t *testing.T) {
	var status atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(int(status.Load()))
	}))
	network := web.System("")
	network.Proxy = func(*url.URL) (*url.URL, error) { return url.Parse(proxy.URL) }
	cause := func(answer int32) model.Cause {
		status.Store(answer)
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, Home, nil)
		response, err := newClient(t, network).Source(web.Credentials{}).Exchange(web.Terms{}).Client().Do(request)
		if err == nil {
			response.Body.Close()
		}
		failure, ok := errors.AsType[*model.Failure](err)
		if !ok {
			t.Fatal(err)
		}
		return failure.Cause
	}
	Equal(t, "502", cause(http.StatusBadGateway), model.Unreachable)
	Equal(t, "407", cause(http.StatusProxyAuthRequired), model.OurNetwork)
	proxy.Close()
	Equal(t, "a dead proxy", cause(0), model.OurNetwork)
}
