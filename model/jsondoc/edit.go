package jsondoc

import (
	"bytes"
	"cmp"
	"slices"
	"sync"

	"github.com/golang/snappy"
)

// Op is what an edit does.
type Op uint8

// The operations. All but the last two are about the value at an edit's place.
const (
	Replace Op = iota
	Set        // a member of it; or of its object, if it is that member or no object
	Rename     // likewise
	Remove     // likewise
	Append     // an element
	Mend       // the slip there
	Splice     // bytes of any text, up to End
)

// Edit is a change, in terms that leave the layout to a Patcher.
type Edit struct {
	Op
	At    Place
	End   int
	Name  string // of the member
	Value string // JSON; for Rename a name, and for Splice any text
}

// Span is bytes of a text, and what takes their place.
type Span struct {
	Start, End int
	Text       string
}

// Patcher turns edits into spans that keep a text's layout. It may be used from any goroutine.
type Patcher struct {
	text func() []byte

	once   sync.Once
	tree   *Tree // nil if the text is no JSON
	layout layout
	slips  []slipSpan   // all of them, in order
	last   map[Slip]int // where the last of a kind that is reported starts

	mu     sync.Mutex
	source Source
}

// NewPatcher returns a patcher of a text.
func NewPatcher(text []byte) *Patcher { return &Patcher{text: func() []byte { return text }} }

// NewPackedPatcher is NewPatcher for a text that nothing else holds. Most are never patched, so it is kept compressed.
func NewPackedPatcher(text []byte) *Patcher {
	packed := bytes.Clone(snappy.Encode(nil, text))
	return &Patcher{text: sync.OnceValue(func() []byte {
		unpacked, _ := snappy.Decode(nil, packed) // it is as it was encoded
		return unpacked
	})}
}

// Text returns the text that is patched.
func (p *Patcher) Text() []byte { return p.text() }

// Prepare does the slow part of the work, which is otherwise done for the first edit.
func (p *Patcher) Prepare() {
	p.once.Do(func() {
		p.tree, _ = ParseLoosely(p.Text())
		if p.tree == nil {
			return
		}
		p.layout, p.last = layoutOf(p.tree), map[Slip]int{}
		if p.tree.Slips != nil {
			m := &mender{
				source: &Source{Text: p.Text()}, text: bytes.Clone(p.Text()), counts: map[Slip]int{}, keepsSpans: true,
			}
			m.mend()
			p.slips = m.spans
			slices.SortStableFunc(p.slips, func(a, b slipSpan) int { return a.Start - b.Start })
		}
		for _, slip := range p.tree.Slips {
			p.last[slip.Slip] = slip.At.Offset
		}
	})
}

// Position locates an offset.
func (p *Patcher) Position(offset int) Position {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.source.Text = p.Text()
	return p.source.Position(offset)
}

// Spans returns what an edit comes to, or nil if it cannot be made as the text stands.
func (p *Patcher) Spans(e Edit) []Span {
	if e.Op == Splice {
		return []Span{{e.At.Offset, e.End, e.Value}}
	}
	p.Prepare()
	if p.tree == nil {
		return nil
	}
	if e.Op == Mend {
		return p.mend(Slip(e.Name), e.At.Offset)
	}
	v := p.tree.at(e.At.Offset)
	if _, curly := p.last[CurlyQuotes]; curly || v.Raw() == nil {
		// until those are straight, a string's ends are not where they seem
		return nil
	}
	object, member := v, v.Get(e.Name)
	if v.Named(e.Name) && v.node().nameEnd > 0 || !v.Is(Object) {
		object, member = v.Parent(), v.Parent().Get(e.Name)
	}
	if v.Named(e.Name) && object != v {
		member = v // and no other of its name
	}
	switch there := member.Raw() != nil; {
	case e.Op == Replace:
		return p.replace(v, e.Value)
	case e.Op == Append && v.Is(Array):
		return p.add(v, "", e.Value)
	case e.Op == Set && there:
		return p.replace(member, e.Value)
	case e.Op == Set && object.Is(Object):
		return p.add(object, e.Name, e.Value)
	case e.Op == Rename && there:
		return p.rename(member, e.Value)
	case e.Op == Remove && there:
		return p.remove(member)
	}
	return nil
}

// at returns the value that starts at an offset.
func (t *Tree) at(offset int) Value {
	i, found := slices.BinarySearchFunc(t.nodes, offset, func(n node, offset int) int { return int(n.start) - offset })
	if !found {
		return Value{}
	}
	return Value{t, int32(i)}
}

// begin returns where a member's name starts, or else the value.
func (v Value) begin() int {
	if n := v.node(); n.nameEnd > 0 {
		return int(n.name)
	}
	return int(v.node().start)
}

func (p *Patcher) replace(v Value, value string) []Span {
	indent, ownLine := indentAt(p.tree.text, v.begin())
	written, sound := p.layout.write(value, indent, ownLine && p.layout.unit != "")
	if !sound || !bytes.Equal(v.Raw(), p.Text()[v.node().start:v.End()]) { // a slip in it is mended first
		return nil
	}
	return []Span{{int(v.node().start), v.End(), written}}
}

