package record

import (
	"time"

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
	model.NoSuchHost:       "no-such-host",
	model.LookupFailed:     "lookup-failed",
	model.Refused:          "refused",
	model.Unreachable:      "unreachable",
	model.BadTLS:           "bad-tls",
	model.UntrustedTLS:     "untrusted-tls",
	model.TimedOut:         "timed-out",
	model.Dropped:          "dropped",
	model.Garbled:          "garbled",
	model.RedirectLoop:     "redirect-loop",
	model.BadRedirect:      "bad-redirect",
	model.RateLimited:      "rate-limited",
	model.NotAsked:         "not-asked",
	model.OurNetwork:       "our-network",
	model.PrivateAddress:   "private-address",
	model.LinkLocalAddress: "link-local-address",
	model.OverLimit:        "over-limit",
	model.Offline:          "offline",
	model.Unreadable:       "unreadable",
	model.Unfinished:       "unfinished",
	model.NotRecorded:      "not-recorded",
}
