package fetch

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"runtime"
	"time"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

const (
	startBytes = 512
	// Few bodies grow past largeBytes at once, so that many endless ones cannot fill the memory together.
	largeBytes = 1 << 20
	largeReads = 3
)

// The limits of a whole walk. Each Detail names one.
var (
	errBytes     = &model.Failure{Cause: model.OverLimit, Detail: text.Size(limits.WalkBytes) + " of documents"}
	errEntries   = &model.Failure{Cause: model.OverLimit, Detail: text.Count(limits.Entries, "entry")}
	errDocuments = &model.Failure{Cause: model.OverLimit, Detail: text.Count(limits.Documents, "document")}
	errCatalogs  = &model.Failure{Cause: model.OverLimit, Detail: text.Count(limits.Catalogs, "linked catalog")}
)

// parsers keeps large documents from being parsed faster than the limits can take note of them.
var parsers = make(chan struct{}, runtime.GOMAXPROCS(0))

// body is as much of a response as was worth reading.
type body struct {
	raw    []byte
	cut    bool
	size   int64 // as far as it is known
	sums   trust.Sums
	stream bool // events, which never end
}

func (w *walk) readResponse(r *model.Response, response *http.Response) (body, error) {
	switch {
	case r.Type.Essence() == "text/event-stream":
		return body{stream: true}, nil
	case r.OK() && w.isFull(r.Want):
		return body{}, errEntries
	case !r.OK(): // its status stands, whatever becomes of its body
		raw, _ := io.ReadAll(io.LimitReader(response.Body, limits.PreviewBytes))
		return body{raw: w.credentials.HideIn(raw), size: int64(len(raw))}, nil
	}
	read, err := w.readBody(response.Body, response.ContentLength, r.Want)
	if errors.Is(err, context.DeadlineExceeded) && len(read.raw) > 0 && r.Want.Hashes == 0 && (r.Want.Text || r.Want.Bytes == limits.PreviewBytes) {
		read.cut, err = true, nil // only its start was of interest, and that came
	}
	return read, err
}

// readBody reads what a want needs of a body whose length is given, or -1.
func (w *walk) readBody(source io.Reader, length int64, want model.Want) (read body, err error) {
	hasher := trust.NewHasher(want.Hashes | trust.SHA256)
	source = io.TeeReader(source, hasher)
	worth := want.Bytes
	if length > 0 && length <= min(worth, largeBytes) {
		read.raw = make([]byte, 0, length+bytes.MinRead)
	}
	if length > limits.DocumentBytes && length > worth && !want.Text {
		read.raw, read.cut = make([]byte, startBytes), true
		n, _ := source.Read(read.raw) // its length has settled that it is too large
		read.raw = read.raw[:n]
	} else if err = read.upTo(source, startBytes); read.cut && err == nil {
		if worth = doc.Worth(read.raw, worth); want.Text {
			worth = max(worth, limits.PageBytes)
		}
		if length <= worth || want.Text {
			err = w.readRest(&read, source, length, worth)
		}
	}
	read.size = max(length, int64(len(read.raw)))
	whole := !read.cut
	if err == nil && read.cut && want.Hashes != 0 && length <= limits.HashedBytes {
		var streamed int64
		streamed, err = io.Copy(io.Discard, io.LimitReader(source, limits.HashedBytes+1-int64(len(read.raw))))
		read.size = int64(len(read.raw)) + streamed
		whole = read.size <= limits.HashedBytes
	}
	if whole {
		read.sums = hasher.Sums()
	}
	if read.cut && !want.Text && len(read.raw) > limits.PageBytes {
		read.raw = bytes.Clone(read.raw[:limits.PreviewBytes])
	}
	if err == nil && w.held.Add(int64(len(read.raw))) > limits.WalkBytes {
		err = errBytes
	}
	return read, err
}

// upTo reads on until the body ends or is known to be longer than size.
func (b *body) upTo(source io.Reader, size int64) (err error) {
	buffer := bytes.NewBuffer(b.raw)
	_, err = buffer.ReadFrom(io.LimitReader(source, size+1-int64(len(b.raw))))
	b.raw = buffer.Bytes()
	b.cut = int64(len(b.raw)) > size
	return err
}

func (w *walk) readRest(read *body, source io.Reader, length, size int64) error {
	if err := read.upTo(source, min(size, largeBytes)); err != nil || !read.cut || size <= largeBytes {
		return err
	}
	select {
	case w.large <- struct{}{}:
		defer func() { <-w.large }()
	case <-time.After(w.Timeout / 4): // those ahead are slow, which must not make this one time out
	case <-w.ctx.Done():
	}
	// The most that it can grow to is set aside while it does.
	defer w.held.Add(-size)
	if w.held.Add(size) > limits.WalkBytes {
		return errBytes
	}
	room := size
	if length >= 0 {
		room = min(length, size)
	}
	read.raw = append(make([]byte, 0, room+1+bytes.MinRead), read.raw...) // doubling its way there would take three times as much
	err := read.upTo(source, size)
	if length < 0 && !read.cut {
		read.raw = bytes.Clone(read.raw)
	}
	return err
}

// isFull reports whether a want is for a catalog, and the walk has no room for more entries.
func (w *walk) isFull(want model.Want) bool {
	return want.Bytes == limits.CatalogBytes && w.parsed.Load() >= limits.Entries
}

// understand reads a body into its response, and keeps the text only for those who will show or search it.
func (w *walk) understand(r *model.Response, read body) {
	if len(read.raw) > limits.PreviewBytes {
		parsers <- struct{}{}
		defer func() { <-parsers }()
	}
	if r.OK() && w.isFull(r.Want) {
		r.Failure = errEntries
		return
	}
	r.Cut, r.Size, r.Sums = read.cut, read.size, read.sums
	content, decoded := doc.Read(read.raw, !read.cut)
	w.parsed.Add(int64(content.Catalog.Size()))
	if r.Content = content; read.stream || !r.OK() && doc.RefusesAsEndpoint(decoded) {
		r.Content = &doc.Content{Kind: doc.KindEndpoint}
	}
	if w.memory != nil || r.Want.Text {
		r.Text = decoded
	}
}
