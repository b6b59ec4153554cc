package compare

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cardwalk/cardwalk/model/doc"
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

func (s schemas) compare(path string, before, after jsondoc.Value) {
	pair := [2]jsondoc.Value{before, after}
	if s.open[pair] || *s.steps > maxSteps {
		return
	}
	if *s.steps++; *s.steps > maxSteps {
		s.add(Unknown, "its schema is too large to be compared in full", "", "")
		return
	}
	s.open[pair] = true
	defer delete(s.open, pair)
	was, is := s.before.Merge(before), s.after.Merge(after)
	s.prose("the description of "+s.name(path), was.Keyword("description").Text(), is.Keyword("description").Text())
	s.value(Changed, "the default of "+s.name(path), was.Default, is.Default)
	if was.Variants != nil || is.Variants != nil {
		s.variants(path, variantsOf(before, &was), variantsOf(after, &is))
		if was.Variants == nil || is.Variants == nil {
			return
		}
	}
	if s.types(path, &was, &is) {
		s.options(path, was.Options, is.Options)
		s.limits(path, &was, &is)
		s.members(path, membersOf(&was), membersOf(&is), func(path string, old, fresh member) { s.compare(path, old.schema, fresh.schema) })
		if was.Items.Exists() || is.Items.Exists() {
			s.compare(path+"[]", was.Items, is.Items)
		}
	}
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
			if best == nil || best.breaks() && !trial.breaks() || best.breaks() == trial.breaks() && len(trial.changes) < len(best.changes) {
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

// types reports whether the two have a type in common, so that there is more to compare.
func (s schemas) types(path string, was, is *schema.Merged) (shared bool) {
	all := func(m *schema.Merged) []string {
		if m.Nullable && m.Types != nil {
			return append(slices.Clip(m.Types), "null")
		}
		return m.Types
	}
	// covers reports whether all that is of some types is of others. No type at all is any.
	covers := func(outer, inner []string) bool {
		return len(outer) == 0 || len(inner) > 0 && !slices.ContainsFunc(inner, func(t string) bool {
			return !slices.Contains(outer, t) && (t != "integer" || !slices.Contains(outer, "number"))
		})
	}
	old, fresh := all(was), all(is)
	if len(old) == 0 && (path == "" || was.Properties != nil) { // it could only ever be an object
		old = fresh
	}
	before, after := cmp.Or(set(old), "any"), cmp.Or(set(fresh), "any")
	switch keeps, kept := covers(fresh, old), covers(old, fresh); {
	case keeps && kept:
	case kept:
		s.narrower(path, before, after)
	case keeps && !s.output:
		s.wider(path, before, after)
	default:
		s.add(Breaking, "the type of "+s.name(path)+" has changed", before, after)
		return keeps
	}
	return true
}

func (s schemas) options(path string, was, is []schema.Option) {
	values := func(options []schema.Option) (all []string, has map[string]bool) {
		has = map[string]bool{}
		for _, o := range options {
			written := normal(doc.ParseRaw([]byte(o.JSON)))
			all, has[written] = append(all, written), true
		}
		return all, has
	}
	old, had := values(was)
	fresh, has := values(is)
	before, after := cmp.Or(set(old), "any value"), cmp.Or(set(fresh), "any value")
	switch {
	case before == after:
	case fresh != nil && (old == nil || slices.ContainsFunc(old, func(v string) bool { return !has[v] })):
		s.narrower(path, before, after)
	case fresh == nil || slices.ContainsFunc(fresh, func(v string) bool { return !had[v] }):
		s.wider(path, before, after)
	}
}

// keywords are those that limit a value, each with the way in which its number narrows it; 0 if it has none.
var keywords = []struct {
	name string
	sign float64
}{
	{"minimum", 1}, {"exclusiveMinimum", 1}, {"minLength", 1}, {"minItems", 1}, {"minProperties", 1},
	{"maximum", -1}, {"exclusiveMaximum", -1}, {"maxLength", -1}, {"maxItems", -1}, {"maxProperties", -1},
	{"pattern", 0}, {"format", 0}, {"multipleOf", 0}, {"uniqueItems", 0}, {"additionalProperties", 0},
}

func (s schemas) limits(path string, was, is *schema.Merged) {
	for _, k := range keywords {
		limit := func(m *schema.Merged) string {
			v := m.Keyword(k.name)
			lax := k.name == "additionalProperties" && v.Scalar() != "false" || k.name == "uniqueItems" && !v.True() ||
				v.Scalar() == "0" && k.sign > 0 && !strings.HasSuffix(k.name, "imum")
			if !v.Exists() || lax {
				return ""
			}
			return normal(v)
		}
		old, fresh := limit(was), limit(is)
		if old == fresh {
			continue
		}
		from, _ := strconv.ParseFloat(old, 64)
		to, _ := strconv.ParseFloat(fresh, 64)
		note := s.wider
		if fresh != "" && (old == "" || k.sign == 0 || (to-from)*k.sign > 0) && (k.name != "multipleOf" || old == "" || math.Mod(from, to) != 0) {
			note = s.narrower
		}
		note(path, k.name+" "+cmp.Or(old, "not set"), k.name+" "+cmp.Or(fresh, "not set"))
	}
}

// member is a property of an object, or a parameter.
type member struct {
	schema   jsondoc.Value
	required bool
	field    schema.Field
}

func membersOf(m *schema.Merged) map[string]member {
	all := map[string]member{}
	for name := range m.Required {
		all[name] = member{required: true}
	}
	for _, property := range m.Properties {
		all[property.Name()] = member{schema: property, required: m.Required[property.Name()], field: schema.Field{Description: property.Get("description").Text()}}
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
		c := Change{Level: Added, Item: s.item, What: s.name(below(name)) + " is new", New: fresh.field.Description, Prose: true}
		if fresh.required && !s.output {
			c.Level, c.What = Breaking, c.What+", and required"
		}
		if _, stays := olds[name]; !stays {
			s.changes = append(s.changes, c)
		}
	}
}
