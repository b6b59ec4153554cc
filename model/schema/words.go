package schema

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/text"
)

// typeOf names a schema's own type, or its choices.
func typeOf(schema jsondoc.Value) string {
	var choices []string
	if only := schema.Get("const"); only.Raw() != nil {
		choices = append(choices, literal(only))
	}
	for choice := range schema.Get("enum").Elements() {
		if len(choices) == maxChoices {
			choices = append(choices, "…")
			break
		}
		choices = append(choices, literal(choice))
	}
	if choices != nil {
		return strings.Join(choices, " | ")
	}
	types := schema.Get("type").Strings()
	if schema.Get("nullable").True() && types != nil {
		types = append(types, "null")
	}
	return strings.ReplaceAll(strings.Join(types, " or "), "array", "list")
}

var plainWord = regexp.MustCompile(`^\pL[\pL\d_./:-]*$`)

// literal writes a value as JSON, but a string without its quotes where it cannot be taken for anything else.
func literal(v jsondoc.Value) string {
	reserved := []string{"true", "false", "null", "string", "number", "integer", "boolean", "object", "list"}
	if word := v.Text(); plainWord.MatchString(word) && !slices.Contains(reserved, word) {
		return text.Clip(word, 200)
	}
	return strings.Join(strings.Fields(text.Clip(string(v.Raw()), 200)), " ")
}

func limitsOf(schema jsondoc.Value) string {
	bound := func(name string) string {
		if v := schema.Get(name); v.Is(jsondoc.Number) {
			return v.Scalar()
		}
		return ""
	}
	said := func(words, value string) string {
		if value == "" {
			return ""
		}
		return words + value
	}
	least := bound("minimum")
	most := bound("maximum")
	above := bound("exclusiveMinimum")
	below := bound("exclusiveMaximum")
	if schema.Get("exclusiveMinimum").True() { // as draft 4 and OpenAPI 3.0 have it
		least, above = "", least
	}
	if schema.Get("exclusiveMaximum").True() {
		most, below = "", most
	}
	parts := []string{
		schema.Get("format").Text(), said("above ", above), span(least, most, ""), said("below ", below),
		said("in steps of ", bound("multipleOf")),
		span(bound("minLength"), bound("maxLength"), " character"),
		span(bound("minItems"), bound("maxItems"), " item"), said("like ", schema.Get("pattern").Text()),
	}
	if schema.Get("uniqueItems").True() {
		parts = append(parts, "no repeats")
	}
	if v := schema.Get("default"); v.Raw() != nil {
		parts = append(parts, "default "+literal(v))
	}
	for example := range schema.Get("examples").Elements() {
		parts = append(parts, "such as "+literal(example))
		break
	}
	if schema.Get("deprecated").True() {
		parts = append(parts, "deprecated")
	}
	return joined(parts...)
}

func span(least, most, unit string) string {
	if unit != "" && cmp.Or(most, least) != "1" {
		unit += "s"
	}
	switch {
	case least == "" && most == "":
		return ""
	case least == most:
		return "exactly " + most + unit
	case least == "":
		return "at most " + most + unit
	case most == "":
		return "at least " + least + unit
	}
	return least + " to " + most + unit
}
