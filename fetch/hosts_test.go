package fetch_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/cardwalk/cardwalk/fetch"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

const cdn = "https://cdn.orchard.example"

func status(code int, headers ...string) http.HandlerFunc {
	return Reply(code, "text/plain", "no", headers...)
}

// states counts the states of the entries whose names start with a prefix.
func states(r *model.Report, prefix string) string {
	counts := map[model.State]int{}
	for _, n := range r.Nodes {
		if n.Entry != nil && strings.HasPrefix(n.Name, prefix) {
			counts[n.State]++
		}
	}
	return strings.TrimPrefix(fmt.Sprint(counts), "map")
}

// within fails unless a walk has taken no longer than a bound, on the simulation's clock.
func within(t *testing.T, r *model.Report, bound time.Duration) {
	t.Helper()
	if r.Took > bound {
		t.Errorf("the walk took %v, want %v at most", r.Took, bound)
	}
}

func onBothProtocols(t *testing.T, test func(*testing.T, *Site)) {
	t.Run("HTTP2", func(t *testing.T) { Simulate(t, test) })
	t.Run("HTTP1", func(t *testing.T) {
		Simulate(t, func(t *testing.T, s *Site) {
			s.Tune = OnlyHTTP1
			test(t, s)
		})
	})
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// strain gives a site's line and a handler a random mix of limits, and says which.
func strain(random *rand.Rand, s *Site, h http.HandlerFunc) (http.HandlerFunc, string) {
	const ms = time.Millisecond
	s.Line.Latency, s.Line.Bandwidth = oneOf(random, 0, 5*ms, 40*ms, 150*ms), oneOf(random, 0, 0, 20_000, 1_250_000)
	s.Options.Timeout = oneOf(random, 2*time.Second, limits.Timeout)
	http1, work, workers := random.IntN(2) == 0, oneOf(random, 0, 10*ms, 400*ms), oneOf(random, 1, 4, 1000)
	atOnce := oneOf[int32](random, 1, 5, 1000, 1000)
	rate := oneOf(random, 1.0, 10, 50, 1e9)
	burst := oneOf(random, 1.0, 20)
	refusal := random.IntN(5)
	refuse := []http.HandlerFunc{status(503), status(502), status(429), status(429, "Retry-After: 1"), Reset}[refusal]
	if http1 {
		s.Tune = OnlyHTTP1
	}
	h = AtMost(atOnce, refuse, Workers(workers, Slow(work, h)))
	if rate < 1e9 {
		h = RateLimit(rate, burst, refuse, h)
	}
	return h, fmt.Sprintf("latency %v, bandwidth %d, timeout %v, HTTP/1.1 %v, %d workers of %v, %d at once, "+
		"%v a second in bursts of %v, refusal %d",
		s.Line.Latency, s.Line.Bandwidth, s.Options.Timeout, http1, workers, work, atOnce, rate, burst, refusal)
}

const seeds = 60

func TestNoLinkOfASoundHostIsDead(t *testing.T) {
	for seed := range uint64(seeds) {
		Simulate(t, func(t *testing.T, s *Site) {
			random := rand.New(rand.NewPCG(seed, 1))
			card := ServerCard().String() + strings.Repeat(" ", oneOf(random, 0, 0, 30_000))
			h, mix := strain(random, s, Reply(200, mcpType, card))
			n := oneOf(random, 3, 40, 130)
			s.List(s.Many(cdn, "card", n, h)...)
			Equal(t, fmt.Sprintf("seed %d (%s)", seed, mix), states(s.Check(), "card"), fmt.Sprintf("[ok:%d]", n))
		})
	}
}

func TestLinkThatIsDeadForEveryoneNeverPasses(t *testing.T) {
	for seed := range uint64(seeds) {
		Simulate(t, func(t *testing.T, s *Site) {
			random := rand.New(rand.NewPCG(seed, 2))
			fault := oneOf(random, status(502), status(503), status(504), Reset, Hang)
			h, mix := strain(random, s, func(w http.ResponseWriter, r *http.Request) {
				if strings.HasPrefix(r.URL.Path, "/gone/") {
					status(404)(w, r)
				} else {
					Sound(w, r)
				}
			})
			entries := slices.Concat(s.Many(cdn, "card", 20, h), s.Many(cdn, "gone", 2, h),
				s.Many(cdn, "failing", 2, fault),
				s.Many(Home, "fine", 20, Sound), s.Many(Home, "broken", 5, fault))
			random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
			s.List(entries...)
			report, what := s.Check(), fmt.Sprintf("seed %d (%s): ", seed, mix)
			Equal(t, what+"on a roomy host", states(report, "fine")+states(report, "broken"), "[ok:20][dead:5]")
			for name, never := range map[string]string{"card": "dead", "gone": "ok", "failing": "ok"} {
				Equal(t, what+name+" "+never, strings.Contains(states(report, name), never), false)
			}
		})
	}
}

func TestRateLimitCostsLittleMoreThanItMust(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, s *Site) {
		var asked atomic.Int32
		s.Before = func(*http.Request) { asked.Add(1) }
		s.Line.Latency = 10 * time.Millisecond
		s.List(s.Many(cdn, "card", 420, RateLimit(10, 20, status(503), Sound))...)
		report := s.Check()
		Equal(t, "states", states(report, "card"), "[ok:420]")
		within(t, report, 44*time.Second)
		if asked.Load() > 3*420 {
			t.Errorf("%d requests", asked.Load())
		}
	})
}

