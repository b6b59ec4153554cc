package fetch_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"path/filepath"
	"testing"
	"time"

	"github.com/cardwalk/cardwalk/fetch"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
)

const roundTrip = 40 * time.Millisecond

// distant holds back what a connection receives by one round trip.
type distant struct {
	net.Conn
	late *io.PipeReader
}

func (d distant) Read(p []byte) (int, error) { return d.late.Read(p) }

func (d distant) Close() error {
	_ = d.late.Close()
	return d.Conn.Close()
}

func atADistance(o fetch.Options) fetch.Options {
	dial := o.Network.Dial
	o.Network.Dial = func(ctx context.Context, address string, permit func(netip.Addr) error) (net.Conn, error) {
		time.Sleep(roundTrip)
		conn, err := dial(ctx, address, permit)
		if err != nil {
			return nil, err
		}
		late, deliver := io.Pipe()
		deliveries := make(chan func(), 1<<12)
		go func() {
			for each := range deliveries {
				each()
			}
			_ = deliver.Close()
		}()
		go func() {
			defer close(deliveries)
			for buffer := make([]byte, 32<<10); ; {
				n, err := conn.Read(buffer)
				if err != nil {
					return
				}
				data, due := string(buffer[:n]), time.Now().Add(roundTrip)
				deliveries <- func() { time.Sleep(time.Until(due)); _, _ = io.WriteString(deliver, data) }
			}
		}()
		return distant{conn, late}, nil
	}
	return o
}

func cardsOn(s *Site, host string, n int) (entries []JSON) {
	s.Handle("https://"+host+"/*", Sound)
	for i := range n {
		entries = append(entries, Entry(fmt.Sprint(host, i), mcpType, fmt.Sprint("https://", host, "/", i)))
	}
	return entries
}

// The floor is the chain of round trips that no client can avoid: three for a new host, one for a further request.
func BenchmarkWalk(b *testing.B) {
	for _, shape := range []struct {
		name  string
		floor int
		build func(*Site)
	}{
		{"12-cards-on-2-hosts", 7, func(s *Site) {
			s.List(append(cardsOn(s, "a.example", 6),
				s.Doc("team", catalogType, Catalog(cardsOn(s, "b.example", 6)...)))...)
		}},
		{"600-cards-on-1-host", 6, func(s *Site) { s.List(cardsOn(s, "a.example", 600)...) }},
		{"100-cards-on-HTTP1", 6, func(s *Site) {
			s.Tune = func(server *http.Server) {
				server.Protocols = new(http.Protocols)
				server.Protocols.SetHTTP1(true)
			}
			s.List(cardsOn(s, "a.example", 100)...)
		}},
		{"60-partners", 9, func(s *Site) {
			var partners []JSON
			for i := range 60 {
				url := fmt.Sprint("https://p", i, ".example/list")
				s.Put(url, catalogType, Catalog(cardsOn(s, fmt.Sprint("api.p", i, ".example"), 8)...).String())
				partners = append(partners, Entry(url, catalogType, url))
			}
			s.List(partners...)
		}},
	} {
		b.Run(shape.name, func(b *testing.B) {
			s := NewSite(b)
			shape.build(s)
			o := atADistance(s.Start())
			for b.Loop() {
				Expect(b, fetch.Check(b.Context(), fetch.ParseSite(Domain), o))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(time.Duration(shape.floor)*roundTrip), "x-floor")
		})
	}
}

func BenchmarkSaveToReport(b *testing.B) {
	for _, n := range []int{10, 1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var entries []JSON
			var files []string
			for i := range n {
				entries = append(entries, Entry(fmt.Sprint(i), mcpType, At(fmt.Sprint(i))))
				files = append(files, fmt.Sprint("files/", i, ".json"), ServerCard().String())
			}
			s := NewSite(b)
			versions := []string{Catalog(entries...).String(), Catalog(entries...).Set("specVersion", nil).String()}
			s.Target = Files(b, append(files, model.AICatalogPath, versions[0])...)
			session := open(b, s)
			await(b, session, errorsAre(0))
			for i := 1; b.Loop(); i = 1 - i {
				Write(b, filepath.Join(s.Target, model.AICatalogPath), versions[i])
				await(b, session, func(r *model.Report) bool { return r.Counts.Errors == i && len(r.Nodes) > 1 })
			}
		})
	}
}
