package jsondoc

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model/limits"
)

// Tree is one parsed JSON text.
type Tree struct {
	// Duplicates are members that repeat an earlier name of their object.
	Duplicates []Value
	// Slips are the mistakes that ParseLoosely has read past.
	Slips []*SyntaxError

	source       *Source
	text         []byte // the source's, with any slips overwritten
	shown        []byte // the same, with any secrets overwritten
	nodes        []node
	escapedNames bool
	names        nameFilter
	indexes      map[int32]map[string]int32 // of the objects that have too many members to search
}

// node holds offsets and indexes only, which keeps large trees out of the collector's way.
type node struct {
	start, end     int32
	name, nameEnd  int32 // the member's quoted name; for an array element, its index and 0
	parent, beyond int32 // beyond is the first node that is not a descendant
}

const (
	whitespace    = " \t\r\n"
	maxDuplicates = 100
	maxSearched   = 64
)

var (
	decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}
	lenient  = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
)

// Root returns the top-level value.
func (t *Tree) Root() Value { return Value{t, 0} }

// ShowAs makes values read as they stand in a copy of the source's text in which secrets are overwritten.
// The structure, the names by which members are found, and canonical forms remain those of the text as served.
func (t *Tree) ShowAs(blanked []byte) {
	t.shown = blanked
	if len(t.Slips) == 0 {
		return
	}
	t.shown = bytes.Clone(t.text)
	for i, c := range blanked {
		if c != t.source.Text[i] {
			t.shown[i] = c
		}
	}
}

// Parse reads a whole text as one JSON value.
func Parse(text []byte) (*Tree, *SyntaxError) {
	return (&Source{Text: text}).Parse(0, len(text))
}

// Parse reads part of the text, such as a script in a page, as one JSON value.
func (s *Source) Parse(from, to int) (*Tree, *SyntaxError) {
	t := &Tree{source: s, text: s.Text, shown: s.Text, nodes: make([]node, 0, min((to-from)/20+4, limits.JSONValues))}
	text := s.Text[:to]
	decoder := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(decoder)
	decoder.Reset(bytes.NewBuffer(text[from:]), lenient)
	scratch := make([]Value, 0, 16)
	open, end := int32(-1), from
	next := node{}
	for {
		start := end
		for start < to && isSeparator(text[start]) {
			start++
		}
		container, count := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, s.diagnose(err, from, to)
		}
		end = from + int(decoder.InputOffset())
		switch kind := token.Kind(); {
		case kind == '}' || kind == ']':
			t.nodes[open].end, t.nodes[open].beyond = int32(end), int32(len(t.nodes))
			if kind == '}' {
				scratch = t.findDuplicates(Value{t, open}, scratch[:0])
			}
			open = t.nodes[open].parent
		case container == '{' && count%2 == 0:
			next = node{name: int32(start), nameEnd: int32(end)}
			t.names.add(text[start+1 : end-1])
			t.escapedNames = t.escapedNames || bytes.IndexByte(text[start:end], '\\') >= 0
		default:
			if container == '[' {
				next = node{name: int32(count)}
			}
			next.start, next.end, next.parent, next.beyond = int32(start), int32(end), open, int32(len(t.nodes)+1)
			t.nodes = append(t.nodes, next)
			if kind == '{' || kind == '[' {
				open = int32(len(t.nodes) - 1)
			}
			if decoder.StackDepth() > limits.JSONDepth {
				return nil, s.overLimit(start, fmt.Sprintf("%d levels of nesting", limits.JSONDepth))
			}
			if len(t.nodes) > limits.JSONValues {
				return nil, s.overLimit(start, fmt.Sprintf("%d values", limits.JSONValues))
			}
		}
		if open < 0 {
			break
		}
	}
	if rest := bytes.TrimLeft(text[end:], whitespace); len(rest) > 0 {
		return nil, s.diagnoseTail(to-len(rest), to)
	}
	return t, nil
}

func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

func (t *Tree) findDuplicates(object Value, members []Value) []Value {
	members = slices.AppendSeq(members, object.Members())
	if len(members) > maxSearched {
		t.index(object, members)
	}
	slices.SortStableFunc(members, func(a, b Value) int { return bytes.Compare(a.name(), b.name()) })
	for i := 1; i < len(members) && len(t.Duplicates) < maxDuplicates; i++ {
		if bytes.Equal(members[i-1].name(), members[i].name()) {
			t.Duplicates = append(t.Duplicates, members[i])
		}
	}
	return members
}

func (t *Tree) index(object Value, members []Value) {
	byName := make(map[string]int32, len(members))
	for _, member := range members {
		byName[string(member.name())] = member.index
	}
	if t.indexes == nil {
		t.indexes = map[int32]map[string]int32{}
	}
	t.indexes[object.index] = byName
}
