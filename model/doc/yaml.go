package doc

import (
	"iter"

	"go.yaml.in/yaml/v3"
)

// yamlValue does not follow aliases, so a small file cannot unfold into a huge one.
type yamlValue struct {
	name string
	node yaml.Node
}

func (v yamlValue) Name() string { return v.name }

func (v yamlValue) Scalar() string {
	if v.node.Tag == "!!null" {
		return ""
	}
	return v.node.Value
}

func (v yamlValue) Get(name string) yamlValue {
	for member := range v.Members() {
		if member.name == name {
			return member
		}
	}
	return yamlValue{}
}

func (v yamlValue) Members() iter.Seq[yamlValue] {
	return func(yield func(yamlValue) bool) {
		for pairs := v.node.Content; v.node.Kind == yaml.MappingNode && len(pairs) >= 2; pairs = pairs[2:] {
			if !yield(yamlValue{pairs[0].Value, *pairs[1]}) {
				return
			}
		}
	}
}

func (v yamlValue) Elements() iter.Seq[yamlValue] {
	return func(yield func(yamlValue) bool) {
		for _, element := range v.node.Content {
			if v.node.Kind != yaml.SequenceNode || !yield(yamlValue{node: *element}) {
				return
			}
		}
	}
}
