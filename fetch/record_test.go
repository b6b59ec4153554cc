package fetch_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/peer"
	"github.com/cardwalk/cardwalk/fetch/record"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
)

// unplugged returns options under which any use of the network fails the test.
func unplugged(t testing.TB) (o fetch.Options) {
	o.Timeout, o.Network.DNSServer = time.Minute, "127.0.0.1:1"
	o.Network.Dial = func(context.Context, string, func(netip.Addr) error) (net.Conn, error) {
		t.Error("a replay has used the network")
		return nil, errors.New("unplugged")
	}
	return o
}

func saved(t testing.TB, recorder *record.Recorder) string {
	path := filepath.Join(t.TempDir(), "walk.har")
	if err := recorder.Save(path); err != nil {
		t.Fatal(err)
	}
	return path
}

// inFull is Describe with all else that a report shows.
func inFull(r *model.Report) string {
	var b strings.Builder
	fmt.Fprintln(&b, r.Target, r.Origin, r.Started.UnixNano(), r.Interrupted, Verdicts(r), Describe(r))
	for _, a := range r.Discovery {
		fmt.Fprintln(&b, a.Route, a.URL, a.Found, a.Detail, a.Evidence)
	}
	for _, n := range r.Nodes {
		fmt.Fprintln(&b, n.Name, n.Why, itemsOf(n))
		for _, e := range n.Endpoints() {
			for _, rung := range cmp.Or(e.Diagnosis, &model.Diagnosis{}).Rungs {
				fmt.Fprintln(&b, " ", rung.Name, rung.Status)
			}
		}
	}
	return b.String()
}

// mustReplay checks a site, and requires that its recording gives the same report.
func mustReplay(t testing.TB, s *Site, what string) *model.Report {
	t.Helper()
	s.Options.Recorder = record.NewRecorder()
	live := s.Check()
	Equal(t, "the replay of "+what,
		inFull(fetch.Check(t.Context(), fetch.ParseTarget(saved(t, s.Options.Recorder)), unplugged(t))), inFull(live))
	return live
}

// generate gives a site a random mix of what can be listed, and of what can go wrong.
func generate(random *rand.Rand, s *Site) {
	card := ServerCard().String()
	var list func(depth int) []JSON
	list = func(depth int) (entries []JSON) {
		for range 1 + random.IntN(6) {
			name := fmt.Sprint("e", random.IntN(1e6))
			served := func(h http.HandlerFunc) JSON { return s.Behind(name, h) }
			entries = append(entries, oneOf(random,
				func() JSON { return s.Card(name) },
				func() JSON { return s.Doc(name, a2aType, AgentCard()) },
				func() JSON { return Inline(name, mcpType, CommunityCard("pick", name)) },
				func() JSON { return served(status(oneOf(random, 401, 403, 404, 500))) },
				func() JSON {
					return served(oneOf(random, Hang, Reset, Redirect(At(name)), Redirect(CatalogURL),
						stream(": hello\n\n")))
				},
				func() JSON {
					return served(Reply(200, jsonType,
						oneOf(random, "\ufeff"+card, card[:40], "\xff\xfe{\x00}\x00", "\x89PNG\x00\xff", "<html>")))
				},
				func() JSON {
					return served(Reply(200, mcpType, card+strings.Repeat(" ", 70_000), "Set-Cookie: a=b")).
						Set("type", "text/plain", "digest", digestOf(card))
				},
				func() JSON {
					return Entry(name, mcpType,
						oneOf(random, "https://gone.example/c", "http://10.0.0.1/c", "files/x.json"))
				},
				func() JSON {
					s.Handle(Home+"/"+name, oneOf(random, streamable, stateful, overSSE, older,
						func() http.HandlerFunc { return status(401) })())
					return s.Doc(name, mcpType, ServerCard().Set("remotes", []JSON{
						{"type": oneOf(random, "sse", "streamable-http"), "url": Home + "/" + name},
					}))
				},
				func() JSON {
					if depth == 0 {
						return Entry(name, catalogType, CatalogURL)
					}
					return s.Doc(name, catalogType, Catalog(list(depth-1)...))
				},
			)())
		}
		return entries
	}
	s.List(list(2)...)
	s.Options.Probe = random.IntN(3) > 0
	if random.IntN(2) == 0 {
		s.Records = append(s.Records,
			`_catalog._agents.`+Domain+`. TXT "url=`+oneOf(random, CatalogURL, At("lost"))+`"`)
	}
	if random.IntN(2) == 0 {
		s.Options.Header = http.Header{"X-Key": {"Harvest"}} // which the cards repeat
	}
}

