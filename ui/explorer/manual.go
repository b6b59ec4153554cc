package explorer

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/ui/explorer/pages"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
)

// allKeys returns the keys of every screen, each once, group by group.
func allKeys() (all []screen.Binding) {
	m := newModel(context.Background(), Config{Output: io.Discard})
	s := m.newSite(nil, "")
	every := s.top().Keys()
	for _, o := range openers() {
		every = append(every, o.build(s).Keys()...)
	}
	for _, b := range append(every, m.ownKeys(s)...) {
		if slices.ContainsFunc(all, func(listed screen.Binding) bool { return listed.Help() == b.Help() }) {
			continue
		}
		at := len(all)
		for i := range all {
			if all[i].Group == b.Group {
				at = i + 1
			}
		}
		all = slices.Insert(all, at, b)
	}
	return all
}

// KeysPage returns the manual's page on the keys.
func KeysPage() string {
	var b strings.Builder
	b.WriteString("# Keys\n\n<!-- Written from the screens' tables by: go test ./ui/explorer -update -->\n\n" +
		"`?` shows this list in the explorer. The wheel scrolls the pane under the pointer; " +
		"a click selects a row or a tab, and a second click folds the row. " +
		"`--no-mouse` starts without the mouse.\n")
	asCell := strings.NewReplacer(" ", "` `", "|", `\|`)
	all := allKeys()
	for i, k := range all {
		if i == 0 || k.Group != all[i-1].Group {
			fmt.Fprintf(&b, "\n## %s\n\n| Key | Does |\n|---|---|\n", k.Group)
		}
		fmt.Fprintf(&b, "| `%s` | %s |\n", asCell.Replace(k.Help().Key), k.Help().Desc)
	}
	return b.String() + "\n## Signs\n\n    " + pages.Signs + "\n"
}
