package rules

import (
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// These stand in a hint and its edits for what a document's bytes do not tell, until that is known.
const (
	YourDomain = "YOUR-DOMAIN"
	ThisOrigin = "https://THIS-HOST" // that serves the document
)

// Fix is the edits that a hint spells out. It does not change once made.
type Fix struct {
	Safe  bool // it keeps meaning, identity and every word
	Edits []jsondoc.Edit
	// CopyTo is the path of a file to make of the document, in place of edits.
	CopyTo string
}

// Editing gives the fault edits, which are unsafe until it says otherwise. It comes after the hint that it carries out.
func (f Fault) Editing(edits ...jsondoc.Edit) Fault {
	f.Fix = &Fix{Edits: edits}
	return f
}

// Safely says that the fix is safe.
func (f Fault) Safely() Fault { return f.SafeIf(true) }

// SafeIf says whether the fix, if there is one, is safe.
func (f Fault) SafeIf(safe bool) Fault {
	if f.Fix != nil && f.Fix.Safe != safe {
		f.Fix = &Fix{Safe: safe, Edits: f.Fix.Edits, CopyTo: f.Fix.CopyTo}
	}
	return f
}

// ByHand keeps the hint, and leaves it to a person to follow.
func (f Fault) ByHand() Fault {
	f.Fix = nil
	return f
}

// Worded puts the hint into other words, and keeps its edits.
func (f Fault) Worded(format string, args ...any) Fault {
	f.Hint = sprintf(format, args...)
	return f
}

// And adds a sentence to the hint.
func (f Fault) And(sentence string) Fault { return f.Worded("%s %s", f.Hint, sentence) }

// These give a hint and its edit, at the fault's place. A value is given as JSON.

// Write says to replace the value.
func (f Fault) Write(value string) Fault {
	return f.Fixf("Write %s.", value).Editing(jsondoc.Edit{Op: jsondoc.Replace, At: f.At, Value: value})
}

// Set says to give an object a member, or to give the one that it has another value.
func (f Fault) Set(name, value string) Fault {
	return f.Fixf("Set %q to %s.", name, value).
		Editing(jsondoc.Edit{Op: jsondoc.Set, At: f.At, Name: name, Value: value})
}

// Rename says to give a member another name, which is safe.
func (f Fault) Rename(from, to string) Fault {
	return f.Fixf("Rename %s to %s.", jsondoc.Quote(from), jsondoc.Quote(to)).
		Editing(jsondoc.Edit{Op: jsondoc.Rename, At: f.At, Name: from, Value: to}).Safely()
}

// Remove says to take a member out.
func (f Fault) Remove(name string) Fault {
	return f.Fixf("Remove %s.", jsondoc.Quote(name)).Editing(jsondoc.Edit{Op: jsondoc.Remove, At: f.At, Name: name})
}

// Splicing gives the fault an edit of bytes.
func (f Fault) Splicing(s jsondoc.Span) Fault {
	return f.Editing(jsondoc.Edit{
		Op: jsondoc.Splice, At: jsondoc.Place{Position: jsondoc.Position{Offset: s.Start}}, End: s.End, Value: s.Text,
	})
}

// Also adds another hint, with its edits. The whole is safe if both are.
func (f Fault) Also(other Fault) Fault {
	switch {
	case other.Fix == nil:
	case f.Fix == nil:
		f.Fix = other.Fix
	default:
		f.Fix = &Fix{Safe: f.Fix.Safe && other.Fix.Safe, Edits: slices.Concat(f.Fix.Edits, other.Fix.Edits)}
	}
	return f.Worded("%s", strings.TrimSpace(f.Hint+" "+other.Hint))
}
