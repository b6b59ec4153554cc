package sitetest

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"os"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cardwalk/cardwalk/fetch/pointers"
	"github.com/cardwalk/cardwalk/model/limits"
)

// Simulate runs a test on a clock of its own, on which waiting takes no time. The site's servers are
// the real ones, on a line in memory. It has no DNS records, and the default timeout.
func Simulate(t *testing.T, test func(*testing.T, *Site)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := NewSite(t)
		s.Line, s.Options.Timeout = &Line{conns: map[net.Conn]bool{}}, limits.Timeout
		s.Options.Resolve = func(context.Context, pointers.Question) pointers.Answer { return pointers.Answer{} }
		t.Cleanup(func() {
			s.Line.Cut(24 * time.Hour)
			time.Sleep(24 * time.Hour) // the clock stops with the test, and nothing may be left waiting for it
		})
		test(t, s)
	})
}

// OnlyHTTP1 is a Site.Tune.
func OnlyHTTP1(server *http.Server) {
	server.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){}
}

// Line is the one line on which all of a simulation's connections run.
type Line struct {
	Latency   time.Duration // each way
	Bandwidth int           // bytes a second towards the client; 0 is no limit

	mu        sync.Mutex
	freeAt    time.Time
	downUntil time.Time
	conns     map[net.Conn]bool // the server's ends
}

// Cut closes every connection, and refuses new ones for a while, as a server does that restarts.
func (l *Line) Cut(down time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.downUntil = time.Now().Add(down)
	for conn := range l.conns {
		_ = conn.Close()
	}
	clear(l.conns)
}

// Listen implements sandbox.Wires.
func (l *Line) Listen() (net.Listener, error) {
	ctx, cancel := context.WithCancel(context.Background())
	return &listener{backlog: make(chan net.Conn, 1024), closed: ctx.Done(), close: cancel}, nil
}

// Dial implements sandbox.Wires.
func (l *Line) Dial(_ context.Context, to net.Listener) (net.Conn, error) {
	time.Sleep(2 * l.Latency)
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Now().Before(l.downUntil) {
		return nil, &net.OpError{Op: "dial", Err: os.NewSyscallError("connect", syscall.ECONNREFUSED)}
	}
	client, near := net.Pipe()
	server, far := net.Pipe()
	l.conns[server] = true
	go carry(near, far, func(int) time.Time { return time.Now().Add(l.Latency) })
	go carry(far, near, l.arrival)
	to.(*listener).backlog <- server
	return client, nil
}

// arrival returns when bytes that are sent now reach the client.
func (l *Line) arrival(bytes int) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now := time.Now(); l.freeAt.Before(now) {
		l.freeAt = now
	}
	if l.Bandwidth > 0 {
		l.freeAt = l.freeAt.Add(time.Duration(bytes) * time.Second / time.Duration(l.Bandwidth))
	}
	return l.freeAt.Add(l.Latency)
}

// carry never makes a writer wait: one that holds a lock meanwhile would stop the clock.
func carry(from, to net.Conn, arrival func(bytes int) time.Time) {
	delivered := make(chan struct{})
	close(delivered)
	buffer := make([]byte, 16<<10)
	for {
		n, err := from.Read(buffer)
		packet, at, before, done := append([]byte(nil), buffer[:n]...), arrival(n), delivered, make(chan struct{})
		delivered = done
		go func() {
			defer close(done)
			<-before
			time.Sleep(time.Until(at))
			if err != nil {
				_ = to.Close()
			} else {
				_, _ = to.Write(packet)
			}
		}()
		if err != nil {
			return
		}
	}
}

type listener struct {
	backlog chan net.Conn
	closed  <-chan struct{}
	close   func()
}

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.backlog:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	l.close()
	return nil
}

func (l *listener) Addr() net.Addr { return &net.TCPAddr{} }
