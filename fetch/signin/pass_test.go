package signin_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/cardwalk/cardwalk/fetch/signin"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/secret"
)

// A stream that was redirected may name an address for messages at its new origin.
func TestARequestForAnotherOriginIsNotSigned(t *testing.T) {
	ring := &signin.Ring{}
	ring.Settings.Secrets = (*secret.Set)(nil).With()
	ring.Give(Home+"/sse", []signin.Typed{{Key: call.Key{Name: "X-Key"}, Text: "opensesame"}})
	for url, want := range map[string]string{Home + "/inbox": "opensesame", "https://other.example/inbox": ""} {
		check := func(request *http.Request, _ string) (*http.Response, *model.Response) {
			Equal(t, "the key at "+url, request.Header.Get("X-Key"), want)
			return nil, &model.Response{Exchange: &model.Exchange{}}
		}
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader("{}"))
		ring.Pass(Home+"/sse").Sign(check, true)(request, url) //nolint:bodyclose // there is no response
	}
}
