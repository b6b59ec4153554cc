package schema_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/schema"
)

func spelt(fields []schema.Field) string {
	var all []string
	for _, f := range fields {
		words := f.Name + map[bool]string{true: "*"}[f.Required]
		for _, part := range []string{f.Type, f.Limits, f.Description} {
			if part != "" {
				words += "/" + part
			}
		}
		if f.Fields != nil {
			words += " {" + spelt(f.Fields) + "}"
		}
		all = append(all, words)
	}
	return strings.Join(all, "; ")
}

func TestWhatASchemaSays(t *testing.T) {
	const defs = `"$defs":{"a/b":{"type":"string","description":"Shared."},
		"tree":{"properties":{"twigs":{"type":"array","items":{"$ref":"#/$defs/tree"}}}}}`
	cases := []struct{ property, want string }{
		{`{"type":"integer","minimum":1,"maximum":28,"default":7}`, "integer/1 to 28, default 7"},
		{`{"type":"number","exclusiveMinimum":0,"multipleOf":0.5}`, "number/above 0, in steps of 0.5"},
		{`{"type":"number","minimum":0,"exclusiveMinimum":true}`, "number/above 0"},
		{`{"type":"integer","maximum":9007199254740993}`, "integer/at most 9007199254740993"},
		{`{"type":"string","format":"date","minLength":1,"pattern":"^2"}`,
			"string/date, at least 1 character, like ^2"},
		{`{"enum":["metres","7",7,"null",null,""]}`, `metres | "7" | 7 | "null" | null | ""`},
		{`{"type":["string","null"],"default":null}`, "string or null/default null"},
		{`{"anyOf":[{"type":"string","format":"uri"},{"type":"null"}]}`, "string or null/uri"},
		{`{"type":"array","items":{"enum":["a","b"]},"maxItems":3}`, "list of (a | b)/at most 3 items"},
		{`{"type":"array","prefixItems":[{"type":"number"},true]}`, "list {[0]/number; [1]/any value}"},
		{`{"type":"object","additionalProperties":{"type":"string"}}`, "object {(any other)/string}"},
		{`{"allOf":[{"properties":{"z":{}}},{"properties":{"a":false}}],"required":["z"]}`,
			"object {z*/any value; a/not allowed}"},
		{`{"oneOf":[{"title":"cash","properties":{"sum":{}}},{"properties":{"card":{}}}]}`,
			"object {cash/object {sum/any value}; (or)/object {card/any value}}"},
		{`{"$ref":"#/$defs/a~1b"}`, "string/Shared."},
		{`{"$ref":"#/$defs/a~1b","description":"Own."}`, "string/Own."},
		{`{"$ref":"#/$defs/tree"}`, "object {twigs/list of tree, again}"},
		{`{"oneOf":[{"const":"r","description":"Red."},{"const":"g","title":"Green"}]}`,
			"r or g {(either)/r/Red.; Green/g}"},
		{`{"properties":{"a":{}},"required":["ghost"]}`, "object {a/any value; ghost*/any value}"},
		{`{"type":"string","examples":["Dover"],"not":{"const":"x"}}`, `string/such as Dover, not {"const":"x"}`},
		{`{"$ref":"#"}`, "the whole, again"},
		{`{"$ref":"#/$defs/none"}`, "see #/$defs/none"},
		{`{"$ref":"https://orchard.example/schema"}`, "see https://orchard.example/schema"},
	}
	for _, c := range cases {
		read := schema.Parameters(
			doc.ParseRaw([]byte(`{"type":"object","properties":{"p":` + c.property + `},` + defs + `}`)))
		Equal(t, c.property, spelt(read), "p/"+c.want)
	}
}

func TestHomeMadeParameters(t *testing.T) {
	for written, want := range map[string]string{
		`{"row":"string, required","type":"which fruit"}`:   "row/string, required; type/which fruit",
		`{"row":{"type":"integer","required":true}}`:        "row*/integer",
		`[{"name":"row","description":"Which."},"variety"]`: "row/Which.; variety",
		`{"type":"object"}`: "",
	} {
		Equal(t, written, spelt(schema.Parameters(doc.ParseRaw([]byte(written)))), want)
	}
}

func TestReferencesCannotUnfoldWithoutEnd(t *testing.T) {
	for _, keyword := range []string{
		`"properties":{"a":%[1]s,"b":%[1]s,"c":%[1]s}`, `"allOf":[%[1]s,%[1]s,%[1]s,%[1]s,%[1]s,%[1]s]`,
		`"anyOf":[%[1]s,%[1]s,%[1]s]`,
	} {
		var defs []string
		for i := range 60 {
			defs = append(defs,
				fmt.Sprintf(`"%d":{%s}`, i, fmt.Sprintf(keyword, fmt.Sprintf(`{"$ref":"#/$defs/%d"}`, i+1))))
		}
		said := spelt(
			schema.Parameters(doc.ParseRaw([]byte(`{"$ref":"#/$defs/0","$defs":{` + strings.Join(defs, ",") + `}}`))))
		Equal(t, "it is short, and says that it is cut", len(said) < 200_000 && strings.Contains(said, "…"), true)
	}
}
