package web_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/limits"
)

// clientOf returns a client that reaches only the site's sandbox, whatever address a host is said to have.
func clientOf(t *testing.T, s *Site) *web.Client {
	client := web.New(s.Start().Settings)
	t.Cleanup(client.Close)
	return client
}

func exchangeWith(t *testing.T, s *Site, typed string) web.Exchange {
	return clientOf(t, s).Source(web.Credentials{}).Exchange(web.Terms{Endpoint: model.Ref{URL: typed, Private: true}})
}

// bytesAt follows redirects from an endpoint, and counts the body.
func bytesAt(t *testing.T, s *Site, typed string) (int64, error) {
	response, err := exchangeWith(t, s, typed).Client().Get(typed)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	return io.Copy(io.Discard, response.Body)
}

func TestARequestForAPrivateAddressGoesToNoPublicOne(t *testing.T) {
	s := NewSite(t)
	Equal(t, "outcomes", fmt.Sprint(getAll(t, clientOf(t, s), Home, 1, true)),
		"map[orchard.example (203.0.113.1) resolves now to a private address and now to a public one:1]")
}

func TestOfflineJudgesWhatALocalNameResolvesTo(t *testing.T) {
	s := NewSite(t)
	s.Options.Offline = true
	s.Addresses["app.localhost"] = "192.168.7.7"
	Equal(t, "outcomes", fmt.Sprint(getAll(t, clientOf(t, s), "http://app.localhost", 1, true)),
		"map[--offline forbids the network:1]")
}

func TestAPublicRedirectLeadsNoConversationBackInside(t *testing.T) {
	const inside = "https://wiki.example"
	s := NewSite(t)
	s.Addresses["wiki.example"] = "192.168.7.7"
	s.Handle(inside+"/out", Redirect(Home+"/back"))
	s.Handle(Home+"/back", Redirect(inside+"/admin"))
	_, err := bytesAt(t, s, inside+"/out")
	Equal(t, "it is refused", strings.Contains(fmt.Sprint(err), "is a private address"), true)
	Equal(t, "requests inside", len(s.Requests(inside+"/admin")), 0)
}

func TestARedirectIsNotToldWhereItCameFrom(t *testing.T) {
	const away = "https://other.example/found"
	s := NewSite(t)
	s.Handle(Home+"/find", Redirect(away))
	s.Handle(away, Sound)
	_, err := bytesAt(t, s, Home+"/find?key=opensesame")
	Equal(t, "the error", err, nil)
	Equal(t, "the referrer", s.Requests(away)[0].Get("Referer"), "")
}

func TestAConversationsBodyEndsAtTheLimit(t *testing.T) {
	s := NewSite(t)
	s.Put(Home+"/find", "text/plain", strings.Repeat("a", limits.DocumentBytes+1))
	size, _ := bytesAt(t, s, Home+"/find")
	Equal(t, "bytes", size, limits.DocumentBytes)
}

func TestASitesCookieIsNotShown(t *testing.T) {
	s := NewSite(t)
	s.Put(Home+"/mcp", "text/plain", "", "Set-Cookie: visit=opensesame")
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, Home+"/mcp", nil)
	response, r := exchangeWith(t, s, Home)(request, Home+"/mcp")
	defer response.Body.Close()
	Equal(t, "the cookie", r.Exchange.Received.Get("Set-Cookie"), web.Hidden)
}
