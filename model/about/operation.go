package about

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/schema"
)

// operation adds an operation's parameters and answers, and returns it.
func (d *Describer) operation(t *Thing, api *doc.Content) jsondoc.Value {
	if d.parsed != api {
		d.parsed, d.root = api, api.Tree()
	}
	method, route, _ := strings.Cut(t.Name, " ")
	path, r := d.root.Get("paths").Get(route), schema.In(d.root)
	operation := path.Get(strings.ToLower(method))
	t.Definition = asServed(operation.Raw())
	if more := operation.Get("description").Text(); more != t.Description {
		t.Markdown = more
	}
	if operation.Get("deprecated").True() {
		t.Traits = append(t.Traits, "deprecated")
	}
	// field reads a parameter, a body or an answer, each of which keeps its schema in a place of its own.
	field := func(name string, v jsondoc.Value) schema.Field {
		value, where := cmp.Or(v.Get("schema"), v), v.Get("in").Text()
		for media := range v.Get("content").Members() {
			value, where = media.Get("schema"), media.Name()
			break
		}
		f := r.Field(name, value)
		if value == v && !v.Has("type") {
			f.Type = ""
		}
		f.Required, f.Description = v.Get("required").True(), cmp.Or(v.Get("description").Text(), f.Description)
		if where != "" {
			f.Limits = strings.TrimSuffix("in "+where+", "+f.Limits, ", ")
		}
		return f
	}
	for _, holder := range []jsondoc.Value{path, operation} {
		for written := range holder.Get("parameters").Elements() {
			v := r.Resolve(written)
			f := field(cmp.Or(v.Get("name").Text(), written.Get("$ref").Text()), v)
			if holder == operation { // its own takes the place of the path's
				t.Parameters = slices.DeleteFunc(t.Parameters, func(shared schema.Field) bool {
					return shared.Name == f.Name
				})
			}
			if len(t.Parameters) == limits.Items {
				break
			}
			t.Parameters = append(t.Parameters, f)
		}
	}
	if body := operation.Get("requestBody"); body.Exists() {
		t.Parameters = append(t.Parameters, field("(body)", r.Resolve(body)))
	}
	for answer := range operation.Get("responses").Members() {
		t.Returns = append(t.Returns, field(answer.Name(), r.Resolve(answer)))
	}
	return operation
}
