package compare

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/schema"
)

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
	if len(old) == 0 && (path == "" || was.Properties != nil || was.Options != nil) ||
		len(fresh) == 0 && is.Options != nil {
		// its type goes without saying
		old = fresh
	}
	before, after := cmp.Or(sortedList(old), "any"), cmp.Or(sortedList(fresh), "any")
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
			written := normalized(doc.ParseRaw([]byte(o.JSON)))
			all, has[written] = append(all, written), true
		}
		return all, has
	}
	old, had := values(was)
	fresh, has := values(is)
	before, after := cmp.Or(sortedList(old), "any value"), cmp.Or(sortedList(fresh), "any value")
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
	{"not", 0}, {"if", 0}, {"then", 0}, {"else", 0}, {"prefixItems", 0}, {"contains", 0}, {"propertyNames", 0},
	{"patternProperties", 0}, {"dependentRequired", 0}, {"dependentSchemas", 0}, {"dependencies", 0},
	{"unevaluatedProperties", 0},
}

func (s schemas) limits(path string, was, is *schema.Merged) {
	for _, k := range keywords {
		limit := func(m *schema.Merged) string {
			v := m.Keyword(k.name)
			if bound, whole := wholeBound(m, k.name); whole {
				return bound
			}
			lax := k.name == "additionalProperties" && v.Scalar() != "false" || k.name == "uniqueItems" && !v.True() ||
				v.Scalar() == "0" && k.sign > 0 && !strings.HasSuffix(k.name, "imum")
			if !v.Exists() || lax {
				return ""
			}
			return normalized(v, "description", "title")
		}
		old, fresh := limit(was), limit(is)
		if old == fresh {
			continue
		}
		from, _ := strconv.ParseFloat(old, 64)
		to, _ := strconv.ParseFloat(fresh, 64)
		tighter := k.sign == 0 || (to-from)*k.sign > 0
		if k.name == "multipleOf" {
			tighter = math.Mod(from, to) != 0
		}
		s.resized(fresh != "" && (old == "" || tighter), path, k.name+" "+cmp.Or(old, "not set"),
			k.name+" "+cmp.Or(fresh, "not set"))
	}
}

// wholeBound spells an integer's exclusive bound as the inclusive one that it is.
func wholeBound(m *schema.Merged, keyword string) (bound string, whole bool) {
	for inclusive, step := range map[string]float64{"minimum": 1, "maximum": -1} {
		exclusive := "exclusiveM" + inclusive[1:]
		limit, err := strconv.ParseFloat(m.Keyword(exclusive).Scalar(), 64)
		if err != nil || !slices.Equal(m.Types, []string{"integer"}) || m.Keyword(inclusive).Exists() ||
			limit != math.Trunc(limit) {
			continue
		}
		if keyword == inclusive {
			return strconv.FormatFloat(limit+step, 'g', -1, 64), true
		}
		whole = whole || keyword == exclusive
	}
	return "", whole
}
