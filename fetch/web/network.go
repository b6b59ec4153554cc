package web

import (
	"context"
	"crypto/x509"
	"net"
	"net/netip"
	"net/url"
	"os"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/net/http/httpproxy"
)

// Network is the way out to the world. The demo and the tests supply their own.
type Network struct {
	// Dial connects to host:port, after asking permit about each address that it tries.
	Dial func(ctx context.Context, address string, permit func(netip.Addr) error) (net.Conn, error)
	// Proxy returns the proxy for a URL. It may be nil.
	Proxy func(*url.URL) (*url.URL, error)
	// Roots are the certificate authorities; nil means the system's.
	Roots *x509.CertPool
	// DNSServer is the host:port for every look-up; "" means the system's.
	DNSServer string
}

// System returns the machine's network, as its environment sets it up.
func System(dnsServer string) Network {
	n := Network{Proxy: httpproxy.FromEnvironment().ProxyFunc(), Roots: systemRoots(), DNSServer: dnsServer}
	resolver := n.Resolver()
	n.Dial = func(ctx context.Context, address string, permit func(netip.Addr) error) (net.Conn, error) {
		if host, port, _ := net.SplitHostPort(address); strings.HasSuffix(host, ".localhost") {
			address = net.JoinHostPort("localhost", port)
		}
		// Control sees the very address that is dialled, so a name cannot resolve differently after the check.
		dialer := net.Dialer{Resolver: resolver, Control: func(_, resolved string, _ syscall.RawConn) error {
			ip, err := netip.ParseAddrPort(resolved)
			if err != nil {
				return err
			}
			return permit(ip.Addr())
		}}
		return dialer.DialContext(ctx, "tcp", address)
	}
	return n
}

// Resolver returns a resolver that asks the network's DNS server.
func (n Network) Resolver() *net.Resolver {
	if n.DNSServer == "" {
		return net.DefaultResolver
	}
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, n.DNSServer)
		if err == nil { // the resolver heeds a deadline, but not a cancellation
			context.AfterFunc(ctx, func() { _ = conn.Close() })
		}
		return conn, err
	}}
}

// systemRoots adds SSL_CERT_FILE on the systems where Go does not read it.
func systemRoots() *x509.CertPool {
	if runtime.GOOS != "darwin" && runtime.GOOS != "windows" {
		return nil
	}
	pem, err := os.ReadFile(os.Getenv("SSL_CERT_FILE"))
	pool, poolErr := x509.SystemCertPool()
	if err != nil || poolErr != nil {
		return nil
	}
	pool.AppendCertsFromPEM(pem)
	return pool
}
