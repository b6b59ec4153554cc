// Package sheet lays out what is known of a thing, for a terminal of some width.
package sheet

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

const (
	labelWidth = 13
	// No list in a pane runs on for longer; the tree and Problems have the rest.
	maxListed = 30
)

// sheet lays out labelled values and paragraphs, with one blank line between sections.
type sheet struct {
	width int
	words []string // to highlight
	lines []paint.Line
	gap   bool
}

func (s *sheet) add(lines ...paint.Line) {
	if s.gap && len(s.lines) > 0 && len(lines) > 0 {
		s.lines = append(s.lines, nil)
	}
	s.lines, s.gap = append(s.lines, lines...), s.gap && len(lines) == 0
}

func (s *sheet) section() { s.gap = true }

func (s *sheet) wrap(role paint.Role, words string, width int) (lines []paint.Line) {
	if words == "" {
		return nil
	}
	for _, line := range role.Wrap(words, width) {
		lines = append(lines, line.Highlight(s.words))
	}
	return lines
}

func (s *sheet) paragraph(role paint.Role, words string) { s.add(s.wrap(role, words, s.width)...) }

func (s *sheet) field(label string, role paint.Role, value string) {
	head := paint.Faint.Line(label)
	if value != "" && head.Width() >= labelWidth {
		s.add(head)
		head = nil
	}
	s.add(paint.Hang(head.Fit(labelWidth), s.wrap(role, text.Clip(value, 1000), s.width-labelWidth))...)
}

func (s *sheet) facts(facts []doc.Fact) {
	for _, fact := range facts[:min(len(facts), maxListed)] {
		s.field(fact.Label, paint.Plain, fact.Value)
	}
	s.more(len(facts))
}

func (s *sheet) more(all int) {
	if all > maxListed {
		s.paragraph(paint.Faint, fmt.Sprintf("and %d more", all-maxListed))
	}
}

func some(values []string, separator string) string {
	return strings.Join(values[:min(len(values), maxListed)], separator)
}

// Summary describes a node.
func Summary(n *model.Node, width int, words []string) []paint.Line {
	s := &sheet{width: width, words: words}
	entry, content := cmp.Or(n.Entry, &doc.Entry{}), cmp.Or(n.Content, &doc.Content{})
	s.paragraph(paint.Strong, n.Name)
	s.paragraph(paint.Faint, n.Identifier())
	listed := n.Findings[:min(len(n.Findings), maxListed)]
	notes := slices.IndexFunc(listed, func(f *model.Finding) bool { return f.Severity == rules.Note })
	if notes < 0 {
		notes = len(listed)
	}
	s.findings(listed[:notes])

	s.section()
	s.paragraph(paint.Plain, cmp.Or(entry.Description, content.Description))
	s.section()
	s.types(n)

	s.section()
	for _, view := range n.Endpoints() {
		s.field("endpoint", paint.Plain, strings.TrimSuffix(view.Address()+"  "+view.Transport, "  "))
		s.field("", paint.Faint, view.Outcome())
		if d := view.Diagnosis; d != nil {
			for i := range d.Rungs[:min(len(d.Rungs), maxListed)] {
				s.rung("  ", &d.Rungs[i])
			}
		}
	}
	if n.Probed != nil {
		s.field("", paint.Faint, "HTTP (T) opens each step")
		s.section()
	}
	if live := n.LiveServer(); live != nil {
		s.server(live.Server)
	}
	s.field("sign-in", paint.Plain, content.SignIn)
	s.field("version", paint.Plain, cmp.Or(content.Version, entry.Version))
	var items []string
	for i := range min(n.ItemCount(), maxListed) {
		items = append(items, n.Item(i).Name)
	}
	s.field(text.Count(n.ItemCount(), n.Kind.ItemNoun()), paint.Plain, some(items, ", "))
	if n.Kind == doc.KindServerCard && n.ItemCount() == 0 && n.Probed == nil && len(n.ProbeRefs()) > 0 {
		s.field("tools", paint.Faint, "the card lists none; p asks the server")
	}
	if n.Kind == doc.KindRegistry {
		s.field("search", paint.Plain, n.SearchRef().URL)
		s.field("", paint.Faint, "s searches it")
	}
	if entry.Description != "" && content.Description != entry.Description {
		s.field("about", paint.Plain, content.Description)
	}
	s.facts(content.Facts)

	s.section()
	s.field("tags", paint.Plain, cmp.Or(some(entry.Tags, ", "), some(content.Tags, ", ")))
	s.field("can", paint.Plain, some(entry.Capabilities, ", "))
	s.field("answers", paint.Plain, some(entry.Queries, "\n"))
	s.facts(entry.Facts)
	s.section()
	s.facts(n.Trust)
	s.findings(listed[notes:])
	s.more(len(n.Findings))
	return s.lines
}

