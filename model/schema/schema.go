// Package schema puts a JSON Schema into words, in its own order.
// It follows references within the document, and fetches none.
package schema

import (
	"cmp"
	"fmt"
	"iter"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/text"
)

// Field is a parameter, or a part of one.
type Field struct {
	Name        string  `json:"name"`
	Required    bool    `json:"required,omitzero"`
	Type        string  `json:"type,omitzero"`   // such as "list of string", or the choices
	Limits      string  `json:"limits,omitzero"` // its range, format and default
	Description string  `json:"description,omitzero"`
	Fields      []Field `json:"fields,omitzero"`
}

// References can make a small schema unfold without end.
const (
	maxDepth   = 12
	maxSteps   = 4000
	maxChoices = 200
	maxWords   = 4000 // bytes of one text
)

// Reader reads the schemas of one tool or operation.
type Reader struct {
	root  jsondoc.Value   // to which references are relative
	open  []jsondoc.Value // the schemas that are being read, outermost first
	steps int
}

// In returns a reader for the schemas within a document.
func In(root jsondoc.Value) *Reader { return &Reader{root: root} }

// Is reports whether a tool's input is a JSON Schema.
func Is(v jsondoc.Value) bool {
	typed := v.Get("type").Text() == "object" || v.Has("type") && strings.HasSuffix(v.Name(), "chema")
	return typed || v.Get("properties").Is(jsondoc.Object) || v.Has("$schema", "$ref", "anyOf", "oneOf", "allOf")
}

// Parameters reads a tool's input, be that a schema or a list or map of someone's own making.
func Parameters(v jsondoc.Value) (fields []Field) {
	r := In(v)
	if Is(v) {
		return r.Fields(v)
	}
	for _, all := range []iter.Seq[jsondoc.Value]{v.Members(), v.Elements()} {
		for parameter := range all {
			name, words := parameter.Name(), parameter.Text()
			if v.Is(jsondoc.Array) {
				name, words = cmp.Or(parameter.Get("name").Text(), words), ""
			}
			f := r.Field(name, parameter)
			if parameter.Is(jsondoc.String) || f.Type == anyValue {
				f.Type, f.Description = "", cmp.Or(words, f.Description)
			}
			f.Required = parameter.Get("required").True()
			fields = append(fields, f)
			if r.steps > maxSteps {
				break
			}
		}
	}
	return fields
}

// Fields returns the members of an object, and anything else as one field.
func (r *Reader) Fields(schema jsondoc.Value) []Field {
	f := r.Field("(the value)", schema)
	if !schema.Exists() || f.Type == "object" {
		return f.Fields
	}
	return []Field{f}
}

const anyValue = "any value"

// Field reads one schema.
func (r *Reader) Field(name string, schema jsondoc.Value) Field {
	f := Field{Name: text.Clip(name, 200), Description: text.Clip(schema.Get("description").Text(), maxWords)}
	r.steps++
	switch {
	case r.steps > maxSteps || len(r.open) > 2*maxDepth:
		f.Type = "…"
		return f
	case string(schema.Raw()) == "false":
		f.Type = "not allowed"
		return f
	}
	r.open = append(r.open, schema)
	defer func() { r.open = r.open[:len(r.open)-1] }()

	f.Type, f.Limits = typeOf(schema), limitsOf(schema)
	if schema.Has("$ref") {
		f.merge(r.referred(schema))
	}
	for part := range schema.Get("allOf").Elements() {
		f.merge(r.Field("", part))
		if r.steps > maxSteps {
			break
		}
	}
	if not := schema.Get("not"); not.Exists() {
		f.Limits = joined(f.Limits, "not "+literal(not))
	}
	r.addMembers(&f, schema)
	r.addItems(&f, schema)
	r.addAlternatives(&f, schema.First("anyOf", "oneOf"))
	f.Type = text.Clip(cmp.Or(f.Type, anyValue), maxWords)
	return f
}

// merge adds what another schema says of the same value.
func (f *Field) merge(other Field) {
	if other.Type != anyValue {
		f.Type = cmp.Or(f.Type, other.Type)
	}
	f.Description = cmp.Or(f.Description, other.Description)
	f.Limits = joined(other.Limits, f.Limits)
	f.Fields = append(f.Fields, other.Fields...)
}

