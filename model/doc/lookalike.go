package doc

import (
	"math/bits"
	"strings"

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
