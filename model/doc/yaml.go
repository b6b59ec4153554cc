package doc

import (
	"bytes"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
)

const mendYAML = "Correct the YAML about this line: quote a value that has a colon, and indent with spaces."

// yamlValues says, from above and without parsing, how many values a text holds. Each costs the parser some 200 bytes.
func yamlValues(written []byte) (count int) {
	for _, sign := range []string{"\n", "\r", ",", ":", "[", "{", "- ", "? "} {
		count += bytes.Count(written, []byte(sign))
	}
	return count - bytes.Count(written, []byte("\r\n"))
}

func parseYAML(written []byte) (yamlValue, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(written, &document); err != nil || len(document.Content) == 0 {
		return yamlValue{}, err
	}
	return yamlValue{node: *document.Content[0]}, nil
}

var yamlErrorLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// yamlError returns where and why a text is not YAML.
func yamlError(written []byte, err error) (at jsondoc.Place, cause string) {
	line := 1
	if found := yamlErrorLine.FindStringSubmatch(err.Error()); found != nil {
		line, _ = strconv.Atoi(found[1])
	}
	return lineOf(written, line), yamlErrorLine.ReplaceAllString(err.Error(), "")
}

// lineOf returns the place at which a line starts.
func lineOf(written []byte, line int) jsondoc.Place {
	at := jsondoc.Start
	for at.Line < line {
		length := bytes.IndexByte(written[at.Offset:], '\n')
		if length < 0 {
			break
		}
		at.Offset, at.Line = at.Offset+length+1, at.Line+1
	}
	return at
}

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

// appendJSON follows aliases, as deep and as far as a document may be.
func (v yamlValue) appendJSON(out []byte, depth int, steps *int) []byte {
	*steps++
	if isSpent(out, depth, *steps) || v.node.Tag == "!!null" {
		return append(out, "null"...)
	}
	switch v.node.Kind {
	case yaml.AliasNode:
		return yamlValue{node: *v.node.Alias}.appendJSON(out, depth+1, steps)
	case yaml.MappingNode:
		out = v.appendMembers(append(out, '{'), map[string]bool{}, depth, steps)
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	case yaml.SequenceNode:
		out = append(out, '[')
		for element := range v.Elements() {
			out = append(element.appendJSON(out, depth+1, steps), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	}
	if literal := strings.ToLower(v.node.Value); v.node.Tag != "!!str" && jsonLiteral.MatchString(literal) {
		return append(out, literal...)
	}
	return append(out, jsondoc.Quote(v.node.Value)...)
}

// appendMembers writes each name once. A mapping's own members come before those merged in, and of these the first.
func (v yamlValue) appendMembers(out []byte, written map[string]bool, depth int, steps *int) []byte {
	*steps += 1 + len(v.node.Content)/2
	if isSpent(out, depth, *steps) {
		return out
	}
	if v.node.Kind == yaml.AliasNode {
		return yamlValue{node: *v.node.Alias}.appendMembers(out, written, depth+1, steps)
	}
	for member := range v.Members() {
		if member.name != "<<" && !written[member.name] {
			written[member.name] = true
			out = append(member.appendJSON(append(out, jsondoc.Quote(member.name)+":"...), depth+1, steps), ',')
		}
	}
	for from := range v.Elements() {
		out = from.appendMembers(out, written, depth+1, steps)
	}
	if merged := v.Get("<<"); merged.node.Kind != 0 {
		out = merged.appendMembers(out, written, depth+1, steps)
	}
	return out
}

func isSpent(out []byte, depth, steps int) bool {
	const deepest = 200
	return depth > deepest || steps > 4*limits.YAMLValues || len(out) > limits.DocumentBytes
}

var jsonLiteral = regexp.MustCompile(`^(true|false|-?(0|[1-9]\d*)(\.\d+)?)$`)
