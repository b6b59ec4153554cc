package compare

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/schema"
	"github.com/cardwalk/cardwalk/model/text"
)

// maxSteps bounds the work on one schema, which references can make unfold without end.
const maxSteps = 20_000

// schemas compares the schemas of one tool or operation.
type schemas struct {
	*notes
	before, after *schema.Reader
	output        bool // they describe a result, so it is what they let through that a client minds
	steps         *int
	open          map[[2]jsondoc.Value]bool
}

func newSchemas(n *notes, before, after jsondoc.Value, output bool) schemas {
	return schemas{n, schema.In(before), schema.In(after), output, new(int), map[[2]jsondoc.Value]bool{}}
}

func (s schemas) name(path string) string {
	switch {
	case s.output && path == "":
		return "the result"
	case s.output:
		return "the result's " + text.Quote(path)
	case path == "":
		return "the input"
	}
	return "the parameter " + text.Quote(path)
}

// level returns that of a change by which less is accepted.
func (s schemas) level() Level {
	if s.output {
		return Changed
	}
	return Breaking
}

func (s schemas) narrower(path, before, after string) {
	s.add(s.level(), s.name(path)+" is narrower", before, after)
}
func (s schemas) wider(path, before, after string) {
	s.add(Changed, s.name(path)+" is wider", before, after)
}

func (s schemas) resized(narrower bool, path, before, after string) {
	if narrower {
		s.narrower(path, before, after)
	} else {
		s.wider(path, before, after)
	}
}

func (s schemas) compare(path string, before, after jsondoc.Value) {
	pair := [2]jsondoc.Value{before, after}
	if s.open[pair] || *s.steps > maxSteps {
		return
	}
	*s.steps++
	if *s.steps > maxSteps {
		s.add(Unknown, "its schema is too large to be compared in full", "", "")
		return
	}
	s.open[pair] = true
	defer delete(s.open, pair)
	was, is := s.before.Merge(before), s.after.Merge(after)
	if old, fresh := outside(&was, s.before), outside(&is, s.after); old != fresh {
		s.add(Unknown, s.name(path)+" is described elsewhere", old, fresh)
		return
	}
	s.prose("the description of "+s.name(path), was.Keyword("description").Text(), is.Keyword("description").Text())
	s.value(Changed, "the default of "+s.name(path), was.Default, is.Default)
	if old, fresh := before.Scalar() == "false", after.Scalar() == "false"; old != fresh {
		s.resized(fresh, path, normalized(before), normalized(after))
		return
	}
	// A union beside properties only adds conditions to those.
	beside := was.Properties != nil && is.Properties != nil
	if beside && (was.Variants == nil) != (is.Variants == nil) {
		s.resized(is.Variants != nil, path, unionOf(&was), unionOf(&is))
	} else if was.Variants != nil || is.Variants != nil {
		s.variants(path, variantsOf(before, &was), variantsOf(after, &is))
		if was.Variants == nil || is.Variants == nil {
			return
		}
	}
	if !s.types(path, &was, &is) {
		return
	}
	s.options(path, was.Options, is.Options)
	s.limits(path, &was, &is)
	s.members(path, s.membersOf(&was), s.membersOf(&is), func(path string, old, fresh member) {
		s.compare(path, old.schema, fresh.schema)
	})
	if was.Items.Is(jsondoc.Object) || is.Items.Is(jsondoc.Object) {
		s.compare(path+"[]", was.Items, is.Items)
	}
	old, fresh := was.Keyword("additionalProperties"), is.Keyword("additionalProperties")
	if (old.Is(jsondoc.Object) || fresh.Is(jsondoc.Object)) && !isClosed(&was) && !isClosed(&is) {
		s.compare(strings.TrimPrefix(path+".*", "."), old, fresh)
	}
}

func isClosed(m *schema.Merged) bool { return m.Keyword("additionalProperties").Scalar() == "false" }

func unionOf(m *schema.Merged) string {
	return cmp.Or(normalized(cmp.Or(m.Keyword("anyOf"), m.Keyword("oneOf"))), "no condition")
}

// outside returns the references of a schema that lead out of its document.
func outside(m *schema.Merged, r *schema.Reader) string {
	var all []string
	for _, part := range m.Parts {
		if part.Has("$ref") && !r.Resolve(part).Exists() {
			all = append(all, part.Get("$ref").Text())
		}
	}
	return sortedList(all)
}

func variantsOf(whole jsondoc.Value, m *schema.Merged) []jsondoc.Value {
	if m.Variants == nil {
		return []jsondoc.Value{whole}
	}
	return m.Variants[:min(len(m.Variants), schema.MaxParts)]
}

// variants lays each old variant beside the new one that differs least from it.
func (s schemas) variants(path string, olds, news []jsondoc.Value) {
	used := map[int]bool{}
	for _, old := range olds {
		var best *notes
		var at int
		for i, fresh := range news {
			trial := s
			trial.notes = &notes{item: s.item}
			trial.compare(path, old, fresh)
			if best == nil || best.breaks() && !trial.breaks() ||
				best.breaks() == trial.breaks() && len(trial.changes) < len(best.changes) {
				best, at = trial.notes, i
			}
			if best.changes == nil {
				break
			}
		}
		s.changes, used[at] = append(s.changes, best.changes...), true
	}
	if len(used) < len(news) {
		s.wider(path, text.Count(len(olds), "form"), text.Count(len(news), "form"))
	}
}

// member is a property of an object, or a parameter.
type member struct {
	schema   jsondoc.Value
	required bool
	field    schema.Field
}

func (s schemas) membersOf(m *schema.Merged) map[string]member {
	all := map[string]member{}
	for name := range m.Required {
		all[name] = member{required: true}
	}
	for _, property := range m.Properties {
		all[property.Name()] = member{
			schema: property, required: m.Required[property.Name()],
			field: schema.Field{Description: property.Get("description").Text()},
		}
		if property.Get("readOnly").True() && !s.output { // no client sends it
			delete(all, property.Name())
		}
	}
	return all
}

func (s schemas) members(path string, olds, news map[string]member, both func(path string, old, fresh member)) {
	below := func(name string) string { return strings.TrimPrefix(path+"."+name, ".") }
	for _, name := range slices.Sorted(maps.Keys(olds)) {
		old, path := olds[name], below(name)
		fresh, stays := news[name]
		switch {
		case !stays:
			s.add(Breaking, s.name(path)+" is gone", "", "")
			continue
		case fresh.required && !old.required:
			s.add(s.level(), s.name(path)+" is newly required", "optional", "required")
		case old.required && !fresh.required:
			s.add(Changed, s.name(path)+" is no longer required", "required", "optional")
		}
		both(path, old, fresh)
	}
	for name, fresh := range news {
		c := Change{
			Level: Added, Item: s.item, What: s.name(below(name)) + " is new",
			New: fresh.field.Description, Prose: true,
		}
		if fresh.required && !s.output {
			c.Level, c.What = Breaking, c.What+", and required"
		}
		if _, stays := olds[name]; !stays {
			s.changes = append(s.changes, c)
		}
	}
}
