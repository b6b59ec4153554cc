package form

import (
	"errors"
	"iter"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/schema"
	"github.com/cardwalk/cardwalk/model/text"
)

// Checker says whether values fit a schema. One that cannot be loaded, or would take too long, finds no fault.
type Checker struct {
	root    jsondoc.Value
	reader  *schema.Reader
	library *jsonschema.Schema // nil if it cannot be loaded
	parts   map[jsondoc.Value]*jsonschema.Resolved
}

// Verdict is what a check comes to.
type Verdict struct {
	Checked bool
	Misfit  string // "" if it fits, or was not checked
}

// NewChecker reads a schema, which may be nil.
func NewChecker(raw []byte) *Checker {
	root := doc.ParseRaw(raw)
	c := &Checker{root: root, reader: schema.In(root), parts: map[jsondoc.Value]*jsonschema.Resolved{}}
	library := &jsonschema.Schema{}
	if root.Is(jsondoc.Object) && unambiguous(root) && library.UnmarshalJSON(root.Raw()) == nil {
		c.library = library
	}
	return c
}

// Check checks a whole value.
func (c *Checker) Check(value []byte) Verdict { return c.check(c.root, value) }

// check checks a value against one part of the schema.
func (c *Checker) check(part jsondoc.Value, value []byte) Verdict {
	resolved := c.resolve(part)
	if resolved == nil || !(&cost{Checker: c}).bounded(part, doc.ParseRaw(value), 0) {
		return Verdict{}
	}
	var instance any // as the library wants it
	if json.Unmarshal(value, &instance, jsontext.AllowDuplicateNames(true)) != nil {
		return Verdict{}
	}
	if err := resolved.Validate(instance); err != nil {
		return Verdict{true, inWords(err)}
	}
	return Verdict{Checked: true}
}

func (c *Checker) resolve(part jsondoc.Value) *jsonschema.Resolved {
	resolved, known := c.parts[part]
	if known || c.library == nil || !part.Exists() {
		return resolved
	}
	const whole = "https://schema.invalid/"
	entry := &jsonschema.Schema{Schema: c.library.Schema, Ref: whole + (&url.URL{Fragment: part.Pointer()}).String()}
	resolved, _ = entry.Resolve(&jsonschema.ResolveOptions{Loader: func(uri *url.URL) (*jsonschema.Schema, error) {
		if uri.String() != whole {
			return nil, errors.New("no schema is fetched")
		}
		return c.library, nil
	}})
	c.parts[part] = resolved
	return resolved
}

var (
	validating = regexp.MustCompile(`^(?:validating (\S*): )+`)
	members    = regexp.MustCompile(`/properties/([^/]+)`)
	fraction   = regexp.MustCompile(`(\d)(?:/1|\.0{6})\b`)
)

// inWords drops the library's trail of schemas, and keeps the member's name.
func inWords(err error) string {
	message, _, _ := strings.Cut(err.Error(), "\n")
	trail := validating.FindStringSubmatch(message)
	if trail == nil {
		return text.Clip(message, 300)
	}
	message = strings.TrimSuffix(fraction.ReplaceAllString(message[len(trail[0]):], "$1"), ":")
	if strings.Contains(message, "did not validate against any") {
		message = "it is none of the alternatives"
	}
	if names := members.FindAllStringSubmatch(trail[1], -1); names != nil {
		message = names[len(names)-1][1] + ": " + message
	}
	return text.Clip(strings.ReplaceAll(message, "<invalid reflect.Value>", "null"), 300)
}

func folded(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// unambiguous reports whether the library, which reads keywords in any case, sees the schema that cost does.
func unambiguous(root jsondoc.Value) bool {
	for v := range root.All() {
		names := v.Names()
		for i := range names {
			names[i] = folded(names[i])
		}
		slices.Sort(names)
		if len(slices.Compact(names)) < len(names) {
			return false
		}
	}
	return true
}

// cost counts the most work that a check can be, since references can make that endless and the library sets no limit.
type cost struct {
	*Checker
	steps int
}

const maxSteps, maxNesting = 1_000_000, 500

func (c *cost) bounded(part, value jsondoc.Value, depth int) bool {
	c.steps++
	if c.steps > maxSteps || depth > maxNesting {
		return false
	}
	for keyword := range part.Members() {
		c.steps++
		switch name := folded(keyword.Name()); {
		case name == "$dynamicref" || name == "$id" && part != c.root:
			return false
		case name == "$ref":
			target := c.reader.Resolve(part)
			if !keyword.Named("$ref") || !target.Exists() || !c.bounded(target, value, depth+1) {
				return false
			}
		case name == "enum":
			c.steps += keyword.Len() / 10
		default:
			for sub, inner := range applications(name, keyword, value) {
				if !c.bounded(sub, inner, depth+1) {
					return false
				}
			}
		}
	}
	return true
}

// applications iterates over the schemas that a keyword may apply, each with the value that it is applied to.
func applications(name string, keyword, value jsondoc.Value) iter.Seq2[jsondoc.Value, jsondoc.Value] {
	schemas, values := slices.Values([]jsondoc.Value{keyword}), slices.Values([]jsondoc.Value{value})
	if keyword.Is(jsondoc.Array) {
		schemas = keyword.Elements()
	}
	switch name {
	case "allof", "anyof", "oneof", "not", "if", "then", "else":
	case "dependentschemas", "dependencies":
		schemas = keyword.Members()
	case "patternproperties":
		schemas, values = keyword.Members(), value.Members()
	case "properties", "additionalproperties", "unevaluatedproperties", "propertynames":
		values = value.Members()
	case "items", "prefixitems", "additionalitems", "unevaluateditems", "contains":
		values = value.Elements()
	default:
		return func(func(jsondoc.Value, jsondoc.Value) bool) {}
	}
	return func(yield func(jsondoc.Value, jsondoc.Value) bool) {
		for sub := range schemas {
			for inner := range values {
				applied := sub
				if name == "properties" {
					applied = sub.Get(inner.Name())
				}
				if !yield(applied, inner) {
					return
				}
			}
		}
	}
}
