package browse

import (
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
)

// filter picks nodes by words, by kind and by having a problem.
type filter struct {
	typed    string
	kind     string
	problems bool

	query     model.Query
	haystacks []model.Haystack
	marks     []mark               // by node
	byItem    map[*model.Node]bool // whether a node that has been shown has an item that matches
	count     int
}

type mark uint8

const (
	matching mark = 1 << iota
	ancestor
)

// haystacksOf adds what each row says to what the site says, so that "404" finds the dead links.
func haystacksOf(report *model.Report) []model.Haystack {
	all := model.Haystacks(report)
	for i, n := range report.Nodes {
		if own := n.Problem(); own != nil {
			all[i].Own += "\n" + strings.ToLower(own.Label) + "\n" + own.Rule.ID
		}
	}
	return all
}

func (f *filter) active() bool { return len(f.query) > 0 || f.kind != "" || f.problems }

func (f *filter) apply(report *model.Report) {
	f.query, f.marks, f.count = model.ParseQuery(f.typed), nil, 0
	if !f.active() {
		return
	}
	f.marks, f.byItem = make([]mark, len(report.Nodes)), map[*model.Node]bool{}
	fits := f.query.Matcher()
	for i, n := range report.Nodes {
		if !fits(f.haystacks[i]) || f.problems && n.Problem() == nil || f.kind != "" && n.Label() != f.kind {
			continue
		}
		f.marks[i] |= matching
		f.count++
		for above := n.Parent; above != nil && f.marks[above.ID]&ancestor == 0; above = above.Parent {
			f.marks[above.ID] |= ancestor
		}
	}
}

func (f *filter) matches(n *model.Node) bool {
	return f.marks == nil || f.marks[n.ID]&matching != 0 && !isGroup(n)
}

// shows reports whether a node has a row. A match that leads to no other can be unfolded to see all that it holds.
func (f *filter) shows(n *model.Node, parent *row) bool {
	if f.marks != nil && isGroup(n) {
		return slices.ContainsFunc(n.Children, func(member *model.Node) bool { return f.shows(member, parent) })
	}
	return f.marks == nil || f.marks[n.ID] != 0 || parent != nil && f.marks[parent.node.ID]&ancestor == 0
}

// leadsOn reports whether something below a node matches.
func (f *filter) leadsOn(n *model.Node) bool { return f.marks[n.ID]&ancestor != 0 || f.anyItem(n) }

func (f *filter) itemMatches(n *model.Node, index int) bool {
	name := strings.ToLower(n.Item(index).Name)
	return slices.ContainsFunc(f.query, func(word string) bool { return strings.Contains(name, word) })
}

func (f *filter) anyItem(n *model.Node) bool {
	found, known := f.byItem[n]
	for i := 0; !known && !found && len(f.query) > 0 && i < n.RowCount(); i++ {
		found = f.itemMatches(n, i)
	}
	f.byItem[n] = found
	return found
}

func (f *filter) showsItem(n *model.Node, index int) bool {
	return len(f.query) == 0 || f.itemMatches(n, index) || !f.anyItem(n)
}

// describe says what is being filtered for.
func (f *filter) describe() string {
	var parts []string
	if len(f.query) > 0 {
		parts = append(parts, "/"+f.typed)
	}
	if f.kind != "" {
		parts = append(parts, "only "+f.kind)
	}
	if f.problems {
		parts = append(parts, "only problems")
	}
	return strings.Join(parts, ", ")
}

// nextKind returns the kind after the present one among those in the report, and "" after the last.
func (f *filter) nextKind(report *model.Report) string {
	var kinds []string
	for _, n := range report.Nodes {
		if kind := n.Label(); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	slices.Sort(kinds)
	return append(kinds, "")[slices.Index(kinds, f.kind)+1]
}
