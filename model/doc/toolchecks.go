package doc

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// The revisions of MCP from which something holds.
const (
	RevisionWithOutputs = "2025-06-18"
	RevisionStateless   = "2026-07-28"
)

var (
	toolName   = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,128}$`)
	headerName = regexp.MustCompile("^[A-Za-z0-9!#$%&'*+.^_`|~-]+$")
)

// toolChecker judges the tools of one list.
type toolChecker struct {
	revision string // that was negotiated
	inCard   bool   // where only a schema that is there is judged, and no client fails on it
	names    map[string]bool
}

func (c toolChecker) faults(tool jsondoc.Value) (faults []rules.Fault) {
	if c.inCard && !tool.Has("inputSchema") {
		return nil
	}
	name := tool.Get("name").Text()
	fault := rules.InvalidTool.At(jsondoc.Place{}, "invalid tool "+text.Clip(name, 40)).In(name)
	report := func(f rules.Fault) {
		if c.inCard {
			f.At, f.Severity = tool.Place(), rules.Warning
		}
		faults = append(faults, f)
	}
	if flaw, fix := c.flaw(tool); flaw != "" {
		consequence := ", so clients that validate drop the whole list"
		if c.inCard {
			consequence = ", which MCP forbids"
		}
		report(fault.Of("schema").Sayf("The tool %s %s%s.", text.Quote(name), flaw, consequence).Fixf("%s", fix))
	} else if flaw := headerFlaw(tool.Get("inputSchema")); flaw != "" && c.revision >= RevisionStateless {
		report(fault.Of("header").
			Sayf(`The tool %s has an "x-mcp-header" %s, so clients leave the tool out.`, text.Quote(name), flaw).
			Fixf(`Put it only on a string, integer or boolean that is reached through "properties" alone, ` +
				`with a header name that no other has.`))
	}
	switch {
	case name == "":
	case c.names[name]:
		report(fault.Of("twice").As(rules.Warning).Sayf("Two tools are named %s, so a client can call only one.",
			text.Quote(name)).Fixf("Give each its own name."))
	case !toolName.MatchString(name):
		report(fault.Of("name").As(rules.Warning).
			Sayf("The tool name %s is not 1 to 128 letters, digits and _ . -, so many models' APIs refuse it.",
				text.Quote(name)).
			Fixf(`Name it %q, and put the words for people into its "title".`,
				cmp.Or(text.Slug(name[:min(len(name), 128)]), "tool")))
	}
	c.names[name] = true
	return faults
}

var toolMembers = []member{
	{name: "description", kind: aString}, {name: "title", kind: aString},
	{name: "annotations", kind: anObject}, {name: "outputSchema", kind: anObject},
}

// flaw completes "The tool …" with what the revision's own schema forbids.
func (c toolChecker) flaw(tool jsondoc.Value) (flaw, fix string) {
	if !c.inCard && !tool.Get("name").Is(aString) {
		return `has no "name"`, "Give it one."
	}
	for _, member := range toolMembers {
		if v := tool.Get(member.name); v.Raw() != nil && !v.Is(member.kind) && !c.inCard {
			return fmt.Sprintf("has %s as its %q", v.Kind(), member.name),
				fmt.Sprintf("Make it %s, or leave the member out.", member.kind)
		}
	}
	for _, hint := range []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"} {
		if v := tool.Get("annotations").Get(hint); v.Raw() != nil && !v.Is(jsondoc.Bool) && !c.inCard {
			return fmt.Sprintf("has %s as its %q", v.Kind(), hint), "Make it true or false, or leave it out."
		}
	}
	flaw, fix = c.schemaFlaw(tool, "inputSchema")
	if flaw == "" && tool.Has("outputSchema") && c.revision >= RevisionWithOutputs && c.revision < RevisionStateless {
		flaw, fix = c.schemaFlaw(tool, "outputSchema")
	}
	return flaw, fix
}

func (c toolChecker) schemaFlaw(tool jsondoc.Value, name string) (flaw, fix string) {
	schema := tool.Get(name)
	properties, required := schema.Get("properties"), schema.Get("required")
	switch {
	case !schema.Is(anObject):
		return fmt.Sprintf("has no %q object", name),
			fmt.Sprintf(`Give it one. Without parameters that is %q: {"type": "object"}.`, name)
	case schema.Get("type").Text() != "object":
		return fmt.Sprintf(`has an %q whose "type" is not "object"`, name),
			`Give the schema "type": "object" at its top, also beside anyOf or $ref; ` +
				`wrap a list or a plain value in a property.`
	case properties.Raw() != nil && !properties.Is(anObject):
		return fmt.Sprintf(`has %s as the "properties" of its %q`, properties.Kind(), name),
			`Make it an object: {} if there are none.`
	case required.Raw() != nil && (!required.Is(anArray) || len(required.Strings()) != required.Len()):
		return fmt.Sprintf(`has a "required" in its %q that is no array of names`, name),
			`List the names, as in "required": ["port"], or leave it out.`
	}
	for property := range properties.Members() {
		// Since 2026 any JSON Schema will do, and true is one.
		if !property.Is(anObject) && (!property.Is(jsondoc.Bool) || !c.inCard && c.revision < RevisionStateless) {
			flaw = fmt.Sprintf("has %s as the schema of %s in its %q",
				property.Kind(), text.Quote(property.Name()), name)
			return flaw, `Give each property an object, such as {"type": "string"}; {} allows any value.`
		}
	}
	return "", ""
}

// headerFlaw says what is wrong with a schema's wishes to have parameters sent as headers.
func headerFlaw(schema jsondoc.Value) string {
	taken := map[string]bool{}
	for v := range schema.All() {
		if !v.Named("x-mcp-header") || v.Parent().Named("properties") && v.Is(anObject) {
			continue
		}
		property := v.Parent()
		top := property
		for top != schema && top.Parent().Named("properties") {
			top = top.Parent().Parent()
		}
		kinds := slices.DeleteFunc(property.Get("type").Strings(), func(kind string) bool { return kind == "null" })
		switch name := strings.ToLower(v.Text()); {
		case top != schema || property == schema:
			return "where no parameter is"
		case len(kinds) != 1 || !slices.Contains([]string{"string", "integer", "boolean"}, kinds[0]):
			return "on " + text.Quote(property.Name()) + ", which is no string, integer or boolean"
		case !headerName.MatchString(name):
			return "that is no header name"
		case taken[name]:
			return "that another parameter has too"
		default:
			taken[name] = true
		}
	}
	return ""
}