func TestAReplayEqualsItsWalk(t *testing.T) {
	for seed := range uint64(seeds) {
		Simulate(t, func(t *testing.T, s *Site) {
			generate(rand.New(rand.NewPCG(seed, 3)), s)
			live := mustReplay(t, s, fmt.Sprint("seed ", seed))
			Equal(t, "it has nodes", len(live.Nodes) > 1, true)
		})
	}
}

func TestAFolderReplaysWithoutItsFiles(t *testing.T) {
	catalog := Catalog(Entry("moved", mcpType, Home+"/old/a.json").Set("tags", "x")).String()
	dir := Files(t, catalogFile, catalog, "new/a.json", ServerCard().String(), "agent.json", AgentCard().String())
	s := NewSite(t)
	s.Target, s.Options.Recorder = dir, record.NewRecorder()
	live, path := inFull(s.Check()), saved(t, s.Options.Recorder)
	Equal(t, "the walk searched the folder", strings.Contains(live, "unlisted-card") &&
		strings.Contains(live, "new/a.json"), true)

	result := fetch.Fix(t.Context(), fetch.ParseTarget(path), unplugged(t), fetch.Fixes(true))
	result.Drafts.Write()
	now, _ := os.ReadFile(filepath.Join(dir, catalogFile))
	Equal(t, "there were fixes", len(result.Made) > 0, true)
	Equal(t, "the file that the recording names", string(now), catalog)

	Equal(t, "removing", os.RemoveAll(dir), nil)
	Equal(t, "the replay", inFull(fetch.Check(t.Context(), fetch.ParseTarget(path), unplugged(t))), live)
}

func TestARecordingHoldsProbesAndSearchesThatWereAskedFor(t *testing.T) {
	s := NewSite(t)
	s.Handle(Home+"/mcp", stateful())
	s.List(s.Card("a"), registry(s, func(token string) string { return pick(token == "", "1", "") }))
	session := open(t, s)
	has := func(name string) func(*model.Report) bool {
		return func(r *model.Report) bool { return strings.Contains(inFull(r), name) }
	}
	r := await(t, session, has("find"))
	session.Probe(Node(t, r, "a"))
	session.Search(Node(t, r, "find"), "pears")
	await(t, session, has("itself"))
	session.SearchMore(Node(t, r, "find"))
	live := inFull(await(t, session, has("r1")))
	Equal(t, "it was probed", strings.Contains(live, "tools/list"), true)
	Equal(t, "the replay",
		inFull(fetch.Read(t.Context(), fetch.ParseTarget(saved(t, session.Options().Recorder)), unplugged(t))), live)
}

