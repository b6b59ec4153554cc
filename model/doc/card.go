package doc

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
	"unique"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// card judges a card by its dialect. It gathers what is absent, so that all of it makes one finding.
type card struct {
	*Content
	root    jsondoc.Value
	absent  []string
	lacked  []string       // the elements of its lists that lack a member
	lacking rules.Severity // of what is absent
	advice  string
}

const (
	maxValueFaults = 20
	maxEndpoints   = 50
)

func newCard(kind Kind, v jsondoc.Value) *card {
	return &card{Content: &Content{Kind: kind, Format: JSON, Raw: v.Raw()}, root: v, lacking: rules.Warning}
}

func (c *card) require(object jsondoc.Value, prefix string, names ...string) {
	if !object.Is(jsondoc.Object) {
		return
	}
	for _, name := range missing(object, names...) {
		if c.misnamed(object, prefix, name, c.lacking) {
			continue
		}
		if len(c.absent) < maxValueFaults && !slices.Contains(c.absent, prefix+name) {
			c.absent = append(c.absent, prefix+name)
		}
		if own := object.First("id", "name").Text(); strings.Contains(prefix, "[]") && own != "" {
			c.lacked = append(c.lacked, own)
		}
	}
}

// misnamed reports a member that stands under another name, and whether there is one.
func (c *card) misnamed(object jsondoc.Value, prefix, name string, severity rules.Severity) bool {
	if object.Get(name).Raw() != nil {
		return false
	}
	aliases := cardAliases[prefix+name]
	if strings.HasPrefix(prefix, "securitySchemes.") {
		aliases = cardAliases[name]
	}
	compound := c.example(name) != ""
	for v := range object.Members() {
		if isBlank(v) || compound != (v.Is(anArray) || v.Is(anObject)) {
			continue
		}
		written := v.Name()
		if !isNearMiss(written, name) && !slices.Contains(aliases, written) {
			continue
		}
		c.report(rules.InvalidCard.On(v, written+" should be "+name).Of("misnamed").As(severity).
			Sayf("In %s, the member %s is called %q.", c.Dialect, text.Quote(written), name).Rename(written, name))
		return true
	}
	return false
}

// essential records a member without which no client can use the card.
func (c *card) essential(name string) {
	c.absent, c.lacking = append([]string{name}, c.absent...), rules.Error
}

func (c *card) report(f rules.Fault) {
	if len(c.Faults) < maxValueFaults {
		c.add(f)
	}
}

func invalid(v jsondoc.Value) rules.Fault {
	return rules.InvalidCard.On(v, "invalid "+cmp.Or(v.Name(), v.Parent().Name()))
}

func (c *card) wrongf(v jsondoc.Value, fix, format string, args ...any) {
	c.report(invalid(v).Sayf(format, args...).Fixf("%s", fix))
}

func (c *card) typed(object jsondoc.Value, kind jsondoc.Kind, names ...string) {
	for _, name := range names {
		if v := object.Get(name); v.Exists() && !v.Is(kind) {
			example := ""
			if kind != jsondoc.String {
				example = c.example(name)
			}
			c.report(retype(invalid(v).Sayf("In %s, %q is %s; here it is %s.", c.Dialect, name, kind, v.Kind()),
				v, kind, example))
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
			c.wrongf(v, "Make each an object, as in "+c.example(name)+".",
				"In %s, each item of %q is an object; this one is %s.", c.Dialect, name, v.Kind())
		}
	}
	return objects
}

func (c *card) oneOf(v jsondoc.Value, allowed ...string) {
	if v.Exists() && !slices.Contains(allowed, v.Text()) {
		c.wrongf(v, "Use one of "+strings.Join(allowed, ", ")+".", "%s does not allow %s as %q.", c.Dialect,
			text.Clip(string(v.Raw()), 80), v.Name())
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
	if url == "" || len(c.Endpoints) == maxEndpoints {
		return
	}
	if len(url) > limits.URLBytes {
		c.wrongf(link, "Shorten it.", "The endpoint's URL is longer than the limit of %d bytes.", limits.URLBytes)
		return
	}
	transport, version = shared(text.Clip(transport, 60)), shared(text.Clip(version, 60))
	i := slices.IndexFunc(c.Endpoints, func(e Endpoint) bool {
		return e.URL == url &&
			(e.Transport == "" || transport == "" || TransportKey(e.Transport) == TransportKey(transport))
	})
	if i >= 0 {
		c.Endpoints[i].Transport = cmp.Or(c.Endpoints[i].Transport, transport)
		return
	}
	e := Endpoint{URL: url, Transport: transport, Version: version, At: sharedPlace(link)}
	filled := fill(url, link.Parent().Get("variables"))
	if tenant := link.Parent().Get("tenant").Text(); filled != "" || tenant != "" {
		e.extras.Set(endpointExtras{filled, text.Clip(tenant, limits.NameBytes)})
	}
	c.Endpoints = append(c.Endpoints, e)
}

// shared returns the one copy of a text that most cards of a site repeat.
func shared(s string) string { return unique.Make(s).Value() }

func sharedPlace(v jsondoc.Value) jsondoc.Place {
	return jsondoc.Place{Pointer: shared(v.Pointer()), Position: v.Position()}
}

var variable = regexp.MustCompile(`\{[^{}]+\}`)

// fill puts into a URL template the value or the default of each variable that has one.
func fill(template string, variables jsondoc.Value) string {
	if !variables.Exists() {
		return ""
	}
	filled := variable.ReplaceAllStringFunc(template, func(name string) string {
		value := variables.Get(name[1:len(name)-1]).First("value", "default").Scalar()
		return cmp.Or(text.Clip(value, limits.NameBytes), name)
	})
	if strings.ContainsAny(filled, "{}") || len(filled) > limits.URLBytes {
		return ""
	}
	return filled
}

// TransportKey returns one spelling for all that a transport or binding has.
func TransportKey(transport string) string {
	switch key := strings.ToLower(separators.Replace(transport)); key {
	case "http", "https", "streamable", "httpstreamable", "streamablehttp":
		return "streamablehttp"
	case "jsonrpc2", "jsonrpc2.0", "jsonrpc/2.0":
		return "jsonrpc"
	default:
		return key
	}
}

func (c *card) setVersion(v jsondoc.Value) { c.Version, c.VersionAt = v.Scalar(), sharedPlace(v) }

func (c *card) finish() *Content {
	if len(c.absent) == 0 {
		return c.Content
	}
	absent := distinct(c.absent)
	list := `"` + strings.Join(absent, `", "`) + `"`
	lacked := slices.Compact(slices.Sorted(slices.Values(c.lacked)))
	fault := rules.InvalidCard.At(c.root.Place(), "card lacks "+strings.Join(absent, ", ")).Of("absent").
		In(strings.Join(slices.Concat(absent, lacked), " ")).As(c.lacking).
		Sayf("The card (%s) lacks %s.", c.Dialect, list).Fixf("Add %s.%s%s", list, c.advice, c.shapes(absent))
	c.Faults = append([]rules.Fault{fault}, c.Faults...)
	return c.Content
}

// shapes shows, a line for each, how the absent members are written that are no plain strings.
func (c *card) shapes(absent []string) (lines string) {
	for _, path := range absent {
		name := strings.TrimSuffix(strings.TrimSuffix(path, "[0]"), "[].url")
		if example := c.example(name); example != "" {
			lines += fmt.Sprintf("\n%q: %s", name, example)
		}
	}
	return lines
}

func distinct(words []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(words, func(word string) bool {
		repeated := seen[word]
		seen[word] = true
		return repeated
	})
}
