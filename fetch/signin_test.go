package fetch_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/oauth2"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/peer"
	"github.com/cardwalk/cardwalk/fetch/signin"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/call"
)

// office is an authorization server whose refresh tokens work once.
type office struct {
	*Site
	lifetime  int
	back      func(query url.Values) // changes the browser's way back; may be nil
	mu        sync.Mutex
	challenge string
	issued    int
	revoked   string
}

func newOffice(t *testing.T) *office {
	o, server := &office{Site: NewSite(t), lifetime: 3600}, new(press).over("stateless")
	o.Options.SignIns = &signin.Store{Path: filepath.Join(t.TempDir(), "cardwalk", "sign-ins.json")}
	o.List(remote("press", Home+"/mcp"))
	o.Handle(Home+"/mcp", func(w http.ResponseWriter, r *http.Request) {
		pick(r.Header.Get("Authorization") == "Bearer "+o.token(), server, challenge)(w, r)
	})
	o.Put(resourceURL, jsonType, resource().String())
	o.Put(issuerURL, jsonType, issuer().Set("revocation_endpoint", "https://id.example/revoke").String())
	o.Put("https://id.example/register", jsonType, `{"client_id": "c1"}`)
	o.Handle("https://id.example/revoke", func(_ http.ResponseWriter, r *http.Request) {
		o.revoked = r.FormValue("token")
	})
	o.Handle("https://id.example/token", func(w http.ResponseWriter, r *http.Request) {
		proven := oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) == o.challenge ||
			r.FormValue("refresh_token") == "again-"+o.token()
		if !proven || r.FormValue("resource") != Home+"/mcp" {
			Reply(400, jsonType, `{"error": "invalid_grant"}`)(w, r)
			return
		}
		o.lapse()
		Reply(200, jsonType, JSON{
			"access_token": o.token(), "refresh_token": "again-" + o.token(), "expires_in": o.lifetime,
		}.String())(w, r)
	})
	return o
}

func (o *office) token() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return fmt.Sprint("ticket-", o.issued)
}

func (o *office) lapse() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.issued++
}

func (o *office) login(t *testing.T) error {
	caller := fetch.NewCaller(t.Context(), fetch.ParseTarget(o.Target), o.Start())
	defer caller.Close()
	peers, _ := caller.Peers(t.Context(), "", fetch.Servers)
	p, login, err := peer.FindLogin(t.Context(), peers)
	if err != nil {
		return err
	}
	return p.SignIn(t.Context(), login, signin.Terms{Visit: func(page string) {
		asked, _ := url.Parse(page)
		o.challenge = asked.Query().Get("code_challenge")
		for _, back := range []url.Values{
			{"state": {"guessed"}, "error": {"forged"}}, {"state": {asked.Query().Get("state")}, "code": {"granted"}},
		} {
			if o.back != nil {
				o.back(back)
			}
			if response, err := http.Get(asked.Query().Get("redirect_uri") + "?" + back.Encode()); err == nil {
				_ = response.Body.Close()
			}
		}
	}})
}

func TestSigningInAndOut(t *testing.T) {
	o := newOffice(t)
	Equal(t, "before", callOf(t, o.Site, peer.Person{}, "echo", "{}").Ending, call.NeedsSignIn)
	Equal(t, "login", o.login(t), nil)
	info, _ := os.Stat(o.Options.SignIns.Path)
	Equal(t, "the file's mode", info.Mode().Perm(), 0o600)

	outcome := callOf(t, o.Site, peer.Person{}, "echo", `{"row":"ticket-1"}`)
	Equal(t, "a token that is repeated", said(outcome), `{"row":"hiddenxx"}`)
	for _, step := range outcome.Steps {
		Equal(t, "on the wire",
			strings.Contains(fmt.Sprint(step.Exchange, string(step.Sent), string(step.Text)), "ticket"), false)
	}
	o.Options.Probe = true
	Equal(t, "a probe gets in", Node(t, o.Check(), "press").ItemCount() > 0, true)
	for _, header := range slices.Concat(o.Requests(CatalogURL), o.Requests(resourceURL), o.Requests(issuerURL)) {
		Equal(t, "a token beside its endpoint", header.Get("Authorization"), "")
	}

	o.List() // the site no longer lists it
	caller := fetch.NewCaller(t.Context(), fetch.ParseTarget(o.Target), o.Start())
	defer caller.Close()
	gone, err := caller.SignOut(t.Context(), "")
	left, _ := o.Options.SignIns.All()
	Equal(t, "logout", fmt.Sprint(len(gone), len(left), err, o.revoked), "1 0 <nil>again-ticket-1")
}

