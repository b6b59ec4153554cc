// Package jsondoc reads JSON so that every value knows where it stands.
package jsondoc

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Position is a spot in a decoded text. Lines and columns count characters from 1.
type Position struct{ Offset, Line, Column int }

// Place is a position together with the RFC 6901 pointer of the value there.
type Place struct {
	Pointer string
	Position
}

// Start is the place of a fault that lies in a whole document.
var Start = Place{Position: Position{Line: 1, Column: 1}}

// Decode turns a file's bytes into UTF-8 text, following its byte-order mark if it has one.
func Decode(raw []byte) (text []byte, marked bool) {
	if len(raw) == 0 || raw[0] < 0xef {
		return raw, false // no mark starts like this, so the copy is spared
	}
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return text, !bytes.Equal(text, raw)
}

// Source finds lines and columns in a text. It is not safe for concurrent use.
type Source struct {
	Text []byte
	// One position for every stride bytes, so that a minified file costs no more than any other.
	marks []Position
}

const stride = 512

// Position locates a byte offset, which is first moved inside the text.
func (s *Source) Position(offset int) Position {
	offset = max(0, min(offset, len(s.Text)))
	if offset < stride {
		return advance(s.Text, Start.Position, offset)
	}
	if s.marks == nil {
		s.marks = append(make([]Position, 0, len(s.Text)/stride+1), Start.Position)
	}
	for len(s.marks) <= offset/stride {
		s.marks = append(s.marks, advance(s.Text, s.marks[len(s.marks)-1], len(s.marks)*stride))
	}
	return advance(s.Text, s.marks[offset/stride], offset)
}

func advance(text []byte, p Position, offset int) Position {
	passed := text[p.Offset:offset]
	if breaks := bytes.Count(passed, []byte{'\n'}); breaks > 0 {
		p.Line, p.Column = p.Line+breaks, 1
		passed = passed[bytes.LastIndexByte(passed, '\n')+1:]
	}
	p.Offset, p.Column = offset, p.Column+characterStarts(passed)
	return p
}

// characterStarts counts the bytes that continue no character, eight at a time.
func characterStarts(text []byte) int {
	count := len(text)
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		count -= bits.OnesCount64(word &^ (word << 1) & 0x8080808080808080)
	}
	for _, c := range text {
		if !utf8.RuneStart(c) {
			count--
		}
	}
	return count
}
