package doc

import (
	"strings"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

// KindSkillIndex is the list of Agent Skills discovery.
const KindSkillIndex Kind = "skill-index"

func skillIndexKind() descriptor {
	return descriptor{
		kind: KindSkillIndex, tag: "skills", phrase: "a skill index", item: "skill", role: "skills",
		types: []string{"application/agent-skills+json"},
		limit: limits.DocumentBytes,
		is:    isSkillIndex, read: readSkillIndex,
	}
}

const skillIndexSchema = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"

func isSkillIndex(v jsondoc.Value) bool {
	if !v.Get("skills").Is(jsondoc.Array) || v.Has("capabilities", "supportedInterfaces", "defaultInputModes") {
		return false
	}
	for skill := range v.Get("skills").Elements() {
		if skill.Has("url", "files", "digest") {
			return true
		}
	}
	return !v.Has("name", "url") || strings.Contains(v.Get("$schema").Text(), "agentskills")
}

func readSkillIndex(v jsondoc.Value) *Content {
	c := &Content{Kind: KindSkillIndex}
	schema := v.Get("$schema")
	switch c.Dialect = "Agent Skills discovery 0.2"; {
	case !schema.Exists():
		c.Dialect = "Agent Skills discovery 0.1"
	case schema.Text() != skillIndexSchema:
		c.Dialect = "unknown $schema"
		c.add(rules.WrongValue.At(schema.Place(), "unknown $schema").As(rules.Warning).
			Sayf("Clients stop at a skill index whose $schema they do not know, and this one is %s.", text.Quote(schema.Text())).Fixf("Write %q.", skillIndexSchema))
	}
	for skill := range v.Get("skills").Elements() {
		item := Item{Name: skill.Get("name").Text(), Description: skill.Get("description").Text()}
		digest, _ := trust.ParseDigest(skill.Get("digest").Text())
		link, kind := skill.Get("url"), skill.Get("type").Text()
		if _, err := address.Parse(link.Text()); err == nil && link.Text() != "" && (kind == "" || kind == "skill-md" || kind == "archive") {
			item.Link = &Link{URL: link.Text(), At: link.Place(), Digest: digest, DigestAt: skill.Get("digest").Place()}
		}
		if item.Name != "" {
			c.Items = append(c.Items, item)
		}
	}
	return c
}
