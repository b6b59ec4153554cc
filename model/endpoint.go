package model

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
)

// EndpointView is an endpoint of a node, with what is known of it.
type EndpointView struct {
	doc.Endpoint
	Ref       ProbeRef
	Unprobed  string // why it cannot be asked
	Probe     *Probe
	Diagnosis *Diagnosis // of the probe
}

// Liveness is what a probe found out.
type Liveness uint8

// The results of a probe.
const (
	Probing Liveness = iota
	Alive
	NeedsSignIn
	Unusable // it answers, and a client cannot go on
	NoAnswer
)

var livenessWords = [...]string{
	Alive: "alive", NeedsSignIn: "alive, needs sign-in", Unusable: "unusable", NoAnswer: "no answer",
}

// Diagnosis is a probe, judged.
type Diagnosis struct {
	Liveness
	Detail string
	Rungs  []Rung
}

// Obstacle returns the first error on the ladder, or nil.
func (d *Diagnosis) Obstacle() *rules.Fault {
	for _, rung := range d.Rungs {
		if i := slices.IndexFunc(rung.Faults, func(f rules.Fault) bool { return f.Severity == rules.Error }); i >= 0 {
			return &rung.Faults[i]
		}
	}
	return nil
}

// Rung is one line of the ladder that a client climbs to use an endpoint.
type Rung struct {
	Name, Status string
	Took         time.Duration
	Step         *Step
	Aside        bool // nothing came of it, and nothing had to
	Faults       []rules.Fault
}

// Severity returns that of the rung's worst fault, and 0 if it has none.
func (r *Rung) Severity() (worst rules.Severity) {
	for _, fault := range r.Faults {
		worst = max(worst, fault.Severity)
	}
	return worst
}

var (
	mcpTransports = map[string]Protocol{
		"streamablehttp": MCP, "sse": MCPOverSSE, "http+sse": MCPOverSSE, "httpsse": MCPOverSSE,
	}
	a2aBindings = map[string]Protocol{"jsonrpc": A2AJSONRPC, "http+json": A2AREST, "rest": A2AREST}
	// What cards write that may mean either of MCP's transports.
	vagueTransports = []string{"", "http", "https", "both", "remote", "jsonrpc"}
)

// ViewEndpoint works out where and how an endpoint of a card in document d can be asked.
func ViewEndpoint(kind doc.Kind, e doc.Endpoint, d *Document) EndpointView {
	view := EndpointView{Endpoint: e}
	transport, link := doc.TransportKey(e.Transport), cmp.Or(e.Filled(), e.URL)
	if transport == "grpc" && !address.IsWeb(link) {
		link = "https://" + link
	}
	ref, resolved := d.Link(link)
	switch {
	case transport == "stdio":
		view.Unprobed = "a local command"
	case strings.ContainsAny(link, "{}"):
		view.Unprobed = "a template"
	case !resolved || !address.IsWeb(ref.URL) || strings.Contains(link, " "):
		view.Unprobed = "not an http URL"
	case kind == doc.KindAgentCard:
		view.Ref = ProbeRef{
			Ref: ref, Protocol: a2aBindings[transport], Legacy: strings.HasPrefix(e.Version, "0."), Tenant: e.Tenant(),
		}
	case slices.Contains(vagueTransports, strings.ToLower(e.Transport)):
		view.Ref = ProbeRef{Ref: ref, Protocol: MCP, Either: true}
	default:
		view.Ref = ProbeRef{Ref: ref, Protocol: mcpTransports[transport]}
	}
	switch {
	case view.Unprobed != "" || view.Ref.Protocol != "":
	case transport == "grpc":
		view.Unprobed = "gRPC"
	case transport == "":
		view.Unprobed = "the card names no binding"
	default:
		view.Unprobed = "cardwalk does not speak " + e.Transport
	}
	return view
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
	switch d := v.Diagnosis; {
	case v.Unprobed != "":
		return "not probed: " + v.Unprobed
	case d == nil:
		return ""
	case d.Liveness == Probing:
		return "probing"
	default:
		return livenessWords[d.Liveness] + ": " + d.Detail
	}
}
