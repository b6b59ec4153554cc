package model

import (
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Form is what sort of thing a target is.
type Form uint8

// The forms.
const (
	Remote Form = iota
	DevServer
	Folder
	File
)

// StandardInput is the name of a document that was piped in.
const StandardInput = "<stdin>"

// Site is what is being walked, and on which terms.
type Site struct {
	Target       string // as given, less any password
	URL          string
	Form         Form
	Path         string   // of a folder or file
	Origin       string   // the public prefix that a local target stands in for, ending in "/"
	OriginFrom   string   // how that was decided
	WebRoots     []string // sub-folders that hold a .well-known, if the folder itself has none
	HeaderOrigin string   // where the user's headers go
	AllowPrivate bool
	HasSecrets   bool // so a site's text may have been blanked
	Started      time.Time
	Recording    string // the file that the walk is replayed from, if it is
}

// Graph is everything that a walk has learnt so far. Events are its only input,
// and the order in which they arrive leaves no trace in it.
type Graph struct {
	Site
	Lookups   []Lookup
	Documents map[Ref]*Document
	Probes    map[ProbeRef]*Probe
	Searches  map[string]*Search // by search endpoint
	Tried     Tried
	Strays    []Stray
	Requests  []*Response
	Retrying  map[string]bool // the URLs, as linked, whose first try failed
	Limit     string          // the limit of the whole walk that was reached
	Ended     Ended
	Events    int // how many it has taken in
}

// Event is one fact that a walk has learnt.
type Event interface{ apply(*Graph) }

// Apply folds an event into the graph.
func (g *Graph) Apply(e Event) {
	e.apply(g)
	g.Events++
}

// Opened starts a walk.
type Opened struct {
	Site    Site
	Lookups []Lookup
}

func (e Opened) apply(g *Graph) {
	g.Site, g.Lookups = e.Site, e.Lookups
	g.Documents, g.Probes, g.Searches = map[Ref]*Document{}, map[ProbeRef]*Probe{}, map[string]*Search{}
}

// StoodIn says which public origin a local target answers for.
type StoodIn struct{ Origin, From string }

func (e StoodIn) apply(g *Graph) { g.Origin, g.OriginFrom = e.Origin, e.From }

// Looked is the end of one look-up.
type Looked struct {
	Index      int
	Detail     string // why, if it has no leads
	Leads      []Lead
	Searched   *Document
	Unanswered bool
}

func (e Looked) apply(g *Graph) {
	l := &g.Lookups[e.Index]
	l.Done, l.Detail, l.Leads, l.Searched, l.Unanswered = true, e.Detail, e.Leads, e.Searched, e.Unanswered
}

// Settled says that the target is itself a root document, so that no other look-up counts.
type Settled struct{}

func (Settled) apply(g *Graph) { g.Lookups = g.Lookups[:1] }

// Answered is one request's end.
type Answered struct{ Response *Response }

func (e Answered) apply(g *Graph) { g.Requests = append(g.Requests, e.Response) }

// Retried says that a link's request has failed, and is being tried again.
type Retried struct{ URL string }

func (e Retried) apply(g *Graph) {
	if g.Retrying == nil {
		g.Retrying = map[string]bool{}
	}
	g.Retrying[e.URL] = true
}

// Fetched is a URL followed to its end.
type Fetched struct {
	Ref      Ref
	Document *Document
}

func (e Fetched) apply(g *Graph) { g.Documents[e.Ref] = e.Document }

// Probed is the start or the end of a probe.
type Probed struct {
	Ref   ProbeRef
	Probe *Probe
}

func (e Probed) apply(g *Graph) { g.Probes[e.Ref] = e.Probe }

// Tried says that the target, which is no document, is being tried as an MCP endpoint.
type Tried struct{ Ref ProbeRef }

func (e Tried) apply(g *Graph) { g.Tried = e }

// Card returns where the card of the endpoint would be.
func (e Tried) Card() Ref {
	endpoint := address.Origin(e.Ref.URL) + strings.TrimSuffix(address.Path(e.Ref.URL), "/")
	return Ref{endpoint + "/server-card", e.Ref.Private}
}

// Searched is the start or the end of a search.
type Searched struct {
	Endpoint string
	Search   *Search
}

func (e Searched) apply(g *Graph) { g.Searches[e.Endpoint] = e.Search }

// Stray is a card, skill or catalog in a web-root folder that the walk was not led to.
type Stray struct {
	Path, URLPath string
	Kind          doc.Kind
	Name          string
	Sum           trust.Digest
}

// Swept is the end of a search for strays.
type Swept struct{ Strays []Stray }

func (e Swept) apply(g *Graph) { g.Strays = e.Strays }

// Limited says that the walk has reached one of its limits, and leaves the rest unasked.
type Limited struct{ Limit string }

func (e Limited) apply(g *Graph) { g.Limit = e.Limit }

// Ended is the last event of a walk.
type Ended struct {
	At          time.Time
	Interrupted bool
}

func (e Ended) apply(g *Graph) { g.Ended = e }
