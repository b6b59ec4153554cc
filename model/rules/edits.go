package rules

import "github.com/cardwalk/cardwalk/model/jsondoc"

// These stand in a hint for what a document's bytes do not tell, until that is known.
const (
	YourDomain = "YOUR-DOMAIN"
	ThisOrigin = "https://THIS-HOST" // that serves the document
)

// These hints spell out an edit at the fault's place. A value is given as JSON.

// Write says to replace the value.
func (f Fault) Write(value string) Fault { return f.Fixf("Write %s.", value) }

// Set says to give an object a member, or to give the one that it has another value.
func (f Fault) Set(name, value string) Fault { return f.Fixf("Set %q to %s.", name, value) }

// Rename says to give a member another name.
func (f Fault) Rename(from, to string) Fault {
	return f.Fixf("Rename %s to %s.", jsondoc.Quote(from), jsondoc.Quote(to))
}

// Remove says to take a member out.
func (f Fault) Remove(name string) Fault { return f.Fixf("Remove %s.", jsondoc.Quote(name)) }

// And adds a sentence to the hint.
func (f Fault) And(sentence string) Fault { return f.Fixf("%s %s", f.Hint, sentence) }
