package form_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/form"
)

func TestMain(m *testing.M) {
	Seed()
	m.Run()
}

const order = `{"type": "object", "required": ["fruit"],
"$defs": {"crate": {"type": "object", "required": ["kg"], "properties": {"kg": {"type": "integer", "maximum": 9}}}},
"properties": {
	"fruit": {"type": "string"}, "ripe": {"type": "boolean", "default": true},
	"count": {"type": "integer", "minimum": 1}, "note": {"anyOf": [{"type": "string"}, {"type": "null"}]},
	"size": {"enum": ["s", 2]}, "tags": {"type": "array", "items": {"type": "string"}},
	"crates": {"type": "array", "items": {"$ref": "#/$defs/crate"}}, "either": {"type": ["integer", "string"]},
	"more": {"type": "object"}
}}`

func TestWordsAreTypedByTheSchema(t *testing.T) {
	for words, want := range map[string]string{
		"fruit=007":                         `{"fruit":"007"}`,
		"fruit= note=null":                  `{"fruit":"","note":null}`,
		"fruit=null count=9007199254740993": `{"fruit":"null","count":9007199254740993}`,
		"fruit=a=b size=2 ripe=false":       `{"fruit":"a=b","size":2,"ripe":false}`,
		"fruit=a tags=1 tags=2":             `{"fruit":"a","tags":["1","2"]}`,
		`fruit=a tags=[] crates={"kg":1}`:   `{"fruit":"a","tags":[],"crates":[{"kg":1}]}`,
		"fruit=a either=7":                  `{"fruit":"a","either":7}`,
		"fruit=a either=07":                 `{"fruit":"a","either":"07"}`,
		"count=1":                           "fruit is required: add fruit=…, a string",
		"fruit=a count=0":                   `count must be an integer, at least 1; it is "0"`,
		"fruit=a ripe=yes":                  `ripe must be true or false; it is "yes"`,
		"friut=a":                           `there is no parameter "friut"; did you mean "fruit"?`,
		"fruit=a fruit=b":                   "fruit is given 2 times, and must be a string",
		`fruit=a crates={"kg":10}`:          "crates[0].kg must be an integer, at most 9",
		"fruit":                             `"fruit" is not NAME=VALUE`,
	} {
		got, err := form.FromWords([]byte(order), strings.Fields(words))
		if err != nil {
			got = []byte(err.Error())
		}
		Equal(t, words, string(got), want)
	}
}

func row(f *form.Form, name string) *form.Field {
	rows := f.Rows()
	return rows[slices.IndexFunc(rows, func(field *form.Field) bool { return field.Name == name })]
}

func TestUnsetEmptyAndNullAreThreeThings(t *testing.T) {
	f := form.New([]byte(order))
	Equal(t, "untouched", string(f.JSON()), "{}")
	Equal(t, "what is missing", f.Problems()[0].Error(), "fruit is required")
	for _, want := range []string{`{"note":""}`, `{"note":null}`, `{}`} {
		row(f, "note").Clear()
		Equal(t, "cleared", string(f.JSON()), want)
	}
	row(f, "fruit").Type("fig")
	row(f, "kg").Type("10")
	Equal(t, "an item", string(f.JSON()), `{"fruit":"fig","crates":[{"kg":10}]}`)
	Equal(t, "its problem", f.Problems()[0].Error(), "crates[0].kg must be an integer, at most 9")
	row(f, "kg").Type("")
	Equal(t, "deleted again", string(f.JSON()), `{"fruit":"fig"}`)
	Equal(t, "a member that it has no field for", f.With([]byte(`{"other":1}`)), nil)
}

func TestPickingAVariantPicksItsConstant(t *testing.T) {
	pet := func(kind string) string {
		return `{"type": "object", "required": ["kind"], "properties": {"kind": {"const": "` + kind +
			`"}, "age": {"type": "integer"}}}`
	}
	f := form.New(
		[]byte(`{"type": "object", "properties": {"pet": {"oneOf": [` + pet("cat") + "," + pet("dog") + `]}}}`))
	Equal(t, "untouched", string(f.JSON()), "{}")
	row(f, "pet").Turn(1)
	Equal(t, "picked", string(f.JSON()), `{"pet":{"kind":"dog"}}`)
}

