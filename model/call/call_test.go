package call

import (
	"fmt"
	"testing"

	"github.com/cardwalk/cardwalk/model/doc"
)

func TestWhatIsSentForATypedKey(t *testing.T) {
	server := func(header string) string {
		return `{"$schema": "` + doc.ServerCardSchema + `", "name": "a/b", "remotes": [{"url": "/mcp", "headers": [` +
			header + `]}, {"url": "/other", "headers": [{"name": "X-Other", "isSecret": true}]}]}`
	}
	agent := func(scheme string) string {
		return `{"name": "a", "skills": [], "supportedInterfaces": [], "securitySchemes": {"k": ` + scheme + `}}`
	}
	for _, c := range []struct{ card, typed, want string }{
		{server(`{"name": "X-Key", "isRequired": true}`), "k", "X-Key: k, public false"},
		{server(`{"name": "X-Region", "isRequired": true}`), "k", "X-Region: k, public true"},
		{server(`{"name": "X-Region", "isSecret": true}`), "k", "X-Region: k, public false"},
		{server(`{"name": "X-Region"}`), "k", ""},
		{server(`{"name": "X-Key\r\nHost", "isSecret": true}`), "k", ""},
		{server(`{"name": "X-Key", "isSecret": true, "value": "id={id};"}`), "k", "X-Key: id=k;, public false"},
		{server(`{"name": "X-Key", "isSecret": true, "value": "id=${id}"}`), "id=k", "X-Key: id=k, public false"},
		{server(`{"name": "authorization", "isRequired": true}`), "k", "authorization: Bearer k, public false"},
		{server(`{"name": "Authorization", "isRequired": true}`), "Token k", "Authorization: Token k, public false"},
		{
			agent(`{"httpAuthSecurityScheme": {"scheme": "Basic"}}`), "u:p w",
			"Authorization: Basic dTpwIHc=, public false",
		},
		{agent(`{"oauth2SecurityScheme": {"flows": {}}}`), "k", "Authorization: Bearer k, public false"},
		{agent(`{"mtlsSecurityScheme": {}}`), "k", ""},
	} {
		card, _ := doc.Read([]byte(c.card), true)
		got := ""
		for _, k := range KeysOf(card, "/mcp") {
			got += fmt.Sprintf("%s: %s, public %t", k.Name, k.Value(c.typed), k.Public)
		}
		if got != c.want {
			t.Errorf("got %q, want %q, for %s", got, c.want, c.card)
		}
	}
}

func TestTheExitStatusOfATask(t *testing.T) {
	for state, want := range map[string]int{
		"completed": 0, "input-required": 0, "failed": 1, "rejected": 1, "canceled": 1, "auth-required": 2, "other": 2,
	} {
		var o Outcome
		if o.Conclude(&Task{State: state}); o.ExitStatus() != want || (o.Problem == "") != (want == 0) {
			t.Errorf("%s gives %d, saying %q", state, o.ExitStatus(), o.Problem)
		}
	}
}
