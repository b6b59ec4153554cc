package check

import (
	"path"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/tree"
	"github.com/cardwalk/cardwalk/model/trust"
)

func notListed(kind doc.Kind, at string) rules.Fault {
	return rules.UnlistedCard.Whole("not listed").
		Sayf("There is %s at %s that no entry lists.", kind.Phrase(), at).
		Fixf("Add an entry for it to the catalog; `cardwalk new catalog` writes one.")
}

// unlisted reports a document at a well-known path that no entry lists.
func unlisted(t *tree.Tree, r *tree.Root) []rules.Fault {
	if _, obstacle := t.Obstacle(); !t.Done || obstacle != nil || hasUnreadRoot(t) {
		return nil
	}
	at := address.Path(r.Ref.URL)
	fault := notListed(r.Content.Kind, at)
	if folder, older := strings.CutSuffix(at, "/agent.json"); older {
		fault = fault.And("Since A2A 0.3, clients look for it at " + folder + "/agent-card.json.")
	}
	return []rules.Fault{fault}
}

// hasUnreadRoot reports whether a root catalog is so broken that what it lists is unknown.
func hasUnreadRoot(t *tree.Tree) bool {
	return slices.ContainsFunc(t.Roots, func(r *tree.Root) bool { return r.IsCatalog() && r.Content.Catalog == nil })
}

// hasUnreadLink reports whether a node is meant to lead to files, and it is unknown to which.
func hasUnreadLink(n *model.Node) bool {
	switch e := n.Entry; {
	case e != nil && e.Inline() == nil && (e.URL == "" || e.Unusable):
		return true
	case n.Kind == doc.KindSkillIndex:
		return n.Content.Unfollowed
	}
	return n.Fit == model.Unparsable && !n.Declared().IsCard()
}

// strays reports the cards and skills in a web-root folder that no entry lists.
func strays(t *tree.Tree, out *Findings) {
	if len(t.Strays) == 0 || hasUnreadRoot(t) || slices.ContainsFunc(t.Nodes, hasUnreadLink) {
		return
	}
	type identity struct {
		kind doc.Kind
		name string
	}
	inline, copies, links := map[identity]bool{}, map[trust.Digest]bool{}, map[string][]string{}
	for _, n := range t.Nodes {
		if n.Entry != nil && n.Entry.Inline() != nil {
			inline[identity{n.Kind, n.Entry.Inline().Name}] = true
		}
	}
	for ref, d := range t.Documents {
		link := address.Path(ref.URL)
		copies[d.Sums.Of(trust.SHA256)] = true
		links[path.Base(link)] = append(links[path.Base(link)], link)
	}
	for _, stray := range t.Strays {
		// A link under another origin or prefix may well be served from this file.
		linked := slices.ContainsFunc(links[path.Base(stray.URLPath)], func(link string) bool {
			return strings.HasSuffix(link, stray.URLPath)
		})
		if stray.Kind != doc.KindCatalog && !linked && !copies[stray.Sum] && !inline[identity{stray.Kind, stray.Name}] {
			out.onSite(stray.Path, notListed(stray.Kind, stray.URLPath).In(stray.URLPath))
		}
	}
}
