package secret

import (
	"bytes"
	"html"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// spelling returns how many bytes at the start of a text spell a secret, or 0.
// Each character may be plain, or escaped as in a URL, JSON, HTML or Markdown.
// A text that was cut off may end in mid-secret.
func spelling(text []byte, secret string) (length int) {
	for done := 0; done < len(secret); {
		if length == len(text) && done >= Shortest {
			return length
		}
		written, read := character(text[length:], secret[done:])
		if written == 0 {
			// What was taken for an escape may be the secret's own "%25" or "&amp;".
			if done > 0 && len(text) >= len(secret) && string(text[:len(secret)]) == secret {
				return len(secret)
			}
			return 0
		}
		length, done = length+written, done+read
	}
	return length
}

// character returns how many bytes of a text spell the start of a secret, and how many of the secret that is.
func character(text []byte, secret string) (written, read int) {
	if len(text) == 0 {
		return 0, 0
	}
	switch text[0] {
	case '%':
		written = percent(text, secret[0])
	case '\\':
		written, read = backslash(text, secret)
	case '&':
		written, read = entity(text, secret)
	}
	if written == 0 && (text[0] == secret[0] || text[0] == '+' && secret[0] == ' ') {
		written = 1
	}
	return written, max(read, 1)
}

func hex(text []byte, digits int) (value rune, ok bool) {
	if len(text) < digits {
		return 0, false
	}
	n, err := strconv.ParseUint(string(text[:digits]), 16, 16)
	return rune(n), err == nil
}

// percent also reads what was encoded twice, as a URL is inside another's query.
func percent(text []byte, want byte) (written int) {
	value, ok := hex(text[1:], 2)
	again, twice := hex(text[min(3, len(text)):], 2)
	if ok && twice && value == '%' && again == rune(want) && want != '%' {
		return 5
	}
	if ok && value == rune(want) {
		return 3
	}
	return 0
}

var controls = map[rune]string{'\b': `\b`, '\f': `\f`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

func backslash(text []byte, secret string) (written, read int) {
	want, size := utf8.DecodeRuneInString(secret)
	units := utf16.AppendRune(nil, want)
	for _, unit := range units {
		if !bytes.HasPrefix(text[written:], []byte(`\u`)) {
			break
		}
		if value, ok := hex(text[written+2:], 4); !ok || value != rune(unit) {
			break
		}
		written += 6
	}
	switch {
	case written == 6*len(units):
		return written, size
	case len(text) > 1 && text[1] == secret[0] && (unicode.IsPunct(want) || unicode.IsSymbol(want)):
		return 2, 1
	case controls[want] != "" && bytes.HasPrefix(text, []byte(controls[want])):
		return 2, 1
	}
	return 0, 0
}

func entity(text []byte, secret string) (written, read int) {
	const longest = len("&#x10FFFF;")
	end := bytes.IndexByte(text[:min(len(text), longest)], ';') + 1
	meant := html.UnescapeString(string(text[:end]))
	if len(meant) < end && strings.HasPrefix(secret, meant) {
		return end, len(meant)
	}
	return 0, 0
}
