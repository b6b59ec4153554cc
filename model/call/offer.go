// Package call is what is sent to a server or an agent, and what comes of it.
package call

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/yosida95/uritemplate/v3"

	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/text"
)

// Offer is a tool, prompt, resource or template, as far as calling it goes.
type Offer struct {
	Sort        doc.Sort
	Name        string
	Description string
	URI         string // of a resource, or a template for it
	Schema      []byte // of its arguments; nil if that is not known
	Output      []byte
	Destructive bool
	AsTask      bool // it runs only as one of MCP's tasks
}

// OfferOf reads an item of a card or of a running server.
func OfferOf(item doc.Item) Offer {
	v := doc.ParseRaw(item.Raw)
	o := Offer{
		Sort: item.Sort, Name: cmp.Or(v.Get("name").Text(), item.Name), Description: item.Description,
		URI: v.First("uri", "uriTemplate").Text(),
	}
	var words []word
	switch item.Sort {
	case doc.Tool:
		o.Schema, o.Output = v.First("inputSchema", "input_schema").Raw(), v.Get("outputSchema").Raw()
		o.Destructive = v.Get("annotations").Get("destructiveHint").True()
		o.AsTask = v.Get("execution").Get("taskSupport").Text() == "required"
		return o
	case doc.Prompt:
		for argument := range v.Get("arguments").Elements() {
			words = append(words, word{
				argument.Get("name").Text(), argument.Get("description").Text(), argument.Get("required").True(),
			})
		}
	case doc.Template:
		words = variables(o.URI)
	}
	o.Schema = schemaOf(words)
	return o
}

// word is an argument that is a text.
type word struct {
	name, about string
	required    bool
}

// What stands in a query, a fragment or a parameter may be left out.
var optionalVariables = regexp.MustCompile(`\{[?&#;][^}]*\}`)

func variables(uri string) (words []word) {
	all, err := uritemplate.New(uri)
	needed, neededErr := uritemplate.New(optionalVariables.ReplaceAllString(uri, ""))
	if err != nil || neededErr != nil {
		return nil
	}
	for _, name := range all.Varnames() {
		words = append(words, word{name, "In " + text.Clip(uri, 200), slices.Contains(needed.Varnames(), name)})
	}
	return words
}

func schemaOf(words []word) []byte {
	var properties, required []string
	for _, w := range words {
		properties = append(properties,
			fmt.Sprintf(`%s:{"type":"string","description":%s}`, jsondoc.Quote(w.name), jsondoc.Quote(w.about)))
		if w.required {
			required = append(required, jsondoc.Quote(w.name))
		}
	}
	return fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":[%s]}`, strings.Join(properties, ","),
		strings.Join(required, ","))
}

// Find returns what a server offers under a name or at a URI, among some sorts.
func Find(items []doc.Item, name string, sorts ...doc.Sort) (Offer, bool) {
	for _, item := range items {
		if !slices.Contains(sorts, item.Sort) || item.Name != name && item.Sort < doc.Resource {
			continue
		}
		if o := OfferOf(item); item.Name == name || o.URI == name {
			return o, true
		}
	}
	return Offer{}, false
}

// Subject is what the offer is asked for by: a resource's URI or template, since names may repeat, or else its name.
func (o Offer) Subject() string { return cmp.Or(o.URI, o.Name) }

// Expand returns the URI that is read with some arguments.
func (o Offer) Expand(arguments []byte) (string, error) {
	if o.Sort != doc.Template {
		return o.URI, nil
	}
	template, err := uritemplate.New(o.URI)
	if err != nil {
		return "", fmt.Errorf("%s is no URI template: %w", text.Quote(o.URI), err)
	}
	values := uritemplate.Values{}
	for v := range doc.ParseRaw(arguments).Members() {
		values.Set(v.Name(), uritemplate.String(v.Scalar()))
	}
	return template.Expand(values)
}

// Request is one call of an offer, or one message to an agent.
type Request struct {
	Offer
	Arguments []byte // a JSON object

	Text string
	Task *Task // that the conversation has come to; nil for a server
}

// CheckArguments says why a text cannot be sent as arguments at all.
func CheckArguments(raw []byte) error {
	tree, syntax := jsondoc.Parse(raw)
	if syntax != nil {
		return fmt.Errorf("it is no JSON: %s, at line %d, column %d", syntax.Cause, syntax.At.Line, syntax.At.Column)
	}
	if !tree.Root().Is(jsondoc.Object) {
		return fmt.Errorf("it is %s, and arguments are an object", tree.Root().Kind())
	}
	return nil
}

// Command returns the shell command that repeats a request. entry may be "".
func (r Request) Command(target, entry string) string {
	words, subject := []string{"cardwalk", "call"}, r.Subject()
	switch {
	case r.Task != nil:
		words[1], subject = "ask", r.Text
	case r.Sort == doc.Prompt:
		words = append(words, "--prompt")
	case r.Sort != doc.Tool:
		words = append(words, "--resource")
	}
	flag := func(name, value string) {
		if value != "" {
			words = append(words, name, text.ShellQuote(value))
		}
	}
	flag("--entry", entry)
	if arguments := jsontext.Value(r.Arguments).Clone(); arguments.Compact() == nil && string(arguments) != "{}" {
		flag("--json", string(text.EscapeJSON(arguments)))
	}
	if r.Task != nil && r.Task.Waits() {
		flag("--task", r.Task.ID)
	}
	if strings.HasPrefix(subject, "-") || strings.HasPrefix(target, "-") {
		words = append(words, "--")
	}
	return strings.Join(append(words, text.ShellQuote(target), text.ShellQuote(subject)), " ")
}
