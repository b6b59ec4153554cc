package doc

import (
	"bytes"
	"cmp"

	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// ReadTool reads an MCP tool, as a card or a running server describes it.
func ReadTool(tool jsondoc.Value) Item {
	item := Item{
		Name: cmp.Or(tool.First("name", "title").Text(), tool.Text()), Description: tool.Get("description").Text(),
		Raw: tool.Raw(),
	}
	if schema := InputSchema(tool); schema.Exists() {
		const bytesPerToken = 4
		written := len(item.Name) + len(item.Description) + len(schema.Raw()) - layoutIn(schema.Raw())
		item.Tokens = int32(written / bytesPerToken)
	}
	switch hints := tool.Get("annotations"); {
	case hints.Get("readOnlyHint").True():
		item.Effect = ReadOnly
	case hints.Get("destructiveHint").True():
		item.Effect = Destructive
	}
	return item
}

// ToolTitle returns a tool's name for people, or "".
func ToolTitle(tool jsondoc.Value) string {
	return cmp.Or(tool.Get("title").Text(), tool.Get("annotations").Get("title").Text())
}

// InputSchema returns what says which parameters a tool takes, under any name that cards give it.
func InputSchema(tool jsondoc.Value) jsondoc.Value {
	return tool.First("inputSchema", "input_schema", "parameters", "arguments", "params", "args", "input", "inputs")
}

// layoutIn counts the bytes of JSON that break and indent its lines.
func layoutIn(raw []byte) (count int) {
	for line := range bytes.Lines(raw) {
		count += len(line) - len(bytes.TrimSpace(line))
	}
	return count
}
