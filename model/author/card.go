// Package author writes cards and catalogs from facts that it is given. It invents none.
package author

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/text"
)

// The dialects in which a card can be written.
const (
	Current   = "current"
	Community = "community"
)

// Card is what is known about an MCP server.
type Card struct {
	Dialect      string   `json:"dialect,omitempty" jsonschema:"current (SEP-2127, default) or community (lists tools)"`
	Name         string   `json:"name,omitempty" jsonschema:"current dialect: reversed domain/name, as com.example/app"`
	Title        string   `json:"title,omitempty" jsonschema:"current dialect only: a name for people"`
	Description  string   `json:"description,omitempty" jsonschema:"at most 100 characters; community dialect: 500"`
	Version      string   `json:"version,omitempty" jsonschema:"the server's version, such as 1.2.0"`
	URL          string   `json:"url,omitempty" jsonschema:"the public https URL at which the server runs"`
	Transport    string   `json:"transport,omitempty" jsonschema:"streamable-http or sse; community: stdio, http, both"`
	Website      string   `json:"website,omitempty"`
	Repository   string   `json:"repository,omitempty" jsonschema:"the URL of the source code"`
	Tools        []Tool   `json:"tools,omitempty" jsonschema:"community dialect only"`
	Author       string   `json:"author,omitempty" jsonschema:"community dialect only"`
	Categories   []string `json:"categories,omitempty" jsonschema:"community dialect only"`
	Pricing      string   `json:"pricing,omitempty" jsonschema:"community only: free, freemium, paid or open-source"`
	AuthRequired *bool    `json:"auth_required,omitempty" jsonschema:"community dialect only"`
}

// Tool is a tool as the community dialect lists it.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// FieldError is something wrong with the facts, named as in Card's JSON.
type FieldError struct {
	Fields  []string
	Problem string
}

func (e *FieldError) Error() string { return strings.Join(e.Fields, ", ") + ": " + e.Problem }

type field struct {
	name string
	set  bool
}

// fieldsError blames those of the fields that are set, or those that are not. It is nil if there are none.
func fieldsError(problem string, wrongWhen bool, fields ...field) error {
	e := &FieldError{Problem: problem}
	for _, f := range fields {
		if f.set == wrongWhen {
			e.Fields = append(e.Fields, f.name)
		}
	}
	if e.Fields == nil {
		return nil
	}
	return e
}

func require(fields ...field) error { return fieldsError("required, and not given", false, fields...) }

func filled(name, value string) field { return field{name, strings.TrimSpace(value) != ""} }

// Write returns the card as JSON.
func (c Card) Write() ([]byte, error) {
	basics := []field{filled("name", c.Name), filled("description", c.Description), filled("version", c.Version)}
	tools := field{"tools", len(c.Tools) > 0}
	switch cmp.Or(c.Dialect, Current) {
	case Current:
		misplaced := fieldsError("only the community dialect has a place for this", true,
			tools, filled("author", c.Author), field{"categories", len(c.Categories) > 0},
			filled("pricing", c.Pricing), field{"auth_required", c.AuthRequired != nil})
		if err := cmp.Or(require(basics...), misplaced); err != nil {
			return nil, err
		}
		return c.writeCurrent()
	case Community:
		misplaced := fieldsError("the community dialect has no place for this", true, filled("title", c.Title))
		if err := cmp.Or(require(append(basics, tools)...), misplaced); err != nil {
			return nil, err
		}
		return c.writeCommunity()
	}
	return nil, &FieldError{[]string{"dialect"}, fmt.Sprintf("choose %s or %s", Current, Community)}
}

func oneOf(name, value string, allowed []string) error {
	sound := field{name, value == "" || slices.Contains(allowed, value)}
	return fieldsError("choose from "+strings.Join(allowed, ", "), false, sound)
}

func (c Card) checkURLs() error {
	full := func(name, url string) field { return field{name, url == "" || address.IsWeb(url)} }
	return fieldsError("give a full https:// URL", false,
		full("url", c.URL), full("website", c.Website), full("repository", c.Repository))
}

func (c Card) writeCurrent() ([]byte, error) {
	type remote struct {
		Type string `json:"type"`
		URL  string `json:"url"`
	}
	type repository struct {
		URL    string `json:"url"`
		Source string `json:"source"`
	}
	card := struct {
		Schema      string     `json:"$schema"`
		Name        string     `json:"name"`
		Title       string     `json:"title,omitzero"`
		Description string     `json:"description"`
		Version     string     `json:"version"`
		Website     string     `json:"websiteUrl,omitzero"`
		Repository  repository `json:"repository,omitzero"`
		Remotes     []remote   `json:"remotes,omitzero"`
	}{
		Schema: doc.ServerCardSchema, Name: c.Name, Title: c.Title, Description: c.Description, Version: c.Version,
		Website: c.Website,
	}
	if err := cmp.Or(c.checkURLs(), oneOf("transport", c.Transport, doc.RemoteTransports)); err != nil {
		return nil, err
	}
	if c.URL != "" {
		card.Remotes = []remote{{cmp.Or(c.Transport, doc.RemoteTransports[0]), c.URL}}
	}
	if c.Repository != "" {
		source, _, _ := strings.Cut(address.Registrable(address.Host(c.Repository)), ".")
		card.Repository = repository{c.Repository, source}
	}
	return encode(card)
}

func (c Card) writeCommunity() ([]byte, error) {
	type endpoints struct {
		BaseURL string `json:"base_url"`
	}
	err := cmp.Or(c.checkURLs(),
		oneOf("transport", c.Transport, doc.CommunityTransports), oneOf("pricing", c.Pricing, doc.CommunityPricing))
	if err != nil {
		return nil, err
	}
	for _, tool := range c.Tools {
		if tool.Name == "" || tool.Description == "" {
			problem := fmt.Sprintf("each tool needs a name and a description, and %q lacks one", tool.Name)
			return nil, &FieldError{[]string{"tools"}, problem}
		}
	}
	if c.URL != "" {
		c.Transport = cmp.Or(c.Transport, "http")
	}
	return encode(struct {
		Name         string    `json:"name"`
		Description  string    `json:"description"`
		Version      string    `json:"version"`
		Author       string    `json:"author,omitzero"`
		Repository   string    `json:"repository,omitzero"`
		Homepage     string    `json:"homepage,omitzero"`
		Tools        []Tool    `json:"tools"`
		Categories   []string  `json:"categories,omitempty"`
		Pricing      string    `json:"pricing,omitzero"`
		AuthRequired *bool     `json:"auth_required,omitzero"`
		Transport    string    `json:"transport,omitzero"`
		Endpoints    endpoints `json:"endpoints,omitzero"`
	}{
		c.Name, c.Description, c.Version, c.Author, c.Repository, c.Website, c.Tools, c.Categories, c.Pricing,
		c.AuthRequired, c.Transport, endpoints{c.URL},
	})
}

// QualifiedName returns a server's own name in the current dialect's form, taking the namespace from its public URL.
// It returns "" if there is nothing to take it from.
func QualifiedName(name, url string) string {
	if doc.ServerName.MatchString(name) {
		return name
	}
	labels := strings.Split(address.Host(url), ".")
	if len(labels) < 2 || text.Slug(name) == "" {
		return ""
	}
	slices.Reverse(labels)
	return strings.Join(labels, ".") + "/" + text.Slug(name)
}

func encode[T any](document T) ([]byte, error) {
	encoded, err := json.Marshal(document, jsontext.WithIndent("  "))
	return append(text.EscapeJSON(encoded), '\n'), err
}
