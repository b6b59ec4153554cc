package schema

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// Option is one value of a choice.
type Option struct{ Label, JSON string }

// Merged is what a schema comes to.
type Merged struct {
	Parts      []jsondoc.Value // that describe the value
	Types      []string        // but for null
	Nullable   bool
	Options    []Option
	Default    string
	Properties []jsondoc.Value
	Required   map[string]bool
	Open       bool // it describes members that it does not name
	Items      jsondoc.Value
	Tuple      bool
	Variants   []jsondoc.Value
}

// Keyword returns what the first part that has a keyword says.
func (s *Merged) Keyword(name string) (value jsondoc.Value) {
	for _, part := range s.Parts {
		value = cmp.Or(value, part.Get(name))
	}
	return value
}

// MaxParts is how many parts of one schema, or variants of one union, are read.
const MaxParts = 200

// Merge follows a schema's references, and merges its parts.
func (r *Reader) Merge(part jsondoc.Value) Merged {
	s := Merged{Required: map[string]bool{}}
	var merge func(jsondoc.Value)
	merge = func(part jsondoc.Value) {
		if len(s.Parts) == MaxParts {
			return
		}
		s.Parts = append(s.Parts, part)
		more := s.add(part)
		if part.Has("$ref") {
			more = append(more, r.Resolve(part))
		}
		for _, other := range more {
			merge(other)
		}
	}
	merge(part)
	return s
}

// add takes in what one schema says itself, and returns the others that describe the same value.
func (s *Merged) add(part jsondoc.Value) (more []jsondoc.Value) {
	types := part.Get("type").Strings()
	s.Nullable = s.Nullable || slices.Contains(types, "null") || part.Get("nullable").True()
	if s.Types == nil {
		s.Types = slices.DeleteFunc(types, func(t string) bool { return t == "null" })
	}
	if preset := part.Get("default"); s.Default == "" && preset.Raw() != nil {
		s.Default = optionOf(preset, "").Label
	}
	if s.Options == nil {
		s.addOptions(part)
	}
	named := len(s.Properties)
	for property := range part.Get("properties").Members() {
		same := func(other jsondoc.Value) bool { return other.Named(property.Name()) }
		if !slices.ContainsFunc(s.Properties[:named], same) {
			s.Properties = append(s.Properties, property)
		}
	}
	for _, name := range part.Get("required").Strings() {
		s.Required[name] = true
	}
	s.Items = cmp.Or(s.Items, part.Get("items"))
	s.Tuple = s.Tuple || part.Has("prefixItems") || s.Items.Is(jsondoc.Array)
	rest := part.Get("additionalProperties")
	s.Open = s.Open || rest.True() || rest.Is(jsondoc.Object) || part.Has("patternProperties")
	return append(slices.Collect(part.Get("allOf").Elements()), s.addVariants(part.First("anyOf", "oneOf"))...)
}

func (s *Merged) addOptions(part jsondoc.Value) {
	values, names := slices.Collect(part.Get("enum").Elements()), part.Get("enumNames").Strings()
	if only := part.Get("const"); only.Raw() != nil {
		values = []jsondoc.Value{only}
	}
	for i, v := range values {
		switch {
		case !v.Exists():
			s.Nullable = true
		case len(names) == len(values):
			s.Options = append(s.Options, optionOf(v, names[i]))
		default:
			s.Options = append(s.Options, optionOf(v, ""))
		}
	}
}

// addVariants returns the one variant of a union that only adds null.
func (s *Merged) addVariants(union jsondoc.Value) (only []jsondoc.Value) {
	var variants []jsondoc.Value
	var options []Option
	for v := range union.Elements() {
		if v.Get("type").Text() == "null" {
			s.Nullable = true
			continue
		}
		variants = append(variants, v)
		if v.Has("const") {
			options = append(options, optionOf(v.Get("const"), v.Get("title").Text()))
		}
	}
	switch {
	case options != nil && len(options) == len(variants):
		s.Options = options
	case len(variants) == 1:
		return variants
	case s.Variants == nil:
		s.Variants = variants
	}
	return nil
}

func optionOf(v jsondoc.Value, title string) Option {
	written := Compact(v.Raw())
	return Option{cmp.Or(title, v.Text(), written), written}
}

// Compact returns JSON without its white space.
func Compact(raw []byte) string {
	v := jsontext.Value(raw).Clone()
	_ = v.Compact() // it has been parsed
	return string(v)
}
