package explorer

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cardwalk/cardwalk/fetch"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

var sizes = []int{100, 10_000, 100_000}

// bigSite has about n nodes, in catalogs of 1,000. Every fiftieth link is dead.
func bigSite(b *testing.B, n int) *Site {
	s := NewSite(b)
	s.Handle("https://cards.orchard.example/*", Reply(200, doc.TypeServerCard, CommunityCard("pick", "press").String()))
	var shelves, entries []JSON
	for i := range n {
		url := fmt.Sprint("https://cards.orchard.example/", i)
		if i%50 == 49 {
			url = At(fmt.Sprint(i))
		}
		entries = append(entries,
			Entry(fmt.Sprint("tree-", i), doc.TypeServerCard, url).Set("tags", []string{fmt.Sprint("sort-", i%9)}))
		if len(entries) == 1000 || i == n-1 {
			shelves = append(shelves, s.Doc(fmt.Sprint("row-", len(shelves)), doc.TypeCatalog, Catalog(entries...)))
			entries = nil
		}
	}
	s.List(shelves...)
	return s
}

// timeKeys times each key from its arrival to its finished frame. between runs, untimed, before each.
func timeKeys(b *testing.B, m *Model, keys []string, between func() bool) {
	var times []time.Duration
	for i := 0; between(); i++ {
		start := time.Now()
		m.keysIn(keys[i%len(keys)])
		m.View()
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
}

var browsing = []string{
	"j", "j", "pgdown", "n", "G", "k", "N", "g", "h", "l", "H", "L", "P", "j", "esc", "d", "G", "esc", "W", "right",
	"esc", "tab", "esc",
}

func BenchmarkKey(b *testing.B) {
	for _, n := range sizes {
		report := bigSite(b, n).Browse()
		for _, use := range []struct {
			name string
			keys []string
		}{
			{"browse", browsing}, {"group", []string{"b"}}, {"source", []string{"S", "j", "n", "G", "N", "g"}},
			{"filter", []string{"/", "t", "r", "e", "e", "-", "7", "backspace", "z", "esc", "!", "t", "esc"}},
		} {
			b.Run(fmt.Sprint(use.name, "/", n), func(b *testing.B) {
				m := detached(b, 140, 40)
				m.arrive(report)
				timeKeys(b, m, use.keys, b.Loop)
			})
		}
	}
}

// The tour's steps are made as it is first opened on a report, and answers are ranked off the main loop.
func BenchmarkTourAndAnswers(b *testing.B) {
	const question = "pick a tree" // which fits every entry, and a tool of each
	for _, n := range sizes {
		report := bigSite(b, n).Browse()
		bench := func(name string, use func(*testing.B, *Model)) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				m := detached(b, 140, 40)
				m.arrive(report)
				use(b, m)
			})
		}
		open := func(key string) func(*testing.B, *Model) {
			return func(b *testing.B, m *Model) {
				timeKeys(b, m, []string{key}, func() bool {
					m.keysIn("esc", "esc")
					clear(m.site().screens)
					return b.Loop()
				})
			}
		}
		bench("open-tour", open("W"))
		bench("step-tour", func(b *testing.B, m *Model) {
			m.keysIn("W")
			there, back := slices.Repeat([]string{"right"}, 7), slices.Repeat([]string{"left"}, 7)
			timeKeys(b, m, append(there, back...), b.Loop)
		})
		bench("open-answers", open("s"))
		bench("rank", func(b *testing.B, m *Model) {
			for b.Loop() {
				m.ask(question)
				m.keysIn("esc")
			}
		})
		bench("step-answers", func(b *testing.B, m *Model) {
			m.ask(question)
			timeKeys(b, m, []string{"j", "pgdown", "G", "k", "g"}, b.Loop)
		})
	}
}

// The walk and the site's server compete with the keys for the processors.
func BenchmarkKeyWhileStreaming(b *testing.B) {
	for _, n := range sizes {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			m := detached(b, 140, 40)
			s := m.site()
			s.session = fetch.Open(b.Context(), fetch.ParseSite(Domain), bigSite(b, n).Start())
			defer s.session.Close()
			arrivals := make(chan arrival, 1)
			go func() {
				for update := range s.session.Updates {
					arrivals <- prepare(s, update)
				}
			}()
			var slowest time.Duration
			timeKeys(b, m, browsing, func() bool {
				done := s.report.Done
				select {
				case a := <-arrivals:
					start := time.Now()
					m.Update(a)
					slowest = max(slowest, time.Since(start))
				case <-time.After(10 * time.Millisecond):
				}
				return !done
			})
			b.ReportMetric(slowest.Seconds()*1000, "slowest-report-ms")
		})
	}
}

func BenchmarkOpenSource(b *testing.B) {
	var entries []JSON
	for i := range 23_000 {
		entries = append(entries,
			Inline(fmt.Sprint("tree-", i), "application/json", JSON{"planted": i, "variety": "Conference"}))
	}
	minified, _ := json.Marshal(Catalog(entries...))
	for _, form := range [][2]string{
		{"minified", string(minified)}, {"indented", Catalog(entries[:14_500]...).String()},
	} {
		b.Run(form[0], func(b *testing.B) {
			s := NewSite(b)
			s.Target = Files(b, model.AICatalogPath, form[1])
			m := detached(b, 140, 40)
			report := s.Browse()
			timeKeys(b, m, []string{"S"}, func() bool {
				m.history = []*site{m.newSite(nil, "")}
				m.arrive(report)
				m.keysIn("G")
				return b.Loop()
			})
			b.ReportMetric(float64(len(form[1]))/1e6, "MB")
		})
	}
}

// The cursor passes over long skills and large schemas.
func BenchmarkKeyOnRichRows(b *testing.B) {
	s, properties := NewSite(b), JSON{}
	for i := range 200 {
		properties[fmt.Sprint("field", i)] = JSON{"type": "string", "description": "One of many fields."}
	}
	s.Put(Home+"/graft/SKILL.md", "text/markdown", "---\nname: graft\ndescription: Joins.\n---\n"+
		strings.Repeat("Cut **both** twigs with a `knife`, and bind them.\n\n", 2000))
	s.List(Entry("graft", "application/agent-skills+md", Home+"/graft/SKILL.md"),
		s.Doc("a", doc.TypeServerCard, CommunityCard().Set("tools", []JSON{
			{"name": "pick", "inputSchema": JSON{"type": "object", "properties": properties}},
		})))
	m := detached(b, 140, 40)
	m.arrive(s.Browse())
	m.keysIn("L")
	timeKeys(b, m, []string{"j", "j", "j", "g"}, b.Loop)
}
