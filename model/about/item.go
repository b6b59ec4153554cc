package about

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/schema"
)

var effects = map[doc.Effect][]string{doc.ReadOnly: {"read-only"}, doc.Destructive: {"destructive"}}

// BriefItem says in a line what an item is, and what is wrong with it.
func BriefItem(n *model.Node, index int) Thing {
	item := n.Item(index)
	if item.Sort != doc.Tool {
		return Thing{Name: item.Name, Kind: item.Sort.String(), Description: item.Description}
	}
	t := Thing{
		Name: item.Name, Kind: n.Kind.ItemNoun(), Description: item.Description,
		Traits: slices.Clone(effects[item.Effect]),
	}
	t.Problem, t.Severity = string(item.Drift), rules.Warning
	if item.Drift == model.NotSeen {
		t.Severity = rules.Note
	}
	if found := itemFindings(n, index); found != nil && found[0].Severity >= rules.Warning {
		t.Problem, t.Severity = strings.TrimPrefix(found[0].Label, item.Name+": "), found[0].Severity
	}
	return t
}

// itemFindings returns those of a node's findings that are about one of its items, worst first.
func itemFindings(n *model.Node, index int) (found []*model.Finding) {
	name := n.Item(index).Name
	for _, f := range n.Findings {
		rest, fits := strings.CutSuffix(f.Element, name)
		afterURL := f.Rung != nil && f.Rule == rules.InvalidTool && strings.HasSuffix(rest, " ")
		if fits && name != "" && (rest == "" || afterURL) {
			found = append(found, f)
		}
	}
	return found
}

// Item describes one of a node's tools, skills or operations in full.
func (d *Describer) Item(n *model.Node, index int) Thing {
	item, t := n.Item(index), BriefItem(n, index)
	if item.Sort != doc.Tool {
		t = otherOffer(item.Item)
		t.Of, t.Traits = n.Name, append([]string{t.Kind}, t.Traits...)
		return t
	}
	t.Of, t.Examples, t.Findings, t.Definition = n.Name, item.Examples, itemFindings(n, index), asServed(item.Raw)
	if item.Tokens > 0 {
		t.Traits = append(t.Traits, tokens(int(item.Tokens)))
	}
	var use, details facts
	switch v := doc.ParseRaw(item.Raw); {
	case n.Kind == doc.KindOpenAPI:
		use.add("operationId", item.ID)
		operation := d.operation(&t, n.Content)
		if operation.Has("security") {
			use.add("sign-in", cmp.Or(doc.SignInOf(d.root, operation), "none"))
		} else {
			use.add("sign-in", n.Content.SignIn)
		}
	case item.Link != nil:
		details.add("url", item.Link.URL)
		details.add("digest", string(item.Link.Digest))
		if skill := linkedSkill(n, index); skill != nil {
			t.URL, t.Markdown = n.Linked()[index].URL, skill.Markdown()
		}
	case n.Kind == doc.KindAgentCard:
		use.add("tags", v.Get("tags").Strings()...)
		use.add("takes", v.Get("inputModes").Strings()...)
		use.add("gives", v.Get("outputModes").Strings()...)
	default:
		if title := doc.ToolTitle(v); title != t.Name {
			use.add("title", title)
		}
		if v.Get("annotations").Get("idempotentHint").True() && item.Effect != doc.ReadOnly {
			t.Traits = slices.Insert(t.Traits, len(effects[item.Effect]), "idempotent")
		}
		t.Parameters = schema.Parameters(doc.InputSchema(v))
		t.Returns = schema.Parameters(v.First("outputSchema", "output_schema", "returns"))
		if t.Parameters == nil && doc.InputSchema(v).Exists() {
			use.add("parameters", "none")
		}
	}
	t.Facts, t.Details = use, details
	return t
}

// otherOffer describes a prompt, a resource or a template.
func otherOffer(item doc.Item) Thing {
	v := doc.ParseRaw(item.Raw)
	return Thing{
		Name: item.Name, Kind: item.Sort.String(), Description: item.Description, Definition: asServed(item.Raw),
		Parameters: schema.Parameters(v.Get("arguments")),
		Traits:     slices.Concat(v.First("uri", "uriTemplate").Strings(), v.Get("mimeType").Strings()),
	}
}

// linkedSkill returns the skill that an item of an index stands for, or nil.
func linkedSkill(n *model.Node, index int) *doc.Content {
	if d := n.LinkedBy(index); d != nil {
		return d.Read(doc.KindSkill)
	}
	return nil
}
