package jsondoc

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// layout is how a text is written down.
type layout struct {
	newline, unit string // unit is "" if it does not indent
	colon, space  string // after a name; after a comma within a line
}

func layoutOf(t *Tree) layout {
	l := layout{newline: "\n", colon: ": ", space: " "}
	if at := bytes.IndexAny(t.text, "\r\n"); at >= 0 && t.text[at] == '\r' {
		l.newline = "\r"
		if bytes.HasPrefix(t.text[at:], []byte("\r\n")) {
			l.newline = "\r\n"
		}
	}
	const sample = 200
	named := false
	for i := 1; i < min(len(t.nodes), sample); i++ {
		v, n := Value{t, int32(i)}, t.nodes[i]
		if !named && n.nameEnd > 0 {
			named = true
			if string(t.text[n.nameEnd:n.start]) == ":" {
				l.colon, l.space = ":", ""
			} else if string(t.text[n.nameEnd:n.start]) == " : " {
				l.colon = " : "
			}
		}
		if indent, ownLine := indentAt(t.text, v.begin()); ownLine && l.unit == "" {
			l.unit = indent
		}
	}
	return l
}

// indentAt returns the blanks before an offset, and whether nothing else stands before it on its line.
func indentAt(text []byte, offset int) (indent string, ownLine bool) {
	start := len(bytes.TrimRight(text[:offset], " \t"))
	if start > 0 && text[start-1] != '\n' && text[start-1] != '\r' {
		return "", false
	}
	return string(text[start:offset]), true
}

// write lays JSON out, on one line or on several below an indent. It reports whether that is JSON.
func (l layout) write(value, indent string, expands bool) (string, bool) {
	if strings.HasPrefix(value, `"`) {
		return value, jsontext.Value(value).IsValid()
	}
	tree, syntax := Parse([]byte(value))
	if syntax != nil {
		return "", false
	}
	return string(l.append(nil, tree.Root(), indent, expands)), true
}

func (l layout) append(out []byte, v Value, indent string, expands bool) []byte {
	raw := v.Raw()
	if !v.Is(Object) && !v.Is(Array) {
		return append(out, raw...)
	}
	const short = 80
	if v.Empty() || v.Is(Array) && len(raw) <= short && int(v.node().beyond-v.index) == v.Len()+1 {
		expands = false
	}
	out = append(out, raw[0])
	for inner := range v.children(v.Kind()) {
		first := inner.index == v.index+1
		switch {
		case !first && expands:
			out = append(out, ","+l.newline+indent+l.unit...)
		case !first:
			out = append(out, ","+l.space...)
		case expands:
			out = append(out, l.newline+indent+l.unit...)
		}
		if n := inner.node(); n.nameEnd > 0 {
			out = append(append(out, v.tree.text[n.name:n.nameEnd]...), l.colon...)
		}
		out = l.append(out, inner, indent+l.unit, expands)
	}
	if expands {
		out = append(out, l.newline+indent...)
	}
	return append(out, raw[len(raw)-1])
}
