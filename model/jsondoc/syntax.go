package jsondoc

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// SyntaxError says where and why a text is not JSON, in the terms of whoever wrote it.
type SyntaxError struct {
	At         Place
	Cause, Fix string
	Slip       Slip  // empty unless it is one
	Remedy     *Span // for a mistake that is no slip, if it is known
	OverLimit  bool  // Cause names a limit; the text may well be valid
}

func (s *Source) syntaxError(offset int, cause, fix string) *SyntaxError {
	return &SyntaxError{At: Place{Position: s.Position(offset)}, Cause: cause, Fix: fix}
}

func (s *Source) overLimit(offset int, limit string) *SyntaxError {
	e := s.syntaxError(offset, limit, "Flatten or split the document.")
	e.OverLimit = true
	return e
}

// Characters that give away how a file was written.
var knownMistakes = []struct {
	starts     []string
	cause, fix string
}{
	{[]string{"//", "/*", "#"}, slipWords[Comment].cause, slipWords[Comment].fix},
	{[]string{"“", "”", "„", "‘", "’"}, slipWords[CurlyQuotes].cause, slipWords[CurlyQuotes].fix},
	{[]string{"'"}, "single quotes", `Use double quotes (").`},
	{[]string{"```", "~~~"}, slipWords[Fence].cause, slipWords[Fence].fix},
	{[]string{"\u00a0"}, "a no-break space", "Retype it as an ordinary space."},
	{[]string{"<<<<<<<"}, "a merge conflict marker", "Resolve the conflict."},
	{[]string{"---"}, "front matter", "The site generator did not process this file; publish its output."},
	{[]string{"\x00"}, "a NUL byte", "Save the file as UTF-8."},
}

func (s *Source) knownMistake(offset, to int) *SyntaxError {
	for _, t := range knownMistakes {
		for _, start := range t.starts {
			if bytes.HasPrefix(s.Text[offset:to], []byte(start)) {
				e := s.syntaxError(offset, t.cause, t.fix)
				if start == "\u00a0" {
					end := to - len(bytes.TrimLeft(s.Text[offset:to], "\u00a0 "))
					e.Remedy = &Span{offset, end, strings.ReplaceAll(string(s.Text[offset:end]), start, " ")}
				}
				return e
			}
		}
	}
	return nil
}

func (s *Source) diagnose(err error, from, to int) *SyntaxError {
	var syntax *jsontext.SyntacticError
	if !errors.As(err, &syntax) {
		return s.syntaxError(from, "no content, being empty", "Publish the document's content.")
	}
	e := s.explain(syntax, from, to)
	if len(syntax.JSONPointer) <= longestPointer {
		e.At.Pointer = string(syntax.JSONPointer)
	}
	return e
}

func (s *Source) explain(syntax *jsontext.SyntacticError, from, to int) *SyntaxError {
	if errors.Is(syntax, io.ErrUnexpectedEOF) {
		end := len(bytes.TrimRight(s.Text[:to], whitespace))
		return s.syntaxError(end, "been cut short",
			"Close every open string, array and object, and check that the whole file was uploaded.")
	}
	at := min(from+int(syntax.ByteOffset), to)
	// The decoder blames now the comma and now what follows it.
	next := to - len(bytes.TrimLeft(bytes.TrimPrefix(s.Text[at:to], []byte(",")), whitespace))
	before := bytes.TrimRight(s.Text[from:next], whitespace)
	if next < to && bytes.HasSuffix(before, []byte(",")) && (s.Text[next] == '}' || s.Text[next] == ']') {
		return s.syntaxError(from+len(before)-1, slipWords[TrailingComma].cause, slipWords[TrailingComma].fix)
	}
	detail := syntax.Err.Error()
	if strings.Contains(detail, "in string") {
		return s.syntaxError(at, "a line break or stray backslash in a string",
			`Close the string, or write the character as \n or \\.`)
	}
	if e := s.knownMistake(next, to); e != nil {
		return e
	}
	if strings.Contains(detail, "expecting ','") && next < to && strings.IndexByte(`"{[`, s.Text[next]) >= 0 {
		e := s.syntaxError(next, "a missing comma", "Put a comma after the item before this one.")
		if end := from + len(before); end < next { // else a quote in a string may be what lacks something
			e.Remedy = &Span{end, end, ","}
		}
		return e
	}
	return s.syntaxError(at, "a syntax error ("+detail+")", "Correct the JSON at this position.")
}

func (s *Source) diagnoseTail(offset, to int) *SyntaxError {
	if e := s.knownMistake(offset, to); e != nil {
		return e
	}
	return s.syntaxError(offset, "text after the end of the value", "Remove everything after the closing bracket.")
}

// BadEncoding reports the first byte that is not UTF-8. The tree is usable all the same.
func (t *Tree) BadEncoding() *SyntaxError {
	text := t.text
	if utf8.Valid(text) {
		return nil
	}
	for offset := 0; ; {
		r, size := utf8.DecodeRune(text[offset:])
		if r == utf8.RuneError && size == 1 {
			return t.source.syntaxError(offset, "a byte that is not UTF-8", "Save the file as UTF-8.")
		}
		offset += size
	}
}
