package ladder

import (
	"net/http"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/rules"
)

var bindingNames = map[model.Protocol]string{model.A2AJSONRPC: "JSONRPC", model.A2AREST: "HTTP+JSON"}

func (c *climb) agent() {
	claimed, last := c.probe.Steps[0], c.probe.Steps[len(c.probe.Steps)-1]
	speaks := last.Reply.Form == model.Succeeded
	speaksRPC := claimed.Over == model.A2AJSONRPC && claimed.Reply.Form == model.Erred && !refusesHost(claimed) &&
		claimed.Status != http.StatusNotAcceptable
	if c.redirected(claimed, speaks || speaksRPC || claimed.Challenged()) {
		return
	}
	switch {
	case claimed.Challenged():
		c.signIn(claimed)
	case speaks && last.Over != claimed.Over:
		c.Liveness = model.Alive
		c.blame(claimed, rules.WrongProtocol.Whole("endpoint speaks "+bindingNames[last.Over]).Of("binding").
			Sayf("The card says %s, and %s speaks %s.", bindingNames[claimed.Over], c.URL, bindingNames[last.Over]).
			Fixf("Declare the binding as %q.", bindingNames[last.Over]))
	case speaks && last != claimed:
		c.Liveness = model.Alive
		c.blame(claimed, rules.WrongProtocol.Whole("endpoint speaks A2A "+last.Version).Of("version").
			Sayf("The card says A2A %s, and %s speaks only %s: asked in %s's way, %s.", claimed.Version, c.URL,
				last.Version, claimed.Version, Answers(claimed)).
			Fixf(`Declare the "protocolVersion" %q for this endpoint, or serve %s there too.`, last.Version,
				claimed.Version))
	case speaks:
		c.Liveness, c.Detail = model.Alive, "it answers as an agent does"
	case speaksRPC: // many agents implement only the sending of messages, which is not ours to try
		c.Liveness, c.Detail = model.Alive, "it speaks JSON-RPC, but does not look up tasks"
	default:
		c.dead(claimed)
	}
}
