// Package rules holds the one table of rules, and the faults that are found under them.
package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/text"
)

// Severity says how much a fault hurts.
type Severity uint8

// The severities. A Silent fault is no finding: it only gives a verdict its reason.
const (
	Silent Severity = iota + 1
	Note
	Warning
	Error
)

func (s Severity) String() string { return [...]string{"", "", "note", "warning", "error"}[s] }

// Fault is something wrong at one place, before it is known whose document that is.
type Fault struct {
	Rule     *Rule
	Severity Severity
	ARD      Severity // the severity under ARD, where it differs
	Breaks   Readers  // who refuses a root catalog that has this fault
	At       jsondoc.Place
	// Variant is which of the rule's cases it is, where one member can have several. Baselines store it.
	Variant string
	Element string // names the array elements that At lies in, since their positions change
	Label   string // a few words for a row of the tree
	Message string
	Hint    string
	Fix     *Fix // nil if it takes a person
}

// At starts a fault with the rule's usual severity.
func (r *Rule) At(place jsondoc.Place, label string) Fault {
	return Fault{Rule: r, Severity: r.Severity, ARD: r.ARD, At: place, Label: text.Clip(label, 200)}
}

// On starts a fault in a value.
func (r *Rule) On(v jsondoc.Value, label string) Fault {
	return r.At(v.Place(), label).In(elementsAround(v))
}

// elementsAround names the array elements that a value lies in, below its catalog entry.
func elementsAround(v jsondoc.Value) (names string) {
	for ; v.Parent().Raw() != nil && !v.Parent().Named("entries"); v = v.Parent() {
		if v.Parent().Is(jsondoc.Array) {
			name := cmp.Or(v.First("id", "name", "url", "uri", "contributor", "sourceId").Scalar(), v.Scalar())
			names = strings.TrimSpace(text.Clip(name, 200) + " " + names)
		}
	}
	return names
}

// Of sets the variant.
func (f Fault) Of(variant string) Fault {
	f.Variant = variant
	return f
}

// In sets the element.
func (f Fault) In(element string) Fault {
	f.Element = text.Clip(element, 1000)
	return f
}

// Whole starts a fault that has no one place in its document.
func (r *Rule) Whole(label string) Fault { return r.At(jsondoc.Place{}, label) }

// Sayf sets what is wrong.
func (f Fault) Sayf(format string, args ...any) Fault {
	f.Message = sprintf(format, args...)
	return f
}

// Fixf sets what to change, in words alone.
func (f Fault) Fixf(format string, args ...any) Fault { return f.Worded(format, args...).ByHand() }

// sprintf bounds the result, since the arguments are a site's to choose.
func sprintf(format string, args ...any) string {
	return text.Clip(fmt.Sprintf(format, args...), 2000)
}

// As sets the severity under every specification.
func (f Fault) As(severity Severity) Fault {
	f.Severity, f.ARD = severity, 0
	return f
}

// UnderARD sets the severity in a catalog that follows ARD.
func (f Fault) UnderARD(severity Severity) Fault {
	f.ARD = severity
	return f
}

// Breaking names the readers whose verdict fails.
func (f Fault) Breaking(readers Readers) Fault {
	f.Breaks = readers
	return f
}
