package doc

import (
	"cmp"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// ReadTool reads an MCP tool, as a card or a running server describes it.
func ReadTool(tool jsondoc.Value) Item {
	item := Item{Name: cmp.Or(tool.First("name", "title").Text(), tool.Text()), Description: tool.Get("description").Text()}
	schema := tool.First("inputSchema", "input_schema", "parameters")
	required := map[string]bool{}
	for _, name := range schema.Get("required").Strings() {
		required[name] = true
	}
	for property := range schema.Get("properties").Members() {
		about := strings.Join(property.Get("type").Strings(), " or ")
		if required[property.Name()] {
			about = strings.TrimPrefix(about+", required", ", ")
		}
		if description := property.Get("description").Text(); description != "" {
			about = strings.TrimPrefix(about+": "+description, ": ")
		}
		item.Parameters = append(item.Parameters, Fact{property.Name(), cmp.Or(about, "any value")})
	}
	return item
}
