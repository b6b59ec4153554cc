// Package compose writes cards and catalogs from what is really there, and checks them with cardwalk's own rules.
package compose

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/author"
	"github.com/cardwalk/cardwalk/model/ladder"
	"github.com/cardwalk/cardwalk/model/rules"
)

// Written is a document that has passed its check, with what its reader should know.
type Written struct {
	JSON    []byte
	Remarks []string
}

// Card writes a server card. If endpoint is given, what the running server says of itself fills the gaps in facts.
func Card(ctx context.Context, facts author.Card, endpoint string, o fetch.Options) (written Written, err error) {
	if endpoint != "" {
		written.Remarks, err = fillFromServer(ctx, &facts, fetch.ParseSite(endpoint), o)
		if err != nil {
			return written, err
		}
	}
	written.JSON, err = facts.Write()
	if err != nil {
		return written, err
	}
	o.Offline, o.Ignore = true, nil
	for _, f := range fetch.Check(ctx, fetch.TextTarget("the new card", bytes.NewReader(written.JSON)), o).Findings {
		if f.Severity >= rules.Warning {
			return Written{}, &author.FieldError{
				Fields: []string{fieldAt(f.At.Pointer)}, Problem: f.Message + " " + f.Hint,
			}
		}
	}
	return written, ctx.Err()
}

// fieldAt returns the fact that a member of a card was written from.
func fieldAt(pointer string) string {
	member, _, _ := strings.Cut(strings.TrimPrefix(pointer, "/"), "/")
	if member == "remotes" || member == "endpoints" {
		return "url"
	}
	return member
}

func fillFromServer(
	ctx context.Context, facts *author.Card, endpoint fetch.Target, o fetch.Options,
) (remarks []string, err error) {
	probe, found := fetch.Handshake(ctx, endpoint, o)
	switch {
	case found.Liveness == model.NeedsSignIn || probe != nil && probe.Server == nil && probe.Steps[0].Challenged():
		return nil, errors.New("the server asks for sign-in, so pass --header: " + found.Detail)
	case probe == nil || probe.Server == nil:
		return nil, fmt.Errorf("no MCP server answers at %s: %s", endpoint.Given, found.Detail)
	case found.Liveness == model.Unusable:
		remarks = append(remarks,
			"Clients cannot use the server as it is: "+found.Detail+". `cardwalk check` on its URL says more.")
	}
	live := probe.Server
	if public := address.ScopeOfURL(endpoint.URL) == address.Public; public && facts.URL == "" {
		facts.URL = endpoint.URL
		if bare, _, hasQuery := strings.Cut(facts.URL, "?"); hasQuery { // where API keys travel
			facts.URL = bare
			remarks = append(remarks, "The card names the endpoint without its query, which may hold a secret. "+
				"Give the url to say otherwise.")
		}
	} else if facts.URL == "" {
		remarks = append(remarks,
			"The card names no endpoint, since the one that was asked is private. Give the public one as the url.")
	}
	facts.Version = cmp.Or(facts.Version, live.Version)
	if about := cmp.Or(live.Description, live.Instructions); utf8.RuneCountInString(about) <= 100 {
		facts.Description = cmp.Or(facts.Description, about)
	}
	if facts.Dialect != author.Community {
		facts.Name = cmp.Or(facts.Name, author.QualifiedName(live.ID, facts.URL))
		facts.Title = cmp.Or(facts.Title, live.Name)
		facts.Transport = cmp.Or(facts.Transport, ladder.TransportName(probe.Over))
		return remarks, nil
	}
	if !live.ListsItems {
		return nil, errors.New("the server's tools are not known: " + found.Detail)
	}
	facts.Name, facts.Transport = cmp.Or(facts.Name, live.ID), cmp.Or(facts.Transport, "http")
	given := facts.Tools
	for _, tool := range live.Items {
		if !slices.ContainsFunc(given, func(t author.Tool) bool { return t.Name == tool.Name }) {
			facts.Tools = append(facts.Tools, author.Tool{Name: tool.Name, Description: tool.Description})
		}
	}
	return remarks, nil
}
