package compare

import (
	"strings"
	"testing"

	"github.com/cardwalk/cardwalk/model/doc"
)

func FuzzTools(f *testing.F) {
	f.Add(`{"inputSchema": {"type": "object", "properties": {"a": {"$ref": "#"}, "b": {"anyOf": [{"$ref": `+
		`"#/properties/b"}, {"enum": [1, "x"]}]}}}}`,
		`{"inputSchema": {"properties": {"a": {"items": {"maximum": 3}}, "b": false}, "required": ["c"]}, `+
			`"outputSchema": {}}`)
	f.Add(`{"arguments": [{"name": "a", "required": true}]}`, `{"parameters": {"a": "A word."}}`)
	f.Fuzz(func(t *testing.T, a, b string) {
		tool := func(written string) held { return held{Item: doc.ReadTool(doc.ParseRaw([]byte(written)))} }
		n := &notes{}
		new(comparer).item(n, true, tool(a), tool(b))
		for _, c := range n.changes {
			c.Words()
		}
		same := &notes{}
		new(comparer).item(same, true, tool(a), tool(" "+strings.Replace(a, "{", "{ ", 1)))
		for _, c := range same.changes {
			if c.Level != Unknown && strings.HasPrefix(a, "{") {
				t.Fatalf("a tool differs from itself: %+v", c)
			}
		}
	})
}

func TestASchemaThatUnfoldsTooFarIsNotCalledTheSame(t *testing.T) {
	root, n := doc.ParseRaw([]byte(`{"properties": {"a": {}, "b": {}, "c": {}}}`)), &notes{}
	s := newSchemas(n, root, root, false)
	*s.steps = maxSteps - 2
	if s.compare("", root, root); len(n.changes) != 1 || n.changes[0].Level != Unknown {
		t.Errorf("got %+v", n.changes)
	}
}
