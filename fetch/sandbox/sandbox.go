// Package sandbox is a small internet on loopback, for the demo and the tests. Its hosts have
// real https:// names, certificates and DNS records, and its dialer reaches nothing else.
package sandbox

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"sync"

	"github.com/miekg/dns"

	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
)

// PublicAddress is the address that hosts are said to have. Nothing is ever sent to it.
var PublicAddress = netip.MustParseAddr("203.0.113.1")

// Config describes what is in the sandbox.
type Config struct {
	Handler http.Handler
	// Resolve returns the address that a host is said to have, or an error.
	Resolve func(host string) (netip.Addr, error)
	Records []string // in zone file syntax
	// Tune may adjust the TLS server before it starts. It may be nil.
	Tune func(*http.Server)
	// Wires replace loopback, and then there is no DNS server. It may be nil.
	Wires Wires
}

// Wires connect a sandbox's clients to its servers.
type Wires interface {
	Listen() (net.Listener, error)
	Dial(ctx context.Context, to net.Listener) (net.Conn, error)
}

type loopback struct{}

func (loopback) Listen() (net.Listener, error) { return net.Listen("tcp", "127.0.0.1:0") }

func (loopback) Dial(ctx context.Context, to net.Listener) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", to.Addr().String())
}

// NoSuchHost is what Resolve returns for a name that does not exist.
func NoSuchHost(host string) error {
	return &net.DNSError{Name: host, Err: "no such host", IsNotFound: true}
}

// Start serves until ctx ends, and returns the way in. stopped waits until all is shut down.
func Start(ctx context.Context, config Config) (network web.Network, stopped func(), err error) {
	ca, err := newAuthority()
	if err != nil {
		return network, nil, err
	}
	var running sync.WaitGroup
	quiet := log.New(io.Discard, "", 0)
	plain := &http.Server{Handler: config.Handler, ErrorLog: quiet}
	secure := &http.Server{
		Handler: config.Handler, ErrorLog: quiet, TLSConfig: &tls.Config{GetCertificate: ca.certificate},
	}
	if config.Tune != nil {
		config.Tune(secure)
	}
	wires := cmp.Or(config.Wires, Wires(loopback{}))
	listeners := map[*http.Server]net.Listener{}
	for _, server := range []*http.Server{plain, secure} {
		listener, err := wires.Listen()
		if err != nil {
			return network, nil, err
		}
		listeners[server] = listener
		context.AfterFunc(ctx, func() { _ = server.Close() })
		running.Go(func() {
			if server == secure {
				_ = server.ServeTLS(listener, "", "")
			} else {
				_ = server.Serve(listener)
			}
		})
	}
	network.Roots = x509.NewCertPool()
	network.Roots.AddCert(ca.root)
	network.Dial = func(ctx context.Context, address string, permit func(netip.Addr) error) (net.Conn, error) {
		host, port, _ := net.SplitHostPort(address)
		ip, err := config.Resolve(host)
		if err == nil {
			err = permit(ip)
		}
		if err != nil {
			return nil, err
		}
		server := plain
		if port == "443" {
			server = secure
		}
		return wires.Dial(ctx, listeners[server])
	}
	if config.Wires == nil {
		network.DNSServer, err = serveDNS(ctx, &running, config.Records)
	}
	return network, running.Wait, err
}

// Outside is what Resolve returns for a name that may well exist, but not in the sandbox.
func Outside(detail string) error { return &model.Failure{Cause: model.OurNetwork, Detail: detail} }

func serveDNS(ctx context.Context, running *sync.WaitGroup, zone []string) (address string, err error) {
	records := make([]dns.RR, len(zone))
	for i, line := range zone {
		records[i], err = dns.NewRR(line)
		if err != nil {
			return "", err
		}
	}
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := &dns.Server{PacketConn: conn, Handler: dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
		reply := new(dns.Msg).SetReply(query)
		reply.Authoritative, reply.RecursionAvailable = true, true
		for _, record := range records {
			if q := query.Question[0]; record.Header().Name == q.Name && record.Header().Rrtype == q.Qtype {
				reply.Answer = append(reply.Answer, record)
			}
		}
		_ = w.WriteMsg(reply)
	})}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	running.Go(func() { _ = server.ActivateAndServe() })
	return conn.LocalAddr().String(), nil
}
