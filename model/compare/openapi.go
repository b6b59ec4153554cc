package compare

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/schema"
)

func (c *comparer) servers(n *notes, before, after jsondoc.Value) {
	list := func(root jsondoc.Value) (all []string) {
		add := func(url string) {
			folder := strings.TrimSuffix(url, "/") + "/"
			all = append(all, strings.TrimSuffix(c.plain(folder), "/"))
		}
		for server := range root.Get("servers").Elements() {
			add(server.Get("url").Text())
		}
		if root.Has("host", "basePath") {
			add("https://" + root.Get("host").Text() + root.Get("basePath").Text())
		}
		return all
	}
	was, is := list(before), list(after)
	if slices.ContainsFunc(was, func(url string) bool { return !slices.Contains(is, url) }) {
		n.add(Breaking, "its endpoint has changed", sortedList(was), sortedList(is))
	} else if sortedList(was) != sortedList(is) {
		n.add(Added, "an endpoint is new", sortedList(was), sortedList(is))
	}
}

var pathVariable = regexp.MustCompile(`\{[^}]*\}`)

// operation is one of an OpenAPI description, with the path that it is under.
type operation struct {
	route          string
	path, own, api jsondoc.Value
}

// addOperations lists a description's operations, by all that a client sees of their names.
func (o *offer) addOperations(api jsondoc.Value) {
	for written := range api.Get("paths").Members() {
		path := schema.In(api).Resolve(written)
		o.complete = o.complete && path.Exists()
		for own := range path.Members() {
			if doc.IsHTTPMethod(own.Name()) && len(o.items) < limits.Items {
				name := strings.ToUpper(own.Name()) + " " + written.Name()
				o.items[itemKey{name: pathVariable.ReplaceAllString(name, "{}")}] = held{
					Item:      doc.Item{Name: name, Description: own.First("summary", "description").Text()},
					operation: operation{written.Name(), path, own, api},
				}
			}
		}
	}
}

// holder reads a parameter, a body or an answer.
func holder(v jsondoc.Value) member {
	m := member{
		schema: cmp.Or(v.Get("schema"), v), required: v.Get("required").True(),
		field: schema.Field{Description: v.Get("description").Text()},
	}
	for media := range v.Get("content").Members() {
		if m.schema == v || strings.Contains(media.Name(), "json") {
			m.schema = media.Get("schema")
		}
	}
	return m
}

func (op operation) inputs() map[string]member {
	r, all, variables := schema.In(op.api), map[string]member{}, pathVariable.FindAllString(op.route, -1)
	for _, list := range []jsondoc.Value{op.path, op.own} {
		for written := range list.Get("parameters").Elements() {
			v := r.Resolve(written)
			name := cmp.Or(v.Get("name").Text(), written.Get("$ref").Text())
			if at := slices.Index(variables, "{"+name+"}"); at >= 0 && v.Get("in").Text() == "path" {
				name = "no. " + strconv.Itoa(at+1)
			}
			all[name+" (in "+v.Get("in").Text()+")"] = holder(v)
		}
	}
	if body := op.own.Get("requestBody"); body.Exists() {
		all["(body)"] = holder(cmp.Or(r.Resolve(body), body))
	}
	return all
}

func (op operation) answer() jsondoc.Value {
	written := op.own.Get("responses").First("200", "201", "2XX")
	if answer := cmp.Or(schema.In(op.api).Resolve(written), written); answer.Has("content", "schema", "$ref") {
		return holder(answer).schema
	}
	return jsondoc.Value{}
}

func (op operation) bodyTypes() []string {
	return schema.In(op.api).Resolve(op.own.Get("requestBody")).Get("content").Names()
}

func (c *comparer) operation(n *notes, was, is operation) {
	if was.own.Has("summary") || is.own.Has("summary") {
		n.prose("its longer description", was.own.Get("description").Text(), is.own.Get("description").Text())
	}
	if old, fresh := doc.SignInOf(was.api, was.own), doc.SignInOf(is.api, is.own); unordered(old) != unordered(fresh) {
		n.signIn(old, fresh)
	}
	old, fresh := was.bodyTypes(), is.bodyTypes()
	if fresh != nil && slices.ContainsFunc(old, func(t string) bool { return !slices.Contains(fresh, t) }) {
		n.add(Breaking, "the type of its body has changed", sortedList(old), sortedList(fresh))
	} else if old != nil && len(fresh) > len(old) {
		n.add(Added, "its body has a new type", sortedList(old), sortedList(fresh))
	}
	s := newSchemas(n, was.api, is.api, false)
	s.members("", was.inputs(), is.inputs(), func(path string, old, fresh member) {
		n.prose("the description of "+s.name(path), old.field.Description, fresh.field.Description)
		s.compare(path, old.schema, fresh.schema)
	})
	newSchemas(n, was.api, is.api, true).compare("", was.answer(), is.answer())
	c.rest(n, was.own, is.own, "summary", "description", "parameters", "requestBody", "responses")
	n.newWords(was.own, is.own)
}
