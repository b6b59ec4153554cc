package model

import (
	"hash/maphash"

	"github.com/cardwalk/cardwalk/model/rules"
)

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
