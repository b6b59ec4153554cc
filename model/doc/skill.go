package doc

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cardwalk/cardwalk/model/limits"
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
		readText: readSkill,
	}
}

var frontMatter = regexp.MustCompile(`(?s)^\s*---[ \t]*\r?\n(.*?)\n---`)

func readSkill(text []byte) *Content {
	found := frontMatter.FindSubmatch(text[:min(len(text), limits.PreviewBytes)])
	var document yaml.Node
	if found == nil || yaml.Unmarshal(found[1], &document) != nil || len(document.Content) == 0 {
		return nil
	}
	matter := yamlValue{node: *document.Content[0]}
	c := &Content{Kind: KindSkill, Format: Text, Summary: Summary{
		Name: matter.Get("name").Scalar(), Description: strings.TrimSpace(matter.Get("description").Scalar()),
		Version: matter.Get("metadata").Get("version").Scalar(), Dialect: "SKILL.md",
	}}
	if c.Name == "" {
		return nil
	}
	for _, name := range []string{"license", "compatibility", "allowed-tools"} {
		c.note(name, matter.Get(name).Scalar())
	}
	return c
}
