package form

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/schema"
)

// Presence is whether a field is sent, and as what.
type Presence uint8

// The presences. An object or a list is also sent if something in it is.
const (
	Unset Presence = iota
	Given          // even if it is empty
	Null
)

// Field is one value of a form.
type Field struct {
	shape
	Name     string
	Required bool
	Depth    int

	Presence Presence
	Typed    string // of a text, a number or JSON
	Chosen   int    // an option, or a variant
	Folded   bool

	checker *Checker
	schema  jsondoc.Value
	parent  *Field
	inner   []*Field // members, items or variants; made when first needed, since a schema may hold itself
}

// openDepth is how deep fields are shown before they are asked for.
const openDepth = 3

func (f *Field) add(name string, part jsondoc.Value, s shape) *Field {
	inner := &Field{shape: s, Name: name, Depth: f.Depth + 1, checker: f.checker, schema: part, parent: f}
	if f.Kind == Union {
		inner.Depth = f.Depth
	}
	holds := s.Kind == Object || s.Kind == List
	inner.Folded = holds && f.Kind != Union && (inner.Depth >= openDepth || inner.Depth > 0 && len(s.Properties) > 12)
	f.inner = append(f.inner, inner)
	return inner
}

func (f *Field) addItem() *Field {
	return f.add(fmt.Sprintf("[%d]", len(f.inner)), f.Items, f.checker.shapeOf(f.Items))
}

// unfold returns the inner fields. A list always ends in an item that is not sent, to type the next one into.
func (f *Field) unfold() []*Field {
	switch {
	case f.Kind == List:
		if f.inner == nil || f.inner[len(f.inner)-1].Sent() {
			f.addItem()
		}
	case f.inner != nil:
	case f.Kind == Object:
		for _, property := range f.Properties {
			f.add(property.Name(), property, f.checker.shapeOf(property)).Required = f.Merged.Required[property.Name()]
		}
	case f.Kind == Union && len(f.Types) > 1:
		for _, only := range f.Types[:min(len(f.Types), schema.MaxParts)] {
			f.add(only, f.schema, f.as(only))
		}
	case f.Kind == Union:
		for _, variant := range f.Variants[:min(len(f.Variants), schema.MaxParts)] {
			s := f.checker.shapeOf(variant)
			if s.Kind == Union {
				s.Kind = Free
			}
			f.add(variantName(f.checker, variant, s), variant, s)
		}
	}
	return f.inner
}

// variantName is a variant's title, or else the constant that tells it from the others, or else its type.
func variantName(c *Checker, variant jsondoc.Value, s shape) string {
	name := c.reader.Resolve(variant).Get("title").Text()
	for _, property := range s.Properties {
		name = cmp.Or(name, property.Get("const").Scalar())
	}
	if name == "" && variant.Has("$ref") {
		return path.Base(variant.Get("$ref").Text())
	}
	if name == "" && s.Kind == Object {
		return "with " + s.Properties[0].Name()
	}
	return cmp.Or(name, strings.Join(s.Types, " or "), "other")
}

// Variant returns the variant of a union that is chosen.
func (f *Field) Variant() *Field { return f.unfold()[f.Chosen] }

// IsItem reports whether the field is an item of a list.
func (f *Field) IsItem() bool { return f.parent != nil && f.parent.Kind == List }

// IsVariant reports whether the field is the value of a union.
func (f *Field) IsVariant() bool { return f.parent != nil && f.parent.Kind == Union }

// IsFixed reports whether the field has to be there, and has only one value.
func (f *Field) IsFixed() bool { return f.Required && len(f.Options) == 1 }

// IsNeeded reports whether the field is required in something that is sent.
func (f *Field) IsNeeded() bool {
	p := f.parent
	return f.Required && (p.parent == nil || p.Sent() || p.IsNeeded() || p.IsVariant() && p.parent.IsNeeded())
}

// IsTyped reports whether the field takes letters.
func (f *Field) IsTyped() bool { return f.Kind == Text || f.Kind == Number || f.Kind == Free }

// Words describes the field as its schema does.
func (f *Field) Words() schema.Field { return schema.In(f.checker.root).Field(f.Name, f.schema) }

// Sent reports whether the field is part of the JSON.
func (f *Field) Sent() bool {
	if f.Presence != Unset || f.inner == nil {
		return f.Presence != Unset
	}
	if f.Kind == Union {
		return f.inner[f.Chosen].Sent()
	}
	return slices.ContainsFunc(f.inner, (*Field).Sent)
}

// Type sets a field's letters. Without any, it is not sent.
func (f *Field) Type(typed string) {
	f.Typed, f.Presence = typed, Unset
	if typed != "" {
		f.Presence = Given
	}
}

