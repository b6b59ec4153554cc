package body

import (
	"bytes"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/trust"
)

// forRecording returns a body without secrets. shown is its decoded and blanked text; nil for an archive.
func (r *Reader) forRecording(b Body, shown []byte) *model.Body {
	kept := &model.Body{Bytes: b.raw, Stream: b.stream}
	if !r.secrets.Any() {
		return kept
	}
	served, marked := jsondoc.Decode(b.raw)
	switch {
	case shown == nil: // what is packed cannot be blanked
		doc.ReadBlanked(b.raw, !b.cut, func(text []byte) []byte {
			if !bytes.Equal(text, r.secrets.Blank(text, "")) {
				kept.Bytes, kept.Blanked = nil, true
			}
			return text
		})
	case bytes.Equal(served, shown):
	case marked:
		kept.Bytes, kept.Blanked = append([]byte("\ufeff"), shown...), true
	default:
		kept.Bytes, kept.Blanked = shown, true
	}
	return kept
}

// Recall gives a response the body that a recording has for it, within the limits of any other.
// The response says already whether that was cut, its size, and its sums if its bytes do not give them.
func (r *Reader) Recall(response *model.Response, recorded model.Body) {
	b := Body{raw: recorded.Bytes, cut: response.Cut, size: response.Size, sums: response.Sums, stream: recorded.Stream}
	if most := max(response.Want.Bytes, limits.DocumentBytes); int64(len(b.raw)) > most+1 {
		b.raw, b.cut = b.raw[:limits.PreviewBytes], true
	}
	if response.OK() && !b.cut && !b.stream && !recorded.Blanked {
		b.sums, b.size = trust.Sum(b.raw, response.Want.Hashes|trust.SHA256), int64(len(b.raw))
	}
	if r.held.Add(int64(len(b.raw))) > limits.WalkBytes {
		response.Failure = errBytes
		return
	}
	r.Parse(response, b)
}
