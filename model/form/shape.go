package form

import (
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/schema"
)

// Kind is the way in which a field is filled in.
type Kind uint8

// The kinds.
const (
	Free Kind = iota // as JSON, since nothing else fits
	Text
	Number
	Choice // a switch too
	List
	Object
	Union
)

// shape is a schema, and the way in which it is filled in.
type shape struct {
	schema.Merged
	Kind Kind
}

func (c *Checker) shapeOf(part jsondoc.Value) shape {
	s := shape{Merged: c.reader.Merge(part)}
	s.Kind = s.kind()
	return s
}

func (s *shape) kind() Kind {
	only := strings.Join(s.Types, " ")
	switch {
	case s.Options != nil:
		return Choice
	case s.Properties != nil && (only == "" || only == "object"):
		return Object
	case s.Variants != nil && (only == "" || only == "object") || len(s.Types) > 1:
		return Union
	case only == "string":
		return Text
	case only == "integer" || only == "number":
		return Number
	case only == "boolean":
		s.Options = []schema.Option{{Label: "true", JSON: "true"}, {Label: "false", JSON: "false"}}
		return Choice
	case only == "array" && !s.Tuple:
		return List
	}
	return Free
}

// as returns one type of a shape that has several.
func (s shape) as(only string) shape {
	s.Types, s.Variants = []string{only}, nil
	if only != "object" {
		s.Properties = nil
	}
	s.Kind = s.kind()
	return s
}
