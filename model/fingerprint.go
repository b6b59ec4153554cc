package model

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// Fingerprint tells a finding from others in terms that outlive the process,
// and a reordering or reformatting of its file.
type Fingerprint struct {
	Rule, Variant string
	Path          string // of its root, then the identifiers down to its entry
	Member        string // "entry" or "document", a pointer without positions, and the names of the elements on the way
}

var positions = regexp.MustCompile(`/\d+\b`)

// Fingerprint returns the finding's fingerprint. Findings that nothing but their positions tells apart share one.
func (f *Finding) Fingerprint() Fingerprint {
	m := Fingerprint{Rule: f.Rule.ID, Variant: f.Variant, Path: f.site(), Member: "document" + f.At.Pointer}
	if f.Node != nil {
		m.Path = f.Node.Path()
	}
	if f.Entry != nil {
		m.Member = "entry" + strings.TrimPrefix(f.At.Pointer, f.Entry.At.Pointer)
	}
	m.Member = strings.TrimSpace(positions.ReplaceAllString(m.Member, "/-") + " " + f.Element)
	return m
}

// Hash returns the fingerprint as one short word.
func (m Fingerprint) Hash() string {
	sum := sha256.Sum256([]byte(m.Rule + "\x00" + m.Variant + "\x00" + m.Path + "\x00" + m.Member))
	return hex.EncodeToString(sum[:12])
}

// site names what a finding without a node is about, alike for a folder and for the site that it becomes.
func (f *Finding) site() string {
	switch {
	case f.In != nil:
		return address.Path(f.In.Asked)
	case address.IsWeb(f.Document):
		return address.Path(f.Document)
	}
	return ""
}

// Path names a node by its root's path and the identifiers that lead to it.
func (n *Node) Path() string {
	switch {
	case n.Release && n.Entry.Version != "":
		return n.Parent.Path() + " " + n.Entry.Key() + "@" + text.Clip(n.Entry.Version, limits.NameBytes)
	case n.Parent != nil:
		return n.Parent.Path() + " " + n.Entry.Key()
	case n.Document != nil:
		return address.Path(n.Document.Asked)
	}
	return n.URL
}
