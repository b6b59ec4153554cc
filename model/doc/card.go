package doc

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// card judges a card by its dialect. It gathers what is absent, so that all of it makes one finding.
type card struct {
	*Content
	root     jsondoc.Value
	absent   []string
	unusable bool
	advice   string
}

const maxValueFaults = 20

func (c *card) require(object jsondoc.Value, prefix string, names ...string) {
	if object.Is(jsondoc.Object) {
		c.absent = append(c.absent, missing(object, prefix, names...)...)
	}
}

// essential records a member without which no client can use the card.
func (c *card) essential(name string) {
	c.absent, c.unusable = append([]string{name}, c.absent...), true
}

func (c *card) wrongf(v jsondoc.Value, fix, format string, args ...any) {
	if len(c.Faults) < maxValueFaults {
		c.add(rules.InvalidCard.On(v, "invalid "+cmp.Or(v.Name(), v.Parent().Name())).Sayf(format, args...).Fixf("%s", fix))
	}
}

func (c *card) typed(object jsondoc.Value, kind jsondoc.Kind, names ...string) {
	for _, name := range names {
		if v := object.Get(name); v.Exists() && !v.Is(kind) {
			c.wrongf(v, "Make it "+string(kind)+".", "In %s, %q is %s; here it is %s.", c.Dialect, name, kind, v.Kind())
		}
	}
}

// objects returns the objects of an array member, and reports the first element that is none.
func (c *card) objects(holder jsondoc.Value, name string) (objects []jsondoc.Value) {
	c.typed(holder, jsondoc.Array, name)
	reported := false
	for v := range holder.Get(name).Elements() {
		if v.Is(jsondoc.Object) {
			objects = append(objects, v)
		} else if !reported {
			reported = true
			c.wrongf(v, "Make each an object.", "In %s, each item of %q is an object; this one is %s.", c.Dialect, name, v.Kind())
		}
	}
	return objects
}

func (c *card) oneOf(v jsondoc.Value, allowed ...string) {
	if v.Exists() && !slices.Contains(allowed, v.Text()) {
		c.wrongf(v, "Use one of "+strings.Join(allowed, ", ")+".", "%s does not allow %s as %q.", c.Dialect, text.Clip(string(v.Raw()), 80), v.Name())
	}
}

func (c *card) atMost(v jsondoc.Value, characters int) {
	if n := utf8.RuneCountInString(v.Text()); n > characters {
		c.wrongf(v, "Shorten it.", "%q has %d characters, and %s allows %d.", v.Name(), n, c.Dialect, characters)
	}
}

func (c *card) matches(v jsondoc.Value, pattern *regexp.Regexp, form string) {
	if written := v.Text(); written != "" && !pattern.MatchString(written) {
		c.wrongf(v, "Write it as "+form+".", "%s does not allow %s as %q.", c.Dialect, text.Quote(written), v.Name())
	}
}

func (c *card) addEndpoint(link jsondoc.Value, transport, version string) {
	url := link.Text()
	if url != "" && len(c.Endpoints) < 50 && !slices.ContainsFunc(c.Endpoints, func(e Endpoint) bool { return e.URL == url && e.Transport == transport }) {
		c.Endpoints = append(c.Endpoints, Endpoint{URL: url, Transport: transport, Version: version, At: link.Place()})
	}
}

func (c *card) setVersion(v jsondoc.Value) { c.Version, c.VersionAt = v.Scalar(), v.Place() }

func (c *card) finish() *Content {
	if len(c.absent) == 0 {
		return c.Content
	}
	absent := distinct(c.absent)
	list := `"` + strings.Join(absent, `", "`) + `"`
	fault := rules.InvalidCard.At(c.root.Place(), "card lacks "+strings.Join(absent, ", ")).
		Sayf("The card (%s) lacks %s.", c.Dialect, list).Fixf("Add %s.%s", list, c.advice)
	if c.unusable {
		fault = fault.As(rules.Error)
	}
	c.Faults = append([]rules.Fault{fault}, c.Faults...)
	return c.Content
}

// ReadTool reads an MCP tool, as a card or a running server describes it.
func ReadTool(tool jsondoc.Value) Item {
	item := Item{Name: cmp.Or(tool.First("name", "title").Text(), tool.Text()), Description: tool.Get("description").Text()}
	schema := tool.First("inputSchema", "input_schema", "parameters")
	required := map[string]bool{}
	for _, name := range schema.Get("required").Strings() {
		required[name] = true
	}
	for property := range schema.Get("properties").Members() {
		about := strings.Join(property.Get("type").Strings(), " or ")
		if required[property.Name()] {
			about = strings.TrimPrefix(about+", required", ", ")
		}
		if description := property.Get("description").Text(); description != "" {
			about = strings.TrimPrefix(about+": "+description, ": ")
		}
		item.Parameters = append(item.Parameters, Fact{property.Name(), cmp.Or(about, "any value")})
	}
	return item
}
