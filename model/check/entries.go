package check

import "github.com/cardwalk/cardwalk/model/tree"

// entries reports what reading each entry has found.
func entries(t *tree.Tree, out *Findings) {
	for n := range t.Entries {
		out.inEntry(n, n.Entry.Faults...)
	}
}
