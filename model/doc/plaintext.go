package doc

import (
	"bytes"
	"html"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cardwalk/cardwalk/model/limits"
)

// readText reads what is not JSON. start is its first bytes, less white space.
func readText(text, start []byte) *Content {
	other := &Content{Kind: KindOther, Format: Text}
	var known *Content
	switch {
	case bytes.IndexByte(start, 0) >= 0:
		other.Format = Binary
	case jsonStart.Match(start):
		other.Format = JSON
	case bytes.HasPrefix(start, []byte("<")):
		other.Format, other.Resembles = XML, "XML"
	case openAPIStart.Match(text[:min(len(text), limits.PreviewBytes)]):
		known = readOpenAPIText(text)
	}
	if known == nil && other.Format == Text {
		if known = readSkill(text); known == nil {
			known = readLLMsTxt(text)
		}
	}
	if known != nil {
		return known
	}
	return other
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

var listedLink = regexp.MustCompile(`^[-*]\s+\[([^\]]+)\]\(([^)\s]+)\):?\s*(.*)`)

// readLLMsTxt reads Markdown that opens with a title. Only its file name can tell whether it is an llms.txt.
func readLLMsTxt(text []byte) *Content {
	title, titled := bytes.CutPrefix(bytes.TrimSpace(text), []byte("# "))
	if !titled {
		return nil
	}
	c := &Content{Kind: KindOther, Format: Text}
	var sections []string
	for raw := range bytes.Lines(title) {
		line := strings.TrimSpace(string(raw))
		switch link := listedLink.FindStringSubmatch(line); {
		case c.Name == "":
			c.Name = line
		case strings.HasPrefix(line, ">") && len(sections) == 0 && len(c.Description) < 2000:
			c.Description = strings.TrimSpace(c.Description + " " + strings.TrimSpace(line[1:]))
		case strings.HasPrefix(line, "## "):
			sections = append(sections, line[3:])
		case link != nil:
			c.Items = append(c.Items, Item{Name: link[1], Description: strings.TrimSpace(link[3] + " " + link[2])})
		}
	}
	c.note("sections", sections...)
	named := *c
	named.Kind = KindLLMsTxt
	c.readings = map[Kind]*Content{KindLLMsTxt: &named}
	return c
}

var pageTitle = regexp.MustCompile(`(?is)<title[^>]*>(.*?)</title>`)

func readPage(text []byte) *Content {
	c := &Content{Kind: KindHTML, Format: HTML}
	if title := pageTitle.FindSubmatch(text[:min(len(text), 4*sniffBytes)]); title != nil {
		c.Name = strings.TrimSpace(html.UnescapeString(string(title[1])))
	}
	return c
}
