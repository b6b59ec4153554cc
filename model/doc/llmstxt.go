package doc

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/cardwalk/cardwalk/model/limits"
)

// KindLLMsTxt is a site's guide for models.
const KindLLMsTxt Kind = "llms-txt"

func llmsTxtKind() descriptor {
	return descriptor{
		kind: KindLLMsTxt, tag: "llms.txt", phrase: "an llms.txt", item: "link", role: "docs",
		types:    []string{"text/plain"},
		guesses:  []string{"llms_txt"},
		file:     func(name string) bool { return strings.HasPrefix(name, "llms") && strings.HasSuffix(name, ".txt") },
		limit:    limits.PageBytes,
		readText: readLLMsTxt,
	}
}

var listedLink = regexp.MustCompile(`^[-*]\s+\[([^\]]+)\]\(([^)\s]+)\):?\s*(.*)`)

// readLLMsTxt reads Markdown that opens with a title. Only its file name can tell whether it is an llms.txt.
func readLLMsTxt(text []byte) *Content {
	title, titled := bytes.CutPrefix(bytes.TrimSpace(text), []byte("# "))
	if !titled {
		return nil
	}
	c := &Content{Kind: KindOther, Format: Text, Raw: text}
	var sections []string
	room := true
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
			room = room && c.addItem(Item{Name: link[1], Description: strings.TrimSpace(link[3] + " " + link[2])})
		}
	}
	c.note("sections", sections...)
	named := *c
	named.Kind = KindLLMsTxt
	c.canBe(KindLLMsTxt, &named)
	return c
}
