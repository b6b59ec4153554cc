package doc

import (
	"slices"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// SignIn is the metadata of a protected resource (RFC 9728), or of an authorization server (RFC 8414).
type SignIn struct {
	Resource string
	Servers  []string

	Issuer, AuthorizationEndpoint, TokenEndpoint string
	PKCE                                         bool // with S256
	ForPeople                                    bool // it has the flow that opens a browser
	Registers                                    bool // a client that it has never seen can sign in

	RegistrationEndpoint, RevocationEndpoint string
	Scopes, AuthMethods                      []string
}

// ReadSignIn reads either metadata, and returns nil for what is no JSON object.
func ReadSignIn(v jsondoc.Value) *SignIn {
	if !v.Is(anObject) {
		return nil
	}
	url := func(name string) string { return text.Clip(v.Get(name).Text(), limits.URLBytes) }
	grants := v.Get("grant_types_supported")
	s := &SignIn{
		Resource: url("resource"), Issuer: url("issuer"), AuthorizationEndpoint: url("authorization_endpoint"),
		TokenEndpoint: url("token_endpoint"),
		PKCE:          slices.Contains(v.Get("code_challenge_methods_supported").Strings(), "S256"),
		ForPeople:     !grants.Exists() || slices.Contains(grants.Strings(), "authorization_code"),
		Registers:     v.Has("registration_endpoint") || v.Get("client_id_metadata_document_supported").True(),

		RegistrationEndpoint: url("registration_endpoint"), RevocationEndpoint: url("revocation_endpoint"),
		Scopes:      v.Get("scopes_supported").Strings(),
		AuthMethods: v.Get("token_endpoint_auth_methods_supported").Strings(),
	}
	for server := range v.Get("authorization_servers").Elements() {
		if server.Is(aString) && len(s.Servers) < limits.Pointers {
			s.Servers = append(s.Servers, text.Clip(server.Text(), limits.URLBytes))
		}
	}
	return s
}
