package jsondoc

import "github.com/go-json-experiment/json/jsontext"

// Canonical returns the value's RFC 8785 form, without the members and elements
// that drop picks; drop may be nil. It fails on a repeated name or a lone surrogate.
func (v Value) Canonical(drop func(Value) bool) ([]byte, error) {
	form := jsontext.Value(v.appendKept(nil, drop))
	err := form.Canonicalize()
	return form, err
}

func (v Value) appendKept(out []byte, drop func(Value) bool) []byte {
	if v.tree == nil {
		return out
	}
	raw := v.served()
	if drop == nil || !v.Is(Object) && !v.Is(Array) {
		return append(out, raw...)
	}
	out = append(out, raw[0])
	empty := len(out)
	for child := range v.children(v.Kind()) {
		if drop(child) {
			continue
		}
		if len(out) > empty {
			out = append(out, ',')
		}
		if n := child.node(); n.nameEnd > 0 {
			out = append(append(out, v.tree.text[n.name:n.nameEnd]...), ':')
		}
		out = child.appendKept(out, drop)
	}
	return append(out, raw[len(raw)-1])
}
