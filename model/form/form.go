// Package form turns what a person types into the JSON that a schema asks for, and into nothing else.
package form

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/text"
)

// Form is the arguments of one call.
type Form struct{ root *Field }

// New returns the empty form for a schema.
func New(schema []byte) *Form { return newForm(NewChecker(schema)) }

func newForm(c *Checker) *Form {
	root := &Field{shape: c.shapeOf(c.root), Depth: -1, checker: c, schema: c.root}
	if root.Kind == Free && !root.Open && len(root.Merged.Required) == 0 &&
		slices.Equal(root.Types, []string{"object"}) {
		root.Kind = Object // a tool without parameters
	}
	if root.Kind == Union {
		root.Name, root.Depth = "(one of)", 0
	}
	return &Form{root}
}

// Fits reports whether the schema makes a form at all.
func (f *Form) Fits() bool { return f.root.Kind == Object || f.root.Kind == Union }

// maxRows is more than anyone fills in. References can make a small schema unfold into far more.
const maxRows = 5000

// Rows returns the fields that show, in order.
func (f *Form) Rows() (rows []*Field) {
	var add func(*Field)
	add = func(field *Field) {
		if len(rows) == maxRows {
			return
		}
		if field.Kind != Object || field != f.root && !field.IsVariant() {
			rows = append(rows, field)
		}
		switch {
		case field.Presence == Null || field.Folded:
		case field.Kind == Union:
			add(field.Variant())
		default:
			for _, inner := range field.unfold() {
				add(inner)
			}
		}
	}
	if f.Fits() {
		add(f.root)
	}
	return rows
}

// JSON returns what the form sends.
func (f *Form) JSON() []byte {
	if !f.root.Sent() {
		return []byte("{}")
	}
	return f.root.append(nil)
}

// With returns the form filled in with a value, or nil if it cannot hold that exactly.
func (f *Form) With(value []byte) *Form {
	tree, syntax := jsondoc.Parse(value)
	filled := newForm(f.root.checker)
	if syntax != nil || !f.Fits() || !tree.Root().Is(jsondoc.Object) ||
		!tree.Root().Empty() && !filled.root.load(tree.Root()) {
		return nil
	}
	return filled
}

// Check checks any value against the form's schema.
func (f *Form) Check(value []byte) Verdict { return f.root.checker.Check(value) }

// Problem is why a form cannot be sent.
type Problem struct {
	Field   *Field // nil if it is about the whole
	Missing bool
	Words   string
}

func (p Problem) Error() string {
	var trail []string
	for f := p.Field; f != nil && f.parent != nil; f = f.parent {
		if !f.IsVariant() {
			trail = slices.Insert(trail, 0, f.Name)
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(strings.Join(trail, "."), ".[", "[") + " " + p.Words)
}

// Problems returns what keeps the form from being sent, in the order of its rows.
func (f *Form) Problems() []Problem {
	if !f.Fits() {
		return nil
	}
	whole := f.Check(f.JSON())
	problems := f.root.problems(!whole.Checked || whole.Misfit != "")
	switch {
	case problems != nil:
	case whole.Misfit != "":
		return []Problem{{Words: "The arguments do not fit the schema: " + whole.Misfit}}
	case !jsontext.Value(f.JSON()).IsValid():
		return []Problem{{Words: "The arguments are no sound JSON"}}
	}
	return problems
}

// problems blames the innermost fields. Only if the whole is in doubt is each checked against its own schema.
func (f *Field) problems(inDoubt bool) (all []Problem) {
	switch {
	case f.parent == nil:
	case !f.Sent() && f.Required:
		return []Problem{{f, true, "is required"}}
	case !f.Sent():
		return nil
	}
	switch {
	case f.Presence == Null:
	case f.Kind == Union:
		all = f.Variant().problems(inDoubt)
	case f.Kind == Number && !doc.ParseRaw([]byte(f.Typed)).Is(jsondoc.Number),
		f.IsTyped() && !jsontext.Value(f.append(nil)).IsValid():
		return []Problem{{Field: f, Words: "must be " + f.wanted()}}
	default:
		for _, inner := range f.unfold() {
			all = append(all, inner.problems(inDoubt)...)
		}
	}
	if all != nil || !inDoubt || f.parent == nil {
		return all
	}
	if misfit := f.checker.check(f.schema, f.append(nil)).Misfit; misfit != "" {
		return []Problem{{Field: f, Words: f.refusal(misfit)}}
	}
	return nil
}

// wanted says what the schema asks of a field.
func (f *Field) wanted() string {
	words := f.Words()
	switch only := strings.Join(f.Types, " "); {
	case only == "boolean":
		return "true or false"
	case f.Kind == Choice:
		return "one of " + words.Type
	case f.Kind == Free && only == "object":
		return `an object in JSON, as in {"name": 1}`
	case f.Kind == Free && only == "array":
		return `a list in JSON, as in [1, "two"]`
	case f.Kind == Free:
		return "JSON, with a text in quotes"
	case f.Kind == Union && len(f.Types) < 2:
		var names []string
		for _, variant := range f.unfold() {
			names = append(names, variant.Name)
		}
		return "a sound one of these: " + text.List(names)
	}
	article := "a "
	if strings.ContainsAny(words.Type[:1], "aeiou") {
		article = "an "
	}
	limits, _, _ := strings.Cut(", "+words.Limits, ", default ")
	return strings.TrimSuffix(article+words.Type+limits, ", ")
}

func (f *Field) refusal(misfit string) string {
	if misfit != "" && (f.Kind == Object || f.Kind == Free) {
		return "does not fit: " + misfit
	}
	return "must be " + f.wanted()
}