func TestFailureStandsOnlyAfterASecondOfCalm(t *testing.T) {
	Simulate(t, func(t *testing.T, s *Site) {
		var last, pause atomic.Int64
		s.Before = func(*http.Request) {
			now := time.Now().UnixNano()
			pause.Store(now - last.Swap(now))
		}
		s.List(s.Card("fine"), s.Behind("down", status(503)))
		report := s.Check()
		Expect(t, report, "error dead-url on down|503")
		Equal(t, "the pause before the last try", time.Duration(pause.Load()), time.Second)
		within(t, report, 2*time.Second)
	})
}

func TestFailureIsUnverifiedWhereASecondTryWorked(t *testing.T) {
	Simulate(t, func(t *testing.T, s *Site) {
		s.List(slices.Concat([]JSON{
			s.Behind("once", First(1, status(502), Sound)), s.Behind("down", status(503)),
			s.Behind("broken", status(500)),
		},
			s.Many(cdn, "elsewhere", 1, status(503)))...)
		Expect(t, s.Check(), "warning unverified on down|503|failed and then worked", "error dead-url on broken|500",
			"error dead-url on elsewhere0")
	})
	Simulate(t, func(t *testing.T, s *Site) { // even if that was later
		late := Slow(5*time.Second,
			Reply(200, catalogType, Catalog(s.Behind("once", First(1, status(502), Sound))).String()))
		s.List(s.Behind("down", status(503)), s.Many(cdn, "late", 1, late)[0].Set("type", catalogType))
		Expect(t, s.Check(), "warning unverified on down")
	})
}

func TestHangingCostsAFewTimeouts(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, s *Site) {
		s.List(append(s.Many(Home, "card", 30, Sound), s.Behind("stuck", Hang))...)
		report := s.Check()
		Expect(t, report, "error dead-url on stuck|timed out after 10s")
		within(t, report, 2*limits.Timeout+time.Second)

		s.List(s.Many(cdn, "stuck", 1000, Hang)...)
		report = s.Check()
		Equal(t, "the first link", Node(t, report, "stuck0").State, model.Dead)
		Equal(t, "one that was never asked", Node(t, report, "stuck500").Why, "not asked")
		Equal(t, "its requests", len(s.Requests(cdn+"/stuck/500.json")), 0)
		within(t, report, 4*limits.Timeout+2*time.Second)
	})
}

func TestBrokenPartOfAHostHidesNoOther(t *testing.T) {
	for _, fault := range []http.HandlerFunc{Hang, status(502)} {
		onBothProtocols(t, func(t *testing.T, s *Site) {
			s.List(append(s.Many(cdn, "broken", 300, fault), s.Many(cdn, "card", 300, Sound)...)...)
			report := s.Check()
			Equal(t, "the sound part", states(report, "card"), "[ok:300]")
			Equal(t, "the first broken link", Node(t, report, "broken0").State, model.Dead)
			within(t, report, 7*limits.Timeout)
		})
	}
}

