package compare

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/schema"
)

// offer is the tools, skills or operations of one side.
type offer struct {
	node     *model.Node
	items    map[itemKey]held
	complete bool // what it lacks is not there
	root     jsondoc.Value
}

type itemKey struct {
	sort doc.Sort
	name string
}

type held struct {
	doc.Item
	linked *model.Document
}

// offerOf returns what the running server lists if live is set, and else what the document does.
func offerOf(n *model.Node, live bool) offer {
	o := offer{node: n, items: map[itemKey]held{}, complete: !isServer(n) || n.Content.ListsItems}
	listed := n.Content.Items
	if probe := n.LiveServer(); live && probe != nil {
		listed = slices.Concat(probe.Server.Items, probe.Server.Others())
		o.complete = !slices.ContainsFunc(probe.Steps, func(s *model.Step) bool {
			return s.Stage == model.List && s.Reply.Form != model.Succeeded && s.Reply.Code != model.MethodNotFound
		}) && slices.ContainsFunc(n.Probed, func(e model.EndpointView) bool { return healthOf(e) == open })
	}
	for i, item := range listed {
		key := itemKey{item.Sort, item.Name}
		if item.Sort == doc.Resource || item.Sort == doc.Template {
			key.name = cmp.Or(doc.ParseRaw(item.Raw).First("uri", "uriTemplate").Text(), item.Name)
		}
		o.items[key] = held{item, n.LinkedBy(i)}
	}
	return o
}

func signedIn(n *model.Node) bool {
	return n.LiveServer() != nil && n.LiveServer().Steps[0].Credentials
}

func items(before, after *model.Node) (changes []Change) {
	live := before.LiveServer() != nil && after.LiveServer() != nil
	if !live && before.Linked == nil && before.Content.Raw != nil && bytes.Equal(before.Content.Raw, after.Content.Raw) {
		return nil
	}
	was, is := offerOf(before, live), offerOf(after, live)
	// Someone who is signed in may see more.
	was.complete, is.complete = was.complete && (!live || signedIn(before) || !signedIn(after)), is.complete && (!live || signedIn(after) || !signedIn(before))
	if before.Kind == doc.KindOpenAPI {
		was.root, is.root = before.Content.Tree(), after.Content.Tree()
	}
	noun := func(key itemKey) string {
		if key.sort != doc.Tool {
			return key.sort.String()
		}
		return before.Kind.ItemNoun()
	}
	for key, old := range was.items {
		n := &notes{item: key.name}
		switch fresh, stays := is.items[key]; {
		case stays:
			item(n, was, is, old, fresh)
		case is.complete:
			n.add(Breaking, "the "+noun(key)+" is gone", "", "")
		default:
			n.add(Unknown, "the "+noun(key)+" may still be there: the new side has no whole list", "", "")
		}
		changes = append(changes, n.changes...)
	}
	for key, fresh := range is.items {
		c := Change{Level: Added, Item: key.name, What: "the " + noun(key) + " is new", New: fresh.Description, Prose: true}
		if !was.complete {
			c.Level, c.What = Unknown, "the "+noun(key)+" may have been there before: the old side has no whole list"
		}
		if _, stays := was.items[key]; !stays {
			changes = append(changes, c)
		}
	}
	return changes
}

func item(n *notes, was, is offer, old, fresh held) {
	n.prose("its description", old.Description, fresh.Description)
	before, after := doc.ParseRaw(old.Raw), doc.ParseRaw(fresh.Raw)
	switch {
	case was.node.Kind == doc.KindOpenAPI:
		operation(n, was.root, is.root, old.Name)
		return
	case old.Link != nil:
		linked(n, old.linked, fresh.linked)
		return
	case bytes.Equal(old.Raw, fresh.Raw):
		return
	}
	title := func(v jsondoc.Value) string {
		return cmp.Or(v.Get("title").Text(), v.Get("annotations").Get("title").Text())
	}
	effects := []string{doc.Unstated: "not stated", doc.ReadOnly: "read-only", doc.Destructive: "destructive"}
	n.value(Changed, "its title", title(before), title(after))
	n.value(Changed, "its effect", effects[old.Effect], effects[fresh.Effect])
	parameters(n, doc.InputSchema(before), doc.InputSchema(after))
	if output := []string{"outputSchema", "output_schema"}; before.Has(output...) && after.Has(output...) {
		a, b := before.First(output...), after.First(output...)
		newSchemas(n, a, b, true).compare("", a, b)
	}
	if n.changes == nil && was.node.Kind == is.node.Kind { // a model reads all of it
		n.prose("its definition", normal(before), normal(after))
	}
}

