package doc

import (
	"math/bits"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// isNearMiss reports whether a member's name is a slip of the pen for a known one.
func isNearMiss(written, known string) bool {
	if len(written) > 2*len(known)+4 || len(written) < len(known)-2 ||
		bits.OnesCount32(letters(known)&^letters(written)) > 2 {
		return false
	}
	written, known = strings.ToLower(separators.Replace(written)), strings.ToLower(known)
	edits := 2
	switch {
	case written == known || written+"s" == known || written == known+"s":
		return true
	case strings.HasSuffix(written, "by"): // it names a person, as no known member does
		return false
	case len(known) <= 4: // "date" is no slip for "data", so only two letters may have changed places
		return isSwap(written, known)
	case len(known) < 9:
		edits = 1
	}
	_, near := text.Nearest(written, []string{known}, edits)
	return near || isSwap(written, known)
}

// letters returns the set of a name's letters, in either case. Any other byte counts as some letter.
func letters(name string) (set uint32) {
	for i := range len(name) {
		set |= 1 << (name[i] % 32)
	}
	return set
}

// isPlainSlip reports whether a near miss cannot be a member of the publisher's own:
// it is no plural, and one key off at most.
func isPlainSlip(written, known string) bool {
	written, known = strings.ToLower(separators.Replace(written)), strings.ToLower(known)
	_, near := text.Nearest(written, []string{known}, 1)
	return written != known+"s" && (near || isSwap(written, known))
}

func isSwap(a, b string) bool {
	for i := 0; i+1 < len(a) && len(a) == len(b); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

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
