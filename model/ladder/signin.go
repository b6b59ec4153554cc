package ladder

import (
	"fmt"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/cause"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

func brokenSignIn(variant string) rules.Fault {
	return rules.BrokenSignIn.Whole("sign-in is broken").Of(variant)
}

const resourceHint = `Serve it without credentials, as {"resource": %q, "authorization_servers": ["https://…"]}.`

// SignIn judges only the chain that starts at a challenge, which is the first of a probe's steps.
func SignIn(p *model.Probe, claim Claim) *model.Diagnosis {
	c := &climb{claim, &model.Diagnosis{}, p, cause.New(&model.Graph{})}
	c.layRungs()
	c.signIn(p.Steps[0])
	return c.Diagnosis
}

// signIn follows the chain from a challenge to the authorization server.
func (c *climb) signIn(challenge *model.Step) {
	c.Liveness, c.Detail = model.NeedsSignIn, "it does not say where to sign in"
	if challenge.Authenticate != "" {
		c.Detail = "it asks for " + text.Clip(challenge.Authenticate, 200)
	}
	resource := c.step(func(s *model.Step) bool { return s.Stage == model.ResourceMetadata })
	issuer := c.step(func(s *model.Step) bool { return s.Stage == model.IssuerMetadata })
	switch named := challenge.NamedMetadata(); {
	case named != "" && resource == nil:
		c.blame(challenge, brokenSignIn("resource").
			Sayf("The 401 names its resource_metadata as %s, and clients take only a full URL.", text.Quote(named)).
			Fixf("Name it as %s/.well-known/oauth-protected-resource%s.", address.Origin(c.URL),
				strings.TrimSuffix(address.Path(c.URL), "/")))
	case resource != nil && resource.Metadata != nil:
		c.resource(resource, issuer)
	case named != "":
		c.noMetadata(resource, "resource", "The 401 leads to the resource's metadata",
			fmt.Sprintf(resourceHint, withoutQuery(c.URL)))
	case issuer != nil && issuer.Metadata != nil:
		c.Detail = "sign in at " + address.Origin(issuer.Asked)
		c.issuer(issuer, "")
	case resource == nil ||
		!resource.Unanswered() && !resource.Failed(model.Offline) && !resource.Failed(model.NotRecorded):
		c.unannounced(challenge)
	}
	if challenge.Credentials {
		c.Detail += "; the --header that was sent is not accepted"
		c.blame(challenge, rules.Unverified.Whole("credentials refused").Of("credentials").
			Sayf("%s answers %d to the --header that was sent, so nothing behind its sign-in was checked.", c.URL,
				challenge.Status).Fixf("Send a token that is still valid."))
	}
}

// unannounced judges a challenge that leads nowhere.
func (c *climb) unannounced(s *model.Step) {
	scheme, _, _ := strings.Cut(strings.ToLower(s.Authenticate), " ")
	if c.NeedsKey || s.Credentials || scheme != "" && (scheme != "bearer" || !c.Protocol.IsMCP()) {
		return // a key that people are given needs no chain
	}
	fault := brokenSignIn("unannounced").As(rules.Warning)
	fault.Label = "sign-in is not announced"
	what := "has no WWW-Authenticate header"
	if scheme != "" {
		what = "names no resource_metadata in its WWW-Authenticate header"
	}
	if !c.Protocol.IsMCP() {
		c.blame(s, fault.Sayf("%s answers %d and %s, and its card declares no security scheme.", c.URL, s.Status, what).
			Fixf(`Say how to sign in, in the card's "securitySchemes".`))
		return
	}
	c.blame(s, fault.Sayf("%s answers %d and %s, no metadata stands at the well-known paths, "+
		"and no card declares a key.", c.URL, s.Status, what).
		Fixf(`For OAuth, send WWW-Authenticate: Bearer resource_metadata="URL", and publish that. `+
			`For a key, declare its header in the card's remote, and check with --header.`))
}

// noMetadata blames the last of the steps that asked for one document.
func (c *climb) noMetadata(last *model.Step, variant, lead, hint string) {
	private := last.Failed(model.PrivateAddress) || last.Failed(model.LinkLocalAddress)
	if !private && !last.Challenged() && c.inconclusive(last) {
		return
	}
	var tried []string
	for _, s := range c.probe.Steps {
		if s.Stage == last.Stage {
			tried = append(tried, s.Asked)
		}
	}
	why := Answers(last)
	switch {
	case private:
		hint = "The server names the address at which it listens itself. Tell it its public URL."
	case last.OK():
		why += ", which is no such metadata"
	}
	c.blame(last, brokenSignIn(variant).Sayf("%s, and at %s %s.", lead, text.List(tried), why).Fixf("%s", hint))
}

func (c *climb) resource(s, issuer *model.Step) {
	m, own := s.Metadata, withoutQuery(c.URL)
	if !IsResource(m.Resource, c.URL) && !IsResource(m.Resource, c.probe.Asked) {
		c.blame(s, brokenSignIn("other-resource").
			Sayf("The metadata at %s is that of the resource %s, not of %s, so clients refuse to sign in.", s.Asked,
				text.Quote(m.Resource), own).
			Fixf(`Set its "resource" to %q. Behind a proxy, tell the server its public URL.`, own))
	}
	if len(m.Servers) > 0 {
		c.Detail = "sign in at " + strings.Join(m.Servers, " or ")
	}
	switch {
	case issuer == nil:
		c.blame(s, brokenSignIn("servers").
			Sayf(`The metadata at %s names no authorization server by its URL.`, s.Asked).
			Fixf(`Give it an array of issuers, as in "authorization_servers": ["https://id.example.com"].`))
	case issuer.Metadata == nil:
		c.noMetadata(issuer, "issuer", "The resource names the authorization server "+m.Servers[0],
			`Name the issuer itself in "authorization_servers", as its own metadata spells it, `+
				`and not one of its endpoints.`)
	default:
		c.issuer(issuer, m.Servers[0])
	}
}

// IsResource reports whether a resource is an endpoint, or a part of its origin that holds it.
func IsResource(resource, endpoint string) bool {
	url, err := address.Resolve("", resource)
	return err == nil && strings.HasPrefix(withoutQuery(endpoint)+"/", strings.TrimSuffix(withoutQuery(url), "/")+"/")
}

// issuer judges an authorization server's metadata. named is what the resource calls it, or "".
func (c *climb) issuer(s *model.Step, named string) {
	m := s.Metadata
	if m.TokenEndpoint == "" || m.ForPeople && m.AuthorizationEndpoint == "" {
		c.blame(s, brokenSignIn("endpoints").
			Sayf(`The metadata at %s lacks its "authorization_endpoint" or "token_endpoint".`, s.Asked).
			Fixf("Name both."))
		return
	}
	for _, link := range []string{named, m.AuthorizationEndpoint, m.TokenEndpoint} {
		if url, err := address.Resolve("", link); link != "" && (err != nil || !IsSecure(url, c.probe.Asked)) {
			c.blame(s, brokenSignIn("insecure").
				Sayf("Signing in would go through %s, and clients use only a public https URL for that.",
					text.Quote(link)).
				Fixf("Tell the authorization server its public https URL."))
			return
		}
	}
	if named != "" && m.Issuer != named {
		c.blame(s, brokenSignIn("other-issuer").As(rules.Warning).
			Sayf("The resource names the authorization server %s, whose metadata has the issuer %s. "+
				"Strict clients compare them letter by letter.", text.Quote(named), text.Quote(m.Issuer)).
			Fixf(`Spell them alike: write %q in the resource's "authorization_servers", or change the issuer.`,
				m.Issuer))
	}
	if m.ForPeople && !m.PKCE {
		c.blame(s, brokenSignIn("pkce").As(rules.Warning).
			Sayf("The authorization server's metadata does not offer PKCE with S256, "+
				"without which newer clients refuse to go on.").
			Fixf(`Add "code_challenge_methods_supported": ["S256"] to %s.`, s.Asked))
	}
	if m.ForPeople && !m.Registers {
		c.blame(s, brokenSignIn("registration").As(rules.Note).
			Sayf("The authorization server registers no clients, so each user has to be given a client ID.").
			Fixf(`Offer a "registration_endpoint", or "client_id_metadata_document_supported": true.`))
	}
}

// IsSecure reports whether signing in to an endpoint may go through a URL.
// Only a server on this machine may name this machine.
func IsSecure(url, endpoint string) bool {
	if address.ScopeOfURL(url) == address.Loopback {
		return address.ScopeOfURL(endpoint) == address.Loopback
	}
	return strings.HasPrefix(url, "https:")
}
