// Package text makes a site's words safe to show, and phrases counts and lists.
package text

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Unsafe reports whether a terminal would act on r instead of showing it,
// or show nothing of what a model reads as a letter.
func Unsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || 0xE0000 <= r && r <= 0xE007F
}

// Clean returns s as one line in which every unsafe character has a visible stand-in.
func Clean(s string) string {
	if !strings.ContainsFunc(s, Unsafe) && utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '\n' || r == '\t':
			b.WriteByte(' ')
		case r < ' ':
			b.WriteRune('␀' + r)
		case Unsafe(r):
			fmt.Fprintf(&b, "<U+%04X>", r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// CleanLines is Clean for a text whose line breaks are kept.
func CleanLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Clean(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}

// EscapeJSON escapes the unsafe characters that JSON allows inside a string.
func EscapeJSON(encoded []byte) (safe []byte) {
	inString := func(r rune) bool { return r > ' ' && Unsafe(r) }
	plain := 0
	for plain < len(encoded) && encoded[plain] < 0x7f {
		plain++
	}
	if !bytes.ContainsFunc(encoded[plain:], inString) {
		return encoded
	}
	for _, r := range string(encoded) {
		if inString(r) {
			for _, unit := range utf16.AppendRune(nil, r) {
				safe = fmt.Appendf(safe, `\u%04x`, unit)
			}
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	return safe
}

// Clip shortens s to about most bytes, and marks the cut.
func Clip(s string, most int) string {
	if len(s) <= most {
		return s
	}
	for most > 0 && !utf8.RuneStart(s[most]) {
		most--
	}
	return s[:most] + "…"
}

// Quote puts a site's value into a message.
func Quote(s string) string { return `"` + Clean(Clip(s, 120)) + `"` }

// Sentence ends a clause as a sentence, and starts it as one unless that would misspell a host or a name.
func Sentence(clause string) string {
	first, _, _ := strings.Cut(clause, " ")
	if first != "" && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz") == "" && first != "localhost" {
		clause = strings.ToUpper(clause[:1]) + clause[1:]
	}
	return strings.TrimSuffix(clause, ".") + "."
}

// Count phrases a number of things: "1 tool", "2 entries".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ry"):
		noun = noun[:len(noun)-1] + "ies"
	case strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// List phrases words as "a, b and c", naming at most eight.
func List(words []string) string {
	const most = 8
	switch n := len(words); {
	case n <= 1:
		return strings.Join(words, "")
	case n > most:
		return fmt.Sprintf("%s and %d more", strings.Join(words[:most], ", "), n-most)
	default:
		return strings.Join(words[:n-1], ", ") + " and " + words[n-1]
	}
}

// QuotedList is List with each word quoted.
func QuotedList(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return List(quoted)
}

// Size phrases a number of bytes.
func Size(n int64) string {
	unit, scale := "KiB", float64(1<<10)
	switch {
	case n < 1<<10:
		return fmt.Sprintf("%d B", n)
	case n >= 1<<20:
		unit, scale = "MiB", 1<<20
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/scale), ".0") + " " + unit
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9._]+`)

// Slug returns a name in the letters that any identifier may have.
func Slug(name string) string {
	bare, _, _ := transform.String(transform.Chain(norm.NFD, runes.Remove(runes.In(unicode.Mn))), name)
	return strings.Trim(unsafeInName.ReplaceAllString(strings.ToLower(bare), "-"), "-.")
}

// Moment says when something was.
func Moment(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 MST") }

// Duration says how long something took.
func Duration(d time.Duration) string {
	if d < 10*time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.0f s", d.Seconds())
}

var needsNoQuotes = regexp.MustCompile(`^[\w@:/.,+-][\w@:/.,+=-]*$`)

// ShellQuote quotes a word for POSIX shells and for fish, in which a backslash escapes even inside single quotes.
func ShellQuote(s string) string {
	if needsNoQuotes.MatchString(s) {
		return s
	}
	return "'" + strings.NewReplacer("'", `'\''`, `\`, `'\\'`).Replace(Clean(s)) + "'"
}
