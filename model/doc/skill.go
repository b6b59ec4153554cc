package doc

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// KindSkill is a SKILL.md, or an archive that holds one.
const KindSkill Kind = "skill"

func skillKind() descriptor {
	return descriptor{
		kind: KindSkill, tag: "skill", phrase: "a skill", item: "file", role: "skill",
		types: []string{
			"application/agent-skills+md", "application/agent-skills+zip", "application/agent-skills+gzip",
			"application/ai-skill", "application/ai-skill+md", "application/agentskill+zip",
		},
		guesses:  []string{"skill"},
		limit:    limits.PageBytes,
		file:     func(name string) bool { return name == skillFile },
		readText: readIfSkill, assumeText: readSkill, assume: readJSONAsSkill,
	}
}

const (
	skillFile        = "SKILL.md"
	skillNameLength  = 64
	skillAboutLength = 1024
	frontMatterHint  = "Open the file with these lines:\n---\nname: my-skill\n" +
		"description: What it does, and when to use it.\n---"
)

var (
	openingLine  = regexp.MustCompile(`^\s*---[ \t]*\r?\n`)
	fencedMatter = regexp.MustCompile("^\\s*```+\\w*\\s*---")
	closingLine  = regexp.MustCompile(`(?m)^---[ \t]*\r?$`)
	skillName    = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	continued    = regexp.MustCompile(`^\s*\n[ \t]+\S`)
	// A plain YAML value may hold no ": ", and may not start with a sign that YAML reserves.
	unquotedValue = regexp.MustCompile(
		"(?m)^([\\w-]+):[ \\t]+((?:[^\"'|>\\[{\\s].*:(?: .*|)|[@`*%].*|\\[.*\\] +\\S.*?))\\r?$")
)

// readIfSkill takes a text for a skill if its front matter has a name and a description, as a page's seldom has.
func readIfSkill(text []byte) *Content {
	if c := readSkill(text); c.Name != "" && c.Description != "" {
		return c
	}
	return nil
}

// Markdown returns the text of a skill without its front matter, or that of an llms.txt, and else "".
func (c *Content) Markdown() string {
	body := c.Raw
	if c.Kind != KindSkill && c.Kind != KindLLMsTxt {
		return ""
	}
	if opening := openingLine.Find(body); opening != nil {
		if closing := closingLine.FindIndex(body[len(opening):]); closing != nil {
			body = body[len(opening)+closing[1]:]
		}
	}
	return string(bytes.TrimSpace(body))
}

func readJSONAsSkill(v jsondoc.Value) *Content {
	c := &Content{
		Kind: KindSkill, Summary: Summary{Name: v.Get("name").Text(), Description: v.Get("description").Text()},
	}
	c.add(rules.InvalidSkill.At(v.Place(), "no front matter").Of("front-matter").
		Sayf("A skill is Markdown with front matter, and this is JSON.").
		Fixf(`Link a %s, or set "type" to "application/json".`, skillFile))
	return c
}

// skillText reads one SKILL.md.
type skillText struct {
	*Content
	source *jsondoc.Source
}

func readSkill(whole []byte) *Content {
	head := whole[:min(len(whole), limits.PreviewBytes)]
	s := skillText{
		&Content{Kind: KindSkill, Format: Text, Raw: whole, Summary: Summary{Dialect: skillFile}},
		&jsondoc.Source{Text: head},
	}
	fault := rules.InvalidSkill.At(jsondoc.Start, "no front matter").Of("front-matter").Fixf(frontMatterHint)
	opening := openingLine.Find(head)
	switch {
	case len(bytes.TrimSpace(whole)) == 0:
		fault.Label = "empty file"
		s.add(fault.Sayf("The skill is empty."))
	case isPage(head[:min(len(head), sniffBytes)]):
		s.add(fault.Sayf("The skill has no front matter: it opens with HTML.").
			Fixf("If a catch-all route answered, deploy the file. %s", frontMatterHint))
	case fencedMatter.Match(head):
		s.add(fault.Sayf("The skill stands inside a Markdown fence, so it does not open with its front matter.").
			Fixf("Remove the fence lines around it.").Also(unfenced(whole)))
	case opening == nil:
		s.add(fault.Sayf("The skill does not open with front matter, from which an agent learns when to use it."))
	default:
		s.readFrontMatter(len(opening))
	}
	return s.Content
}

var wholeFence = regexp.MustCompile("(?s)^(\\s*```+\\w*\\s*)---.*\\n(```+\\s*)$")

// unfenced has the edits that take a fence from around a whole text, if that ends with it.
func unfenced(whole []byte) rules.Fault {
	found := wholeFence.FindSubmatchIndex(whole)
	if found == nil {
		return rules.Fault{}
	}
	return rules.Fault{}.Splicing(jsondoc.Span{End: found[3]}).
		Also(rules.Fault{}.Splicing(jsondoc.Span{Start: found[4], End: found[5]})).Safely()
}

func (s skillText) at(line int) jsondoc.Place { return lineOf(s.source.Text, line) }