func TestATokenStaysWithItsEndpoint(t *testing.T) {
	o := newOffice(t)
	Equal(t, "login", o.login(t), nil)
	o.Options.Probe = true
	for _, elsewhere := range []string{Home + "/other", "https://other.example/mcp"} {
		o.Handle(elsewhere, new(press).over("stateless"))
		o.Handle(Home+"/mcp", redirected(307, elsewhere))
		o.List(remote("press", Home+"/mcp"), remote("other", elsewhere))
		o.Check()
		Equal(t, "it was asked", len(o.Requests(elsewhere)) > 0, true)
		for _, header := range o.Requests(elsewhere) {
			Equal(t, elsewhere, header.Get("Authorization"), "")
		}
	}
}

func TestManyRefreshAtOnce(t *testing.T) {
	o := newOffice(t)
	Equal(t, "login", o.login(t), nil)
	path := o.Options.SignIns.Path
	stored, _ := os.ReadFile(path)
	Write(t, path, regexp.MustCompile(`"renew": "\d+`).ReplaceAllString(string(stored), `"renew": "1999`))
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			options := o.Start()
			options.SignIns, options.Probe = &signin.Store{Path: path}, true
			Equal(t, "it gets in",
				Node(t, fetch.Check(t.Context(), fetch.ParseTarget(o.Target), options), "press").ItemCount() > 0, true)
		})
	}
	all.Wait()
	Equal(t, "one refresh", o.token(), "ticket-2")

	stored, _ = os.ReadFile(path)
	Write(t, path, strings.Replace(string(stored), `"ticket-2"`, `"withdrawn"`, 1))
	Equal(t, "a token that is refused is renewed",
		callOf(t, o.Site, peer.Person{}, "echo", "{}").Ending, call.Succeeded)
	o.lapse()
	before := len(o.Requests("https://id.example/token"))
	Equal(t, "the step that fails", strings.Contains(callOf(t, o.Site, peer.Person{}, "echo", "{}").Problem,
		"could not be renewed: at https://id.example/token it answers 400"), true)
	Equal(t, "tries of a refresh that fails", len(o.Requests("https://id.example/token"))-before, 1)
}

func TestTheStepOfASignInThatFails(t *testing.T) {
	metadata := func(pairs ...any) func(*office) {
		return func(o *office) { o.Put(issuerURL, jsonType, issuer().Set(pairs...).String()) }
	}
	for want, spoil := range map[string]func(*office){
		"--client-id":             metadata("registration_endpoint", "http://id.example/register"),
		"PKCE":                    metadata("code_challenge_methods_supported", []string{"plain"}),
		"only a public https URL": metadata("authorization_endpoint", "file:///etc/passwd"),
		"no client could be":      func(o *office) { o.Handle("https://id.example/register", status(403)) },
		"where no client follows": func(o *office) {
			o.Handle("https://id.example/token", redirected(307, "https://other.example/token"))
		},
		"so clients refuse": func(o *office) {
			o.Put(resourceURL, jsonType, resource().Set("resource", "https://bank.example").String())
		},
		`came back from "https://`: func(o *office) {
			o.back = func(q url.Values) { q.Set("iss", "https://other.example") }
		},
		"is not https": func(o *office) {
			o.Handle("http://orchard.example/mcp", challenge)
			o.List(remote("press", "http://orchard.example/mcp"))
		},
		"takes a later cardwalk": func(o *office) { Write(t, o.Options.SignIns.Path, `{"version": 2}`) },
		"is damaged":             func(o *office) { Write(t, o.Options.SignIns.Path, `{"version": 1, "signIns": [{`) },
	} {
		o := newOffice(t)
		spoil(o)
		before, _ := os.ReadFile(o.Options.SignIns.Path)
		if err := o.login(t); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		after, _ := os.ReadFile(o.Options.SignIns.Path)
		Equal(t, "the file", string(after), string(before))
	}
}

