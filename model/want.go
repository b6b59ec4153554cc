package model

import (
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Want says how to ask for a document and how much of it to read.
type Want struct {
	Type   doc.MediaType
	Bytes  int64
	Hashes trust.Algorithms
	Text   bool // keep the text, for discovery to search
}

// WantType returns what reading a document of the given type takes.
func WantType(t doc.MediaType) Want {
	if t == "" {
		return Want{Bytes: doc.KindCatalog.Limit()}
	}
	return Want{Type: t, Bytes: doc.MediaType(t.Meant()).Kind().Limit()}
}

// WantEntry returns what checking an entry's document takes.
func WantEntry(e *doc.Entry) Want {
	w := WantType(e.Type)
	w.Hashes, w.Bytes = e.Hashes(), max(w.Bytes, doc.KindNamed(address.Path(e.URL)).Limit())
	return w
}

// WantSkill returns what checking a skill in an index takes.
func WantSkill(link *doc.Link) Want {
	return Want{Type: "text/markdown", Bytes: doc.KindSkill.Limit(), Hashes: link.Digest.Algorithm()}
}

// WantKeys is what reading a DID document or a JWK Set takes.
var WantKeys = Want{Type: "application/json", Bytes: limits.PageBytes}

// With returns a want that serves both.
func (w Want) With(other Want) Want {
	if other.Bytes > w.Bytes {
		w.Type, w.Bytes = other.Type, other.Bytes
	}
	w.Hashes, w.Text = w.Hashes|other.Hashes, w.Text || other.Text
	return w
}

// Satisfies reports whether enough of the body was read for a want.
func (r *Response) Satisfies(w Want) bool {
	if !r.OK() {
		return true
	}
	return (!r.Cut || r.Want.Bytes >= w.Bytes) && w.Hashes&^(r.Want.Hashes|r.Sums.Algorithms()) == 0 &&
		(!w.Text || r.Want.Text)
}
