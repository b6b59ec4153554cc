// Package compare says what has changed between two reports of a site, and what of that breaks a client.
package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

// Level is how much a change matters.
type Level string

// The levels. Unknown is for what could be seen on one side only.
const (
	Breaking Level = "breaking"
	Changed  Level = "changed"
	Added    Level = "added"
	Unknown  Level = "unknown"
)

// Levels lists the levels, worst first.
var Levels = []Level{Breaking, Changed, Added, Unknown}

// Change is one difference. Its names are a promise to scripts.
type Change struct {
	Level      Level  `json:"level"`
	Identifier string `json:"identifier"`
	Name       string `json:"name"`
	Item       string `json:"item"`
	What       string `json:"what"`
	Old        string `json:"old"`
	New        string `json:"new"`
	Prose      bool   `json:"-"` // Old and New are best shown as their words
}

// Row is a resource on either side, or on both.
type Row struct {
	Old, New *model.Node
	Depth    int
	Changes  []Change // worst first

	children []*Row
}

// Node returns the row's latest node.
func (r *Row) Node() *model.Node { return cmp.Or(r.New, r.Old) }

// Diff is two reports, laid over each other.
type Diff struct {
	Old, New *model.Report
	Rows     []*Row   // as a tree, each before its children
	Changes  []Change // worst first, in an order that owes nothing to the catalogs'
}

// Count returns how many changes there are of a level.
func (d *Diff) Count(level Level) (count int) {
	for _, c := range d.Changes {
		if c.Level == level {
			count++
		}
	}
	return count
}

// Reports compares two reports that have kept their documents' texts.
func Reports(before, after *model.Report) *Diff {
	d, links := &Diff{Old: before, New: after}, linksOf(before, after)
	m := match(before, after, links)
	c := &comparer{links: links, done: map[[2]*doc.Content][]Change{}}
	var list func(rows []*Row, depth int)
	list = func(rows []*Row, depth int) {
		for _, row := range rows {
			row.Depth, row.Changes = depth, c.row(row, m)
			for i := range row.Changes {
				row.Changes[i].Identifier, row.Changes[i].Name = identify(row.Node()), row.Node().Name
			}
			slices.SortStableFunc(row.Changes, order)
			d.Rows, d.Changes = append(d.Rows, row), append(d.Changes, row.Changes...)
			list(row.children, depth+1)
		}
	}
	list(m.top, 0)
	slices.SortStableFunc(d.Changes, order)
	d.Changes = slices.Compact(d.Changes)
	return d
}

func identify(n *model.Node) string { return cmp.Or(n.Identifier(), n.URL, n.Name) }

func order(a, b Change) int {
	return cmp.Or(slices.Index(Levels, a.Level)-slices.Index(Levels, b.Level), cmp.Compare(a.Identifier, b.Identifier),
		cmp.Compare(a.Item, b.Item), cmp.Compare(a.What, b.What), cmp.Compare(a.Old, b.Old), cmp.Compare(a.New, b.New))
}

// notes collects the changes of a resource, or of one of its items.
type notes struct {
	item    string
	changes []Change
}

func (n *notes) add(level Level, what, before, after string) {
	n.changes = append(n.changes, Change{Level: level, Item: n.item, What: what, Old: before, New: after})
}

// value notes a difference, if there is one.
func (n *notes) value(level Level, what, before, after string) {
	if before != after {
		n.add(level, what+" has changed", before, after)
	}
}

// prose notes a difference between two texts, but for how their lines end.
func (n *notes) prose(what, before, after string) {
	if before != after && strings.ReplaceAll(before, "\r\n", "\n") != strings.ReplaceAll(after, "\r\n", "\n") {
		n.changes = append(n.changes, Change{
			Level: Changed, Item: n.item, What: what + " has changed", Old: before, New: after, Prose: true,
		})
	}
}

func (n *notes) breaks() bool {
	return slices.ContainsFunc(n.changes, func(c Change) bool { return c.Level == Breaking })
}

// sortedList spells a list whose order means nothing.
func sortedList(values []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(values))), ", ")
}
