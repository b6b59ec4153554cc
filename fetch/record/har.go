package record

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/trust"
)

// version counts the changes to the members below that an older reader would get wrong.
const version = 1

// These types are the stored format: HAR 1.2, with what that lacks under "_cardwalk".
type (
	har struct {
		Log log `json:"log"`
	}
	log struct {
		Version string   `json:"version"`
		Creator creator  `json:"creator"`
		Own     *ownLog  `json:"_cardwalk"`
		Entries []*entry `json:"entries"`
	}
	creator struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	}
	ownLog struct {
		Version int      `json:"version"`
		Walk    Walk     `json:"walk"`
		DNS     []lookup `json:"dns,omitempty"`
		Folder  searches `json:"folder,omitzero"`
	}
	entry struct {
		Started  time.Time `json:"startedDateTime"`
		Time     float64   `json:"time"`
		Request  request   `json:"request"`
		Response response  `json:"response"`
		Cache    struct{}  `json:"cache"`
		Timings  timings   `json:"timings"`
		Own      ownEntry  `json:"_cardwalk"`
	}
	message struct {
		HTTPVersion string `json:"httpVersion"`
		Cookies     []pair `json:"cookies"`
		Headers     []pair `json:"headers"`
		HeadersSize int    `json:"headersSize"`
		BodySize    int    `json:"bodySize"`
	}
	request struct {
		Method string `json:"method"`
		URL    string `json:"url"`
		message
		Query []pair   `json:"queryString"`
		Post  postData `json:"postData,omitzero"`
	}
	postData struct {
		Type string `json:"mimeType"`
		Text string `json:"text"`
	}
	response struct {
		Status     int    `json:"status"`
		StatusText string `json:"statusText"`
		message
		Content  content `json:"content"`
		Redirect string  `json:"redirectURL"`
	}
	content struct {
		Size     int64  `json:"size"`
		Type     string `json:"mimeType"`
		Text     string `json:"text,omitzero"`
		Encoding string `json:"encoding,omitzero"`
	}
	pair struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	}
	timings struct {
		Blocked float64 `json:"blocked"`
		Connect float64 `json:"connect"`
		Send    float64 `json:"send"`
		Wait    float64 `json:"wait"`
		Receive float64 `json:"receive"`
	}
	ownEntry struct {
		Purpose Purpose  `json:"purpose"`
		Path    string   `json:"path,omitzero"`
		Failure *failure `json:"failure,omitzero"`
		Tries   int      `json:"tries,omitzero"`

		MayBePrivate   bool `json:"mayBePrivate,omitzero"`
		MayHaveHeaders bool `json:"mayHaveHeaders,omitzero"`
		Private        bool `json:"private,omitzero"`
		Credentials    bool `json:"credentials,omitzero"`
		RefusesOrigin  bool `json:"refusesOrigin,omitzero"`
		HostRecovered  bool `json:"hostRecovered,omitzero"`
		Written        bool `json:"written,omitzero"`

		Cut     bool           `json:"cut,omitzero"`
		Blanked bool           `json:"blanked,omitzero"`
		Stream  bool           `json:"stream,omitzero"`
		Sums    []trust.Digest `json:"sums,omitempty"` // only where the text does not give them
		// Broke is why a conversation's body has no end. One that was left open counts as timed out.
		Broke *failure `json:"broke,omitzero"`
	}
	failure struct {
		Cause  string `json:"cause"`
		Detail string `json:"detail"`
	}
	lookup struct {
		Route      model.Route `json:"route"`
		Name       string      `json:"name"`
		Records    []dnsRecord `json:"records,omitempty"`
		Problem    string      `json:"problem,omitzero"`
		Unanswered bool        `json:"unanswered,omitzero"`
	}
	dnsRecord struct {
		URL  string `json:"url"`
		Text string `json:"text"`
	}
	searches struct {
		WebRoots []string           `json:"webRoots,omitempty"`
		Strays   []stray            `json:"unlisted,omitempty"`
		Moved    map[string]*string `json:"moved,omitempty"`
	}
	stray struct {
		Path    string        `json:"path"`
		URLPath string        `json:"urlPath"`
		Type    doc.MediaType `json:"type"`
		Name    string        `json:"name"`
		Sum     trust.Digest  `json:"sum"`
	}
)

// Walk is what was walked, on which terms, and what a person asked for on the way. It is part of the stored format.
type Walk struct {
	Target  string `json:"target"`
	URL     string `json:"url"`
	Form    string `json:"form"`
	Path    string `json:"path,omitzero"`
	WebRoot string `json:"webRoot,omitzero"`
	Server  string `json:"server,omitzero"`
	StandIn bool   `json:"standIn,omitzero"`
	Text    bool   `json:"text,omitzero"` // the target had no file of its own

	Origin       string  `json:"origin,omitzero"`
	HeaderOrigin string  `json:"headerOrigin,omitzero"`
	Remaps       []Remap `json:"remaps,omitempty"`
	AllowPrivate bool    `json:"allowPrivate,omitzero"`
	Offline      bool    `json:"offline,omitzero"`
	Probe        bool    `json:"probe,omitzero"`
	HasSecrets   bool    `json:"hasSecrets,omitzero"`

	Probed   []Probed   `json:"probed,omitempty"`
	Searched []Searched `json:"searched,omitempty"`

	Started     time.Time `json:"started"`
	Ended       time.Time `json:"ended,omitzero"`
	Interrupted bool      `json:"interrupted,omitzero"`
}

