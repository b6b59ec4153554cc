package doc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// layout is the members of one sort of object in a catalog, in every revision of either specification.
type layout struct {
	noun    string
	members []member
}

// member is one row of a layout.
type member struct {
	name     string
	kind, of jsondoc.Kind  // of the value, and of an array's elements; empty if any will do
	in       rules.Readers // who defines it; to all others it is an extension
	needs    rules.Readers // who requires it
	mild     bool          // only a validator minds its absence
	example  string
	aliases  []string // what people write for it that is no near miss

	// then checks the value further, or each element. It may be nil.
	then func(shape, jsondoc.Value)
	// lacking stands in for the usual fault of its absence. stray is the member that was probably meant for it.
	lacking func(s shape, object, stray jsondoc.Value)
}

// shape checks a catalog's objects against their layouts, and adds each fault to its list.
type shape struct {
	faults
	revision rules.Readers // of AI Catalog, that the catalog follows
	readers  rules.Readers // of that revision and the others, who define what is being checked
}

func newShape(into faults, revision rules.Readers) shape {
	return shape{into, revision, revision | rules.ARD | rules.AgentReady}
}

func (s shape) only(readers rules.Readers) shape {
	s.readers &= readers
	return s
}

// report adds a fault that makes a client fail. Where the followed specification leaves the member open, it is a note.
func (s shape) report(f rules.Fault) {
	if s.readers&rules.ARD == 0 {
		f.ARD = rules.Note
	}
	// ARD began as a profile of "1.0", so its members count there.
	if s.readers&s.revision == 0 && s.revision == rules.Catalog09 {
		f.Severity, f.ARD = rules.Note, cmp.Or(f.ARD, f.Severity)
	}
	if s.readers != 0 {
		s.add(f.Breaking(s.readers))
	}
}

// remark adds a fault that only a validator minds: a note under a specification that it breaks, and else no finding.
func (s shape) remark(f rules.Fault) {
	f.Severity, f.ARD = rules.Silent, rules.Silent
	if s.readers&s.revision != 0 {
		f.Severity = rules.Note
	}
	if s.readers&rules.ARD != 0 {
		f.ARD = rules.Note
	}
	if s.readers&rules.BothSpecs != 0 {
		s.add(f.Breaking(s.readers & rules.BothSpecs))
	}
}

// object checks every member of an object.
func (s shape) object(v jsondoc.Value, l *layout) {
	var absent uint32
	strays := v.Len()
	for i := range l.members {
		m := &l.members[i]
		value := v.Get(m.name)
		if value.Raw() != nil {
			strays--
		}
		if isBlank(value) && (m.needs != 0 || !value.Exists()) {
			absent |= 1 << i
		} else if defined := s.only(m.in); defined.readers != 0 {
			defined.value(value, m)
		}
	}
	for i := range l.members {
		if m := &l.members[i]; absent&(1<<i) != 0 {
			var stray jsondoc.Value
			if strays > 0 && v.Get(m.name).Raw() == nil {
				stray = l.strayFor(v, m)
			}
			s.absence(v, l, m, stray)
		}
	}
}

func isBlank(v jsondoc.Value) bool { return !v.Exists() || v.Is(jsondoc.String) && v.Empty() }

// missing returns those of the named members that an object lacks.
func missing(object jsondoc.Value, names ...string) (absent []string) {
	for _, name := range names {
		if isBlank(object.Get(name)) {
			absent = append(absent, name)
		}
	}
	return absent
}

