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
)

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
		Headers: model.ReadHeaders(received), Private: own.Private, Credentials: own.Credentials,
		RefusesOrigin: own.RefusesOrigin, HostRecovered: own.HostRecovered,
		Exchange: &model.Exchange{
			Protocol: e.Response.HTTPVersion, Sent: e.Request.header(), Received: received, Tries: own.Tries,
			Written: own.Written, Timing: e.timing(),
		},
	}
	r.Type = doc.MediaType(e.Response.Content.Type)
	r.SetLocation(e.Response.Redirect)
	return r
}
