package record

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/fetch/disk"
	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/secret"
)

// Writable says why a recording may not be written to a path, or returns nil. Only another recording is replaced.
func Writable(path string) error {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 && !isOwn(path) {
		return fmt.Errorf("%s exists, and is no recording of cardwalk's; choose another name", path)
	}
	return nil
}

// Save writes what has been noted so far, for its owner alone to read.
func (rec *Recorder) Save(path string) error {
	if err := Writable(path); err != nil {
		return err
	}
	encoded, err := rec.Encode()
	if err != nil {
		return err
	}
	if len(encoded) > limits.RecordingBytes {
		return errTooLarge
	}
	return disk.Write(path, encoded, disk.Terms{Replace: true, Private: true})
}

// Encode returns what has been noted so far.
func (rec *Recorder) Encode() ([]byte, error) {
	encoded, err := json.Marshal(har{rec.log()}, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true),
		json.Deterministic(true))
	return append(encoded, '\n'), err
}

func (rec *Recorder) log() log {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	defer func(known *secret.Set) { rec.secrets = known }(rec.secrets)
	rec.secrets = rec.secrets.With()
	for _, x := range rec.talk {
		for _, v := range secretArguments(doc.ParseRaw(x.sent)) {
			rec.secrets.Add(v.Text())
		}
	}
	l := log{
		Version: "1.2", Creator: creator{"cardwalk", web.Version()},
		Own: &ownLog{Version: version, Walk: rec.walk, Folder: rec.searches()},
	}
	for key, r := range rec.documents {
		l.Entries = append(l.Entries, rec.document(key, r))
	}
	slices.SortFunc(l.Entries, func(a, b *entry) int {
		return cmp.Or(a.Started.Compare(b.Started), strings.Compare(a.Request.URL, b.Request.URL))
	})
	for _, x := range rec.talk {
		l.Entries = append(l.Entries, rec.step(x))
	}
	for q, answer := range rec.answers {
		looked := lookup{Route: q.Route, Name: q.Name, Problem: answer.Problem, Unanswered: answer.Unanswered}
		for _, p := range answer.Pointers {
			looked.Records = append(looked.Records, dnsRecord{rec.text(p.URL), rec.text(p.Written)})
		}
		l.Own.DNS = append(l.Own.DNS, looked)
	}
	slices.SortFunc(l.Own.DNS, func(a, b lookup) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Route, b.Route))
	})
	return l
}

// text blanks once more, since a secret may have become known only after a site has said it.
func (rec *Recorder) text(s string) string { return rec.secrets.Text(s, "") }

func (rec *Recorder) searches() (s searches) {
	if rec.folder == nil {
		return s
	}
	rec.folder.Lock()
	defer rec.folder.Unlock()
	s.WebRoots, s.Moved = rec.folder.WebRoots, map[string]*string{}
	for link, name := range rec.folder.Moved {
		s.Moved[link] = new(*cmp.Or(name, new("")))
	}
	for _, found := range rec.folder.Strays {
		s.Strays = append(s.Strays, stray{
			found.Path, found.URLPath, doc.MediaType(found.Kind.MediaType()), rec.text(found.Name), found.Sum,
		})
	}
	return s
}

func (rec *Recorder) document(key source.Key, r *model.Response) *entry {
	e := rec.entry(http.MethodGet, r)
	own := &e.Own
	own.Purpose = document
	own.MayBePrivate = key.Unguarded
	own.MayHaveHeaders = key.Credentials
	own.Credentials = r.Credentials
	if r.Body == nil {
		return e
	}
	raw := rec.secrets.Blank(r.Body.Bytes, "")
	own.Cut, own.Stream, own.Blanked = r.Cut, r.Body.Stream, r.Body.Blanked || !bytes.Equal(raw, r.Body.Bytes)
	if own.Cut || own.Blanked {
		own.Sums = r.Sums.Digests()
	}
	e.Response.Content = contentOf(raw, r.Size, r.Type)
	return e
}

func (rec *Recorder) step(x *exchange) *entry {
	r := &x.response
	e := rec.entry(x.method, r)
	own := &e.Own
	own.Purpose = x.purpose
	own.MayBePrivate = x.with.Private
	own.Broke = stored(x.broke)
	own.Credentials = r.Credentials && rec.secrets.Any()
	if len(x.sent) > 0 {
		e.Request.Post = postData{r.Exchange.Sent.Get("Content-Type"), rec.text(string(x.sent))}
		e.Request.BodySize = len(x.sent)
	}
	received := x.received
	if served, _ := jsondoc.Decode(received); rec.secrets.Any() {
		received = rec.secrets.Blank(served, "")
	}
	e.Response.Content = contentOf(received, int64(len(received)), r.Type)
	return e
}

func (rec *Recorder) entry(method string, r *model.Response) *entry {
	x := cmp.Or(r.Exchange, &model.Exchange{Timing: model.Timing{Queued: rec.walk.Started}})
	t := timingsOf(x.Timing)
	e := &entry{
		Started: cmp.Or(x.Queued, x.Started), Timings: t,
		Time:    math.Round(1000*(t.Blocked+t.Connect+t.Wait+t.Receive)) / 1000,
		Request: request{Method: method, URL: rec.text(r.URL), message: rec.message(x.Protocol, x.Sent)},
		Response: response{
			Status: r.Status, StatusText: http.StatusText(r.Status), message: rec.message(x.Protocol, x.Received),
			Content: content{Type: string(r.Type)}, Redirect: rec.text(r.Location()),
		},
		Own: ownEntry{
			Path: r.Path, Failure: stored(r.Failure), Tries: x.Tries,
			Private: r.Private, RefusesOrigin: r.RefusesOrigin, HostRecovered: r.HostRecovered, Written: x.Written,
		},
	}
	if e.Own.Failure != nil {
		e.Own.Failure.Detail = rec.text(e.Own.Failure.Detail)
	}
	return e
}

// secretHeader matches the headers whose values may let someone in. A challenge only says how.
var secretHeader = regexp.MustCompile(
	`(?i)^((proxy-)?authorization|(set-)?cookie)$|session|token|secret|api-?key|password`)

func (rec *Recorder) message(protocol string, header http.Header) message {
	m := message{HTTPVersion: protocol, HeadersSize: -1, BodySize: -1}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			if secretHeader.MatchString(name) {
				value = web.Hidden
			}
			m.Headers = append(m.Headers, pair{name, rec.text(value)})
		}
	}
	return m
}