func TestTheFirstFileOfSignInsStillOpens(t *testing.T) {
	o := newOffice(t)
	stored, _ := os.ReadFile("../testdata/stored/sign-ins-1.json")
	Write(t, o.Options.SignIns.Path, string(stored))
	Equal(t, "a call, after a refresh", callOf(t, o.Site, peer.Person{}, "echo", "{}").Ending, call.Succeeded)
	grants, _ := o.Options.SignIns.All()
	Equal(t, "the other is whole", fmt.Sprint(grants[1].ClientSecret, grants[1].AuthMethod, grants[1].Private),
		"s3cret-of-c2client_secret_posttrue")
}

func TestAKeyGoesWhereTheCardSays(t *testing.T) {
	for in, want := range map[string]string{
		"header": "k3y-value||", "query": "|k3y-value|", "cookie": "||Key=k3y-value",
	} {
		s, got := NewSite(t), ""
		s.Handle(Home+"/a2a", func(w http.ResponseWriter, r *http.Request) {
			got = r.Header.Get("Key") + "|" + r.URL.Query().Get("Key") + "|" + r.Header.Get("Cookie")
			answer("result", JSON{"message": JSON{"messageId": "m", "parts": []JSON{{"text": got}}}})(w, r)
		})
		way := JSON{"url": Home + "/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}
		scheme := JSON{"key": JSON{"apiKeySecurityScheme": JSON{"location": in, "name": "Key"}}}
		s.List(Inline("agent", a2aType, AgentCard().Set("supportedInterfaces", []JSON{way}, "securitySchemes", scheme)))
		caller := fetch.NewCaller(t.Context(), fetch.ParseTarget(s.Target), s.Start())
		agents, _ := caller.Peers(t.Context(), "", fetch.Agents)
		agents[0].Give([]signin.Typed{{Key: agents[0].Keys[0], Text: "k3y-value"}})
		outcome := agents[0].Call(t.Context(), call.Request{Text: "hello"}, peer.Person{})
		caller.Close()
		Equal(t, in, got, want)
		Equal(t, in+", shown",
			strings.Contains(fmt.Sprint(said(outcome), outcome.Steps[0].URL, outcome.Steps[0].Exchange), "k3y"), false)
	}
}

func TestATokenIsNoKeyToMetadataAndRepeatsNoCall(t *testing.T) {
	o := newOffice(t)
	Equal(t, "login", o.login(t), nil)
	var calls atomic.Int32
	server := new(press).over("stateless")
	o.Handle(Home+"/mcp", func(w http.ResponseWriter, r *http.Request) {
		isCall := strings.Contains(peek(r), "tools/call")
		if isCall {
			calls.Add(1)
		}
		pick(isCall, challenge, server)(w, r)
	})
	callOf(t, o.Site, peer.Person{}, "echo", `{"words": "a"}`)
	Equal(t, "calls that were sent", calls.Load(), 1)

	o = newOffice(t)
	Equal(t, "login", o.login(t), nil)
	o.Handle(Home+"/mcp",
		spoiled(new(press).over("stateless"), "tools/list", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", resource_metadata="`+resourceURL+`"`)
			w.WriteHeader(http.StatusForbidden)
		}))
	before := len(o.Requests(resourceURL))
	o.Options.Probe = true
	o.Check()
	Equal(t, "the metadata was asked for", len(o.Requests(resourceURL)) > before, true)
	for _, header := range o.Requests(resourceURL) {
		Equal(t, "what went with that", header.Get("Authorization"), "")
	}
}