// linked compares the skill that an item of an index stands for.
func linked(n *notes, before, after *model.Document) {
	switch {
	case before == nil || after == nil || before.OK() == after.OK() && !before.OK():
	case before.OK() && after.OK():
		if was, is := before.Read(doc.KindSkill), after.Read(doc.KindSkill); was != nil && is != nil {
			n.prose("its text", was.Markdown(), is.Markdown())
			n.prose("its file's description", was.Description, is.Description)
		}
	case after.Absent():
		n.add(Breaking, "the skill is newly dead", "ok", strconv.Itoa(after.Status))
	case before.Absent():
		n.add(Added, "the skill is no longer dead", strconv.Itoa(before.Status), "ok")
	default:
		n.add(Unknown, "the skill could be seen on one side only", "", "")
	}
}

// normal spells JSON so that neither its layout nor any order in it shows.
func normal(v jsondoc.Value) string {
	var parts []string
	for member := range v.Members() {
		parts = append(parts, jsondoc.Quote(member.Name())+": "+normal(member))
	}
	for element := range v.Elements() {
		parts = append(parts, normal(element))
	}
	slices.Sort(parts)
	switch {
	case v.Is(jsondoc.Object):
		return "{ " + strings.Join(parts, " , ") + " }"
	case v.Is(jsondoc.Array):
		return "[ " + strings.Join(parts, " , ") + " ]"
	case v.Is(jsondoc.String):
		return jsondoc.Quote(v.Text())
	}
	if number, err := strconv.ParseFloat(v.Scalar(), 64); err == nil {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return string(v.Raw())
}

// parameters compares a tool's input, be that a schema or a list of someone's own making.
func parameters(n *notes, before, after jsondoc.Value) {
	if schema.Is(before) && schema.Is(after) {
		newSchemas(n, before, after, false).compare("", before, after)
		return
	}
	if before.Exists() != after.Exists() && before.Name() != "arguments" && after.Name() != "arguments" {
		n.add(Unknown, "its parameters are described on one side only", "", "")
		return
	}
	olds, news := map[string]member{}, map[string]member{}
	for _, f := range schema.Parameters(before) {
		olds[f.Name] = member{required: f.Required, field: f}
	}
	for _, f := range schema.Parameters(after) {
		news[f.Name] = member{required: f.Required, field: f}
	}
	s := newSchemas(n, before, after, false)
	s.members("", olds, news, func(path string, old, fresh member) {
		n.prose("the description of "+s.name(path), old.field.Description, fresh.field.Description)
		n.value(Breaking, "the type of "+s.name(path), old.field.Type, fresh.field.Type)
	})
}

// operation compares an operation of two OpenAPI descriptions.
func operation(n *notes, before, after jsondoc.Value, name string) {
	method, route, _ := strings.Cut(name, " ")
	read := func(root jsondoc.Value) (op, answer jsondoc.Value, inputs map[string]member) {
		path, r := root.Get("paths").Get(route), schema.In(root)
		op, inputs = path.Get(strings.ToLower(method)), map[string]member{}
		held := func(v jsondoc.Value) member {
			m := member{schema: cmp.Or(v.Get("schema"), v), required: v.Get("required").True(), field: schema.Field{Description: v.Get("description").Text()}}
			for media := range v.Get("content").Members() {
				if m.schema == v || strings.Contains(media.Name(), "json") {
					m.schema = media.Get("schema")
				}
			}
			return m
		}
		for _, holder := range []jsondoc.Value{path, op} {
			for written := range holder.Get("parameters").Elements() {
				v := r.Resolve(written)
				inputs[v.Get("name").Text()+" (in "+v.Get("in").Text()+")"] = held(v)
			}
		}
		if body := op.Get("requestBody"); body.Exists() {
			inputs["(body)"] = held(r.Resolve(body))
		}
		return op, held(r.Resolve(op.Get("responses").First("200", "201", "2XX"))).schema, inputs
	}
	was, oldAnswer, olds := read(before)
	is, newAnswer, news := read(after)
	if was.Has("summary") || is.Has("summary") {
		n.prose("its longer description", was.Get("description").Text(), is.Get("description").Text())
	}
	if old, fresh := doc.SignInOf(before, was), doc.SignInOf(after, is); unordered(old) != unordered(fresh) {
		n.add(Breaking, "its sign-in has changed", cmp.Or(old, "none"), cmp.Or(fresh, "none"))
	}
	s := newSchemas(n, before, after, false)
	s.members("", olds, news, func(path string, old, fresh member) {
		n.prose("the description of "+s.name(path), old.field.Description, fresh.field.Description)
		s.compare(path, old.schema, fresh.schema)
	})
	newSchemas(n, before, after, true).compare("", oldAnswer, newAnswer)
}
