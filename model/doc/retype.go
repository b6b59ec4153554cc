package doc

import (
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
)

// retype says how a value of the wrong JSON type is to be written. example shows the right one, and may be empty.
func retype(fault rules.Fault, v jsondoc.Value, kind jsondoc.Kind, example string) rules.Fault {
	switch written := v.Scalar(); {
	case kind == jsondoc.Array && v.Is(jsondoc.String) && !strings.HasPrefix(example, "[{"):
		items := []string{written}
		if v.Name() != "representativeQueries" && v.Name() != "examples" { // those are sentences
			items = strings.FieldsFunc(written, func(r rune) bool { return r == ',' || r == ';' })
		}
		return fault.Write(stringArray(items)).Safely()
	case kind == jsondoc.Array && v.Is(jsondoc.Object) && strings.HasPrefix(example, "[{"):
		fault = fault.Fixf("Make it an array of objects, as in %s.", example)
		for member := range v.Members() {
			if !member.Is(jsondoc.Object) { // so it is one of them, and no map of them
				return fault.Editing(jsondoc.Edit{At: fault.At, Value: "[" + string(v.Raw()) + "]"})
			}
		}
		return fault
	case kind == jsondoc.String && (v.Is(jsondoc.Number) || v.Is(jsondoc.Bool)):
		return fault.Write(jsondoc.Quote(written)).Safely()
	case kind == jsondoc.Bool && (written == "true" || written == "false"):
		return fault.Write(written).Safely()
	case kind == jsondoc.Bool:
		return fault.Fixf("Make it true or false.")
	case example != "":
		return fault.Fixf("Make it %s, as in %s.", kind, example)
	}
	return fault.Fixf("Make it %s.", kind)
}

func stringArray(items []string) string {
	var quoted []string
	for _, item := range items {
		if trimmed := strings.TrimSpace(item); trimmed != "" {
			quoted = append(quoted, jsondoc.Quote(trimmed))
		}
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
