package form

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// Kind is the way in which a field is filled in.
type Kind uint8

// The kinds.
const (
	Free Kind = iota // as JSON, since nothing else fits
	Text
	Number
	Choice // a switch too
	List
	Object
	Union
)

// Option is one value of a choice.
type Option struct{ Label, JSON string }

// shape is what a schema comes to, with its references followed and its parts merged.
type shape struct {
	Kind     Kind
	Options  []Option
	Default  string
	Nullable bool

	types      []string
	properties []jsondoc.Value
	required   map[string]bool
	items      jsondoc.Value
	variants   []jsondoc.Value
	tuple      bool
	open       bool // it describes members that it does not name
}

const maxMerged = 200

func (c *Checker) shapeOf(part jsondoc.Value) shape {
	s, merged := shape{required: map[string]bool{}}, 0
	var merge func(jsondoc.Value)
	merge = func(part jsondoc.Value) {
		merged++
		if merged > maxMerged {
			return
		}
		more := s.add(part)
		if part.Has("$ref") {
			more = append(more, c.reader.Resolve(part))
		}
		for _, other := range more {
			merge(other)
		}
	}
	merge(part)
	s.Kind = s.kind()
	return s
}

// add takes in what one schema says itself, and returns the others that describe the same value.
func (s *shape) add(part jsondoc.Value) (more []jsondoc.Value) {
	types := part.Get("type").Strings()
	s.Nullable = s.Nullable || slices.Contains(types, "null") || part.Get("nullable").True()
	if s.types == nil {
		s.types = slices.DeleteFunc(types, func(t string) bool { return t == "null" })
	}
	if preset := part.Get("default"); s.Default == "" && preset.Raw() != nil {
		s.Default = optionOf(preset, "").Label
	}
	if s.Options == nil {
		s.addOptions(part)
	}
	named := len(s.properties)
	for property := range part.Get("properties").Members() {
		if !slices.ContainsFunc(s.properties[:named], func(other jsondoc.Value) bool { return other.Named(property.Name()) }) {
			s.properties = append(s.properties, property)
		}
	}
	for _, name := range part.Get("required").Strings() {
		s.required[name] = true
	}
	s.items = cmp.Or(s.items, part.Get("items"))
	s.tuple = s.tuple || part.Has("prefixItems") || s.items.Is(jsondoc.Array)
	rest := part.Get("additionalProperties")
	s.open = s.open || rest.True() || rest.Is(jsondoc.Object) || part.Has("patternProperties")
	return append(slices.Collect(part.Get("allOf").Elements()), s.addVariants(part.First("anyOf", "oneOf"))...)
}

func (s *shape) addOptions(part jsondoc.Value) {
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
func (s *shape) addVariants(union jsondoc.Value) (only []jsondoc.Value) {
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
	case s.variants == nil:
		s.variants = variants
	}
	return nil
}

func optionOf(v jsondoc.Value, title string) Option {
	written := compact(v.Raw())
	return Option{cmp.Or(title, v.Text(), written), written}
}

func compact(raw []byte) string {
	v := jsontext.Value(raw).Clone()
	_ = v.Compact() // it has been parsed
	return string(v)
}

func (s *shape) kind() Kind {
	only := strings.Join(s.types, " ")
	switch {
	case s.Options != nil:
		return Choice
	case s.properties != nil && (only == "" || only == "object"):
		return Object
	case s.variants != nil && (only == "" || only == "object") || len(s.types) > 1:
		return Union
	case only == "string":
		return Text
	case only == "integer" || only == "number":
		return Number
	case only == "boolean":
		s.Options = []Option{{"true", "true"}, {"false", "false"}}
		return Choice
	case only == "array" && !s.tuple:
		return List
	}
	return Free
}

// as returns one type of a shape that has several.
func (s shape) as(only string) shape {
	s.types, s.variants = []string{only}, nil
	if only != "object" {
		s.properties = nil
	}
	s.Kind = s.kind()
	return s
}
