// Package model holds the facts that a walk gathers, and the report that is derived from them.
package model

import (
	"net/http"
	"regexp"
	"time"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Response is the answer to one request, or the reason why there is none. It does not change once made.
type Response struct {
	URL     string
	Path    string // set for a local file, which has no headers
	Status  int
	Failure *Failure
	Headers

	Want     Want // what it was read for
	Size     int64
	Sums     trust.Sums // of the whole body, if all of it was seen
	Content  *doc.Content
	Text     []byte           // only kept for the explorer and for discovery
	Body     *Body            // only kept with Text
	Patcher  *jsondoc.Patcher // nil if no fix can be about it
	Exchange *Exchange

	Cut         bool // only the start was kept
	Private     bool // it came from a private address
	Credentials bool // the user's headers were sent
	// RefusesOrigin says that this is the answer without an Origin header; with one it was 403.
	RefusesOrigin bool
	// HostRecovered says that a second try has worked at its host, which therefore fails under load.
	HostRecovered bool
}

// Body is what was read of a body, for a recording.
type Body struct {
	Bytes   []byte
	Blanked bool // so these are not the bytes that were served
	Stream  bool // it was one of events, and was not read
}

// Exchange is what only a session needs of a request.
type Exchange struct {
	Protocol       string
	Sent, Received http.Header
	Tries          int
	Written        bool      // some of a request that changes things may have reached the server
	NotBefore      time.Time // until when the server asks not to be asked again
	Timing
}

// ETag returns the tag by which the response can be confirmed, or "". x may be nil.
func (x *Exchange) ETag() string {
	if x == nil {
		return ""
	}
	return x.Received.Get("Etag")
}

// Timing is the course of a request. Connected equals Started on a connection that was already open.
type Timing struct{ Queued, Started, Connected, FirstByte, Ended time.Time }

// OK reports whether the response carries the document.
func (r *Response) OK() bool { return r.Failure == nil && r.Status/100 == 2 }

// Redirects reports whether the response sends the client elsewhere.
func (r *Response) Redirects() bool {
	return r.Failure == nil && r.Status/100 == 3 && r.Location() != ""
}

// RedirectsSafely reports whether a redirect keeps both the method and the origin.
func (r *Response) RedirectsSafely() bool {
	next, _ := address.Resolve(r.URL, r.Location())
	keepsMethod := r.Status == http.StatusTemporaryRedirect || r.Status == http.StatusPermanentRedirect
	return keepsMethod && address.Origin(next) == address.Origin(r.URL)
}

// Absent reports whether the server, or the folder, says that there is no such document.
func (r *Response) Absent() bool {
	return r.Failure == nil && (r.Status == http.StatusNotFound || r.Status == http.StatusGone)
}

// Failed reports whether there is no answer, for the given cause.
func (r *Response) Failed(cause Cause) bool { return r.Failure != nil && r.Failure.Cause == cause }

// MayBeLoad reports whether a status is one that a sound server gives when it is asked too much, 429 aside.
func MayBeLoad(status int) bool {
	return status == http.StatusBadGateway || status == http.StatusServiceUnavailable ||
		status == http.StatusGatewayTimeout
}

// MayBeLoad reports whether the request failed in a way that too many requests can cause.
func (r *Response) MayBeLoad() bool {
	if r.Failure == nil {
		return MayBeLoad(r.Status)
	}
	return r.Failed(TimedOut) || r.Failed(Dropped) || r.Failed(Refused) || r.Failed(Unreachable) ||
		r.Failed(LookupFailed)
}

var compression = regexp.MustCompile(`(?i)\b(br|zstd|deflate|compress|gzip|dcb|dcz)\b`)

// Compressed reports whether the body is unreadable for a Content-Encoding that was not asked for.
func (r *Response) Compressed() bool {
	c := r.Content
	return r.Encoding() != "" && c != nil && c.Kind == doc.KindOther && (c.Syntax() != nil || c.Format != doc.JSON) &&
		compression.MatchString(r.Encoding())
}

// Unanswered reports whether the server was not reached, or put the request off.
func (r *Response) Unanswered() bool {
	return r.MayBeLoad() || r.Status == http.StatusTooManyRequests ||
		r.Failed(RateLimited) || r.Failed(NotAsked) || r.Failed(OurNetwork)
}

// Cause is why a request has no answer.
type Cause uint8

// The causes.
const (
	NoSuchHost Cause = iota
	LookupFailed
	Refused
	Unreachable
	BadTLS
	UntrustedTLS
	TimedOut
	Dropped
	Garbled
	RedirectLoop
	BadRedirect
	RateLimited // the host was left alone, after 429s
	NotAsked    // the host was left alone, after other failures
	OurNetwork
	PrivateAddress
	LinkLocalAddress
	OverLimit // of the whole walk
	Offline
	Unreadable // a local file
	Unfinished
	NotRecorded
)

// Failure is a Cause with its particulars. Detail is a clause: "the certificate expired on …".
type Failure struct {
	Cause  Cause
	Detail string
}

func (f *Failure) Error() string { return f.Detail }
