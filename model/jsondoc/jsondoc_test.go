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
	"{\"a\": [1, 2\n\n":        "1:12 no end: it is cut short",
	"{\"a\": \"b":              "1:9 no end: it is cut short",
	"{\"a\": 1\n \"b\": 2}":    "2:2 a missing comma",
	"{\"a\": \"b\nc\"}":        "1:9 a line break or stray backslash in a string",
	"{\"a\":\u00a01}":          "1:6 a no-break space",
	"{}\n{}":                   "2:1 text after the end of the value",
	" \n":                      "1:1 nothing: it is empty",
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
		line, column := bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])+1
		if !bytes.HasPrefix(text[at.Offset:], v.Raw()) || !json.Valid(v.Raw()) || at.Line != line || at.Column != column && utf8.Valid(text) {
			t.Fatalf("%s is said to be at %v", v.Raw(), at)
		}
		if name := strings.NewReplacer("~", "~0", "/", "~1").Replace(v.Name()); !strings.HasSuffix(at.Pointer, name) && utf8.ValidString(name) {
			t.Fatalf("the pointer of %q is %q", v.Name(), at.Pointer)
		}
	}
}

func anyJSON(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{rapid.String().AsAny(), rapid.Int().AsAny(), rapid.Bool().AsAny()}
	if depth > 0 {
		kinds = append(kinds, rapid.SliceOfN(anyJSON(depth-1), 0, 4).AsAny(), rapid.MapOfN(rapid.String(), anyJSON(depth-1), 0, 4).AsAny())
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
