package web

import (
	"bytes"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/cardwalk/cardwalk/fetch/descriptors"
	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/text"
)

var ourErrnos = []syscall.Errno{
	syscall.ENETUNREACH, syscall.ENETDOWN, syscall.ENOBUFS, syscall.EADDRNOTAVAIL, syscall.EPERM,
}

func failuref(cause model.Cause, format string, args ...any) *model.Failure {
	return &model.Failure{Cause: cause, Detail: fmt.Sprintf(format, args...)}
}

// classify names the cause of an error that a request under ctx ended in.
// Its words never include a local port, which would differ from run to run.
func (c *Client) classify(ctx context.Context, host string, err error) *model.Failure {
	if failure, ok := errors.AsType[*model.Failure](err); ok {
		return failure
	}
	host = c.Secrets.Text(host, "")
	op, isOp := errors.AsType[*net.OpError](err)
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	errno, _ := errors.AsType[syscall.Errno](err)
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(context.Cause(ctx), errSilent):
		return failuref(model.TimedOut, "it timed out after %v", c.Timeout)
	case ctx.Err() != nil && !errors.Is(context.Cause(ctx), errBounced) || c.ctx.Err() != nil:
		return source.Unfinished
	case descriptors.Short(err):
		return failuref(model.OurNetwork, "this machine says %q", syscall.EMFILE.Error())
	case isOp && op.Op == "proxyconnect":
		return failuref(model.OurNetwork, "our proxy does not answer")
	case slices.Contains(ourErrnos, errno):
		return failuref(model.OurNetwork, "this machine says %q", errno.Error())
	case isLookup && lookup.IsNotFound:
		return failuref(model.NoSuchHost, "there is no such host as %s", host)
	case isLookup:
		return failuref(model.LookupFailed, "the DNS server gives no answer for %s", host)
	case isOp && op.Timeout():
		return failuref(model.TimedOut, "the connection to %s timed out", host)
	case errno == syscall.ECONNREFUSED:
		return failuref(model.Refused, "%s refused the connection", host)
	case isOp && op.Op == "dial" && errno != syscall.ECONNRESET:
		return failuref(model.Unreachable, "%s cannot be reached (%v)", host, op.Err)
	case corrupt || errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum):
		return failuref(model.Garbled, "the body is labelled gzip and is not")
	case mentions(err, "malformed", "invalid header", "exceeded", "larger than"):
		return failuref(model.Garbled, "the answer is not valid HTTP")
	}
	if issuer, untrusted := untrustedIssuer(err); untrusted {
		return failuref(model.UntrustedTLS, "its TLS certificate is %s", issuer)
	}
	if fault := tlsFault(host, err); fault != "" {
		return failuref(model.BadTLS, "%s", fault)
	}
	return failuref(model.Dropped, "%s dropped the connection", host)
}

// untrustedIssuer says who vouches for a certificate whose chain leads to no authority of this machine's.
func untrustedIssuer(err error) (clause string, untrusted bool) {
	failed, ok := errors.AsType[*tls.CertificateVerificationError](err)
	_, unknown := errors.AsType[x509.UnknownAuthorityError](err)
	// These are the words of macOS, and of a machine without roots.
	if !ok || !unknown && !mentions(err, "not trusted", "no roots provided") {
		return "", false
	}
	chain := failed.UnverifiedCertificates
	top := chain[len(chain)-1]
	name := text.Quote(cmp.Or(top.Issuer.CommonName, top.Issuer.String()))
	if len(chain) == 1 && bytes.Equal(top.RawIssuer, top.RawSubject) {
		return "self-signed, by " + name, true
	}
	return "from " + name + ", an authority that this machine does not trust", true
}

func tlsFault(host string, err error) string {
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		if time.Now().Before(invalid.Cert.NotBefore) {
			return "its TLS certificate is not valid before " + invalid.Cert.NotBefore.Format(time.DateOnly)
		}
		return "its TLS certificate expired on " + invalid.Cert.NotAfter.Format(time.DateOnly)
	}
	if wrong, ok := errors.AsType[x509.HostnameError](err); ok {
		names := wrong.Certificate.DNSNames
		listed := strings.Join(names[:min(3, len(names))], ", ")
		return fmt.Sprintf("its TLS certificate is for another name (%s), not %s", listed, host)
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return "it does not speak TLS on that port"
	}
	if _, reason, found := strings.Cut(err.Error(), "tls: "); found {
		return "the TLS handshake failed (" + reason + ")"
	}
	return ""
}

func mentions(err error, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(err.Error(), phrase) })
}
