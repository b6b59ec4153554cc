package web

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/http/httptrace"
	"time"
)

var errBounced = errors.New("the connection handed the request back")

// send puts a request on a connection, once.
func send(t *try, request *http.Request) (*http.Response, error) {
	c, ctx, cancel := t.call, t.ctx, t.cancel
	offerHTTP2 := !c.http1 && !c.link.plain.Load()
	trace := &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		if c.multiplexed {
			// net/http is about to send it again: whatever its method,
			// and from the next time on after seconds of sleep.
			cancel(errBounced)
			return
		}
		c.gotConn(got, offerHTTP2)
	}}
	trace.GetConn = func(string) { c.connected = false } // an open one may have turned out to be closed
	c.onWire.Store(false)
	if !c.readOnly || c.patient {
		trace.WroteHeaderField = func(string, []string) { c.onWire.Store(true) }
	}
	response, err := c.link.transport(offerHTTP2).RoundTrip(request.WithContext(httptrace.WithClientTrace(ctx, trace)))
	c.written = c.onWire.Load()
	switch {
	case err != nil && errors.Is(context.Cause(ctx), errBounced):
		return nil, errBounced
	case err == nil && response.StatusCode == http.StatusProxyAuthRequired:
		_ = response.Body.Close()
		return nil, proxyRefusal(response.StatusCode)
	}
	return response, err
}

func (c *call) gotConn(got httptrace.GotConnInfo, offeredHTTP2 bool) {
	c.connected, c.multiplexed = true, offeredHTTP2 && speaksHTTP2(got.Conn)
	if !got.Reused {
		c.Connected = time.Now()
	}
	l := c.link
	if offeredHTTP2 {
		l.multiplexed.Store(c.multiplexed)
		l.plain.Store(!c.multiplexed)
	}
	l.host.Connected(l.multiplexed.Load())
}

// speaksHTTP2 reports whether a connection does, and then has it batch its writes.
func speaksHTTP2(got net.Conn) bool {
	secure, isTLS := got.(*tls.Conn)
	if !isTLS {
		return false
	}
	below, direct := secure.NetConn().(*conn) // and not inside a proxy's TLS
	if direct && below.batched.Load() {
		return true // a connection's state is costly to copy
	}
	speaks := secure.ConnectionState().NegotiatedProtocol == "h2"
	if direct {
		below.batched.Store(speaks)
	}
	return speaks
}
