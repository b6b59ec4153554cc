package ladder_test

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/ladder"
)

func TestOnlyPeopleNeedTheBrowsersFlow(t *testing.T) {
	answer := func(status int) *model.Document { return &model.Document{Response: &model.Response{Status: status}} }
	for want, issuer := range map[string]doc.SignIn{
		"":                  {},
		"endpoints":         {ForPeople: true},
		"pkce registration": {ForPeople: true, AuthorizationEndpoint: Home + "/authorize"},
	} {
		issuer.TokenEndpoint = Home + "/token"
		probe := &model.Probe{Steps: []*model.Step{
			{Stage: model.Initialize, Document: answer(http.StatusUnauthorized)},
			{Stage: model.IssuerMetadata, Document: answer(http.StatusOK), Metadata: &issuer},
		}}
		var variants []string
		for _, rung := range ladder.SignIn(probe, ladder.Claim{}).Rungs {
			for _, fault := range rung.Faults {
				variants = append(variants, fault.Variant)
			}
		}
		Equal(t, "the faults", strings.Join(variants, " "), want)
	}
}

func TestOnlyAServerOnThisMachineMayNameIt(t *testing.T) {
	for _, url := range []string{"http://localhost:9000/token", "https://127.0.0.1/token"} {
		Equal(t, url+" for a public server", ladder.IsSecure(url, Home+"/mcp"), false)
		Equal(t, url+" for a local one", ladder.IsSecure(url, "http://localhost:3000/mcp"), true)
	}
}