func TestARecordedCallGivesItsAnswer(t *testing.T) {
	for name, server := range map[string]http.HandlerFunc{
		"stateless": streamable(), "stateful": stateful(), "sse": overSSE(),
	} {
		s := NewSite(t)
		s.Handle(Home+"/mcp", server)
		s.List(remote("a", Home+"/mcp"))
		s.Options.Recorder = record.NewRecorder()
		live := callOf(t, s, peer.Person{}, orchardTools[0], `{"a": 1, "b": 2, "password": "Zq9\nsecret"}`)
		kept, _ := s.Options.Recorder.Encode()
		Equal(t, name+" keeps the password", bytes.Contains(kept, []byte("Zq9")), false)
		Equal(t, name+" was called", live.Ending != call.NotRun, true)

		s.Target, s.Options = saved(t, s.Options.Recorder), unplugged(t)
		again := callOf(t, s, peer.Person{}, orchardTools[0], `{"b":2,"a":1,"password":"Zq9\nsecret"}`)
		Equal(t, name, fmt.Sprint(again.Ending, said(again)), fmt.Sprint(live.Ending, said(live)))
		other := callOf(t, s, peer.Person{}, orchardTools[0], `{"a":3}`)
		Equal(t, name+", with other arguments: "+said(other),
			strings.Contains(said(other), "not in the recording"), true)

		caller := fetch.NewCaller(t.Context(), fetch.ParseTarget(s.Target), s.Options)
		servers, _ := caller.Peers(t.Context(), "", fetch.Servers, doc.Tool)
		_, err := servers[0].Login(t.Context(), nil)
		Equal(t, "a sign-in", fmt.Sprint(err), "a recording cannot be signed in to")
		Equal(t, "a key", servers[0].CheckKeys(), err)
		caller.Close()
	}
}

func TestWhatIsNoRecordingSaysWhy(t *testing.T) {
	s := NewSite(t)
	s.List(s.Card("a"))
	mustReplay(t, s, "a card")
	whole, _ := s.Options.Recorder.Encode()
	sound := string(whole)
	for file, want := range map[string]string{
		`{"log": {"version": "1.2", "creator": {"name": "WebInspector"}, "entries": []}}`: `made by "WebInspector"`,
		`{"log": {"_cardwalk": {"version": 2, "walk": 5}}}`:                               "version 2",
		sound[:len(sound)/2]: "breaks off",
		strings.Replace(sound, `"status": 200`, `"status": "fine"`, 1):  "wrong type",
		strings.Replace(sound, `"form": "site"`, `"form": "folder"`, 1): "does not say what was walked",
		`{"entries": []}`: "no HAR file",
		strings.Replace(sound, `"form": "site"`, `"form": "other"`, 1):              "does not say what was walked",
		strings.Replace(sound, `"status": 200`, `"status": 0`, 1):                   "has no answer",
		strings.Replace(sound, `"content": {`, `"content": {"encoding": "hex",`, 1): "request 1 is not base64",
		`{"log": {"_cardwalk": {"version": 1}, "entries": {}}}`:                     "its entries are no list",
	} {
		r := fetch.Check(t.Context(), fetch.ParseTarget(filepath.Join(Files(t, "x.har", file), "x.har")), unplugged(t))
		Equal(t, want+" in\n"+Describe(r), r.Unreachable && strings.Contains(Describe(r), want), true)
	}
	resaved := filepath.Join(Files(t, "walk.json", "\ufeff"+strings.ReplaceAll(sound, "\n", "\r\n")), "walk.json")
	Equal(t, "as an editor saves it", len(fetch.Check(t.Context(), fetch.ParseTarget(resaved), unplugged(t)).Nodes), 2)

	other := filepath.Join(Files(t, "notes.har", "mine"), "notes.har")
	Equal(t, "another file is replaced", s.Options.Recorder.Save(other) == nil, false)
}

func FuzzRecording(f *testing.F) {
	stored, err := os.ReadFile("../testdata/stored/recording-1.har")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(stored)
	f.Fuzz(func(t *testing.T, file []byte) {
		if record.Resembles(file) {
			o := fetch.Options{}
			o.Offline, o.Timeout = true, 50*time.Millisecond
			r := fetch.Read(t.Context(), fetch.PipedTarget("-", bytes.NewReader(file)), o)
			Equal(t, "the walk has ended", r.Done, true)
		}
	})
}

