package ladder

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

var hostWords = regexp.MustCompile(
	`(?i)\b(invalid|unknown|forbidden|disallowed|bad)\b.{0,20}\bhost\b|\bhost\b.{0,60}\bnot allowed|rebinding`)

// refusesHost reports whether an answer is that of a server's protection against DNS rebinding.
func refusesHost(s *model.Step) bool {
	return s.Status == http.StatusMisdirectedRequest || s.Status/100 == 4 && hostWords.MatchString(s.Reply.Said)
}

const bufferingHint = "A proxy probably buffers the stream. " +
	"Send X-Accel-Buffering: no with it, or set proxy_buffering off in nginx; " +
	"leave text/event-stream out of compression; and flush after each event."

// dead blames the step at which nothing turned out to speak the protocol.
func (c *climb) dead(s *model.Step) {
	c.Liveness, c.Detail = model.NoAnswer, Answers(s)
	if c.inconclusive(s) {
		return
	}
	fault := rules.DeadEndpoint.Whole("endpoint is dead").
		Sayf("Nothing speaks %s at %s: %s.", c.Protocol, c.URL, c.Detail)
	hint := "Correct the endpoint's URL, or serve " + string(c.Protocol) + " there."
	switch m := c.causes.Explain(s.Document, nil); {
	case refusesHost(s):
		fault.Label = "endpoint refuses its host"
		hint = "The server takes its own name for DNS rebinding. Add " + address.Host(c.URL) +
			" to its allowed hosts, or have the proxy send the Host that it expects."
	case s.Reply.Form == model.HeldBack:
		fault.Label, hint = "endpoint's stream is silent", bufferingHint
	case s.Stage == model.Open && s.Failed(model.TimedOut):
		hint = bufferingHint + " If there is no proxy, check that the server runs."
	case s.Failure != nil:
		hint = m.Hint
	case model.MayBeLoad(s.Status):
		hint = "A proxy answers, and the server behind it does not. " +
			"Check that it runs, and the proxy's upstream address."
	case s.Status >= 500:
		hint = "The server failed on this request: look in its log."
	case s.Status == http.StatusMethodNotAllowed:
		hint = "That path takes no " + s.Method +
			", as a static host's does not. Route it to the server, or correct the endpoint's URL."
	case s.OK() && s.Content.Kind == doc.KindHTML:
		hint = "A page answers in the server's place. " +
			"Route this path to the server, ahead of any catch-all, or correct the endpoint's URL."
	case s.Absent():
		hint = "Correct the endpoint's path, or route it to the server. " +
			"Mind a prefix that a proxy strips, and a slash at the end."
	}
	c.blame(s, fault.Fixf("%s", hint))
}

// redirected blames a step's redirects, if it had any, and reports whether clients stop at them.
func (c *climb) redirected(s *model.Step, reached bool) (stops bool) {
	if len(s.Hops()) == 0 {
		return false
	}
	hop := s.Hops()[0]
	location, _ := address.Resolve(hop.URL, hop.Location())
	fault := rules.EndpointRedirect.Whole("endpoint redirects").
		Fixf("Name %s as the endpoint, or serve it at %s without a redirect.", s.URL, c.URL)
	said := fmt.Sprintf("%s answers %d, and redirects to %s", c.URL, hop.Status,
		cmp.Or(location, text.Quote(hop.Location())))
	switch leaves := address.Origin(s.URL) != address.Origin(s.Asked); {
	case reached && s.FollowedByClients():
		c.blame(s, fault.As(rules.Warning).
			Sayf("%s. That costs every call a round trip, and some clients do not follow it.", said))
		return false
	case !reached:
		fault = fault.Sayf("%s; in the end %s.", said, Answers(s)).
			Fixf("Serve the endpoint at %s without a redirect, or name the URL at which it is served.", c.URL)
	case leaves:
		fault = fault.Sayf("%s. Clients follow no redirect to another origin.", said)
	default:
		fault = fault.Sayf("%s. Clients follow only 307 and 308, since any other loses the POST.", said)
	}
	if strings.HasPrefix(s.Asked, "https:") && strings.HasPrefix(location, "http:") {
		fault = fault.Fixf("The server does not know that it is behind TLS: have it trust X-Forwarded-Proto. "+
			"Or name https:%s as the endpoint.", location[len("http:"):])
	}
	c.Liveness, c.Detail = model.Unusable, "it redirects to "+cmp.Or(location, hop.Location())
	c.blame(s, fault)
	return true
}