func TestASchemaThatCannotBeCheckedBlocksNothing(t *testing.T) {
	doubling := `"d0": {"type": "object"}`
	for i := 1; i < 60; i++ {
		doubling += fmt.Sprintf(`, "d%d": {"allOf": [{"$ref": "#/$defs/d%d"}, {"$ref": "#/$defs/d%[2]d"}]}`, i, i-1)
	}
	for name, schema := range map[string]string{
		"itself":          `{"type": "object", "$ref": "#"}`,
		"in another case": `{"type": "object", "ALLOF": [{"$ref": "#"}]}`,
		"twice":           `{"$ref": "#/$defs/a", "$defs": {"a": {}}, "$DEFS": {"a": {"$ref": "#"}}}`,
		"doubling":        `{"$ref": "#/$defs/d59", "$defs": {` + doubling + `}}`,
		"look-ahead":      `{"type": "object", "properties": {"a": {"pattern": "(?=x)"}}}`,
		"remote":          `{"$ref": "https://orchard.example/s.json"}`,
	} {
		f := form.New([]byte(schema))
		Equal(t, name, f.Check([]byte(`{"a": "b"}`)), form.Verdict{})
		Equal(t, name+", problems", len(f.Problems()), 0)
	}
}

func drawSchema(t *rapid.T, depth int) JSON {
	leaves := []JSON{
		{"type": "string", "maxLength": 3}, {"type": "string", "default": "x"}, {"type": "integer", "minimum": 2},
		{"type": "number"},
		{"type": "boolean", "default": true}, {"enum": []any{"a", 1, nil}}, {"type": []string{"string", "null"}},
		{"type": []string{"integer", "string"}}, {},
	}
	switch kind := rapid.IntRange(0, 5).Draw(t, "kind"); {
	case depth == 0 || kind == 0 && depth < 3:
		properties, required := JSON{}, []string{}
		for _, name := range []string{"a", "b", "c"}[:rapid.IntRange(1, 3).Draw(t, "members")] {
			properties[name] = drawSchema(t, depth+1)
			if rapid.IntRange(0, 3).Draw(t, "required") == 0 {
				required = append(required, name)
			}
		}
		return JSON{"type": "object", "properties": properties, "required": required}
	case kind == 1 && depth < 3:
		return JSON{"type": "array", "items": drawSchema(t, depth+1), "maxItems": 2}
	case kind == 2 && depth < 3:
		return JSON{
			rapid.SampledFrom([]string{"anyOf", "oneOf"}).Draw(t, "union"): []JSON{
				drawSchema(t, depth+1), drawSchema(t, depth+1),
			},
		}
	}
	return rapid.SampledFrom(leaves).Draw(t, "leaf")
}

func TestWhatTheFormAcceptsIsValidAndWasTouched(t *testing.T) {
	accepted := 0
	rapid.Check(t, func(t *rapid.T) {
		written := []byte(drawSchema(t, 0).String())
		var schema jsonschema.Schema
		_ = json.Unmarshal(written, &schema)
		resolved, _ := schema.Resolve(nil)
		f, touched := form.New(written), map[string]bool{}
		for range 25 {
			field := rapid.SampledFrom(f.Rows()).Draw(t, "field")
			switch action := rapid.IntRange(0, 3).Draw(t, "action"); {
			case action == 0:
				field.Clear()
			case field.IsTyped():
				field.Type(rapid.SampledFrom([]string{"", "3", "1", "2.5", "word", `"q"`, "1,2", `1,"b":2`, "null"}).
					Draw(t, "typed"))
			default:
				field.Turn(action*2 - 3)
			}
			for ; field != nil; field = field.Parent() {
				touched[pathOf(field)] = true
			}
			if f.Problems() != nil {
				continue
			}
			accepted++
			var value any
			if err := json.Unmarshal(f.JSON(), &value); err != nil || resolved.Validate(value) != nil {
				t.Fatalf("%s is not valid under %s", f.JSON(), written)
			}
			for v := range doc.ParseRaw(f.JSON()).All() {
				if path := digits.ReplaceAllString(v.Pointer(), ""); path != "" && !touched[path] {
					t.Fatalf("%s has %s, which was not touched", f.JSON(), path)
				}
			}
			if again := f.With(f.JSON()); again != nil && string(again.JSON()) != string(f.JSON()) {
				t.Fatalf("%s comes back as %s", f.JSON(), again.JSON())
			}
		}
	})
	Equal(t, "enough were accepted", accepted > 500, true)
}

var digits = regexp.MustCompile(`/\d+`)

func pathOf(f *form.Field) string {
	switch {
	case f.Parent() == nil:
		return ""
	case f.IsItem() || f.IsVariant():
		return pathOf(f.Parent())
	}
	return pathOf(f.Parent()) + "/" + f.Name
}

func FuzzForm(f *testing.F) {
	f.Add(order, `{"fruit": "a", "crates": [{"kg": 1}]}`)
	f.Fuzz(func(_ *testing.T, schema, value string) {
		made := form.New([]byte(schema))
		made = cmp.Or(made.With([]byte(value)), made)
		for _, field := range made.Rows() {
			field.Turn(1)
		}
		made.Problems()
		_, _ = form.FromWords([]byte(schema), []string{value})
	})
}