func TestHostGetsAMomentToComeBack(t *testing.T) {
	for down, want := range map[time.Duration]string{
		100 * time.Millisecond: "[ok:400]", 1500 * time.Millisecond: "[ok:400]", time.Hour: "dead",
	} {
		onBothProtocols(t, func(t *testing.T, s *Site) {
			var asked atomic.Int32
			s.List(s.Many(cdn, "card", 400, Slow(5*time.Millisecond, func(w http.ResponseWriter, r *http.Request) {
				if asked.Add(1) == 60 {
					s.Line.Cut(down)
				}
				Sound(w, r)
			}))...)
			report := s.Check()
			if got := states(report, "card"); !strings.Contains(got, want) {
				t.Errorf("down for %v: %s, want %s", down, got, want)
			}
			within(t, report, 8*time.Second)
		})
	}
}

func TestHostThatWasNeverThereIsDeadAtOnce(t *testing.T) {
	Simulate(t, func(t *testing.T, s *Site) {
		s.Line.Cut(time.Hour)
		report := s.Check()
		Expect(t, report, "error site-unreachable|refused")
		within(t, report, 0)
	})
}

func TestTimeOnTheWireIsNoSilence(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, s *Site) {
		s.Line.Bandwidth, s.Line.Latency, s.Options.Timeout = 100_000, 10*time.Millisecond, 2*time.Second
		large := Reply(200, mcpType, ServerCard().String()+strings.Repeat(" ", 400_000))
		s.List(append(s.Many(Home, "card", 5, large), s.Many(cdn, "card", 5, Slow(time.Second, Sound))...)...)
		Equal(t, "states", states(s.Check(), "card"), "[ok:10]")
		Equal(t, "requests at the host that had to wait", len(s.Requests(cdn+"/card/0.json")), 1)
	})
}

func TestSlowBodyIsSilenceOnlyBelowAKibibyteASecond(t *testing.T) {
	drip := func(perSecond int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			Sound(w, r)
			for i := 0; i < 600 && r.Context().Err() == nil; i++ {
				fmt.Fprint(w, strings.Repeat(" ", perSecond/10))
				_ = http.NewResponseController(w).Flush()
				time.Sleep(time.Second / 10)
			}
		}
	}
	Simulate(t, func(t *testing.T, s *Site) {
		s.List(s.Behind("slow", drip(1300)))
		Expect(t, s.Check())
		s.List(s.Behind("feed", drip(100)).Set("type", "text/plain"), s.Behind("slower", drip(800)))
		Expect(t, s.Check(), "error dead-url on slower|timed out")
		s.List(s.Many(cdn, "card", 20, drip(100))...) // together they are faster, and that is no sign of life
		Equal(t, "many at once", states(s.Check(), "card"), "[dead:20]")
	})
}

func TestBodyThatBreaksOffIsAskedForAgain(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, s *Site) {
		s.List(s.Behind("a", First(1, func(w http.ResponseWriter, r *http.Request) {
			Reply(200, mcpType, "{", "Content-Length: 100")(w, r)
			_ = http.NewResponseController(w).Flush()
			Reset(w, r)
		}, Sound)))
		Expect(t, s.Check())
	})
}

func TestSecondTryAfterAResetUsesHTTP1(t *testing.T) {
	Simulate(t, func(t *testing.T, s *Site) {
		s.List(s.Behind("a", func(w http.ResponseWriter, r *http.Request) {
			pick(r.ProtoMajor == 2, Reset, Sound)(w, r)
		}))
		Expect(t, s.Check())
		Equal(t, "requests", len(s.Requests(At("a"))), 2)
	})
}

func TestServerThatRetiresItsConnectionsCostsNoSleep(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, s *Site) {
		var asked atomic.Int32
		s.Line.Latency = time.Millisecond
		s.List(s.Many(cdn, "card", 500, func(w http.ResponseWriter, r *http.Request) {
			if asked.Add(1)%10 == 0 {
				w.Header().Set("Connection", "close")
			}
			Sound(w, r)
		})...)
		report := s.Check()
		Equal(t, "states", states(report, "card"), "[ok:500]")
		within(t, report, 900*time.Millisecond)
	})
}

