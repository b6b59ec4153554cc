package model

import (
	"crypto/sha256"
	"encoding/hex"
	"hash/maphash"
	"regexp"
	"strings"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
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
	mark := Fingerprint{Rule: f.Rule.ID, Variant: f.Variant, Path: f.site(), Member: "document" + f.At.Pointer}
	if f.Node != nil {
		mark.Path = f.Node.Path()
	}
	if f.Entry != nil {
		mark.Member = "entry" + strings.TrimPrefix(f.At.Pointer, f.Entry.At.Pointer)
	}
	mark.Member = strings.TrimSpace(positions.ReplaceAllString(mark.Member, "/-") + " " + f.Element)
	return mark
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

// Problems is the errors and warnings of one report, to be compared with another's.
type Problems []problem

type problem struct {
	fingerprint, spot uint64 // hashed, since a deep entry's path is long
}

var seed = maphash.MakeSeed()

// spot knows a problem again whose entry has been given another identifier.
type spot struct{ rule, variant, document, pointer string }

// ProblemsOf returns a report's problems. It is never nil.
func ProblemsOf(r *Report) Problems {
	all := Problems{}
	for _, f := range r.Findings {
		if f.Severity >= rules.Warning {
			all = append(all, problem{
				maphash.Comparable(seed, f.Fingerprint()),
				maphash.Comparable(seed, spot{f.Rule.ID, f.Variant, f.Document, f.At.Pointer}),
			})
		}
	}
	return all
}

// Since counts the problems that have gone since an earlier report, and those that have come.
func (now Problems) Since(before Problems) (fixed, added int) {
	gone, come := unmatched(before, now, func(p problem) uint64 { return p.fingerprint })
	gone, come = unmatched(gone, come, func(p problem) uint64 { return p.spot })
	return len(gone), len(come)
}

func unmatched(a, b Problems, key func(problem) uint64) (onlyA, onlyB Problems) {
	surplus := map[uint64]int{}
	for _, p := range a {
		surplus[key(p)]++
	}
	for _, p := range b {
		if surplus[key(p)] == 0 {
			onlyB = append(onlyB, p)
		} else {
			surplus[key(p)]--
		}
	}
	for _, p := range a {
		if surplus[key(p)] > 0 {
			surplus[key(p)]--
			onlyA = append(onlyA, p)
		}
	}
	return onlyA, onlyB
}