func joined(parts ...string) string {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return text.Clip(strings.Join(parts, ", "), maxWords)
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// Resolve returns what a value refers to within the document, or else the value itself. What is not there is absent.
func (r *Reader) Resolve(v jsondoc.Value) jsondoc.Value {
	if !v.Has("$ref") {
		return v
	}
	pointer, local := strings.CutPrefix(v.Get("$ref").Text(), "#")
	pointer, err := url.PathUnescape(pointer)
	if !local || err != nil || pointer != "" && pointer[0] != '/' {
		return jsondoc.Value{}
	}
	at := r.root
	for _, step := range strings.Split(pointer, "/")[1:] {
		next := at.Get(pointerEscapes.Replace(step))
		for element := range at.Elements() {
			if strconv.Itoa(element.Index()) == step {
				next = element
			}
		}
		at = next
	}
	return at
}

func (r *Reader) referred(schema jsondoc.Value) Field {
	reference := schema.Get("$ref").Text()
	switch target := r.Resolve(schema); {
	case !target.Exists():
		return Field{Type: "see " + reference}
	case target == r.root:
		return Field{Type: "the whole, again"}
	case slices.Contains(r.open, target):
		return Field{Type: path.Base(reference) + ", again"}
	default:
		return r.Field("", target)
	}
}

func (r *Reader) addMembers(f *Field, schema jsondoc.Value) {
	for property := range schema.Get("properties").Members() {
		f.Type = cmp.Or(f.Type, "object")
		f.Fields = append(f.Fields, r.Field(property.Name(), property))
		if r.steps > maxSteps {
			break
		}
	}
	required := map[string]bool{}
	for _, name := range schema.Get("required").Strings() {
		required[name] = true
	}
	for i := range f.Fields {
		f.Fields[i].Required = f.Fields[i].Required || required[f.Fields[i].Name]
		delete(required, f.Fields[i].Name)
	}
	for _, name := range schema.Get("required").Strings() {
		if required[name] && schema.Has("properties") && r.steps <= maxSteps { // and has no schema
			f.Fields = append(f.Fields, r.Field(name, jsondoc.Value{}))
			f.Fields[len(f.Fields)-1].Required = true
		}
	}
	if rest := schema.Get("additionalProperties"); rest.Is(jsondoc.Object) && !rest.Empty() {
		f.Fields = append(f.Fields, r.Field("(any other)", rest))
	}
}

func (r *Reader) addItems(f *Field, schema jsondoc.Value) {
	for element := range schema.First("prefixItems", "items").Elements() {
		f.Fields = append(f.Fields, r.Field(fmt.Sprintf("[%d]", element.Index()), element))
		if r.steps > maxSteps {
			break
		}
	}
	items := schema.Get("items")
	if !items.Is(jsondoc.Object) {
		return
	}
	each := r.Field("", items)
	if strings.Contains(each.Type, " or ") || strings.Contains(each.Type, " | ") {
		each.Type = "(" + each.Type + ")"
	}
	f.Type = strings.Replace(cmp.Or(f.Type, "list"), "list", "list of "+each.Type, 1)
	if each.Limits != "" {
		f.Limits = joined(f.Limits, "each "+each.Limits)
	}
	f.Description, f.Fields = cmp.Or(f.Description, each.Description), append(f.Fields, each.Fields...)
}

// addAlternatives names a union in a phrase, and spells its members out if more than one has more to say.
func (r *Reader) addAlternatives(f *Field, union jsondoc.Value) {
	var all, detailed []Field
	var types []string
	for option := range union.Elements() {
		read := r.Field(cmp.Or(option.Get("title").Text(), []string{"(either)", "(or)"}[min(1, len(all))]), option)
		if needs := option.Get("required").Strings(); read.Type == anyValue && needs != nil {
			read.Type = "with " + text.Clip(text.List(needs), maxWords)
		}
		all = append(all, read)
		if !slices.Contains(types, read.Type) {
			types = append(types, read.Type)
		}
		if read.Fields != nil || read.Limits != "" || read.Description != "" || option.Has("title") || f.Fields != nil {
			detailed = append(detailed, read)
		}
		if r.steps > maxSteps {
			break
		}
	}
	if f.Fields == nil && all != nil {
		f.Type = strings.Join(types, " or ")
	}
	optional := len(all) == 1 || len(all) == 2 && slices.Contains(types, "null")
	if optional && len(detailed) == 1 && f.Fields == nil {
		f.merge(detailed[0])
	} else if detailed != nil {
		f.Fields = append(f.Fields, all...)
	}
}
