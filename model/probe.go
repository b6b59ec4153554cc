package model

import (
	"strings"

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

// ProbeRef names one probe.
type ProbeRef struct {
	Ref
	Protocol Protocol
	Legacy   bool // A2A before 1.0
}

// Liveness is what a probe found out.
type Liveness uint8

// The results of a probe.
const (
	Probing Liveness = iota
	Alive
	NeedsSignIn
	NoAnswer // Response says why
)

// Probe is what a running server said of itself.
type Probe struct {
	Liveness
	Response *Response // the answer or failure that decided a NoAnswer
	Detail   string
	doc.Summary
	ServerName string
}

// EndpointView is an endpoint of a node, with what is known of it.
type EndpointView struct {
	doc.Endpoint
	Ref      ProbeRef
	Unprobed string // why it cannot be asked
	Probe    *Probe
}

// ViewEndpoint works out where and how an endpoint of a card in document d can be asked.
func ViewEndpoint(kind doc.Kind, e doc.Endpoint, d *Document) EndpointView {
	view := EndpointView{Endpoint: e}
	transport := doc.TransportKey(e.Transport)
	ref, resolved := d.Link(e.URL)
	switch {
	case transport == "stdio":
		view.Unprobed = "a local command"
		return view
	case strings.ContainsAny(e.URL, "{}"):
		view.Unprobed = "a template"
		return view
	case transport == "grpc" && !address.IsWeb(e.URL):
		ref, resolved = d.Link("https://" + e.URL)
		view.Unprobed = "gRPC"
	case !resolved || !address.IsWeb(ref.URL) || strings.Contains(e.URL, " "):
		view.Unprobed = "not an http URL"
		return view
	case kind != doc.KindAgentCard && transport == "sse":
		view.Ref.Protocol = MCPOverSSE
	case kind != doc.KindAgentCard:
		view.Ref.Protocol = MCP
	case transport == "jsonrpc":
		view.Ref.Protocol = A2AJSONRPC
	case transport == "http+json":
		view.Ref.Protocol = A2AREST
	case transport == "":
		view.Unprobed = "the card names no binding"
	default:
		view.Unprobed = "the binding " + e.Transport
	}
	if resolved {
		view.Ref.Ref, view.Ref.Legacy = ref, strings.HasPrefix(e.Version, "0.")
	}
	return view
}

// SearchEndpoint returns the URL at which the registry with the given base is searched.
func SearchEndpoint(base string) string {
	path, query, hasQuery := strings.Cut(base, "?")
	if path = strings.TrimRight(path, "/"); !strings.HasSuffix(address.Path(path), "/search") {
		path += "/search"
	}
	if hasQuery {
		path += "?" + query
	}
	return path
}

// Address returns the endpoint's URL, resolved if it is one that can be.
func (v EndpointView) Address() string {
	if v.Unprobed != "" {
		return v.URL
	}
	return v.Ref.URL
}

// Outcome says in words what a probe found, and returns "" if one could be made and was not.
func (v EndpointView) Outcome() string {
	switch p := v.Probe; {
	case v.Unprobed != "":
		return "not probed: " + v.Unprobed
	case p == nil:
		return ""
	case p.Liveness == Probing:
		return "probing"
	case p.Liveness == Alive:
		return "alive: " + p.Detail
	case p.Liveness == NeedsSignIn:
		return "alive, needs sign-in: " + p.Detail
	}
	return "no answer: " + v.Probe.Why()
}

// Why says in a clause why the endpoint gave no answer that is of use.
func (p *Probe) Why() string {
	if p.Response != nil && p.Response.Failure != nil {
		return p.Response.Failure.Detail
	}
	return p.Detail
}
