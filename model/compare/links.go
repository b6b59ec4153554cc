package compare

import (
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
)

// links is the prefixes under which either side keeps its own documents, the longest first.
type links []string

func linksOf(reports ...*model.Report) (all links) {
	for _, r := range reports {
		all = append(all, address.Origin(r.URL)+"/", r.Origin)
		if len(r.Roots) > 0 && r.Roots[0].Document != nil {
			all = append(all, address.Origin(r.Roots[0].Document.URL)+"/")
		}
	}
	all = slices.DeleteFunc(all, func(prefix string) bool { return len(prefix) < 2 })
	slices.SortFunc(all, func(a, b string) int { return len(b) - len(a) })
	return all
}

// plain returns a link under a side's own origin as its path, and any other as it is.
func (l links) plain(url string) string {
	for _, prefix := range l {
		if rest, own := strings.CutPrefix(url, prefix); own {
			return "/" + rest
		}
	}
	return url
}

// within is plain for the links that stand in a text.
func (l links) within(written string) string {
	for _, prefix := range l {
		written = strings.ReplaceAll(written, prefix, "/")
		written = strings.ReplaceAll(written, strings.TrimSuffix(prefix, "/")+`"`, `/"`)
	}
	return written
}
