package pointers

import (
	"bytes"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// InRobots reads the Agentmap lines of a robots.txt.
func InRobots(text []byte) (found []Pointer) {
	// Lines may end in CR alone, which would not count as a line either.
	lines := bytes.Clone(text)
	for i, c := range lines {
		if c == '\r' && !bytes.HasPrefix(lines[i+1:], []byte("\n")) {
			lines[i] = '\n'
		}
	}
	source, offset := &jsondoc.Source{Text: lines}, 0
	for line := range strings.Lines(string(lines)) {
		directive, _, _ := strings.Cut(line, "#")
		name, value, _ := strings.Cut(directive, ":")
		if url := strings.TrimSpace(value); url != "" && strings.EqualFold(strings.TrimSpace(name), "agentmap") {
			found = append(found, Pointer{
				URL: url, Written: strings.TrimSpace(directive),
				At: source.Position(offset + len(name) + 1 + strings.Index(value, url)),
			})
		}
		offset += len(line)
	}
	return found
}
