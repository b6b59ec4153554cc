package jsondoc_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

func TestMain(m *testing.M) {
	Seed()
	m.Run()
}

var mistakes = map[string]string{
	"{\"a\": [1,\r\n ]}":       "1:9 a trailing comma",
	"{\"é\": 1, /* x */}":      "1:10 a comment",
	"{\"a\": 1 // x\n}":        "1:9 a comment",
	"{\"a\": 1, // x\n}":       "1:10 a comment",
	"{} # done":                "1:4 a comment",
	"{“a”: 1}":                 "1:2 curly quotes",
	"{\"a\": 'b'}":             "1:7 single quotes",
	"```json\n{}\n```":         "1:1 a Markdown fence",
	"{\"a\": [1, 2\n\n":        "1:12 been cut short",
	"{\"a\": \"b":              "1:9 been cut short",
	"{\"a\": 1\n \"b\": 2}":    "2:2 a missing comma",
	"{\"a\": \"b\nc\"}":        "1:9 a line break or stray backslash in a string",
	"{\"a\":\u00a01}":          "1:6 a no-break space",
	"{}\n{}":                   "2:1 text after the end of the value",
	" \n":                      "1:1 no content, being empty",
	"{\x00\"\x00a\x00\"\x00":   "1:2 a NUL byte",
	"[\n<<<<<<< HEAD\n1\n]":    "2:1 a merge conflict marker",
	"{\"a\": \"C:\\Users\"}\n": "1:10 a line break or stray backslash in a string",
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range mistakes {
		_, e := jsondoc.Parse([]byte(text))
		Equal(t, fmt.Sprintf("%q", text), fmt.Sprintf("%d:%d %s", e.At.Line, e.At.Column, e.Cause), want)
	}
}

func TestCanonicalForm(t *testing.T) {
	tree, _ := jsondoc.Parse([]byte(`{"z": [1.0, -0, 1E21, "\u00e9<\n"], "drop": 1, "a": {"drop": 2}}`))
	form, err := tree.Root().Canonical(func(v jsondoc.Value) bool { return v.Pointer() == "/drop" })
	Equal(t, "form", fmt.Sprint(string(form), err), `{"a":{"drop":2},"z":[1,0,1e+21,"é<\n"]}<nil>`)
}

// checkPlaces holds every value's position and pointer against a count from scratch.
func checkPlaces(t interface{ Fatalf(string, ...any) }, text []byte, root jsondoc.Value) {
	for v := range root.All() {
		at := v.Place()
		before := text[:at.Offset]
		line := bytes.Count(before, []byte("\n")) + 1
		column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
		if !bytes.HasPrefix(text[at.Offset:], v.Raw()) || !json.Valid(v.Raw()) || at.Line != line ||
			at.Column != column && utf8.Valid(text) {
			t.Fatalf("%s is said to be at %v", v.Raw(), at)
		}
		if name := strings.NewReplacer("~", "~0", "/", "~1").Replace(v.Name()); !strings.HasSuffix(at.Pointer, name) &&
			utf8.ValidString(name) {
			t.Fatalf("the pointer of %q is %q", v.Name(), at.Pointer)
		}
	}
}

func anyJSON(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{rapid.String().AsAny(), rapid.Int().AsAny(), rapid.Bool().AsAny()}
	if depth > 0 {
		kinds = append(kinds, rapid.SliceOfN(anyJSON(depth-1), 0, 4).AsAny(),
			rapid.MapOfN(rapid.String(), anyJSON(depth-1), 0, 4).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func TestEveryValueKnowsItsPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		object := rapid.MapOf(rapid.String(), anyJSON(3)).Draw(t, "object")
		text, _ := json.MarshalIndent(object, "", rapid.SampledFrom([]string{"", "\t", "\r "}).Draw(t, "indent"))
		tree, e := jsondoc.Parse(text)
		if e != nil {
			t.Fatal(e)
		}
		checkPlaces(t, text, tree.Root())
		for name, value := range object {
			if s, isString := value.(string); !tree.Root().Has(name) || isString && tree.Root().Get(name).Text() != s {
				t.Fatalf("the member %q is lost", name)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(Catalog(Inline("a", "b", AgentCard())).String()))
	for text := range mistakes {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		jsondoc.ParseLoosely(text)
		tree, e := jsondoc.Parse(text)
		switch {
		case e == nil && json.Valid(text):
			checkPlaces(t, text, tree.Root())
		case e == nil || json.Valid(text) && !e.OverLimit:
			t.Fatalf("encoding/json disagrees: %v", e)
		case e.At.Offset > len(text) || e.At.Line < 1 || e.At.Column < 1:
			t.Fatalf("%v lies outside the text", e.At)
		}
	})
}

func TestSlipsAreReadPast(t *testing.T) {
	for text, want := range map[string]string{
		"{\"a\": [1,\r\n ], \"b\": \",]\",}": `1:9 trailing-comma 2:14 trailing-comma ` +
			`{"a":[1],"b":",]"}`,
		"// é\n{\"a\": \"//x\", /* \"} */ # y\n}": `1:1 comment 2:12 trailing-comma 2:14 comment 2:23 ` +
			`comment {"a":"//x"}`,
		"```json\n{\"a\": \"```\"}\n```\n": "1:1 fence {\"a\":\"```\"}",
		"{“a”: “the “best”, they say”, „b“: [“c”,“d”]}": `1:2 curly-quotes {"a":"the “best”, ` +
			`they say","b":["c","d"]}`,
		"{\"a\": \"b”,\n\"c\": \"d”, \"e\": \"“f”, 1\"}":    `1:9 curly-quotes {"a":"b","c":"d","e":"“f”, 1"}`,
		"{\"a\": [1,], \"b\": 1 \"c\": 2, /* unreached */}": "1:9 a trailing comma 1:20 a missing comma",
		"[1 x,]": "1:4 a syntax error",
	} {
		tree, errors := jsondoc.ParseLoosely([]byte(text))
		var got []string
		for _, e := range errors {
			cause, _, _ := strings.Cut(e.Cause, " (")
			got = append(got, fmt.Sprintf("%d:%d %s", e.At.Line, e.At.Column, cause))
		}
		if tree != nil {
			for _, e := range tree.Slips {
				got = append(got, fmt.Sprintf("%d:%d %s", e.At.Line, e.At.Column, e.Slip))
			}
			form, _ := tree.Root().Canonical(nil)
			got = append(got, string(form))
		}
		Equal(t, fmt.Sprintf("%q", text), strings.Join(got, " "), want)
	}
}

func TestSlipsChangeNoValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		clean, _ := json.MarshalIndent(rapid.MapOfN(rapid.String(), anyJSON(3), 1, 5).Draw(t, "object"), "", " ")
		lines := strings.Split(string(clean), "\n")
		for i := range len(lines) - 1 {
			if next := strings.TrimSpace(lines[i+1]); (next[0] == '}' || next[0] == ']') &&
				rapid.Bool().Draw(t, "comma") {
				lines[i] += ","
			}
			lines[i] += rapid.SampledFrom([]string{"", " // \"it's\", ]", "/* é\n{ */"}).Draw(t, "comment")
		}
		want, _ := jsondoc.Parse(clean)
		got, errors := jsondoc.ParseLoosely([]byte("```json\n" + strings.Join(lines, "\n") + "\n```"))
		if errors != nil {
			t.Fatal(errors[len(errors)-1])
		}
		a, _ := want.Root().Canonical(nil)
		if b, _ := got.Root().Canonical(nil); !bytes.Equal(a, b) {
			t.Fatalf("%s was read as %s", a, b)
		}
	})
}
