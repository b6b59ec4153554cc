// Package body reads as much of a response as is worth reading, within the budget of a walk.
package body

import (
	"bytes"
	"context"
	"io"
	"runtime"
	"sync/atomic"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/secret"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

const (
	startBytes = 512
	largeBytes = 1 << 20 // beyond which a body has to claim its memory
)

// The limits of a whole walk. Each Detail names one.
var (
	errBytes   = &model.Failure{Cause: model.OverLimit, Detail: text.Size(limits.WalkBytes) + " of documents"}
	errFaults  = &model.Failure{Cause: model.OverLimit, Detail: "faults for the size of its documents"}
	errEntries = &model.Failure{Cause: model.OverLimit, Detail: text.Count(limits.Entries, "entry")}
)

// parsers keeps large documents from being parsed faster than the limits can take note of them.
var parsers = make(chan struct{}, runtime.GOMAXPROCS(0))

// Body is as much of a response as was worth reading.
type Body struct {
	raw    []byte
	cut    bool
	size   int64 // as far as it is known
	sums   trust.Sums
	stream bool
}

// Stream stands for a stream of events, which never ends and is not read.
func Stream() Body { return Body{stream: true} }

// Excerpt is the start of an error page.
func Excerpt(raw []byte) Body { return Body{raw: raw, size: int64(len(raw))} }

// Partial returns a body that broke off as one that was cut short, if only its start was of interest and that came.
func (b Body) Partial(want model.Want) (Body, bool) {
	b.cut = true
	return b, len(b.raw) > 0 && want.Hashes == 0 && (want.Text || want.Bytes == limits.PreviewBytes)
}

// Keep is how much of each document outlives its reading.
type Keep uint8

// The values of Keep.
const (
	Summaries    Keep = iota // for those who list or search the site
	Bodies                   // and their headers, for those who show, mend or record them
	OnlyFindings             // and what a report says beside them
)

// Reader reads the bodies of one walk, from any goroutine.
type Reader struct {
	keep    Keep
	secrets *secret.Set

	held, parsed, faults atomic.Int64 // bytes, entries, and the faults in those
	transit              *transit
}

// NewReader returns a reader with a walk's whole budget.
func NewReader(keep Keep, secrets *secret.Set) *Reader {
	return &Reader{keep: keep, secrets: secrets, transit: newTransit()}
}

// KeepsBodies reports whether responses keep their text and headers.
func (r *Reader) KeepsBodies() bool { return r.keep == Bodies }

// Read reads what a want needs of a body whose length is given, or -1.
func (r *Reader) Read(ctx context.Context, from io.Reader, length int64, want model.Want) (b Body, err error) {
	if limit := r.fullFor(want); limit != nil {
		return b, limit
	}
	hasher := trust.NewHasher(want.Hashes | trust.SHA256)
	from = io.TeeReader(from, hasher)
	b, err = r.readStart(ctx, from, length, want)
	b.size = max(length, int64(len(b.raw)))
	whole := !b.cut
	if err == nil && b.cut && want.Hashes != 0 && length <= limits.HashedBytes {
		var streamed int64
		streamed, err = io.Copy(io.Discard, io.LimitReader(from, limits.HashedBytes+1-int64(len(b.raw))))
		b.size = int64(len(b.raw)) + streamed
		whole = b.size <= limits.HashedBytes
	}
	if whole {
		b.sums = hasher.Sums()
	}
	if b.cut && !want.Text && len(b.raw) > limits.PageBytes {
		b.raw = bytes.Clone(b.raw[:limits.PreviewBytes])
	}
	if err != nil {
		return b, err
	}
	if cap(b.raw)-len(b.raw) > len(b.raw)/8 && (r.KeepsBodies() || len(b.raw) > largeBytes) {
		b.raw = bytes.Clone(b.raw) // without the room that it was read into
	}
	held := r.held.Add(int64(len(b.raw)))
	if held > limits.WalkBytes {
		return b, errBytes
	}
	return b, nil
}

// readStart reads the part of a body that is kept.
func (r *Reader) readStart(ctx context.Context, from io.Reader, length int64, want model.Want) (b Body, err error) {
	if length > limits.DocumentBytes && length > want.Bytes && !want.Text {
		// Its length has settled that it is too large.
		start := make([]byte, startBytes)
		n, _ := from.Read(start)
		return Body{raw: start[:n], cut: true}, nil
	}
	if length > 0 && length <= min(want.Bytes, largeBytes) {
		b.raw = make([]byte, 0, length+bytes.MinRead)
	}
	err = b.upTo(from, startBytes)
	if err != nil || !b.cut {
		return b, err
	}
	worth := doc.Worth(b.raw, want.Bytes)
	if want.Text {
		worth = max(worth, limits.PageBytes)
	} else if length > worth {
		return b, nil
	}
	err = b.upTo(from, min(worth, largeBytes))
	if err == nil && b.cut && worth > largeBytes {
		err = r.readLarge(ctx, &b, from, length, worth)
	}
	return b, err
}

// upTo reads on until the body ends or is known to be longer than size.
func (b *Body) upTo(from io.Reader, size int64) (err error) {
	buffer := bytes.NewBuffer(b.raw)
	_, err = buffer.ReadFrom(io.LimitReader(from, size+1-int64(len(b.raw))))
	b.raw = buffer.Bytes()
	b.cut = int64(len(b.raw)) > size
	return err
}

// readLarge reads on in steps, each once there is memory for it.
func (r *Reader) readLarge(ctx context.Context, b *Body, from io.Reader, length, size int64) error {
	claim := r.transit.newClaim()
	defer claim.release()
	for step := int64(largeBytes); b.cut && step < size; {
		step = min(size, 4*step)
		if length > int64(len(b.raw)) {
			step = min(size, length)
		}
		if r.held.Load() > limits.WalkBytes {
			return errBytes
		}
		err := claim.growTo(ctx, step)
		if err != nil {
			return err
		}
		b.raw = append(make([]byte, 0, step+1+bytes.MinRead), b.raw...)
		err = b.upTo(from, step)
		if err != nil {
			return err
		}
	}
	return nil
}

// fullFor returns the limit that leaves the walk no room for what is wanted, or nil.
func (r *Reader) fullFor(want model.Want) *model.Failure {
	switch {
	case r.faults.Load() > 2*doc.FaultsFor(r.held.Load()): // twice, so that one document's overflow hides no other
		return errFaults
	case want.Bytes == limits.CatalogBytes && r.parsed.Load() >= limits.Entries:
		return errEntries
	}
	return nil
}

// Parse gives a response its content, and keeps the text only for those who will show or search it.
func (r *Reader) Parse(response *model.Response, b Body) {
	if len(b.raw) > limits.PreviewBytes {
		parsers <- struct{}{}
		defer func() { <-parsers }()
	}
	if limit := r.fullFor(response.Want); limit != nil && response.OK() {
		response.Failure = limit
		return
	}
	content, decoded := doc.ReadBlanked(b.raw, !b.cut, func(text []byte) []byte {
		return r.secrets.Blank(text, response.URL)
	})
	entries, faults := content.Catalog.Size()
	r.parsed.Add(int64(entries))
	r.faults.Add(int64(faults + len(content.Faults)))
	if b.stream || !response.OK() && doc.RefusesAsEndpoint(decoded) {
		content = &doc.Content{Kind: doc.KindEndpoint}
	}
	response.Cut, response.Size, response.Sums, response.Content = b.cut, b.size, b.sums, content
	mayBeHomeMade := response.Want.Bytes == limits.CatalogBytes && content.MayBeHomeMadeCatalog()
	switch {
	case !response.OK() || b.cut || !content.MayBeEdited() && !mayBeHomeMade:
	case r.KeepsBodies() || len(decoded) < limits.PreviewBytes:
		response.Patcher = jsondoc.NewPatcher(decoded)
	default:
		response.Patcher = jsondoc.NewPackedPatcher(decoded)
	}
	if r.KeepsBodies() {
		response.Body = r.forRecording(b, decoded)
	} else {
		content.DropRaw()
	}
	if r.keep == OnlyFindings {
		content.DropKeywords()
	}
	if r.KeepsBodies() || response.Want.Text {
		response.Text = decoded
	}
}