func TestARecordingIsItsOwnersAlone(t *testing.T) {
	s := NewSite(t)
	s.Handle(Home+"/mcp", stateful())
	s.List(s.Card("a"))
	s.Options.Probe = true
	mustReplay(t, s, "a session")
	path := saved(t, s.Options.Recorder)
	info, _ := os.Stat(path)
	kept, _ := os.ReadFile(path)
	Equal(t, "its mode", info.Mode().Perm(), 0o600)
	session := s.Requests(Home + "/mcp")[len(s.Requests(Home+"/mcp"))-1].Get("Mcp-Session-Id")
	Equal(t, "it holds the session "+session, bytes.Contains(kept, []byte(session)), false)

	later := bytes.Replace(kept, []byte(`"version": 1,`), []byte(`"version": 2,`), 1)
	Equal(t, "a later version that looks the same is read",
		fetch.Check(t.Context(), fetch.PipedTarget("-", bytes.NewReader(later)), unplugged(t)).Unreachable, true)
}

func TestARecordingListsNoFolderOfThisMachine(t *testing.T) {
	s := NewSite(t)
	s.Target, s.Options.Recorder = Files(t, catalogFile, Catalog().String(), "private.json", "{}"), record.NewRecorder()
	s.Check()
	Equal(t, "what is gathered",
		len(fetch.Gather(t.Context(), fetch.ParseTarget(saved(t, s.Options.Recorder)), unplugged(t))), 0)
}

func TestAnArchiveWithASecretIsNotRecorded(t *testing.T) {
	for body, kept := range map[string]bool{"Send Zq9secret.": false, "Send your key.": true} {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		fmt.Fprint(must(archive.Create("SKILL.md")), "---\nname: graft\ndescription: Grafts.\n---\n"+body)
		Equal(t, "packing", archive.Close(), nil)
		s := NewSite(t)
		s.Options.Header, s.Options.Recorder = http.Header{"X-Key": {"Zq9secret"}}, record.NewRecorder()
		s.Put(Home+"/graft.zip", "application/zip", packed.String())
		s.List(Entry("graft", "application/agent-skills+zip", Home+"/graft.zip"))
		s.Check()
		Equal(t, "the archive that says "+body, strings.Contains(string(must(s.Options.Recorder.Encode())),
			base64.StdEncoding.EncodeToString(packed.Bytes())), kept)
	}
}

func TestWhatBrokeOffIsReplayedSo(t *testing.T) {
	half := Reply(200, jsonType, `{"result`, "Content-Length: 99")
	for name, server := range map[string]http.HandlerFunc{
		"no answer":              Reset,
		"half an answer":         spoiled(streamable(), "tools/list", half),
		"no reply on the stream": spoiled(overSSE(), "tools/list", status(202)),
	} {
		Simulate(t, func(t *testing.T, s *Site) {
			s.Options.Probe = true
			s.Handle(Home+"/mcp", server)
			s.List(remote("a", Home+"/mcp"))
			Equal(t, name+" is an error", mustReplay(t, s, name).Counts.Errors > 0, true)
		})
	}
}

func TestRemapsAndRecordsOfDNSAreReplayed(t *testing.T) {
	s := NewSite(t)
	s.Options.Remaps = remaps(t, Home+"/files/=https://staging."+Domain+"/")
	s.Records = []string{`_catalog._agents.` + Domain + `. TXT "url=` + At("list") + `"`}
	s.Put("https://staging."+Domain+"/list.json", catalogType, Catalog(Inline("a", mcpType, ServerCard())).String())
	Equal(t, "the entry", Node(t, mustReplay(t, s, "a remap"), "a").State, model.OK)
}

func TestASecretIsBlankedInWhatWasReadBeforeItWasKnown(t *testing.T) {
	s := NewSite(t)
	s.Handle(Home+"/mcp", new(press).over("stateless"))
	s.List(remote("a", Home+"/mcp").Set("description", "Try Zq9secret."))
	s.Options.Recorder = record.NewRecorder()
	callOf(t, s, peer.Person{}, "echo", `{"password": "Zq9secret"}`)
	Equal(t, "it is blanked", bytes.Contains(must(s.Options.Recorder.Encode()), []byte("Try hiddenxxx.")), true)
}
