package sheet

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/ui/paint"
)

// JSON colours one line of JSON, which need not be sound. It can space the line anew.
func JSON(text []byte, respace bool) (out paint.Line) {
	const punctuation = "{}[],: \t"
	for len(text) > 0 {
		role, size := paint.Literal, bytes.IndexAny(text, punctuation+`"`)
		switch {
		case text[0] == '"':
			role, size = paint.Plain, StringEnd(text, 0)
			if bytes.HasPrefix(bytes.TrimLeft(text[size:], " "), []byte(":")) {
				role = paint.Accent
			}
		case size == 0:
			role, size = paint.Faint, len(text)-len(bytes.TrimLeft(text, punctuation))
		case size < 0:
			size = len(text)
		}
		part := strings.ReplaceAll(string(text[:size]), "\t", "  ")
		if respace && role == paint.Faint {
			part = strings.Replace(strings.ReplaceAll(part, " ", ""), ":", ": ", 1)
		}
		out, text = append(out, role.Of(part)), text[size:]
	}
	return out
}

// StringEnd returns the offset past the string that opens at start.
func StringEnd(text []byte, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// Indented returns JSON with a member on each line, and anything else as it is.
func Indented(raw []byte) []byte {
	shown := jsontext.Value(bytes.Clone(raw))
	if shown.Indent(jsontext.WithIndent("  "), jsontext.AllowDuplicateNames(true)) != nil {
		return raw
	}
	return shown
}

// Source lays out the start of a short document, wrapped, and coloured if it is JSON.
func Source(raw []byte, width int) []paint.Line { return sourceUpTo(raw, width, 16<<10) }

func sourceUpTo(raw []byte, width, most int) (lines []paint.Line) {
	raw = Indented(bytes.TrimSpace(raw[:min(len(raw), 4*most)]))
	for line := range bytes.Lines(raw[:min(len(raw), most)]) {
		words := bytes.TrimLeft(line, " ")
		indent := min(len(line)-len(words), width/2)
		words = bytes.TrimRight(words, "\r\n")
		coloured := spans(paint.Plain, string(words))
		if raw[0] == '{' || raw[0] == '[' {
			coloured = JSON(words, false)
		}
		lines = append(lines, paint.Indent(indent, coloured.Wrap(width-indent))...)
	}
	if len(raw) > most {
		lines = append(lines, paint.Faint.Line("…"))
	}
	return lines
}
