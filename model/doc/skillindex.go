package doc

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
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
		paths: []string{"/.well-known/agent-skills/index.json"},
		limit: limits.DocumentBytes,
		is:    isSkillIndex, read: readSkillIndex, assume: readSkillMetadata,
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

// SkillMetadata is the Dialect of what readSkillMetadata reads.
const SkillMetadata = "one skill's metadata"

// readSkillMetadata reads the other thing that catalogs declare with the index's type:
// one skill's name and description.
func readSkillMetadata(v jsondoc.Value) *Content {
	about := Summary{Name: v.Get("name").Text(), Description: v.Get("description").Text(), Dialect: SkillMetadata}
	if about.Name == "" || about.Description == "" {
		return nil
	}
	return &Content{Kind: KindSkillIndex, Summary: about}
}

var skillTypes = map[string]MediaType{
	"skill-md": "application/agent-skills+md", "archive": "application/agent-skills+gzip",
}

func readSkillIndex(v jsondoc.Value) *Content {
	c := &Content{Kind: KindSkillIndex, Summary: Summary{Dialect: "Agent Skills discovery 0.2"}}
	schema, skills := v.Get("$schema"), v.Get("skills")
	listsFiles, linked := false, false
	for skill := range skills.Elements() {
		listsFiles = listsFiles || skill.Has("files")
		linked = linked || skill.Has("url", "digest")
	}
	older := !schema.Exists() && !linked
	c.Doubtful = older && !listsFiles
	switch {
	case older:
		c.Dialect = "Agent Skills discovery 0.1"
	case !schema.Exists():
		c.add(rules.WrongValue.On(v, "no $schema").As(rules.Warning).Of("schema").
			Set("$schema", jsondoc.Quote(skillIndexSchema)).
			Sayf(`The skill index has no "$schema", so clients take it for the older format and ignore its URLs.`))
	case schema.Text() != skillIndexSchema:
		c.Dialect = "unknown $schema"
		c.add(rules.WrongValue.On(schema, "unknown $schema").As(rules.Warning).Write(jsondoc.Quote(skillIndexSchema)).
			Sayf("Clients stop at a skill index whose $schema they do not know, and this one is %s.",
				text.Quote(schema.Text())))
	}
	for skill := range skills.Elements() {
		item := Item{
			Name:        cmp.Or(skill.First("name", "id", "url").Text(), skill.Text()),
			Description: skill.Get("description").Text(),
		}
		if older {
			item.Link = olderSkillLink(skill)
		} else {
			item.Link = c.readSkillItem(skill)
		}
		c.HasLinks, c.Unfollowed = c.HasLinks || item.Link != nil, c.Unfollowed || item.Link == nil
		if item.Name != "" && !c.addItem(item) || c.faults().full() {
			break
		}
	}
	return c
}

// olderSkillLink returns where 0.1 keeps a skill: in a folder of its name.
func olderSkillLink(skill jsondoc.Value) *Link {
	name := skill.Get("name")
	if !skillName.MatchString(name.Text()) || !slices.Contains(skill.Get("files").Strings(), skillFile) {
		return nil
	}
	return &Link{URL: name.Text() + "/" + skillFile, Type: skillTypes["skill-md"], At: name.Place()}
}

// readSkillItem judges an item, in one finding, and returns its link if that can be followed.
func (c *Content) readSkillItem(skill jsondoc.Value) *Link {
	link, kind, digest := skill.Get("url"), skill.Get("type"), skill.Get("digest")
	name := cmp.Or(skill.First("name", "id", "url").Text(), skill.Text(), "(unnamed)")
	bare := rules.InvalidSkill.On(skill, text.Clip(name, 40)+": incomplete item").Of(IncompleteItem)
	fault := bare
	var flaws, lacks []string
	flaw := func(what string, advice rules.Fault) { flaws, fault = append(flaws, what), fault.Also(advice) }
	for _, name := range missing(skill, "name", "description") {
		flaw(fmt.Sprintf("no %q", name), bare.Fixf("Copy %q from the skill's front matter.", name))
		lacks = append(lacks, name)
	}
	_, err := address.Parse(link.Text())
	unusable := link.Text() == "" || err != nil
	if unusable {
		advice := bare.Fixf(`Give it the "url" of its SKILL.md or archive.`)
		if stray := skill.First("path", "href", "uri", "link"); stray.Is(aString) && link.Raw() == nil {
			advice = bare.Rename(stray.Name(), "url")
		}
		flaw(`no usable "url"`, advice)
	}
	mediaType := skillTypes[kind.Text()]
	if mediaType == "" {
		meant := "skill-md"
		if archiveName.MatchString(link.Text()) {
			meant = "archive"
		}
		flaw(`no "type" that clients know`, bare.Set("type", jsondoc.Quote(meant)))
	}
	sum, err := trust.ParseDigest(digest.Text())
	if err != nil {
		advice := digestAdvice(bare, skill)
		flaw(`no usable "digest"`, advice)
		if advice.Fix == nil {
			lacks = append(lacks, "digest")
		}
	}
	if flaws != nil {
		if !skill.Is(anObject) {
			fault = fault.Fixf(`Make it an object, with a "name", "description", "type", "url" and "digest".`)
		}
		c.add(fault.Sayf("The index's item %s has %s.", text.Quote(name), text.List(flaws)))
	}
	if unusable || mediaType == "" && kind.Exists() {
		return nil
	}
	return &Link{
		URL: link.Text(), Type: mediaType, Digest: sum, At: link.Place(), DigestAt: digest.Place(), Lacks: lacks,
	}
}

var archiveName = regexp.MustCompile(`\.(zip|tgz|gz)$`)

// IncompleteItem is the variant of an index's item that lacks something.
const IncompleteItem = "item"

func digestAdvice(fault rules.Fault, skill jsondoc.Value) rules.Fault {
	written := skill.First("digest", "sha256", "hash", "checksum").Text()
	sum, err := trust.ParseDigest("sha256:" + strings.TrimPrefix(written, "sha256:"))
	if err != nil {
		return fault.Fixf(`Give it a "digest": "sha256:" and the 64 hex digits of the file's SHA-256.`)
	}
	return fault.Set("digest", jsondoc.Quote(string(sum))).Safely()
}