// rename makes no member twice: one of the new name has to be null, and goes.
func (p *Patcher) rename(member Value, name string) []Span {
	spans := []Span{{member.begin(), int(member.node().nameEnd), Quote(name)}}
	switch other := member.Parent().Get(name); {
	case other.Raw() == nil:
		return spans
	case other.Exists() || p.remove(other) == nil:
		return nil
	default:
		return append(spans, p.remove(other)...)
	}
}

func (p *Patcher) remove(member Value) []Span {
	object := member.Parent()
	var previous, next Value
	for other := range object.Members() {
		if other.index < member.index {
			previous = other
		} else if other.index > member.index && next.tree == nil {
			next = other
		}
	}
	span := Span{int(object.node().start), object.End(), "{}"}
	switch {
	case next.tree != nil:
		span = Span{Start: member.begin(), End: next.begin()}
	case previous.tree != nil:
		span = Span{Start: previous.End(), End: member.End()}
	}
	if !bytes.Equal(p.tree.text[span.Start:span.End], p.Text()[span.Start:span.End]) { // a comment would go with it
		return nil
	}
	return []Span{span}
}

// leading are the members that are added before the others, or before the one named.
var leading = map[string]string{"$schema": "", "specVersion": "", "identifier": "", "host": "entries"}

func (p *Patcher) add(container Value, name, value string) []Span {
	start, label := int(container.node().start), ""
	if container.Is(Object) {
		label = Quote(name) + p.layout.colon
	}
	if container.Empty() {
		indent, ownLine := indentAt(p.tree.text, container.begin())
		inside, outside := "", ""
		if ownLine && p.layout.unit != "" {
			inside, outside = p.layout.newline+indent+p.layout.unit, p.layout.newline+indent
		}
		written, sound := p.layout.write(value, indent+p.layout.unit, inside != "")
		if !sound || !bytes.Equal(container.Raw(), p.Text()[start:container.End()]) {
			return nil
		}
		closing := string(p.Text()[container.End()-1])
		return []Span{{start + 1, container.End(), inside + label + written + outside + closing}}
	}
	neighbour := Value{p.tree, container.index + 1}
	before, leads := leading[name]
	if other := container.Get(before); leads && before != "" && other.Raw() != nil {
		neighbour = other
	}
	for !leads && neighbour.node().beyond < container.node().beyond {
		neighbour.index = neighbour.node().beyond
	}
	indent, ownLine := indentAt(p.tree.text, neighbour.begin())
	gap := p.layout.space
	if ownLine {
		gap = p.layout.newline + indent
	}
	// An element is laid out as the one before it is.
	expands := ownLine && p.layout.unit != "" && (label != "" || bytes.ContainsAny(neighbour.Raw(), "\r\n"))
	written, sound := p.layout.write(value, indent, expands)
	switch {
	case !sound:
		return nil
	case leads:
		return []Span{{neighbour.begin(), neighbour.begin(), label + written + "," + gap}}
	}
	return []Span{{neighbour.End(), neighbour.End(), "," + gap + label + written}}
}

// mend mends one slip, or with the last that is reported also all that follow it.
func (p *Patcher) mend(kind Slip, offset int) (spans []Span) {
	from, _ := slices.BinarySearchFunc(p.slips, offset, func(s slipSpan, offset int) int { return s.Start - offset })
	for _, slip := range p.slips[from:] {
		if slip.Start != offset && offset != p.last[kind] {
			break
		}
		if slip.kind == kind && (kind == Comment || kind == Fence) {
			spans = append(spans, withItsLine(p.Text(), slip.Span))
		} else if slip.kind == kind {
			spans = append(spans, slip.Span)
		}
	}
	return spans
}

// withItsLine widens a span by the blanks on one side of it, or to its whole line if nothing else stands on that.
func withItsLine(text []byte, s Span) Span {
	_, ownLine := indentAt(text, s.Start)
	rest := bytes.TrimLeft(text[s.End:], " \t")
	lineEnd := len(rest) - len(bytes.TrimPrefix(bytes.TrimPrefix(rest, []byte("\r")), []byte("\n")))
	if lineEnd == 0 && len(rest) > 0 {
		return Span{Start: s.Start, End: len(text) - len(rest)}
	}
	s.Start = len(bytes.TrimRight(text[:s.Start], " \t"))
	if ownLine {
		s.End = len(text) - len(rest) + lineEnd
	}
	return s
}

// Overlaps reports whether two spans, of which this one starts first, cannot both be made.
func (s Span) Overlaps(later Span) bool { return later.Start < s.End }

// SortSpans puts spans in order. What is added at one place keeps the order that it has.
func SortSpans(spans []Span) {
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
}

// Patched returns a text with spans that are in order, and do not overlap.
func Patched(text []byte, spans []Span) []byte {
	patched, at := make([]byte, 0, len(text)+len(text)/8), 0
	for _, s := range spans {
		patched, at = append(append(patched, text[at:s.Start]...), s.Text...), s.End
	}
	return append(patched, text[at:]...)
}