func (s skillText) readFrontMatter(from int) {
	closing := closingLine.FindIndex(s.source.Text[from:])
	if closing == nil {
		s.add(rules.InvalidSkill.At(jsondoc.Start, "front matter has no end").Of("front-matter").
			Sayf("The skill's front matter never ends.").Fixf("Close it with a line of three hyphens: ---"))
		return
	}
	matter := s.source.Text[:from+closing[0]]
	fields, err := parseYAML(matter)
	if err != nil {
		s.add(s.unparsable(matter, err))
		return
	}
	s.Name, s.Description = fields.Get("name").Scalar(), strings.TrimSpace(fields.Get("description").Scalar())
	s.Version = fields.Get("metadata").Get("version").Scalar()
	for _, name := range []string{"license", "compatibility", "allowed-tools"} {
		s.note(name, fields.Get(name).Scalar())
	}
	s.checkFields(fields)
}

func (s skillText) unparsable(matter []byte, err error) rules.Fault {
	fault := rules.InvalidSkill.At(jsondoc.Start, "front matter is no YAML").Of("yaml")
	if found := unquotedValue.FindSubmatchIndex(matter); found != nil {
		name, value := matter[found[2]:found[3]], strings.TrimSpace(string(matter[found[4]:found[5]]))
		fault.At.Position = s.source.Position(found[4])
		fault = fault.Sayf("The skill's front matter is not valid YAML: %q needs quotes, "+
			"since YAML takes a sign in it for its own.", name)
		if continued.Match(matter[found[1]:]) {
			return fault.Fixf("Write `%s: >-`, and the whole value below that, indented.", name)
		}
		return fault.Fixf("Put the value in quotes:\n%s: %s", name, jsondoc.Quote(value)).
			Splicing(jsondoc.Span{Start: found[4], End: found[4] + len(value), Text: jsondoc.Quote(value)}).Safely()
	}
	at, cause := yamlError(matter, err)
	fault.At = at
	return fault.Sayf("The skill's front matter is not valid YAML: %s.", cause).Fixf(mendYAML)
}

func (s skillText) lacks(fields yamlValue, name, example string) rules.Fault {
	fault := rules.InvalidSkill.At(s.at(fields.node.Line), "skill has no "+name).Of("no-"+name).
		Sayf("The skill's front matter has no %s.", name).Fixf("Give it the line:\n%s: %s", name, example)
	for field := range fields.Members() {
		switch {
		case field.name == name && field.node.Kind != yaml.ScalarNode:
			fault.At = s.at(field.node.Line)
			return fault.Sayf("YAML takes the skill's %s for a list or a map, and it must be text.", name).
				Fixf("Put the value in quotes.")
		case field.name != name && (isNearMiss(field.name, name) || name == "name" && field.name == "title"):
			fault = s.onLine(fault.Fixf("Call the field %s %q.", text.Quote(field.name), name), field.node.Line,
				field.name+":", name+":").Safely()
		}
	}
	return fault
}

// onLine gives a fault the edit that replaces some words on a line, if they stand there just once.
func (s skillText) onLine(fault rules.Fault, line int, old, fresh string) rules.Fault {
	start := s.at(line).Offset
	words, _, _ := strings.Cut(string(s.source.Text[start:]), "\n")
	if strings.Count(words, old) != 1 {
		return fault
	}
	start += strings.Index(words, old)
	return fault.Splicing(jsondoc.Span{Start: start, End: start + len(old), Text: fresh})
}

func (s skillText) checkFields(fields yamlValue) {
	if s.Name == "" {
		s.add(s.lacks(fields, "name", "my-skill"))
	}
	if s.Description == "" {
		s.add(s.lacks(fields, "description", "What it does, and when to use it."))
	}
	if s.Name != "" && (len(s.Name) > skillNameLength || !skillName.MatchString(s.Name)) {
		words := strings.FieldsFunc(text.Slug(s.Name), func(r rune) bool { return strings.ContainsRune("-._", r) })
		proper := strings.Join(words, "-")
		proper = strings.TrimRight(proper[:min(len(proper), skillNameLength)], "-")
		line := fields.Get("name").node.Line
		fault := rules.InvalidSkill.At(s.at(line), "malformed name").Of("name").As(rules.Warning).
			Sayf("A skill's name is up to %d lower-case letters, digits and single hyphens, and this one is %s.",
				skillNameLength, text.Quote(s.Name)).
			Fixf("Change the line to:\nname: %s", cmp.Or(proper, "my-skill"))
		if proper != "" {
			fault = s.onLine(fault, line, s.Name, proper)
		}
		s.add(fault)
	}
	if n := utf8.RuneCountInString(s.Description); n > skillAboutLength {
		s.add(rules.InvalidSkill.At(s.at(fields.Get("description").node.Line), "long description").
			Of("length").As(rules.Note).
			Sayf("The skill's description has %d characters, and the format allows %d.", n, skillAboutLength).
			Fixf("Shorten it, and say the rest below the front matter."))
	}
}