// Turn goes to the next or previous option, through "not sent"; or to another variant; or folds and unfolds.
func (f *Field) Turn(step int) {
	switch f.Kind {
	case Choice:
		at, count := 0, len(f.Options)+1
		if f.Presence == Given {
			at = f.Chosen + 1
		}
		at = (at + step + count) % count
		f.Chosen, f.Presence = max(0, at-1), Presence(min(at, 1))
	case Union:
		count := len(f.unfold())
		f.Chosen, f.Presence = (f.Chosen+step+count)%count, Unset
		for _, member := range f.Variant().unfold() {
			if member.IsFixed() { // to pick the variant is to pick the constant that names it
				member.Presence = Given
			}
		}
	case Object, List:
		f.Folded = step < 0
	}
}

// Seek picks the next option that starts with some letters.
func (f *Field) Seek(letters string) {
	from := 0
	if f.Presence == Given {
		from = f.Chosen + 1
	}
	for i := range f.Options {
		at := (from + i) % len(f.Options)
		if strings.HasPrefix(strings.ToLower(f.Options[at].Label), strings.ToLower(letters)) {
			f.Chosen, f.Presence = at, Given
			return
		}
	}
}

// Clear empties the field. Pressed again, it goes round "not sent", empty and null, as far as the field can be those.
func (f *Field) Clear() {
	blank := f.Typed == "" && !slices.ContainsFunc(f.inner, (*Field).Sent)
	canBeEmpty := f.Kind == Text || f.Kind == List || f.Kind == Object
	next := Unset
	switch {
	case !blank || f.Presence == Null || f.Presence == Given && !canBeEmpty:
	case f.Presence == Unset && canBeEmpty:
		next = Given
	case f.Nullable:
		next = Null
	}
	f.Typed, f.Presence, f.inner = "", next, nil
}

// append writes the field's value. What is typed is written as it stands, sound or not.
func (f *Field) append(out []byte) []byte {
	switch {
	case f.Presence == Null:
		return append(out, "null"...)
	case f.Kind == Text:
		return append(out, jsondoc.Quote(f.Typed)...)
	case f.IsTyped():
		return append(out, strings.TrimSpace(f.Typed)...)
	case f.Kind == Choice:
		return append(out, f.Options[f.Chosen].JSON...)
	case f.Kind == Union:
		return f.Variant().append(out)
	}
	brackets := map[Kind]string{Object: "{}", List: "[]"}[f.Kind]
	out = append(out, brackets[0])
	start := len(out)
	for _, inner := range f.inner {
		if !inner.Sent() {
			continue
		}
		if len(out) > start {
			out = append(out, ',')
		}
		if f.Kind == Object {
			out = append(append(out, jsondoc.Quote(inner.Name)...), ':')
		}
		out = inner.append(out)
	}
	return append(out, brackets[1])
}

// load fills the field in, and reports whether it can hold the value.
func (f *Field) load(v jsondoc.Value) bool {
	f.Typed, f.Presence, f.inner = "", Given, nil
	switch {
	case !v.Exists():
		f.Presence = Null
	case f.Kind == Text:
		f.Typed = v.Text()
		return v.Is(jsondoc.String)
	case f.IsTyped():
		f.Typed = schema.Compact(v.Raw())
	case f.Kind == Choice:
		written := schema.Compact(v.Raw())
		at := slices.IndexFunc(f.Options, func(o schema.Option) bool { return o.JSON == written })
		f.Chosen = max(0, at)
		return at >= 0
	case f.Kind == Union:
		return f.loadVariant(v)
	default:
		return f.loadInner(v)
	}
	return true
}

func (f *Field) loadInner(v jsondoc.Value) bool {
	if f.Kind == List && !v.Is(jsondoc.Array) || f.Kind == Object && !v.Is(jsondoc.Object) {
		return false
	}
	if !v.Empty() {
		f.Presence, f.Folded = Unset, false
	}
	for element := range v.Elements() {
		if !f.addItem().load(element) {
			return false
		}
	}
	for member := range v.Members() {
		at := slices.IndexFunc(f.unfold(), func(inner *Field) bool { return member.Named(inner.Name) })
		if at < 0 || f.inner[at].Sent() || !f.inner[at].load(member) {
			return false
		}
	}
	return true
}

func (f *Field) loadVariant(v jsondoc.Value) bool {
	f.Presence = Unset
	for i, variant := range f.unfold() {
		if f.checker.check(variant.schema, v.Raw()).Misfit == "" && variant.takes(v) {
			f.Chosen = i
			return variant.load(v)
		}
	}
	return false
}

// takes reports whether a value is of one of a shape's types.
func (s *shape) takes(v jsondoc.Value) bool {
	kinds := map[string]jsondoc.Kind{
		"string": jsondoc.String, "number": jsondoc.Number, "integer": jsondoc.Number,
		"boolean": jsondoc.Bool, "array": jsondoc.Array, "object": jsondoc.Object,
	}
	return len(s.Types) == 0 || slices.ContainsFunc(s.Types, func(name string) bool { return v.Is(kinds[name]) })
}
