package browse

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
)

// grouping is by what a catalog's entries are sorted under headings.
type grouping string

// kindGroup is the kind of a heading, which is a node of the tree's own making. It has its catalog's ID.
const kindGroup doc.Kind = "group"

func isGroup(n *model.Node) bool { return n.Kind == kindGroup }

// grouped returns a catalog's entries under their headings, the largest first;
// or as they are, if one heading would hold all.
func (t *tree) grouped(catalog *model.Node) []*model.Node {
	if t.by == "" || len(catalog.Children) < 2 || isGroup(catalog) {
		return catalog.Children
	}
	if t.groups[catalog] != nil {
		return t.groups[catalog]
	}
	var groups []*model.Node
	byName, headingOf := map[string]*model.Node{}, t.by.headings(catalog.Children)
	for _, n := range catalog.Children {
		name := headingOf(n)
		g := byName[name]
		if g == nil {
			key := maphash.String(groupSeed, name)
			g = &model.Node{ID: catalog.ID, Key: key, Parent: catalog, Name: name, Kind: kindGroup, State: model.OK}
			byName[name] = g
			groups = append(groups, g)
		}
		g.Children = append(g.Children, n)
		below := &g.Extras.Edit().Below
		below.Add(n.Below())
		for _, f := range n.Findings {
			below.Count(f)
		}
	}
	slices.SortStableFunc(groups, func(a, b *model.Node) int { return len(b.Children) - len(a.Children) })
	if len(groups) == 1 {
		groups = catalog.Children
	}
	t.groups[catalog] = groups
	return groups
}

var groupSeed = maphash.MakeSeed()

func (by grouping) headings(nodes []*model.Node) func(*model.Node) string {
	switch by {
	case "kind":
		return (*model.Node).Label
	case "publisher":
		return func(n *model.Node) string { return cmp.Or(n.Entry.Publisher(), address.Host(n.URL), "no publisher") }
	}
	uses := map[string]int{}
	for _, n := range nodes {
		for _, tag := range firstTags(n) {
			uses[tag]++
		}
	}
	// Each goes under its commonest tag, but a tag that most have tells them apart least.
	worth := func(tag string) int {
		if uses[tag] > len(nodes)/2 && uses[tag] > 3 {
			return 1
		}
		return 2*uses[tag] - 1
	}
	return func(n *model.Node) string {
		if len(n.Tags()) == 0 {
			return "no tag"
		}
		return slices.MaxFunc(firstTags(n), func(a, b string) int { return worth(a) - worth(b) })
	}
}

func firstTags(n *model.Node) []string {
	const most = 30
	return n.Tags()[:min(len(n.Tags()), most)]
}

// groupingsOf returns none, and then those by which some entries differ. Until a walk ends, any may.
func groupingsOf(r *model.Report) []grouping {
	return slices.DeleteFunc([]grouping{"", "kind", "tag", "publisher"}, func(by grouping) bool {
		return by != "" && r.Done && !slices.ContainsFunc(r.Nodes, by.divides)
	})
}

// divides reports whether a catalog's entries fall under more than one heading.
func (by grouping) divides(catalog *model.Node) bool {
	if len(catalog.Children) < 2 {
		return false
	}
	headingOf := by.headings(catalog.Children)
	first := headingOf(catalog.Children[0])
	return slices.ContainsFunc(catalog.Children, func(n *model.Node) bool { return headingOf(n) != first })
}
