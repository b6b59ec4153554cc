package doc

import (
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// shape checks the members of a catalog's objects, and hands each fault to add.
type shape struct {
	add func(rules.Fault)
	// readers are those who define the members being checked. To the others they are mere extensions.
	readers rules.Readers
}

func (s shape) only(readers rules.Readers) shape { return shape{s.add, readers} }

func (s shape) report(f rules.Fault) {
	if s.readers&rules.ARD == 0 {
		f = f.UnderARD(rules.Note)
	}
	s.add(f.Breaking(s.readers))
}

// typed returns a member if it has the given type, and reports it if it has another.
func (s shape) typed(object jsondoc.Value, name string, kind jsondoc.Kind) jsondoc.Value {
	member := object.Get(name)
	if !member.Exists() || member.Is(kind) {
		return member
	}
	s.report(rules.WrongValue.At(member.Place(), "wrong "+name).Sayf("%q must be %s, and is %s.", name, kind, member.Kind()).Fixf("%s", retype(member, kind)))
	return jsondoc.Value{}
}

func retype(member jsondoc.Value, kind jsondoc.Kind) string {
	switch scalar := text.Quote(member.Scalar()); {
	case kind == jsondoc.Array && member.Is(jsondoc.String):
		return "Write it as an array: [" + scalar + "]."
	case kind == jsondoc.String && member.Is(jsondoc.Number):
		return "Write it in quotes: " + scalar + "."
	case kind == jsondoc.Object && member.Is(jsondoc.String):
		return `Write it as an object, such as {"identifier": …, "displayName": ` + scalar + "}."
	}
	return "Make it " + string(kind) + "."
}

func (s shape) text(object jsondoc.Value, name string) string {
	s.typed(object, name, jsondoc.String)
	return object.Get(name).Scalar()
}

// list returns the elements of an array member that have the given type, and reports the first that has not.
func (s shape) list(object jsondoc.Value, name string, kind jsondoc.Kind) (elements []jsondoc.Value) {
	reported := false
	for element := range s.typed(object, name, jsondoc.Array).Elements() {
		if element.Is(kind) {
			elements = append(elements, element)
		} else if !reported {
			reported = true
			s.report(rules.WrongValue.At(element.Place(), "wrong "+name).
				Sayf("Each item of %q must be %s, and this one is %s.", name, kind, element.Kind()).Fixf("Make it %s, or remove it.", kind))
		}
	}
	return elements
}

// require reports, as one fault, the named members that an object lacks.
func (s shape) require(object jsondoc.Value, what string, names ...string) {
	if absent := missing(object, "", names...); object.Exists() && len(absent) > 0 {
		list := text.QuotedList(absent)
		s.report(rules.MissingField.At(object.Place(), "no "+strings.Join(absent, ", ")).Sayf("The %s lacks %s.", what, list).Fixf("Add %s to it.", list))
	}
}

func (s shape) time(object jsondoc.Value, name string) {
	member := s.typed(object, name, jsondoc.String)
	stamp := member.Text()
	if _, err := time.Parse(time.RFC3339, strings.ToUpper(stamp)); member.Exists() && err != nil {
		example := "2026-03-01T12:00:00Z"
		if _, err := time.Parse(time.DateOnly, stamp); err == nil {
			example = stamp + "T00:00:00Z"
		}
		s.add(rules.WrongValue.At(member.Place(), "bad "+name).As(rules.Warning).
			Sayf("%q is %s, which is not an RFC 3339 time.", name, text.Quote(stamp)).Fixf("Give the date, the time and the zone: %q.", example))
	}
}
