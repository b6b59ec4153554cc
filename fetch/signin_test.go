package fetch_test

import (
	"context"
	"fmt"
	"net"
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
	"time"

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
	scope     string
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
		o.scope = asked.Query().Get("scope")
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
	tokens := func(answer string) func(*office) {
		return func(o *office) { o.Put("https://id.example/token", jsonType, answer) }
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
		`did not allow it, saying "access_denied Not today"`: func(o *office) {
			o.back = func(q url.Values) {
				q.Del("code")
				q.Set("error", "access_denied")
				q.Set("error_description", "Not today")
			}
		},
		"no flow for people": metadata("authorization_endpoint", nil, "response_types_supported", []string{},
			"grant_types_supported", []string{"client_credentials"}),
		"has no access_token":                              tokens(`{"access_token": "two\nlines"}`),
		`of the type "DPoP"`:                               tokens(`{"access_token": "ticket", "token_type": "DPoP"}`),
		resourceURL + " could not be read: it answers 403": func(o *office) { o.Handle(resourceURL, status(403)) },
		"openid-configuration could not be read: it answers 403": func(o *office) {
			o.Handle(issuerURL, status(403))
			o.Handle("https://id.example/*", status(403))
		},
		"/mcp names no authorization server": func(o *office) {
			o.Handle(Home+"/mcp", streamable())
			o.Handle(resourceURL, status(403))
		},
		"none of the site's 2 endpoints": func(o *office) {
			o.List(remote("open", Home+"/open"), remote("too", Home+"/open?too"))
			o.Handle(Home+"/open", streamable())
			o.Handle(resourceURL, status(404))
		},
		"2 endpoints take a sign-in": func(o *office) {
			o.List(remote("press", Home+"/mcp"), remote("too", Home+"/mcp?too"))
		},
		"cannot be reached: there is no such host": func(o *office) {
			o.List(remote("press", "https://gone.orchard.example/mcp"))
		},
		`saying "spent: hiddenx"`: func(o *office) {
			o.Handle("https://id.example/token", Reply(400, "text/plain", "spent: granted"))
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

func (o *office) signOut(t *testing.T, name string) ([]signin.Grant, error) {
	caller := fetch.NewCaller(t.Context(), fetch.ParseTarget(o.Target), o.Start())
	defer caller.Close()
	return caller.SignOut(t.Context(), name)
}

func TestAClientsSecretGoesAsItsServerAsks(t *testing.T) {
	for method, want := range map[string]string{
		"client_secret_post": "s3cret+c1|", "client_secret_basic": "|s3cret%2Bc1", "none": "|",
	} {
		o, got := newOffice(t), ""
		o.Options.SignIns = &signin.Store{}
		o.Put(resourceURL, jsonType, resource().Set("scopes_supported", []string{"pick"}).String())
		o.Put(issuerURL, jsonType, issuer().Set("scopes_supported", []string{"pick", "offline_access"},
			"token_endpoint_auth_methods_supported", []string{"private_key_jwt", method}).String())
		o.Put("https://id.example/register", jsonType, `{"client_id": "c1", "client_secret": "s3cret+c1"}`)
		o.Handle("https://id.example/token", func(w http.ResponseWriter, r *http.Request) {
			_, password, _ := r.BasicAuth()
			got = r.FormValue("client_secret") + "|" + password
			Reply(200, jsonType, `{"access_token": "ticket-0", "token_type": "bearer"}`)(w, r)
		})
		Equal(t, "login", o.login(t), nil)
		Equal(t, "login again", o.login(t), nil)
		Equal(t, method, got, want)
		Equal(t, "the scope", o.scope, "pick offline_access")
		Equal(t, "sign-ins", len(must(o.Options.SignIns.All())), 1)
	}
}

func TestSigningOutOfOneAtAnIssuerThatObjects(t *testing.T) {
	o := newOffice(t)
	Equal(t, "login", o.login(t), nil)
	o.List(remote("press", Home+"/mcp"), remote("mill", Home+"/mill"))
	gone, err := o.signOut(t, "mill")
	Equal(t, "signing out of another", fmt.Sprint(len(gone), err), "0 <nil>")
	_, err = o.signOut(t, "cellar")
	Equal(t, "a name that fits nothing is refused", err != nil, true)

	o.Handle("https://id.example/revoke", func(w http.ResponseWriter, r *http.Request) {
		Reply(400, "text/plain", "no such token: "+r.FormValue("token"))(w, r)
	})
	Equal(t, "why it is not revoked", must(o.signOut(t, "press"))[0].Unrevoked,
		`it answers 400 Bad Request, saying "no such token: hiddenxxxxxxxx"`)
	Equal(t, "sign-ins that are left", len(must(o.Options.SignIns.All())), 0)
}

func TestWhyAStoredSignInDoesNotWork(t *testing.T) {
	const tokenURL = "https://id.example/token"
	fresh := Reply(200, jsonType, `{"access_token": "ticket-2"}`)
	for want, c := range map[string]struct {
		refreshToken string
		issuer       http.HandlerFunc
		signsOut     bool // another cardwalk does, meanwhile
		asked        int
	}{
		"it has no refresh token":             {"", fresh, false, 0},
		"it has been signed out":              {"again-1", fresh, true, 0},
		"the server refuses the stored token": {"again-1", fresh, false, 1},
		tokenURL + " was silent for 30s":      {"again-1", Hang, false, 1},
	} {
		Simulate(t, func(t *testing.T, s *Site) {
			path := filepath.Join(t.TempDir(), "sign-ins.json")
			Write(t, path, JSON{"version": 1, "signIns": []signin.Grant{{
				Endpoint: Home + "/mcp", TokenEndpoint: tokenURL, AccessToken: "ticket-1", RefreshToken: c.refreshToken,
			}}}.String())
			s.Options.SignIns, s.Options.Timeout = &signin.Store{Path: path}, time.Hour
			s.List(remote("press", Home+"/mcp"))
			s.Handle(tokenURL, c.issuer)
			s.Handle(Home+"/mcp", func(w http.ResponseWriter, r *http.Request) {
				if c.signsOut {
					Write(t, path, "")
				}
				challenge(w, r)
			})
			outcome := callOf(t, s, peer.Person{}, "echo", "{}")
			Equal(t, "the ending", outcome.Ending, call.NeedsSignIn)
			Equal(t, outcome.Problem+" ends in "+want, strings.HasSuffix(outcome.Problem, want), true)
			Equal(t, "refreshes before "+want, len(s.Requests(tokenURL)), c.asked)
		})
	}
}

func TestWhatACallIsToldOfAChallenge(t *testing.T) {
	narrow := status(403, `WWW-Authenticate: Bearer error="insufficient_scope", scope="press"`)
	for want, server := range map[string]http.HandlerFunc{
		`with the scope "press"`:                     narrow,
		"a sign-in of its own; make that the target": redirected(307, "/other"),
		"and refuses what was sent":                  challenge,
	} {
		s := NewSite(t)
		s.Options.Header = http.Header{"Authorization": {"Bearer opensesame"}}
		s.List(remote("press", Home+"/mcp"))
		s.Handle(Home+"/mcp", server)
		s.Handle(Home+"/other", challenge)
		problem := callOf(t, s, peer.Person{}, "echo", "{}").Problem
		Equal(t, problem+" ends in "+want, strings.HasSuffix(problem, want), true)
	}
}

func TestASignInThatCannotStartOrIsGivenUp(t *testing.T) {
	taken := must(net.Listen("tcp", "127.0.0.1:0"))
	defer taken.Close()
	for want, c := range map[string]struct {
		store *signin.Store
		port  int
	}{
		"there is no folder to keep a sign-in in": {nil, 0},
		"there is no port for the browser":        {&signin.Store{}, taken.Addr().(*net.TCPAddr).Port},
		"the sign-in was cancelled":               {&signin.Store{}, 0},
	} {
		o := newOffice(t)
		o.Options.SignIns = c.store
		ctx, cancel := context.WithCancel(t.Context())
		caller := fetch.NewCaller(t.Context(), fetch.ParseTarget(o.Target), o.Start())
		p := must(caller.Peers(ctx, "", fetch.Servers))[0]
		err := p.SignIn(ctx, must(p.Login(ctx, nil)), signin.Terms{Port: c.port, Visit: func(string) { cancel() }})
		Equal(t, fmt.Sprint(err, " starts with ", want), strings.HasPrefix(fmt.Sprint(err), want), true)
		caller.Close()
	}
}

func TestNoKeyIsTakenForAnEndpointInTheClear(t *testing.T) {
	for url, taken := range map[string]bool{Home + "/mcp": true, "http://" + Domain + "/mcp": false} {
		s := NewSite(t)
		s.List(remote("press", url))
		caller := fetch.NewCaller(t.Context(), fetch.ParseTarget(s.Target), s.Start())
		Equal(t, url, must(caller.Peers(t.Context(), "", fetch.Servers))[0].CheckKeys() == nil, taken)
		caller.Close()
	}
}

func TestNoTokenIsRevokedInTheClear(t *testing.T) {
	const revoke = "http://id.example/revoke"
	o := newOffice(t)
	o.Put(issuerURL, jsonType, issuer().Set("revocation_endpoint", revoke).String())
	Equal(t, "login", o.login(t), nil)
	Equal(t, "sign-ins that are gone", len(must(o.signOut(t, ""))), 1)
	Equal(t, "requests", len(o.Requests(revoke)), 0)
}
