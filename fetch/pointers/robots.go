package pointers

import (
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// InRobots reads the Agentmap lines of a robots.txt.
func InRobots(text []byte) (found []Pointer) {
	source, offset := &jsondoc.Source{Text: text}, 0
	for line := range strings.Lines(string(text)) {
		directive, _, _ := strings.Cut(line, "#")
		name, value, _ := strings.Cut(directive, ":")
		if url := strings.TrimSpace(value); url != "" && strings.EqualFold(strings.TrimSpace(name), "agentmap") {
			found = append(found, Pointer{URL: url, At: source.Position(offset + len(name) + 1 + strings.Index(value, url))})
		}
		offset += len(line)
	}
	return found
}