// Remap is one of the user's remaps.
type Remap struct {
	Public string `json:"public"`
	Local  string `json:"local"`
}

// Probed is an endpoint that a person has had probed.
type Probed struct {
	URL      string         `json:"url"`
	Private  bool           `json:"private,omitzero"`
	Protocol model.Protocol `json:"protocol"`
	Either   bool           `json:"either,omitzero"`
	Legacy   bool           `json:"legacy,omitzero"`
	Tenant   string         `json:"tenant,omitzero"`
}

// Searched is a search that a person has made.
type Searched struct {
	URL     string `json:"url"`
	Private bool   `json:"private,omitzero"`
	Query   string `json:"query"`
	Pages   int    `json:"pages"`
}

// Forms has the stored name of each form of target.
var Forms = []string{
	model.Remote: "site", model.DevServer: "development-server", model.Folder: "folder", model.File: "file",
}

var causes = []string{
	model.NoSuchHost: "no-such-host", model.LookupFailed: "lookup-failed", model.Refused: "refused",
	model.Unreachable: "unreachable",
	model.BadTLS:      "bad-tls", model.UntrustedTLS: "untrusted-tls", model.TimedOut: "timed-out",
	model.Dropped: "dropped",
	model.Garbled: "garbled", model.RedirectLoop: "redirect-loop", model.BadRedirect: "bad-redirect",
	model.RateLimited: "rate-limited",
	model.NotAsked:    "not-asked", model.OurNetwork: "our-network", model.PrivateAddress: "private-address",
	model.LinkLocalAddress: "link-local-address", model.OverLimit: "over-limit", model.Offline: "offline",
	model.Unreadable: "unreadable",
	model.Unfinished: "unfinished", model.NotRecorded: "not-recorded",
}

func stored(f *model.Failure) *failure {
	if f == nil {
		return nil
	}
	return &failure{causes[f.Cause], f.Detail}
}

// restored takes a cause that a later release has added for one about which nothing is known.
func (f *failure) restored() *model.Failure {
	if f == nil {
		return nil
	}
	cause := model.NotRecorded
	if i := slices.Index(causes, f.Cause); i >= 0 {
		cause = model.Cause(i)
	}
	return &model.Failure{Cause: cause, Detail: f.Detail}
}

func contentOf(raw []byte, size int64, t doc.MediaType) content {
	if utf8.Valid(raw) {
		return content{Size: size, Type: string(t), Text: string(raw)}
	}
	return content{Size: size, Type: string(t), Text: base64.StdEncoding.EncodeToString(raw), Encoding: "base64"}
}

func (c content) bytes() []byte {
	if c.Encoding == "base64" {
		raw, _ := base64.StdEncoding.DecodeString(c.Text) // checked as the file was read
		return raw
	}
	return []byte(c.Text)
}

func (m message) header() http.Header {
	header := http.Header{}
	for _, p := range m.Headers {
		header.Add(p.Name, p.Value)
	}
	return header
}

func milliseconds(from, to time.Time) float64 {
	if from.IsZero() || to.Before(from) {
		return 0
	}
	return float64(to.Sub(from).Microseconds()) / 1000
}

func timingsOf(t model.Timing) timings {
	connected := cmp.Or(t.Connected, t.Started)
	first := cmp.Or(t.FirstByte, t.Ended)
	return timings{
		Blocked: milliseconds(t.Queued, t.Started), Connect: milliseconds(t.Started, connected),
		Wait: milliseconds(connected, first), Receive: milliseconds(first, t.Ended),
	}
}

func (e *entry) timing() (t model.Timing) {
	after := func(t time.Time, ms float64) time.Time {
		const day = 86_400_000
		return t.Add(time.Duration(min(max(ms, 0), day) * float64(time.Millisecond)))
	}
	t.Queued = e.Started
	t.Started = after(t.Queued, e.Timings.Blocked)
	t.Connected = after(t.Started, e.Timings.Connect)
	t.FirstByte = after(t.Connected, e.Timings.Wait)
	t.Ended = after(t.FirstByte, e.Timings.Receive)
	return t
}

// response returns all of the answer but its body.
func (e *entry) response() *model.Response {
	own, received := e.Own, e.Response.header()
	r := &model.Response{
		URL: e.Request.URL, Path: own.Path, Status: e.Response.Status, Failure: own.Failure.restored(),
		Headers: model.ReadHeaders(received),
		Private: own.Private, Credentials: own.Credentials, RefusesOrigin: own.RefusesOrigin,
		HostRecovered: own.HostRecovered,
		Exchange: &model.Exchange{
			Protocol: e.Response.HTTPVersion, Sent: e.Request.header(), Received: received, Tries: own.Tries,
			Written: own.Written, Timing: e.timing(),
		},
	}
	r.Type = doc.MediaType(e.Response.Content.Type)
	r.SetLocation(e.Response.Redirect)
	return r
}
