package web

import (
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cardwalk/cardwalk/fetch/pace"
	"github.com/cardwalk/cardwalk/model"
)

func TestTheCauseOfAnError(t *testing.T) {
	client := &Client{ctx: t.Context()}
	dial := func(err error) error { return &net.OpError{Op: "dial", Err: err} }
	early := &x509.Certificate{NotBefore: time.Date(2999, 1, 2, 0, 0, 0, 0, time.UTC)}
	for _, c := range []struct {
		err   error
		cause model.Cause
		words string
	}{
		{dial(&net.DNSError{IsTimeout: true}), model.LookupFailed, "no answer for orchard.example"},
		{dial(os.ErrDeadlineExceeded), model.TimedOut, "the connection to orchard.example timed out"},
		{dial(syscall.EHOSTUNREACH), model.Unreachable, "orchard.example cannot be reached"},
		{dial(syscall.ENETUNREACH), model.OurNetwork, "this machine says"},
		{dial(syscall.ECONNRESET), model.Dropped, "dropped the connection"},
		{errors.New(`malformed HTTP response "SSH-2.0"`), model.Garbled, "not valid HTTP"},
		{x509.CertificateInvalidError{Cert: early, Reason: x509.Expired}, model.BadTLS, "not valid before 2999-01-02"},
		{errors.New("remote error: tls: unrecognized name"), model.BadTLS, "failed (unrecognized name)"},
	} {
		got := client.classify(t.Context(), "orchard.example", c.err)
		if got.Cause != c.cause || !strings.Contains(got.Detail, c.words) {
			t.Errorf("%v gives %v and %q, want %v and %q", c.err, got.Cause, got.Detail, c.cause, c.words)
		}
	}
}

func TestWhenWaitingHelps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		header := http.Header{"Retry-After": {time.Now().Add(time.Minute).UTC().Format(http.TimeFormat)}}
		busy := &http.Response{StatusCode: http.StatusTooManyRequests, Header: header}
		if got := resultOf(busy); got.Outcome != pace.Throttled || got.RetryAfter != time.Minute {
			t.Errorf("a date gives %+v", got)
		}
		header.Set("Cf-Mitigated", "challenge")
		if got := resultOf(busy); got.Outcome != pace.Answered {
			t.Errorf("a bot wall gives %+v", got)
		}
	})
}