func TestWaitThatAServerAsksFor(t *testing.T) {
	Simulate(t, func(t *testing.T, s *Site) {
		s.List(s.Behind("soon", First(1, status(429, "Retry-After: 2"), Sound)),
			s.Behind("late", status(429, "Retry-After: 3600")))
		report := s.Check()
		Expect(t, report, "warning unverified on late|429")
		Equal(t, "the wait", report.Took.Truncate(time.Second), 2*time.Second)
		Equal(t, "requests after a long Retry-After", len(s.Requests(At("late"))), 1)
	})
	for _, wait := range []string{"", "1", "86400"} {
		Simulate(t, func(t *testing.T, s *Site) {
			var asked atomic.Int32
			s.Before = func(*http.Request) { asked.Add(1) }
			s.List(s.Many(cdn, "card", 1000, status(429, "Retry-After:"+pick(wait == "", "", " "+wait)))...)
			report := s.Check()
			Equal(t, "states", states(report, "card"), "[unverified:1000]")
			within(t, report, limits.Timeout)
			if asked.Load() > 200 {
				t.Errorf("%d requests with Retry-After: %s", asked.Load(), wait)
			}
		})
	}
}

// counted is a connection that gives its descriptor back.
type counted struct {
	net.Conn
	open   *atomic.Int32
	closed atomic.Bool
}

func (c *counted) Close() error {
	if !c.closed.Swap(true) {
		c.open.Add(-1)
	}
	return c.Conn.Close()
}

func withDescriptors(o fetch.Options, most int32) fetch.Options {
	var open atomic.Int32
	dial := o.Network.Dial
	o.Network.Dial = func(ctx context.Context, address string, permit func(netip.Addr) error) (net.Conn, error) {
		if open.Add(1) > most {
			open.Add(-1)
			return nil, &net.OpError{Op: "dial", Err: os.NewSyscallError("socket", syscall.EMFILE)}
		}
		conn, err := dial(ctx, address, permit)
		return &counted{Conn: conn, open: &open}, err
	}
	return o
}

func TestFewDescriptorsMeanFewerAtOnce(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, s *Site) {
		entries := s.Many(cdn, "card", 60, Slow(200*time.Millisecond, Sound))
		for i := range 60 {
			entries = append(entries, s.Many(fmt.Sprintf("https://h%d.example", i), fmt.Sprint("card", i, "-"), 1,
				Slow(200*time.Millisecond, Sound))...)
		}
		s.List(entries...)
		report := fetch.Check(t.Context(), fetch.ParseSite(Domain), withDescriptors(s.Start(), 10))
		Equal(t, "states", states(report, "card"), "[ok:120]")
		within(t, report, 15*time.Second)
		Expect(t, fetch.Check(t.Context(), fetch.ParseSite(Domain), withDescriptors(s.Start(), 0)),
			"error site-unreachable|too many open files")
	})
}

func TestOnlyWhatChangesNothingIsSentAgain(t *testing.T) {
	for _, fault := range []http.HandlerFunc{Reset, status(503), status(429), Hang} {
		onBothProtocols(t, func(t *testing.T, s *Site) {
			s.Handle(Home+"/find/search", fault)
			s.Handle(Home+"/mcp", First(1, fault, mcpHandler(true, "pick").ServeHTTP))
			s.List(Entry("find", doc.TypeRegistry, Home+"/find"))
			_, matches := search(t, s, Domain, "pears", 1)
			Equal(t, "problems", len(matches.Problems), 1)
			Equal(t, "searches", len(s.Requests(Home+"/find/search")), 1)
			_, probe := fetch.Handshake(t.Context(), fetch.ParseSite(Home+"/mcp"), s.Start())
			Equal(t, "the probe", probe.Liveness, model.Alive)
		})
	}
}

func TestDocumentThatRefusesAForeignOriginIsRead(t *testing.T) {
	ownPagesOnly := func(h http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) { pick(r.Header.Get("Origin") != "", status(403), h)(w, r) }
	}
	s := NewSite(t)
	card := s.Behind("card", ownPagesOnly(Sound))
	s.Handle(Home+"/*", ownPagesOnly(http.NotFound))
	s.Handle(CatalogURL,
		ownPagesOnly(Reply(200, jsonType, Catalog(card, card.Set("identifier", "urn:air:orchard.example:again"),
			s.Behind("agent", ownPagesOnly(Reply(200, a2aType, AgentCard().String()))).Set("type", a2aType),
			s.Behind("closed", status(403)), Entry("gone", mcpType, At("gone"))).String())))
	report := s.Check()
	Expect(t, report, "warning missing-cors|ai-catalog.json answers 403", "warning missing-cors on card|403",
		"warning missing-cors on agent|403",
		"warning unverified on closed|403", "error dead-url on gone|404")
	Equal(t, "verdicts", Verdicts(report), "pass pass fail")
	Equal(t, "requests for what stays forbidden", len(s.Requests(At("closed"))), 2)
}
