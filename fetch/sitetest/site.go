// Package sitetest builds sites for tests and benchmarks, and serves them in a sandbox. The program does not import it.
package sitetest

import (
	"context"
	"io"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/sandbox"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
)

// The site that tests check, unless they say otherwise.
const (
	Domain     = "orchard.example"
	Home       = "https://" + Domain
	CatalogURL = Home + model.AICatalogPath
)

// Site is a set of hosts. It starts when its options are first asked for.
type Site struct {
	Target    string
	Options   fetch.Options
	Records   []string
	Addresses map[string]string // of hosts that are not public
	Tune      func(*http.Server)
	Before    func(*http.Request) // runs before every answer; may be nil
	Line      *Line               // set in a simulation

	t        testing.TB
	started  bool
	mu       sync.Mutex
	handlers map[string]http.Handler
	hosts    map[string]bool
	requests map[string][]http.Header
}

// NewSite returns a site that answers 404 to everything.
func NewSite(t testing.TB) *Site {
	s := &Site{
		t: t, Target: Domain, Addresses: map[string]string{}, handlers: map[string]http.Handler{},
		hosts: map[string]bool{Domain: true}, requests: map[string][]http.Header{},
	}
	s.Options.Timeout = 20 * time.Second
	return s
}

// Handle answers a URL, or with "/*" the rest of a host.
func (s *Site) Handle(url string, h http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[url], s.hosts[address.Host(url)] = h, true
}

// Reply answers with open CORS and the given headers, each "Name: value". An empty value removes one.
func Reply(status int, mediaType, body string, headers ...string) http.HandlerFunc {
	lines := append([]string{"Content-Type: " + mediaType, "Access-Control-Allow-Origin: *"}, headers...)
	return func(w http.ResponseWriter, _ *http.Request) {
		for _, line := range lines {
			if name, value, _ := strings.Cut(line, ":"); value == "" {
				w.Header().Del(name)
			} else {
				w.Header().Set(name, value[1:])
			}
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Redirect answers 302.
func Redirect(to string, headers ...string) http.HandlerFunc {
	return Reply(http.StatusFound, "text/plain", "", append(headers, "Location: "+to)...)
}

// Hang never answers.
func Hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body) // until then the server does not notice that the client has left
	<-r.Context().Done()
}

// Put serves a body.
func (s *Site) Put(url, mediaType, body string, headers ...string) {
	s.Handle(url, Reply(http.StatusOK, mediaType, body, headers...))
}

// List serves the site's catalog.
func (s *Site) List(entries ...JSON) {
	s.Put(CatalogURL, "application/json", Catalog(entries...).String())
}

// At returns the URL at which Doc and Behind serve.
func At(name string) string { return Home + "/files/" + name + ".json" }

// Doc serves a document as the type that its entry, which is returned, declares.
func (s *Site) Doc(name, mediaType string, document JSON) JSON {
	s.Put(At(name), mediaType, document.String())
	return Entry(name, mediaType, At(name))
}

// Card serves a sound server card, and returns its entry.
func (s *Site) Card(name string) JSON { return s.Doc(name, doc.TypeServerCard, ServerCard()) }

// Behind returns the entry of a server card for which h answers.
func (s *Site) Behind(name string, h http.HandlerFunc) JSON {
	s.Handle(At(name), h)
	return Entry(name, doc.TypeServerCard, At(name))
}

// Sound answers with a sound server card.
var Sound = Reply(http.StatusOK, doc.TypeServerCard, ServerCard().String())

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	origin := "http://" + r.Host
	if r.TLS != nil {
		origin = "https://" + r.Host
	}
	s.mu.Lock()
	s.requests[origin+r.URL.Path] = append(s.requests[origin+r.URL.Path], r.Header)
	h := s.handlers[origin+r.URL.Path]
	if h == nil {
		h = s.handlers[origin+"/*"]
	}
	s.mu.Unlock()
	if h == nil {
		h = http.NotFoundHandler()
	}
	if s.Before != nil {
		s.Before(r)
	}
	h.ServeHTTP(w, r)
}

// Requests returns the headers of each request for a URL.
func (s *Site) Requests(url string) []http.Header {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[url]
}

func (s *Site) resolve(host string) (netip.Addr, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip, nil
	}
	switch {
	case host == "localhost":
		return netip.IPv6Loopback(), nil
	case s.Addresses[host] != "":
		return netip.ParseAddr(s.Addresses[host])
	case !s.hosts[host]:
		return netip.Addr{}, sandbox.NoSuchHost(host)
	}
	return sandbox.PublicAddress, nil
}

// Start returns the options that reach the site and nothing else.
func (s *Site) Start() fetch.Options {
	if !s.started {
		ctx, cancel := context.WithCancel(context.Background())
		config := sandbox.Config{Handler: s, Resolve: s.resolve, Records: s.Records, Tune: s.Tune}
		if s.Line != nil {
			config.Wires = s.Line
		}
		network, stopped, err := sandbox.Start(ctx, config)
		if err != nil {
			s.t.Fatal(err)
		}
		s.t.Cleanup(func() { cancel(); stopped() })
		s.Options.Network, s.started = network, true
	}
	return s.Options
}

// Check walks the site's target.
func (s *Site) Check() *model.Report {
	return fetch.Check(s.t.Context(), fetch.ParseTarget(s.Target), s.Start())
}

// Files writes files, given as name and content in turn, below a new folder, which it returns.
func Files(t testing.TB, pairs ...string) string {
	dir := t.TempDir()
	for ; len(pairs) > 0; pairs = pairs[2:] {
		Write(t, filepath.Join(dir, pairs[0]), pairs[1])
	}
	return dir
}

// Write writes one file, and the folders above it.
func Write(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// Browse walks the site's target as the explorer does, which keeps every text.
func (s *Site) Browse() *model.Report {
	session := fetch.Open(s.t.Context(), fetch.ParseTarget(s.Target), s.Start())
	defer session.Close()
	for update := range session.Updates {
		if update.Done {
			return update.Report
		}
	}
	return nil
}
