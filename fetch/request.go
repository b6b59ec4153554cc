package fetch

import (
	"bytes"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

// browserOrigin makes hosts that send CORS headers only on request send them.
const browserOrigin = "https://cardwalk.invalid"

func accept(t doc.MediaType) string {
	switch essence := t.Essence(); {
	case essence == "application/json" || !t.Valid():
		return "application/json, */*;q=0.8"
	case essence == "text/html":
		return "text/html, */*;q=0.8"
	default:
		return essence + ", application/json;q=0.9, */*;q=0.8"
	}
}

// request sends a GET. done is called on another goroutine.
func (w *walk) request(key exchangeKey, want model.Want, done func(*model.Response)) {
	request, err := http.NewRequestWithContext(w.ctx, http.MethodGet, key.url, nil)
	if err != nil {
		go done(failed(key.url, model.Unreachable, "its URL is malformed"))
		return
	}
	request.Header = w.headerFor(want.Type)
	stale := w.memory.stale(key, want)
	if key.credentials || stale != nil {
		request.Header = request.Header.Clone()
	}
	if stale != nil {
		request.Header.Set("If-None-Match", stale.ETag)
	}
	if key.credentials {
		w.credentials.Add(request)
	}
	r := &model.Response{URL: key.url, Want: want, Private: key.unguarded, Credentials: key.credentials}
	if w.memory != nil {
		r.Exchange = &model.Exchange{Sent: w.credentials.Hide(request.Header)}
	}
	var read body
	w.client.Submit(web.Call{Request: request, Unguarded: key.unguarded,
		Read: func(response *http.Response) (err error) {
			r.Status, r.Headers = response.StatusCode, model.ReadHeaders(response.Header)
			if r.Exchange != nil {
				r.Exchange.Protocol, r.Exchange.Received = response.Proto, w.credentials.Hide(response.Header)
			}
			read, err = w.readResponse(r, response)
			return err
		},
		Done: func(result web.Result) {
			if r.Status == http.StatusNotModified && stale != nil {
				done(stale)
				return
			}
			if r.Failure = result.Failure; r.Exchange != nil {
				r.Exchange.Tries, r.Exchange.Timing = result.Tries, result.Timing
			}
			if r.Failure == nil {
				w.understand(r, read)
			}
			done(r)
		}})
}

// headerFor returns the headers for asking for a type. Requests share them, so they must not be changed.
func (w *walk) headerFor(t doc.MediaType) http.Header {
	header := w.headers[t]
	if header == nil {
		header = http.Header{"Accept": {accept(t)}, "Origin": {browserOrigin}, "User-Agent": {web.UserAgent()}}
		if t.Kind() == doc.KindAgentCard {
			header.Set("A2A-Version", "1.0")
		}
		w.headers[t] = header
	}
	return header
}

// readFile answers a URL of the folder, or that of the file that was named.
func (w *walk) readFile(url string, want model.Want) *model.Response {
	r := &model.Response{URL: url, Want: want, Status: http.StatusOK}
	started := time.Now()
	read, err := w.openAndRead(r)
	if failure, ok := errors.AsType[*model.Failure](err); ok {
		r.Failure = failure
	} else if errors.Is(err, fs.ErrNotExist) {
		r.Status = http.StatusNotFound
	} else if err != nil {
		r.Failure = &model.Failure{Cause: model.Unreadable, Detail: strings.TrimPrefix(err.Error(), "open ")}
	}
	if w.understand(r, read); w.memory != nil {
		r.Exchange = &model.Exchange{Tries: 1, Timing: model.Timing{Queued: started, Started: started, Connected: started, FirstByte: started, Ended: time.Now()}}
	}
	return r
}

func (w *walk) openAndRead(r *model.Response) (read body, err error) {
	var file *os.File
	switch t := w.target; {
	case r.URL == t.URL && t.Form == model.File:
		if r.Path = t.Path; t.problem != nil {
			return read, t.problem
		}
		if t.data != nil {
			return w.readBody(bytes.NewReader(t.data), int64(len(t.data)), r.Want)
		}
		w.memory.track(t.Path, r.URL)
		file, err = os.Open(t.Path)
	case w.folder == nil:
		return read, fs.ErrNotExist
	default:
		w.memory.track(w.folder.PathOf(r.URL), r.URL)
		if file, r.Path, err = w.folder.Open(r.URL); r.Path != w.folder.PathOf(r.URL) {
			w.memory.track(r.Path, r.URL)
		}
	}
	if err != nil {
		return read, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return read, err
	}
	return w.readBody(file, info.Size(), r.Want)
}
