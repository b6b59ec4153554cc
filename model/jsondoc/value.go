package jsondoc

import (
	"bytes"
	"iter"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Kind is a JSON type, named as a message would name it.
type Kind string

// The kinds. A member that is null counts as absent, as it does for most readers.
const (
	Absent Kind = "null"
	Object Kind = "an object"
	Array  Kind = "an array"
	String Kind = "a string"
	Number Kind = "a number"
	Bool   Kind = "a boolean"
)

// Value is one value of a tree. The zero Value is absent, and every method accepts it.
type Value struct {
	tree  *Tree
	index int32
}

func (v Value) node() node {
	if v.tree == nil {
		return node{}
	}
	return v.tree.nodes[v.index]
}

// Raw returns the value as it was written.
func (v Value) Raw() []byte {
	if v.tree == nil {
		return nil
	}
	n := v.node()
	return v.tree.shown[n.start:n.end]
}

// Served returns a string's content with any secret in it. It is for sending back, and never for showing.
func (v Value) Served() string {
	if !v.Is(String) {
		return ""
	}
	return string(unquote(v.served()))
}

func (v Value) served() []byte {
	n := v.node()
	return v.tree.text[n.start:n.end]
}

// first returns the byte that tells the value's type.
func (v Value) first() byte {
	if v.tree == nil {
		return 'n'
	}
	return v.tree.text[v.tree.nodes[v.index].start]
}

// Kind returns the value's JSON type.
func (v Value) Kind() Kind {
	switch v.first() {
	case '{':
		return Object
	case '[':
		return Array
	case '"':
		return String
	case 't', 'f':
		return Bool
	case 'n':
		return Absent
	}
	return Number
}

// Is reports whether the value has the given type.
func (v Value) Is(kind Kind) bool { return v.Kind() == kind }

// Exists reports whether the value is there and not null.
func (v Value) Exists() bool { return v.first() != 'n' }

// Text returns a string's content, and "" for any other value.
func (v Value) Text() string {
	if !v.Is(String) {
		return ""
	}
	return string(unquote(v.Raw()))
}

// Scalar returns a string's content, or a number or boolean as written.
func (v Value) Scalar() string {
	if v.Is(Number) || v.Is(Bool) {
		return string(v.Raw())
	}
	return v.Text()
}

// True reports whether the value is the literal true.
func (v Value) True() bool { return string(v.Raw()) == "true" }

// Empty reports whether the value is null, "", [] or {}.
func (v Value) Empty() bool {
	if v.Is(Object) || v.Is(Array) {
		return v.node().beyond == v.index+1
	}
	return !v.Exists() || string(v.Raw()) == `""`
}

// Get returns an object's member. The last of a repeated name wins.
func (v Value) Get(name string) (member Value) {
	t := v.tree
	if t == nil || !t.escapedNames && !t.names.mayHave(name) || v.first() != '{' {
		return Value{}
	}
	if t.nodes[v.index].beyond-v.index > maxSearched && t.indexes[v.index] != nil {
		if i, found := t.indexes[v.index][name]; found {
			member = Value{t, i}
		}
		return member
	}
	for i, beyond := v.index+1, t.nodes[v.index].beyond; i < beyond; i = t.nodes[i].beyond {
		n := &t.nodes[i]
		if t.escapedNames && (Value{t, i}).Named(name) ||
			!t.escapedNames && int(n.nameEnd-n.name) == len(name)+2 && string(t.text[n.name+1:n.nameEnd-1]) == name {
			member = Value{t, i}
		}
	}
	return member
}

// First returns the first of the named members that exists.
func (v Value) First(names ...string) Value {
	for _, name := range names {
		if member := v.Get(name); member.Exists() {
			return member
		}
	}
	return Value{}
}

// Has reports whether any of the named members exists.
func (v Value) Has(names ...string) bool { return v.First(names...).Exists() }

// Elements iterates over an array.
func (v Value) Elements() iter.Seq[Value] { return v.children(Array) }

// Members iterates over an object, in the order written.
func (v Value) Members() iter.Seq[Value] { return v.children(Object) }

// Len returns how many members or elements the value has.
func (v Value) Len() (count int) {
	for i, beyond := v.index+1, v.node().beyond; i < beyond; i = v.tree.nodes[i].beyond {
		count++
	}
	return count
}

// Strings returns the strings of an array, or a lone string.
func (v Value) Strings() (all []string) {
	if v.Is(String) {
		return []string{v.Text()}
	}
	for element := range v.Elements() {
		if element.Is(String) {
			all = append(all, element.Text())
		}
	}
	return all
}

// Names returns the names of an object's members.
func (v Value) Names() (names []string) {
	for member := range v.Members() {
		names = append(names, member.Name())
	}
	return names
}

// All iterates over the value and everything inside it.
func (v Value) All() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := v.index; i < v.node().beyond && yield(Value{v.tree, i}); {
			i++
		}
	}
}

// children iterates over the value's members or elements, if it is of the given kind.
func (v Value) children(kind Kind) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.Is(kind) {
			return
		}
		for i, beyond := v.index+1, v.node().beyond; i < beyond && yield(Value{v.tree, i}); {
			i = v.tree.nodes[i].beyond
		}
	}
}

// Quote returns a text as a JSON string.
func Quote(s string) string {
	quoted, _ := jsontext.AppendQuote(nil, s) // a byte that is not UTF-8 becomes U+FFFD
	return string(quoted)
}

// Name returns a member's name, and "" for an element or the root.
func (v Value) Name() string {
	n := v.node()
	if n.nameEnd == 0 {
		return ""
	}
	return string(unquote(v.tree.shown[n.name:n.nameEnd]))
}

// Index returns an element's position in its array.
func (v Value) Index() int { return int(v.node().name) }

// Named reports whether the value is a member of that name.
func (v Value) Named(name string) bool { return string(v.name()) == name }

func (v Value) name() []byte {
	n := v.node()
	if n.nameEnd == 0 {
		return nil
	}
	return unquote(v.tree.text[n.name:n.nameEnd])
}

func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // a lone surrogate becomes U+FFFD
	return text
}

// Parent returns the object or array that holds the value.
func (v Value) Parent() Value {
	if v.index == 0 {
		return Value{}
	}
	return Value{v.tree, v.node().parent}
}

// longestPointer bounds a pointer, since every place below a long name would repeat it.
const longestPointer = 1000

// Pointer returns the value's RFC 6901 pointer or, if that is very long, an ancestor's.
func (v Value) Pointer() string {
	var buffer [64]byte
	pointer, _ := v.appendPointer(buffer[:0])
	return string(pointer)
}

func (v Value) appendPointer(pointer []byte) (_ []byte, whole bool) {
	if v.index == 0 {
		return pointer, true
	}
	pointer, whole = v.Parent().appendPointer(pointer)
	switch n := v.node(); {
	case !whole || n.nameEnd > 0 && len(pointer)+int(n.nameEnd-n.name) > longestPointer:
		return pointer, false
	case n.nameEnd == 0:
		return strconv.AppendInt(append(pointer, '/'), int64(n.name), 10), true
	}
	return append(append(pointer, '/'), pointerEscapes.Replace(v.Name())...), true
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Position returns where the value starts.
func (v Value) Position() Position {
	if v.tree == nil {
		return Position{}
	}
	return v.tree.source.Position(int(v.node().start))
}

// Place returns the value's pointer and position.
func (v Value) Place() Place { return Place{v.Pointer(), v.Position()} }

// End returns the offset just past the value.
func (v Value) End() int { return int(v.node().end) }
