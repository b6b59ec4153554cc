package compare

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/schema"
)

// offer is the tools, skills or operations of one side.
type offer struct {
	items    map[itemKey]held
	complete bool // what it lacks is not there
}

type itemKey struct {
	sort doc.Sort
	name string
}

type held struct {
	doc.Item
	linked    *model.Document
	operation operation
}

// offerOf returns what the running server lists if live is set, and else what the document does.
func offerOf(n *model.Node, live bool) offer {
	o := offer{items: map[itemKey]held{}, complete: !n.Kind.IsServer() || n.Content.ListsItems}
	listed := n.Content.Items
	if n.Kind == doc.KindOpenAPI {
		o.complete = n.Content.Raw != nil
		o.addOperations(n.Content.Tree())
		return o
	}
	if probe := n.LiveServer(); live && probe != nil {
		listed = slices.Concat(probe.Server.Items, probe.Server.Others())
		failedList := func(s *model.Step) bool {
			return s.Stage == model.List && s.Reply.Form != model.Succeeded && s.Reply.Code != model.MethodNotFound
		}
		isOpen := func(e model.EndpointView) bool { return healthOf(e) == open }
		o.complete = !slices.ContainsFunc(probe.Steps, failedList) && slices.ContainsFunc(n.Probed(), isOpen)
	}
	for i, item := range listed {
		key := itemKey{item.Sort, item.Name}
		if item.Sort == doc.Resource || item.Sort == doc.Template {
			key.name = cmp.Or(doc.ParseRaw(item.Raw).First("uri", "uriTemplate").Text(), item.Name)
		} else if n.Kind == doc.KindAgentCard {
			key.name = cmp.Or(doc.ParseRaw(item.Raw).Get("id").Text(), item.Name)
		}
		o.items[key] = held{Item: item, linked: n.LinkedBy(i)}
	}
	return o
}

func signedIn(n *model.Node) bool {
	return n.LiveServer() != nil && n.LiveServer().SignedIn()
}

func (c *comparer) items(before, after *model.Node) (changes []Change) {
	live := before.LiveServer() != nil && after.LiveServer() != nil
	if !live && before.Linked() == nil && before.Content.Raw != nil &&
		bytes.Equal(before.Content.Raw, after.Content.Raw) {
		return nil
	}
	was, is := offerOf(before, live), offerOf(after, live)
	// Someone who is signed in may see more.
	was.complete = was.complete && (!live || signedIn(before) || !signedIn(after))
	is.complete = is.complete && (!live || signedIn(after) || !signedIn(before))
	noun := func(key itemKey) string {
		if key.sort != doc.Tool {
			return key.sort.String()
		}
		return before.Kind.ItemNoun()
	}
	for key, old := range was.items {
		n := &notes{item: cmp.Or(old.Name, key.name)}
		switch fresh, stays := is.items[key]; {
		case stays:
			c.item(n, before.Kind == after.Kind, old, fresh)
		case is.complete:
			n.add(Breaking, "the "+noun(key)+" is gone", "", "")
		default:
			n.add(Unknown, "the "+noun(key)+" may still be there: the new side has no whole list", "", "")
		}
		changes = append(changes, n.changes...)
	}
	for key, fresh := range is.items {
		change := Change{
			Level: Added, Item: cmp.Or(fresh.Name, key.name), What: "the " + noun(key) + " is new",
			New: fresh.Description, Prose: true,
		}
		if !was.complete {
			change.Level = Unknown
			change.What = "the " + noun(key) + " may have been there before: the old side has no whole list"
		}
		if _, stays := was.items[key]; !stays {
			changes = append(changes, change)
		}
	}
	return changes
}

// item compares two items. alike says that both come from one kind of source, and so have the same members.
func (c *comparer) item(n *notes, alike bool, old, fresh held) {
	n.prose("its description", old.Description, fresh.Description)
	before, after := doc.ParseRaw(old.Raw), doc.ParseRaw(fresh.Raw)
	switch {
	case old.operation.own.Exists():
		c.operation(n, old.operation, fresh.operation)
		return
	case old.Link != nil:
		linked(n, old.linked, fresh.linked)
		return
	case bytes.Equal(old.Raw, fresh.Raw):
		return
	}
	effects := []string{doc.Unstated: "not stated", doc.ReadOnly: "read-only", doc.Destructive: "destructive"}
	n.value(Changed, "its title", doc.ToolTitle(before), doc.ToolTitle(after))
	n.value(Changed, "its effect", effects[old.Effect], effects[fresh.Effect])
	parameters(n, doc.InputSchema(before), doc.InputSchema(after))
	output := []string{"outputSchema", "output_schema"}
	if before.Has(output...) && after.Has(output...) {
		a, b := before.First(output...), after.First(output...)
		newSchemas(n, a, b, true).compare("", a, b)
	}
	if !alike {
		return
	}
	done := []string{"description", "title", doc.InputSchema(before).Name(), doc.InputSchema(after).Name()}
	if before.Has(output...) == after.Has(output...) {
		done = append(done, output...)
	}
	if old.Effect != fresh.Effect || doc.ToolTitle(before) != doc.ToolTitle(after) {
		done = append(done, "annotations")
	}
	c.rest(n, before, after, done...)
	n.newWords(before, after) // a model reads all of it
}

// linked compares the skill that an item of an index stands for.
func linked(n *notes, before, after *model.Document) {
	switch {
	case before == nil || after == nil || !before.OK() && !after.OK():
	case before.OK() && after.OK():
		if was, is := before.Read(doc.KindSkill), after.Read(doc.KindSkill); was != nil && is != nil {
			n.prose("its text", was.Markdown(), is.Markdown())
			n.prose("its file's description", was.Description, is.Description)
		}
	case after.Absent() || before.Local && after.Lacked() != nil:
		n.add(Breaking, "the skill is newly dead", "", "")
	case before.Absent():
		n.add(Added, "the skill is no longer dead", "", "")
	default:
		n.add(Unknown, "the skill could be seen on one side only", "", "")
	}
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
