package form

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/schema"
	"github.com/cardwalk/cardwalk/model/text"
)

// FromWords makes arguments of NAME=VALUE words, each typed as the schema says. A name that is repeated makes a list.
func FromWords(schema []byte, words []string) ([]byte, error) {
	root := New(schema).root
	fields := root.members()
	var names []string
	typed := map[string][]string{}
	for _, word := range words {
		name, value, found := strings.Cut(word, "=")
		if !found || name == "" {
			return nil, fmt.Errorf("%s is not NAME=VALUE", text.Quote(word))
		}
		if typed[name] == nil {
			names = append(names, name)
		}
		typed[name] = append(typed[name], value)
	}
	var members []string
	for _, name := range names {
		field, err := root.named(name, fields)
		if err != nil {
			return nil, err
		}
		value, err := field.read(typed[name])
		if err != nil {
			return nil, err
		}
		members = append(members, jsondoc.Quote(name)+":"+value)
	}
	for _, field := range fields {
		if root.Kind == Object && field.Required && typed[field.Name] == nil {
			return nil, fmt.Errorf("%s is required: add %s=…, %s", field.Name, field.Name, field.wanted())
		}
	}
	arguments := []byte("{" + strings.Join(members, ",") + "}")
	if misfit := root.checker.Check(arguments).Misfit; misfit != "" {
		return nil, errors.New("the arguments do not fit the schema: " + misfit)
	}
	return arguments, nil
}

// CheckWord says what is wrong with one value for FromWords, or returns nil.
func CheckWord(schema []byte, name, word string) error {
	root := New(schema).root
	field, err := root.named(name, root.members())
	if err == nil {
		_, err = field.read([]string{word})
	}
	return err
}

// members returns an object's members, or those of all of a union's variants.
func (f *Field) members() (all []*Field) {
	if f.Kind == Object {
		return f.unfold()
	}
	for _, variant := range f.unfold() {
		if variant.Kind == Object {
			all = append(all, variant.unfold()...)
		}
	}
	return all
}

// named returns the field for a name. One that several variants have, or none, takes any value.
func (f *Field) named(name string, fields []*Field) (*Field, error) {
	var known []string
	var found []*Field
	for _, field := range fields {
		known = append(known, field.Name)
		if field.Name == name {
			found = append(found, field)
		}
	}
	switch near, isNear := text.Nearest(name, known, 1+len(name)/4); {
	case len(found) == 1 ||
		found != nil && !slices.ContainsFunc(found, func(other *Field) bool { return other.Kind != Text }):
		return found[0], nil
	case found != nil || f.Open || f.Kind == Free:
		return &Field{Name: name, checker: f.checker, parent: f}, nil
	case isNear:
		return nil, fmt.Errorf("there is no parameter %s; did you mean %s?", text.Quote(name), text.Quote(near))
	case known == nil:
		return nil, fmt.Errorf("there is no parameter %s, nor any other; --json sends what it is given",
			text.Quote(name))
	}
	return nil, fmt.Errorf("there is no parameter %s, only %s", text.Quote(name), text.QuotedList(known))
}

// read returns the JSON that one word, or for a list several, stand for.
func (f *Field) read(words []string) (string, error) {
	word := words[0]
	if f.Kind == Union && len(words) > 1 {
		if at := slices.IndexFunc(f.unfold(), func(variant *Field) bool { return variant.Kind == List }); at >= 0 {
			return f.inner[at].read(words)
		}
	}
	if f.Kind == List &&
		(len(words) > 1 || !strings.HasPrefix(strings.TrimSpace(word), "[") && (word != "null" || !f.Nullable)) {
		items := make([]string, len(words))
		for i := range words {
			item := f.addItem()
			var err error
			items[i], err = item.read(words[i : i+1])
			if err != nil {
				return "", err
			}
		}
		word, words = "["+strings.Join(items, ",")+"]", words[:1]
	}
	if len(words) > 1 {
		return "", fmt.Errorf("%s is given %d times, and must be %s", f.Name, len(words), f.wanted())
	}
	misfit := ""
	for i, reading := range f.readings(word) {
		verdict := f.checker.check(f.schema, []byte(reading))
		if verdict.Misfit == "" {
			return reading, nil
		}
		if i > 0 {
			continue
		}
		misfit = verdict.Misfit
		if (f.Kind == Object || f.Kind == List) && f.load(doc.ParseRaw([]byte(reading))) {
			if problems := f.problems(true); problems != nil {
				return "", problems[0] // which names the member
			}
		}
	}
	return "", Problem{Field: f, Words: f.refusal(misfit) + "; it is " + text.Quote(word)}
}

// readings returns what a word may mean, the likeliest first.
func (f *Field) readings(word string) (all []string) {
	if word == "null" && f.Nullable {
		return []string{word}
	}
	for _, option := range f.Options {
		if option.Label == word || option.JSON == word || option.JSON == jsondoc.Quote(word) {
			all = append(all, option.JSON)
		}
	}
	if f.Kind == Choice {
		return all
	}
	if f.Kind != Text && jsontext.Value(word).IsValid() && f.takes(doc.ParseRaw([]byte(word))) {
		all = append(all, schema.Compact([]byte(word)))
	}
	if len(f.Types) == 0 && f.Kind != Object || slices.Contains(f.Types, "string") {
		all = append(all, jsondoc.Quote(word))
	}
	return all
}
