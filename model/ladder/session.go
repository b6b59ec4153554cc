package ladder

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// session judges the steps after the handshake.
func (c *climb) session(over model.Protocol) {
	lost := false
	for _, s := range c.probe.Steps {
		switch {
		case s.Over != over || isHandshake(s) || s.Stage == model.Close:
		case s.Stage == model.Preflight:
			c.preflight(s)
		case s.Challenged():
			if c.Liveness != model.NeedsSignIn {
				c.signIn(s)
			}
		case isLost(s):
			if !lost {
				c.blame(s, brokenSession("lost", "session is lost").
					Sayf("The server gave out a session, and at %s it no longer knows it: %s.", s.Call, Answers(s)).
					Fixf("With several replicas, route by Mcp-Session-Id or run the server stateless. "+
						"Else check that a proxy passes that header on, both ways."))
			}
			lost = true
		case s.Stage == model.Confirm:
			c.confirmation(s)
		case s.Reply.Form == model.Succeeded:
		case s.Call == "tools/list":
			c.failed(s, rules.Error)
		case s.Stage == model.List && s.Reply.Code != model.MethodNotFound:
			c.failed(s, rules.Warning)
		}
	}
	if s := c.step(func(s *model.Step) bool { return s.Quirk != "" }); s != nil {
		c.blame(s, brokenSession("quirk", "some clients refuse its replies").As(rules.Warning).
			Sayf("The reply to %s has %s. Clients that validate, such as the TypeScript SDK's, fail on it.", s.Call,
				s.Quirk).Fixf("Send it so."))
	}
	if tools := c.step(func(s *model.Step) bool { return s.Call == "tools/list" }); tools != nil {
		for _, fault := range c.probe.Server.Faults {
			c.blame(tools, fault)
		}
	}
}

var sessionWords = regexp.MustCompile(`(?i)session|(not|already) initiali[sz]ed`)

func aboutSessions(s *model.Step) bool {
	return sessionWords.MatchString(s.Reply.Said) && (s.Status/100 == 4 || s.Reply.Form == model.Erred)
}

// missesBody reports whether the server could not read a request that was sound JSON.
func missesBody(s *model.Step) bool {
	const parseError = -32700
	return s.Reply.Code == parseError || strings.Contains(s.Reply.Said, "stream is not readable")
}

func isLost(s *model.Step) bool {
	return aboutSessions(s) || s.Status == http.StatusNotFound && s.Reply.Code != model.MethodNotFound &&
		(s.InSession || s.Over == model.MCPOverSSE)
}

const notificationHint = "Answer a notification with 202 Accepted, and no body."

func (c *climb) confirmation(s *model.Step) {
	switch {
	case !s.OK():
		c.failed(s, rules.Error)
	case s.Status == http.StatusOK && s.Over == model.MCP:
		c.blame(s, brokenSession("notification", "notification gets 200").As(rules.Warning).
			Sayf("The server answers a notification with 200, where the transport demands 202. "+
				"Some clients try to read a reply, and disconnect.").Fixf(notificationHint))
	}
}

// failed blames a request that got no result.
func (c *climb) failed(s *model.Step, severity rules.Severity) {
	if c.inconclusive(s) {
		return
	}
	fault := brokenSession("request", s.Call+" fails").In(s.Call).As(severity).
		Sayf("Asked %s, %s.", s.Call, Answers(s)).Fixf("Look in the server's log for why.")
	switch {
	case s.Compressed():
		fault = fault.Of("encoding").As(rules.Warning).
			Sayf("The reply to %s has the Content-Encoding %s, which was not asked for. "+
				"Clients that do not know it read only noise.", s.Call, text.Quote(s.Encoding())).
			Fixf("Compress only as a request's Accept-Encoding allows.")
	case s.Reply.Form == model.ForAnother:
		fault = fault.Sayf("The reply to %s has the id %s, not the one that was sent, so clients wait on.",
			s.Call, s.Reply.Said).
			Fixf("Repeat the request's id as it is.")
	case missesBody(s):
		fault = fault.Fixf("A body parser has probably read the request first. " +
			"Hand the transport the parsed body, as in handleRequest(req, res, req.body).")
	case s.Stage == model.Initialize && aboutSessions(s):
		fault = fault.Fixf("The server seems to keep one transport for all clients, so only the first gets in. " +
			"Make one for each session, or run it stateless.")
	case s.Reply.Form == model.Misshapen:
		fault = fault.Sayf("The result of %s has no %q array.", s.Call, s.Reply.Said).
			Fixf(`Answer with {%q: […]}, empty if need be.`, s.Reply.Said)
	case s.Reply.Form == model.Unending:
		fault = fault.As(rules.Warning).
			Sayf("The pages of %s repeat, or go on past the limit, so the list is not whole.", s.Call).
			Fixf(`Leave "nextCursor" out of the last page.`)
	case s.Reply.Form == model.HeldBack:
		fault = fault.Fixf("%s", bufferingHint)
	case s.Stage == model.Confirm:
		fault = fault.Fixf(notificationHint)
	case s.Reply.Code == model.MethodNotFound:
		fault = fault.Fixf("Implement it, or take it out of the capabilities that the server declares.")
	}
	c.blame(s, fault)
}

func (c *climb) preflight(s *model.Step) {
	if !s.OK() || s.AllowOrigin != "*" && s.AllowOrigin != model.BrowserOrigin {
		return // it is not meant for browsers
	}
	needed := []string{"content-type", "mcp-protocol-version"}
	if c.step(func(s *model.Step) bool { return s.InSession }) != nil {
		needed = append(needed, "mcp-session-id")
	}
	if c.probe.Server.Protocol == doc.RevisionStateless {
		needed = append(needed, "mcp-method")
	}
	allowed := strings.Fields(strings.ToLower(strings.ReplaceAll(s.AllowHeaders, ",", " ")))
	lacking := slices.DeleteFunc(needed, func(name string) bool {
		return slices.Contains(allowed, name) || slices.Contains(allowed, "*")
	})
	if len(lacking) > 0 {
		c.blame(s, rules.MissingCORS.Whole("preflight lacks headers").Of("preflight").As(rules.Note).
			Sayf("%s lets pages of other origins in, but not with %s, so a client in a browser fails.", c.URL,
				text.List(lacking)).
			Fixf("Add %s to Access-Control-Allow-Headers.", strings.Join(lacking, ", ")))
	}
}
