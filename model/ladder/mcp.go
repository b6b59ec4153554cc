package ladder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

func isHandshake(s *model.Step) bool { return s.Stage <= model.Initialize }

// transport returns the one by which the endpoint is judged: that which works, or else that which was declared.
func (c *climb) transport() model.Protocol {
	announced := c.step(func(s *model.Step) bool {
		return s.Stage == model.Open &&
			(s.Reply.Form == model.Succeeded || c.Either && (s.Challenged() || s.Failed(model.TimedOut)))
	})
	if c.probe.Server == nil && announced != nil {
		return model.MCPOverSSE
	}
	return cmp.Or(c.probe.Over, c.Protocol)
}

var transportNames = map[model.Protocol]string{model.MCP: "streamable-http", model.MCPOverSSE: "sse"}

// TransportName returns a transport of MCP as a card spells it.
func TransportName(p model.Protocol) string { return transportNames[p] }

func (c *climb) server() {
	over, server := c.transport(), c.probe.Server
	last := c.step(func(s *model.Step) bool { return s.Over == over && isHandshake(s) })
	entry := last // the request that went to the endpoint's own URL
	if over == model.MCPOverSSE {
		entry = c.step(func(s *model.Step) bool { return s.Stage == model.Open })
	}
	if c.redirected(entry, server != nil || worked(entry)) {
		return
	}
	if over != c.Protocol && !c.Either {
		c.wrongTransport(over)
	}
	switch {
	case server != nil:
		c.Liveness = model.Alive
		c.Detail = fmt.Sprintf("%s, protocol %s over %s", strings.TrimSpace(server.ID+" "+server.Version),
			server.Protocol, transportNames[over])
		c.handshake(last)
		c.session(over)
	case last.Challenged():
		c.signIn(last)
	default:
		c.noHandshake(last)
	}
}

func (c *climb) wrongTransport(spoken model.Protocol) {
	fault := rules.WrongProtocol.Whole("endpoint speaks "+transportNames[spoken]).
		Sayf("The card says %s, and %s speaks %s.", transportNames[c.Protocol], c.URL, transportNames[spoken]).
		Fixf("Declare the transport as %q.", transportNames[spoken])
	if spoken == model.MCPOverSSE {
		fault = fault.As(rules.Warning).And("Some applications fall back to that older transport, and the SDKs do not.")
	}
	c.blame(c.step(func(s *model.Step) bool { return s.Over == c.Protocol }), fault)
}

func brokenSession(variant, label string) rules.Fault {
	return rules.BrokenSession.Whole(label).Of(variant)
}

// noHandshake says why the last step of a handshake got no client anywhere.
func (c *climb) noHandshake(s *model.Step) {
	c.Liveness, c.Detail = model.Unusable, Answers(s)
	switch {
	case s.Stage == model.Open && s.Reply.Form == model.Succeeded:
		c.Detail = "its address for messages is on another origin"
		c.blame(s, brokenSession("address", "wrong message address").
			Sayf("The stream at %s says to send messages to %s, "+
				"and clients refuse any other origin than the stream's.", c.URL, text.Quote(s.Reply.Said)).
			Fixf("Announce a path, such as /messages?sessionId=…, "+
				"and not the address at which the server itself listens."))
	case s.Stage == model.Open || s.Stage == model.Discover:
		c.dead(s)
	case missesBody(s) || s.Over == model.MCP && s.Reply.Form == model.Erred && aboutSessions(s):
		c.failed(s, rules.Error)
	case s.Over == model.MCPOverSSE && !s.OK() && !c.inconclusive(s):
		c.blame(s, brokenSession("address", "wrong message address").
			Sayf("The stream at %s says to send messages to %s, and there %s.", c.URL,
				withoutQuery(s.Asked), Answers(s)).
			Fixf("Announce the path as clients see it, with any prefix that a proxy strips. "+
				"With several replicas, keep a client on one."))
	case s.Over == model.MCPOverSSE && !s.OK():
		c.Liveness = model.NoAnswer
	case s.OK() && s.Compressed():
		c.Liveness, c.Detail = model.Alive, "its replies are compressed in a way that was not asked for"
		c.failed(s, rules.Warning)
	case s.Over == model.MCPOverSSE || s.Reply.Form == model.ForAnother ||
		s.Reply.Form == model.Erred && s.OK() && s.Reply.Code != model.MethodNotFound:
		c.failed(s, rules.Error)
	default:
		c.dead(s)
	}
}

// withoutQuery drops what differs from one session to the next.
func withoutQuery(url string) string { return address.Origin(url) + address.Path(url) }

// handshake judges one that succeeded, in the step given.
func (c *climb) handshake(s *model.Step) {
	server := c.probe.Server
	refused := slices.IndexFunc(c.probe.Steps, func(other *model.Step) bool {
		return other != s && other.Over == s.Over && other.Stage == model.Initialize
	})
	switch {
	case refused >= 0:
		first := c.probe.Steps[refused]
		c.blame(first, brokenSession("version", "refuses newer versions").
			Sayf("Offered the protocol version %s, %s. It takes %s, but clients offer their newest and try no other.",
				first.Version, Answers(first), s.Version).
			Fixf("Answer initialize with a version that the server supports, whichever was offered."))
	case s.Stage == model.Initialize && !slices.Contains(doc.Revisions, server.Protocol):
		c.blame(s, brokenSession("version", "unknown protocol version").
			Sayf("The server answers initialize with the protocol version %s, which clients do not know, "+
				"so they disconnect.", text.Quote(server.Protocol)).
			Fixf("Answer with the version that was offered, or with the newest that the server supports, such as %s.",
				doc.Revisions[1]))
	case server.Lacks != nil:
		c.blame(s, brokenSession("result", "incomplete handshake").
			Sayf("The server's answer to initialize lacks %s, so clients that validate it disconnect.",
				text.QuotedList(server.Lacks)).
			Fixf(`Answer with "protocolVersion", "capabilities": {} and "serverInfo": {"name": …, "version": …}.`))
	}
	if s.Over == model.MCP && s.Type.Essence() != "application/json" && !s.Type.IsEventStream() {
		c.blame(s, brokenSession("type", "wrong Content-Type").
			Sayf("The server sends its replies as %s, and clients read only application/json and text/event-stream.",
				cmp.Or(s.Type.Essence(), "no type")).
			Fixf("Send Content-Type: application/json."))
	}
}
