// Package demo is the built-in site: a harbour with sound resources and one of each of the main faults.
package demo

import (
	"context"
	"embed"
	"hash/crc32"
	"net/http"
	"net/netip"
	"path"
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/sandbox"
	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/model/doc"
)

//go:embed all:site
var files embed.FS

// Name is the target that stands for the demo.
const Name = "demo"

const home = "tidewater.example"

var records = []string{
	`_catalog._agents.tidewater.example. TXT "url=https://tidewater.example/.well-known/ai-catalog.json"`,
}

// Start serves the site until ctx ends. It returns the site, and o changed so that nothing else can be reached.
func Start(ctx context.Context, o fetch.Options) (fetch.Target, fetch.Options, error) {
	site, err := newSite()
	if err != nil {
		return fetch.Target{}, o, err
	}
	o.Header, o.Origin = nil, ""
	o.Offline, o.Remaps = false, nil
	o.SignIns = &signin.Store{}
	o.Network, _, err = sandbox.Start(ctx, sandbox.Config{Handler: slowly(site), Records: records, Resolve: resolve})
	o.Visit = allow
	return fetch.ParseSite(home), o, err
}

func resolve(host string) (netip.Addr, error) {
	if !strings.HasSuffix(host, ".example") {
		return netip.Addr{}, sandbox.Outside("the demo reaches only its own sites")
	}
	return sandbox.PublicAddress, nil
}

// slowly gives each URL a latency of its own, so that the tree can be seen filling in.
func slowly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		latency := 40 + crc32.ChecksumIEEE([]byte(r.Host+r.URL.Path))%360
		select {
		case <-time.After(time.Duration(latency) * time.Millisecond):
			w.Header().Set("Server", "nginx")
			w.Header().Set("Access-Control-Allow-Origin", "*")
			next.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	})
}

func newSite() (http.Handler, error) {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { serveFile(w, r, r.Host+r.URL.Path) })
	mux.HandleFunc(home+"/{$}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", `</.well-known/ai-catalog.json>; rel="ai-catalog"`)
		serveFile(w, r, home+"/index.html")
	})
	mux.HandleFunc(home+"/app/", func(w http.ResponseWriter, r *http.Request) { serveFile(w, r, home+"/index.html") })
	mux.Handle(home+"/.well-known/ard.json", http.RedirectHandler("ai-catalog.json", http.StatusMovedPermanently))
	mux.HandleFunc(home+"/members/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Bearer realm="members"`)
		http.Error(w, "Members only.", http.StatusUnauthorized)
	})
	addServers(mux)
	addAgents(mux)
	addOffice(mux)
	return mux, addSignedCard(mux)
}

var typesByExtension = map[string]string{
	".json": "application/json", ".html": "text/html", ".txt": "text/plain", ".md": "application/agent-skills+md",
}

func serveFile(w http.ResponseWriter, r *http.Request, name string) {
	body, err := files.ReadFile("site/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", typesByExtension[path.Ext(name)])
	switch path.Base(path.Dir(name)) {
	case "cards":
		w.Header().Set("Content-Type", doc.TypeServerCard)
	case "catalogs":
		w.Header().Set("Content-Type", doc.TypeCatalog)
	}
	_, _ = w.Write(body)
}
