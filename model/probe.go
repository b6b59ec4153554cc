package model

import (
	"net/http"
	"path"
	"regexp"
	"slices"
	"time"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
)

// Protocol is what an endpoint is said to speak.
type Protocol string

// The protocols that can be probed.
const (
	MCP        Protocol = "MCP"
	MCPOverSSE Protocol = "MCP over SSE"
	A2AJSONRPC Protocol = "A2A JSON-RPC"
	A2AREST    Protocol = "A2A HTTP+JSON"
)

// IsMCP reports whether the protocol is MCP, over either transport.
func (p Protocol) IsMCP() bool { return p == MCP || p == MCPOverSSE }

// ProbeRef names one probe.
type ProbeRef struct {
	Ref
	Protocol Protocol
	Either   bool // nothing says which of MCP's transports it speaks
	Legacy   bool // A2A before 1.0
	Tenant   string
}

// Probe is what went over the wire to an endpoint, and what the server said of itself. It does not change once made.
type Probe struct {
	Steps  []*Step     // none while it is under way
	Server *doc.Server // nil unless an MCP handshake succeeded
	Over   Protocol    // by which it did
	// Asked is where the requests went, which is not the endpoint's URL under a stand-in or a remap.
	Asked string
}

// Stage is what a step is for.
type Stage uint8

// The stages.
const (
	Discover Stage = iota // MCP's question since 2026, which older servers do not know
	Open                  // the stream of MCP's older transport
	Initialize
	Confirm // the notification that ends the handshake
	List
	Ping
	Preflight
	Close
	LookUp // a task, at an agent
	ResourceMetadata
	IssuerMetadata
	Invoke    // a call or a message, or asking what has become of one
	Notify    // a notification, or an answer to the server
	Authorize // registering, or getting a token
)

// Step is one request of a conversation, with its answer.
type Step struct {
	Stage
	Over      Protocol
	Call      string // the JSON-RPC method, if it is one
	Version   string // of the protocol, as offered
	InSession bool   // it carried an Mcp-Session-Id
	Method    string
	Sent      []byte // only kept for the explorer

	*Document
	Took, ToConnect time.Duration
	Authenticate    string // the answer's WWW-Authenticate
	AllowHeaders    string
	Reply           Reply
	Quirk           string      // what lenient clients pass over in a reply, and strict ones do not
	Metadata        *doc.SignIn // for the stages that ask for it
}

// Reply is what the body of an answer amounts to.
type Reply struct {
	Form ReplyForm
	Code int    // of a JSON-RPC error
	Said string // an error's message, the start of another body, or the address that a stream announces
}

// ReplyForm is the sort of a reply.
type ReplyForm uint8

// The forms.
const (
	NoReply ReplyForm = iota // the body is no JSON-RPC message
	Succeeded
	Erred
	ForAnother // it has another id than was sent
	HeldBack   // a stream opened, and nothing came on it in time
	BrokeOff   // a stream or a body ended before it
	Misshapen  // a result lacks the list that was asked for
	Unending   // a list's pages go on past the limit
)

// MethodNotFound is JSON-RPC's code for a method that a server does not have.
const MethodNotFound = -32601

// Challenged reports whether the answer asks for credentials.
func (s *Step) Challenged() bool {
	return !s.Challenge &&
		(s.Status == http.StatusUnauthorized || s.Status == http.StatusForbidden && s.Authenticate != "")
}

var resourceMetadata = regexp.MustCompile(`(?i)\bresource_metadata\s*=\s*(?:"([^"]+)"|([^\s,"]+))`)

// NamedMetadata returns the URL at which a challenge says its resource is described, or "".
func (s *Step) NamedMetadata() string {
	found := resourceMetadata.FindStringSubmatch(s.Authenticate)
	if found == nil || !s.Challenged() {
		return ""
	}
	return found[1] + found[2]
}

// FollowedByClients reports whether the official clients go where the step was redirected:
// only 307 and 308 within the origin.
func (s *Step) FollowedByClients() bool {
	return !slices.ContainsFunc(s.Hops(), func(hop *Response) bool { return !hop.RedirectsSafely() })
}

var scope = regexp.MustCompile(`(?i)(?:^|[\s,])scope\s*=\s*(?:"([^"]+)"|([^\s,"]+))`)

// NamedScope returns the scope that a challenge asks for, or "".
func (s *Step) NamedScope() string {
	found := scope.FindStringSubmatch(s.Authenticate)
	if found == nil {
		return ""
	}
	return found[1] + found[2]
}

// Pending reports whether the probe is under way.
func (p *Probe) Pending() bool { return p.Steps == nil }

// SignedIn reports whether the probe, which has ended, brought credentials.
func (p *Probe) SignedIn() bool { return p.Steps[0].Credentials }

// FoundMCP reports whether what answered is plainly an MCP server, sound or not.
func (p *Probe) FoundMCP() bool {
	return p.Server != nil || slices.ContainsFunc(p.Steps, (*Step).showsMCP)
}

func (s *Step) showsMCP() bool {
	switch form := s.Reply.Form; {
	case s.NamedMetadata() != "" || s.Stage == Open && form == Succeeded:
		return true
	case s.Stage > Initialize:
		return false
	case s.Stage == Initialize && (form == ForAnother || form == Erred && s.Reply.Code != MethodNotFound):
		return true // it speaks JSON-RPC, and knows the method
	case s.Stage == Open && s.Failed(TimedOut):
		return NamedAsEndpoint(s.Asked)
	default: // something is there, and its name says what
		there := s.Challenged() || s.Status >= 500 && s.Status != http.StatusNotImplemented || form == HeldBack ||
			s.Status == http.StatusMisdirectedRequest || s.Status == http.StatusTooManyRequests || s.Failed(RateLimited)
		return there && NamedAsEndpoint(s.Asked)
	}
}

// NamedAsEndpoint reports whether a URL's path ends as MCP's endpoints commonly do.
func NamedAsEndpoint(url string) bool {
	name := path.Base(address.Path(url))
	return name == "mcp" || name == "sse"
}
