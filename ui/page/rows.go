package page

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/schema"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// lister draws the rows of one site.
type lister struct {
	about.Describer
	prefix string
	first  map[*doc.Content]*model.Node // the row that shows what several share
	items  int
}

func newLister(number int) *lister {
	return &lister{
		Describer: about.Describer{Most: 1}, prefix: fmt.Sprint("s", number), first: map[*doc.Content]*model.Node{},
	}
}

func (l *lister) id(n *model.Node) string { return l.prefix + "-" + strconv.Itoa(n.ID) }

var colours = map[paint.Role]string{paint.Good: "good", paint.Warning: "warning", paint.Error: "error"}

func coloured(s paint.Span) node {
	if colour := colours[s.Role()]; colour != "" {
		return some("span."+colour, s.String())
	}
	return words(s.String())
}

func (l *lister) row(n *model.Node) node {
	const deepest = 6
	t := l.Node(n)
	t.Traits = t.Traits[1:] // the first is its label
	summary := el("summary", el("span.mark", coloured(paint.Glyph(n))), el("b", words(t.Name+" ")),
		some("span.tag", n.Label()), words(" "),
		each("span.status", paint.Status(n), coloured), some("span.about", t.Description))
	details := el("details", summary, l.body(model.Spot{Node: n}, t))
	return with(el("li.d"+strconv.Itoa(min(n.Depth, deepest)), details), "id", l.id(n))
}

func (l *lister) item(spot model.Spot) node {
	t := l.At(spot)
	summary := el("summary", el("code", words(t.Name)), words(" "), some("span.tag", t.Kind), words(" "),
		some("span.warning", t.Problem), some("span.about", t.Description))
	return el("details", summary, l.body(spot, t))
}

func (l *lister) body(spot model.Spot, t about.Thing) node {
	body := el("div")
	for _, f := range t.Findings {
		add(body, el("div.finding."+colourOf(f.Severity, f.External), some("b", f.Rule.ID), words(" "+f.Message),
			some("p.hint", f.Hint)))
	}
	add(body,
		each("p.traits", t.Traits, func(trait string) node { return some("span.tag", trait) }), facts(t.Facts),
		titled("Settings", fields(t.Settings)), titled("Parameters", fields(t.Parameters)),
		titled("Returns", fields(t.Returns)),
	)
	n := spot.Node
	switch first := l.first[n.Content]; {
	case spot.IsItem:
	case first != nil && n.Kind != doc.KindEndpoint && (n.RowCount() > 0 || t.Markdown != ""):
		add(body, el("p", jump(l.id(first), words("Its contents stand where it is first listed."))))
		t.Markdown = ""
	case n.Content != nil:
		l.first[n.Content] = n
		add(body, l.itemsOf(n))
	}
	return add(body,
		titled("Ask it", each("ul", t.Examples, func(example string) node { return some("li", example) })),
		some("pre", t.Markdown), titled("How it is published", facts(t.Details)),
	)
}

func (l *lister) itemsOf(n *model.Node) node {
	if n.RowCount() == 0 {
		return nil
	}
	all, shown := el("div.items"), min(n.RowCount(), limits.ReportedItems-l.items)
	l.items += shown
	for i := range shown {
		add(all, l.item(model.Spot{Node: n, IsItem: true, Index: i}))
	}
	if shown < n.RowCount() {
		add(all, some("p.quiet", fmt.Sprint(n.RowCount()-shown, " more are past the page's limit.")))
	}
	return all
}

func facts(all []about.Fact) node {
	if len(all) == 0 {
		return nil
	}
	list := el("dl")
	for _, f := range all {
		add(list, el("dt", words(f.Label)), el("dd", value(f.Value)))
	}
	return list
}

func fields(all []schema.Field) node {
	return each("ul.fields", all, func(f schema.Field) node {
		item := el("li", el("code", words(f.Name)),
			el("span.quiet", words(" "+strings.Trim(f.Type+", "+f.Limits, ", ")+" ")))
		if f.Required {
			add(item, some("span.tag", "required"))
		}
		return add(item, some("p", f.Description), fields(f.Fields))
	})
}
