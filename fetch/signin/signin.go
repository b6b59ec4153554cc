// Package signin finds out where an endpoint's clients sign in, signs a user in there, and keeps the tokens.
package signin

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
)

const (
	resourcePath = "/.well-known/oauth-protected-resource"
	oauthPath    = "/.well-known/oauth-authorization-server"
	openIDPath   = "/.well-known/openid-configuration"
)

// Discover follows a challenge to the resource's metadata, and that to its first authorization server's.
// It registers no client.
func Discover(ctx context.Context, l *wire.Line, challenge *model.Step) {
	origin, path := address.Origin(challenge.URL), strings.TrimSuffix(address.Path(challenge.URL), "/")
	urls := slices.Compact([]string{origin + resourcePath + path, origin + resourcePath})
	named := challenge.NamedMetadata()
	if named != "" {
		if !address.IsWeb(named) {
			return
		}
		urls = []string{named}
	}
	resource := firstMetadata(ctx, l, model.ResourceMetadata, urls)
	switch {
	case resource == nil && named == "": // in 2025-03-26, the server's origin is its own authorization server
		firstMetadata(ctx, l, model.IssuerMetadata, []string{origin + oauthPath})
	case resource != nil && len(resource.Servers) > 0:
		if issuer, err := address.Resolve("", resource.Servers[0]); err == nil {
			firstMetadata(ctx, l, model.IssuerMetadata, issuerURLs(issuer))
		}
	}
}

// issuerURLs returns where an authorization server's metadata may be, in the order in which clients ask.
func issuerURLs(issuer string) []string {
	origin, path := address.Origin(issuer), strings.TrimSuffix(address.Path(issuer), "/")
	return slices.Compact([]string{origin + oauthPath + path, origin + openIDPath + path, origin + path + openIDPath})
}

// firstMetadata asks one URL after another until there is metadata, and returns that, or nil.
func firstMetadata(ctx context.Context, l *wire.Line, stage model.Stage, urls []string) *doc.SignIn {
	for _, url := range urls {
		step := &model.Step{Stage: stage, Method: http.MethodGet}
		body := l.Send(ctx, step, wire.Request{URL: url, Header: http.Header{"Accept": {"application/json"}}}).Read()
		if step.OK() && body.Has("resource", "authorization_servers", "issuer", "token_endpoint") {
			step.Metadata = doc.ReadSignIn(body)
		}
		if step.Metadata != nil || step.Failure != nil {
			return step.Metadata
		}
	}
	return nil
}
