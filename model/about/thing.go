// Package about describes a site, a resource or a tool as one value, which every front end draws.
package about

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/schema"
)

// Thing is a description. What does not apply to it is empty.
type Thing struct {
	Name        string   `json:"name"`
	Kind        string   `json:"kind"`
	Of          string   `json:"of,omitzero"` // the resource that has it
	Identifier  string   `json:"identifier,omitzero"`
	URL         string   `json:"url,omitzero"`
	State       string   `json:"state,omitzero"`
	Description string   `json:"description,omitzero"`
	Traits      []string `json:"traits,omitempty"`
	Problem     string   `json:"problem,omitzero"`

	Facts      []Fact         `json:"facts,omitempty"` // what one needs to use it
	Parameters []schema.Field `json:"parameters,omitempty"`
	Returns    []schema.Field `json:"returns,omitempty"`
	Settings   []schema.Field `json:"settings,omitempty"` // of a server
	Examples   []string       `json:"examples,omitempty"`
	Lists      []List         `json:"lists,omitempty"`
	Markdown   string         `json:"text,omitzero"`
	Details    []Fact         `json:"details,omitempty"`   // how it is published
	Definition jsontext.Value `json:"definition,omitzero"` // its own JSON, as it was served

	Depth    int                  `json:"depth,omitzero"` // in a list of a whole site
	Severity rules.Severity       `json:"-"`              // of its Problem
	Findings []*model.Finding     `json:"-"`
	Probes   []model.EndpointView `json:"-"`
}

// Fact is one labelled value.
type Fact struct {
	Label    string         `json:"label"`
	Value    string         `json:"value"`
	Severity rules.Severity `json:"-"` // of what is wrong with it
}

// List is the tools of a server, or the like.
type List struct {
	Noun   string  `json:"noun"`
	Count  int     `json:"count"` // Things may be fewer
	Note   string  `json:"note,omitzero"`
	Things []Thing `json:"things"`
	Whole  bool    `json:"-"` // they have no description but this
}

type facts []Fact

func (all *facts) add(label string, values ...string) {
	if value := strings.Join(values, ", "); value != "" {
		*all = append(*all, Fact{Label: label, Value: value})
	}
}

func (all *facts) addAll(more []doc.Fact) {
	for _, f := range more {
		all.add(f.Label, f.Value)
	}
}

// Describer describes the things of reports. Its zero value lists everything.
type Describer struct {
	Most int // things of a list

	// The last OpenAPI description, whose operations are likely to be asked for in turn.
	parsed *doc.Content
	root   jsondoc.Value
}

func (d *Describer) list(noun string, count int, thing func(int) Thing) []List {
	if count == 0 {
		return nil
	}
	list := List{Noun: noun, Count: count}
	for i := range min(count, cmp.Or(d.Most, count)) {
		list.Things = append(list.Things, thing(i))
	}
	return []List{list}
}

// asServed returns JSON that can stand inside other JSON, or nil.
func asServed(raw []byte) jsontext.Value {
	if v := jsontext.Value(raw); v.IsValid(jsontext.AllowDuplicateNames(true)) {
		return v
	}
	return nil
}

func tokens(count int) string {
	switch {
	case count >= 10_000:
		count = (count + 500) / 1000 * 1000
	case count >= 1000:
		count = (count + 50) / 100 * 100
	default:
		count = max(10, (count+5)/10*10)
	}
	return fmt.Sprint("~", count, " tokens")
}