// types sets what was declared, what was served and what the body is side by side.
func (s *sheet) types(n *model.Node) {
	blame := func(culprits ...*rules.Rule) (paint.Role, string) {
		for _, f := range n.Findings {
			if f.Severity >= rules.Warning && slices.Contains(culprits, f.Rule) {
				return paint.RoleOf(f.Severity, f.External), " " + paint.Line{paint.Sign(f.Severity, f.External)}.String()
			}
		}
		return paint.Plain, ""
	}
	s.field("url", paint.Plain, n.URL)
	for _, twin := range n.Twins {
		s.field("also at", paint.Plain, twin.Name())
	}
	if n.Entry != nil {
		role, sign := blame(rules.UnknownType)
		s.field("declared", role, cmp.Or(string(n.Entry.Type), "nothing")+sign)
	}
	if n.Entry == nil && n.Kind == doc.KindEndpoint {
		return // what a GET got there says nothing of it
	}
	switch d := n.Document; {
	case n.State != model.OK:
		s.field("served", paint.Faint, cmp.Or(n.Why, "waiting for it"))
	case d == nil:
		s.field("served", paint.Faint, "inline, in the catalog")
	case d.Path != "":
		s.field("read from", paint.Plain, d.Path)
	default:
		role, sign := blame(rules.ServedType)
		s.field("served", role, cmp.Or(string(d.Type), "without a type")+sign)
	}
	if n.Content != nil {
		role, sign := blame(rules.ContentMismatch, rules.HTMLResponse, rules.InvalidJSON, rules.RepositoryPage, rules.NotACatalog, rules.InvalidCard)
		body := n.Content.Phrase()
		if n.Content.Dialect != "" {
			body += " (" + n.Content.Dialect + ")"
		}
		s.field("body", role, body+sign)
	}
}

func (s *sheet) findings(findings []*model.Finding) {
	for _, f := range findings {
		s.section()
		s.add(Finding(f, s.width)...)
	}
}

// Finding spells a finding out.
func Finding(f *model.Finding, width int) []paint.Line {
	role := paint.RoleOf(f.Severity, f.External)
	title := paint.Line{paint.Sign(f.Severity, f.External), role.Of(" " + f.Rule.ID), paint.Faint.Of("  " + path.Base(paint.Where(f)))}
	if f.External {
		title = append(title, paint.Faint.Of("  in another publisher's catalog"))
	}
	lines := append([]paint.Line{title}, paint.Hang(paint.Line{paint.Space(2)}, paint.Plain.Wrap(f.Message, width-2))...)
	if f.Hint != "" {
		lines = append(lines, paint.Hang(paint.Good.Line("  → "), paint.Plain.Wrap(f.Hint, width-4))...)
	}
	return lines
}

// Item describes a tool or the like.
func Item(item model.Item, width int, words []string) []paint.Line {
	s := &sheet{width: width, words: words}
	s.paragraph(paint.Strong, item.Name)
	if item.Drift == model.NotSeen {
		s.paragraph(paint.Faint, "The server did not list it. It may keep it for those who sign in.")
	} else {
		s.paragraph(paint.Warning, string(item.Drift))
	}
	s.section()
	s.paragraph(paint.Plain, cmp.Or(item.Description, "It has no description."))
	if s.section(); len(item.Parameters) > 0 {
		s.paragraph(paint.Heading, "Parameters")
		s.facts(item.Parameters)
	}
	if s.section(); len(item.Examples) > 0 {
		s.paragraph(paint.Heading, "Examples")
		s.paragraph(paint.Plain, "• "+some(item.Examples, "\n• "))
	}
	if s.section(); item.Link != nil {
		s.field("url", paint.Plain, item.Link.URL)
		s.field("digest", paint.Plain, string(item.Link.Digest))
	}
	return s.lines
}
