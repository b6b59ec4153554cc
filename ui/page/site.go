package page

import (
	"fmt"
	"iter"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// site is a report as the page shows it.
type site struct {
	*model.Report
	ID            string
	About         about.Thing
	Offers        []string
	When, StandIn string
	Tally         paint.Line
	Rows          iter.Seq[*row] // described one at a time, so that a large site is never held whole
	FindingGroups []group
}

// row is a resource, or one of its items.
type row struct {
	about.Thing
	ID, Label string
	Indent    int
	Mark      span
	Status    []span
	Items     []*row
	SeeAlso   string // the row that has its items
	Omitted   int
	Breaks    bool // it starts a new list, since browsers are slow to hide rows of a long one
}

type span struct{ Class, Text string }

var classes = map[paint.Role]string{paint.Good: "good", paint.Warning: "warning", paint.Error: "error"}

func spanOf(s paint.Span) span { return span{classes[s.Role()], s.String()} }

type group struct {
	model.Group
	First, Rest []finding
}

type finding struct {
	*model.Finding
	Row string // "" if it has none
}

func siteOf(r *model.Report, number int) site {
	l, overview := newLister(number), about.Survey(r)
	s := site{
		Report: r, ID: l.prefix, Offers: overview.Offers, When: r.Started.UTC().Format("2006-01-02 15:04 MST"),
		StandIn: paint.StandIn(r.Site), Tally: paint.Tally(r.Counts, true),
	}
	if len(r.Roots) == 0 {
		s.About = about.Whole(r)
	} else {
		s.About = about.Brief(r.Roots[0])
	}
	s.Rows = func(yield func(*row) bool) {
		for _, n := range r.Nodes {
			if !yield(l.at(model.Spot{Node: n})) {
				return
			}
		}
	}
	for _, g := range r.Groups {
		var all []finding
		for _, f := range g.Findings {
			all = append(all, finding{f, l.id(f.Node)})
		}
		cut := min(len(all), model.Examples)
		s.FindingGroups = append(s.FindingGroups, group{Group: g, First: all[:cut], Rest: all[cut:]})
	}
	return s
}

// lister describes the rows of one site.
type lister struct {
	about.Describer
	prefix string
	first  map[*doc.Content]*model.Node
	items  int
}

func newLister(number int) *lister {
	return &lister{Describer: about.Describer{Most: 1}, prefix: fmt.Sprint("s", number), first: map[*doc.Content]*model.Node{}}
}

func (l *lister) id(n *model.Node) string {
	if n == nil {
		return ""
	}
	return fmt.Sprint(l.prefix, "-", n.ID)
}

func (l *lister) at(spot model.Spot) *row {
	const deepest = 6
	n, r := spot.Node, &row{Thing: l.At(spot)}
	if spot.IsItem {
		r.Label = r.Kind
		return r
	}
	r.ID, r.Label, r.Indent, r.Mark, r.Traits = l.id(n), n.Label(), min(n.Depth, deepest), spanOf(paint.Glyph(n)), r.Traits[1:]
	r.Breaks = n.ID%100 == 99
	for _, s := range paint.Status(n) {
		r.Status = append(r.Status, spanOf(s))
	}
	if first := l.first[n.Content]; first != nil && n.Kind != doc.KindEndpoint && (n.RowCount() > 0 || r.Markdown != "") {
		r.SeeAlso, r.Markdown = l.id(first), ""
		return r
	}
	if n.Content != nil {
		l.first[n.Content] = n
	}
	shown := min(n.RowCount(), limits.ReportedItems-l.items)
	l.items, r.Omitted = l.items+shown, n.RowCount()-shown
	for i := range shown {
		r.Items = append(r.Items, l.at(model.Spot{Node: n, IsItem: true, Index: i}))
	}
	return r
}
