package jsondoc

import "testing"

func FuzzPatcher(f *testing.F) {
	f.Add("{\n\t\"a\": [1], /* c */\n\t\"b\": {},\n}", uint8(1), uint8(0))
	f.Add(`{"a":{"a":null,"z":1},"b":[]}`, uint8(2), uint8(2))
	f.Fuzz(func(t *testing.T, text string, op, at uint8) {
		tree, _ := ParseLoosely([]byte(text))
		if tree == nil {
			return
		}
		v := Value{tree, int32(int(at) % len(tree.nodes))}
		edit := Edit{Op: Op(op % 5), At: v.Place(), Name: "a", Value: `{"k": [1]}`}
		spans := (NewPatcher([]byte(text))).Spans(edit)
		SortSpans(spans)
		if after, _ := ParseLoosely(Patched([]byte(text), spans)); after == nil && len(tree.nodes) < 100 {
			t.Fatalf("%+v makes %s", edit, Patched([]byte(text), spans))
		}
	})
}