func (s shape) value(v jsondoc.Value, m *member) {
	if m.kind != "" && !v.Is(m.kind) {
		fault := rules.WrongValue.On(v, "wrong "+m.name).Sayf("%q must be %s, and is %s.", m.name, m.kind, v.Kind())
		s.report(m.retype(fault, v))
		return
	}
	if m.of == "" {
		if m.then != nil {
			m.then(s, v)
		}
		return
	}
	reported := false
	for element := range v.Elements() {
		switch {
		case s.full():
			return
		case element.Is(m.of) && m.then != nil:
			m.then(s, element)
		case !element.Is(m.of) && !reported:
			reported = true
			fault := rules.WrongValue.On(element, "wrong "+m.name).
				Sayf("Each item of %q must be %s, and this one is %s.", m.name, m.of, element.Kind())
			s.report(retype(fault, element, m.of, strings.Trim(m.example, "[]")))
		}
	}
}

func (m *member) retype(fault rules.Fault, v jsondoc.Value) rules.Fault {
	if m.example != partyExample || !v.Is(jsondoc.String) {
		return retype(fault, v, m.kind, m.example)
	}
	identifier := rules.YourDomain
	if address.OfIdentity(v.Text()) != "" {
		identifier = v.Text()
	}
	return fault.Write(party(v.Text(), identifier)).SafeIf(identifier == v.Text())
}

func (s shape) absence(object jsondoc.Value, l *layout, m *member, stray jsondoc.Value) {
	required := s.only(m.needs)
	switch {
	case m.lacking != nil:
		m.lacking(s, object, stray)
	case required.readers&rules.BothSpecs != 0 && m.mild:
		required.remark(lacks(object, l.noun, m.name, m.example, stray))
	case required.readers&rules.BothSpecs != 0:
		required.report(lacks(object, l.noun, m.name, m.example, stray))
	case stray.Exists() && isNearMiss(stray.Name(), m.name):
		s.add(misspelt(stray, m.name).Breaking(required.readers))
	case required.readers != 0:
		s.add(lacks(object, l.noun, m.name, m.example, stray).As(rules.Silent).Breaking(required.readers))
	}
}

// lacks returns the fault of a required member that is absent, or stands under the name of stray.
func lacks(object jsondoc.Value, noun, name, example string, stray jsondoc.Value) rules.Fault {
	fault := rules.MissingField.On(object, "no "+name).Of(noun + "." + name)
	switch {
	case stray.Exists():
		return fault.Of(fault.Variant+"-misnamed").
			Sayf("The %s has %s in place of %q.", noun, text.Quote(stray.Name()), name).Rename(stray.Name(), name)
	case strings.Contains(example, rules.YourDomain):
		fault = fault.Set(name, example)
		if strings.Contains(example, "did:") { // nobody is to be made to vouch for anything
			fault = fault.ByHand()
		}
	default:
		fault = fault.Fixf("Give it a value, as in %q: %s.", name, example)
	}
	return fault.Sayf("The %s has no %q.", noun, name)
}

func misspelt(stray jsondoc.Value, name string) rules.Fault {
	return rules.MisspeltMember.On(stray, text.Clip(stray.Name(), 40)+" is misspelt").Of(name).
		Sayf("No reader knows the member %s; it is probably meant for %q.", text.Quote(stray.Name()), name).
		Rename(stray.Name(), name).SafeIf(isPlainSlip(stray.Name(), name))
}

// strayFor returns the member of an object that no revision defines, and that was probably meant for m.
func (l *layout) strayFor(object jsondoc.Value, m *member) jsondoc.Value {
	for v := range object.Members() {
		if isBlank(v) || m.kind != "" && !v.Is(m.kind) {
			continue
		}
		if name := v.Name(); (isNearMiss(name, m.name) || slices.Contains(m.aliases, name)) && l.closest(name) == m {
			return v
		}
	}
	return jsondoc.Value{}
}

// closest returns the member that a name is probably meant for, and nil if it is one's own.
func (l *layout) closest(name string) (closest *member) {
	for i := range l.members {
		switch m := &l.members[i]; {
		case m.name == name:
			return nil
		case strings.EqualFold(separators.Replace(name), m.name):
			closest = m
		case closest == nil && (isNearMiss(name, m.name) || slices.Contains(m.aliases, name)):
			closest = m
		}
	}
	return closest
}
