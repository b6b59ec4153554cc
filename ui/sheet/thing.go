package sheet

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/schema"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Thing lays a description out: what the thing is, after any error and before any warning.
func Thing(t about.Thing, width int) []paint.Line { return (&sheet{width: width}).thing(t) }

// ThingWithFixes is Thing for the explorer, which offers them.
func ThingWithFixes(t about.Thing, width int) []paint.Line {
	return (&sheet{width: width, withFixes: true}).thing(t)
}

func (s *sheet) thing(t about.Thing) []paint.Line {
	width := s.width
	s.title(t)
	listed := t.Findings[:min(len(t.Findings), maxListed)]
	upTo := func(severity rules.Severity) int {
		return sort.Search(len(listed), func(i int) bool { return listed[i].Severity < severity })
	}
	s.findings(listed[:upTo(rules.Error)])
	if t.Findings == nil {
		s.paragraph(paint.RoleOf(t.Severity, false), t.Problem)
	}
	s.section()
	s.prose(paint.Plain, t.Description)
	s.facts(t.Facts)
	s.fields("Settings", t.Settings)
	s.fields("Parameters", t.Parameters)
	s.fields("Returns", t.Returns)
	for _, list := range t.Lists {
		s.list(list)
	}
	if t.Examples != nil {
		s.heading("Ask it", "")
		for _, example := range t.Examples[:min(len(t.Examples), maxListed)] {
			s.add(paint.Plain.Hang(paint.Faint.Line("• "), example, width)...)
		}
	}
	s.findings(listed[upTo(rules.Error):upTo(rules.Warning)])
	for _, view := range t.Probes {
		if d := view.Diagnosis; d != nil && d.Rungs != nil {
			s.heading("Probe", view.Address())
			for i := range d.Rungs[:min(len(d.Rungs), maxListed)] {
				s.rung("", &d.Rungs[i])
			}
		}
	}
	if t.Markdown != "" {
		s.section()
		s.add(paint.Line{paint.Faint.Repeat("─", width)})
		s.add(Markdown(t.Markdown, width)...)
		s.add(paint.Line{paint.Faint.Repeat("─", width)})
	}
	s.facts(t.Details)
	s.findings(listed[upTo(rules.Warning):])
	s.more(len(t.Findings))
	return s.lines
}

func traits(all []string) (line paint.Line) {
	for i, trait := range all {
		if i > 0 {
			line = append(line, paint.Faint.Of(" · "))
		}
		role, known := map[string]paint.Role{"read-only": paint.Good, "destructive": paint.Warning}[trait]
		if !known {
			role = paint.Faint
		}
		line = append(line, role.Of(trait))
	}
	return line
}

func (s *sheet) title(t about.Thing) {
	name, rest := paint.Strong.Line(t.Name), traits(t.Traits)
	if name.Width()+rest.Width()+2 <= s.width {
		s.add(paint.Spread(name, rest, s.width))
		return
	}
	s.paragraph(paint.Strong, t.Name)
	if rest != nil {
		s.add(rest.Wrap(s.width)...)
	}
}

func (s *sheet) facts(all []about.Fact) {
	s.section()
	for _, fact := range all {
		role, value := paint.Plain, fact.Value
		if fact.Severity >= rules.Warning {
			role = paint.RoleOf(fact.Severity, false)
			value = paint.Sign(fact.Severity, false).String() + " " + value
		} else if fact.Label == "" {
			role = paint.Faint
		}
		s.field(fact.Label, role, value)
	}
}

// beside sets words in a column beside a head, or below it if that is too long.
func (s *sheet) beside(head paint.Line, column int, lines []paint.Line) {
	if head.Width() >= column || lines == nil {
		s.add(head.Wrap(s.width)...)
		head = nil
	}
	s.add(paint.Hang(head.Fit(column), lines)...)
}

func (s *sheet) fields(title string, fields []schema.Field) {
	if fields == nil {
		return
	}
	note := ""
	if slices.ContainsFunc(fields, func(f schema.Field) bool { return f.Required }) {
		note = "* required"
	}
	s.heading(title, note)
	s.fieldRows(fields, 0, min(widestName(fields, 0)+3, s.width*2/5))
}

func widestName(fields []schema.Field, indent int) (widest int) {
	for _, f := range fields {
		widest = max(widest, indent+len(f.Name), widestName(f.Fields, indent+2))
	}
	return widest
}

func (s *sheet) fieldRows(fields []schema.Field, indent, column int) {
	for _, f := range fields {
		head := paint.Line{paint.Space(min(indent, s.width/3)), paint.Strong.Of(f.Name)}
		if f.Required {
			head = append(head, paint.Accent.Of("*"))
		}
		var form paint.Line
		for _, part := range []paint.Span{paint.Literal.Of(f.Type), paint.Faint.Of(f.Limits)} {
			if (paint.Line{part}).Width() > 0 {
				form = append(form, part, paint.Space(2))
			}
		}
		lines := wrap(paint.Plain, f.Description, s.width-column)
		if len(lines) == 1 && form.Width()+lines[0].Width() <= s.width-column {
			lines[0] = paint.Join(form, lines[0])
		} else if form != nil {
			lines = append(form.Trimmed().Wrap(s.width-column), lines...)
		}
		s.beside(head, column, lines)
		s.fieldRows(f.Fields, indent+2, column)
	}
}

func (s *sheet) list(list about.List) {
	s.heading(text.Count(list.Count, list.Noun), list.Note)
	column := 0
	for _, t := range list.Things {
		if own := 2*t.Depth + len(t.Name) + 2; own <= s.width*2/5 {
			column = max(column, own)
		}
	}
	column = max(column, 4)
	most := 2 // lines of each: its own sheet has the rest
	switch {
	case list.Whole:
		most = 20
	case list.Count > 12 && s.width < 90:
		most = 1
	}
	for _, t := range list.Things {
		words := traits(t.Traits)
		if t.Problem != "" {
			gap := paint.Line{paint.Space(min(1, len(words)))}
			words = paint.Join(words, gap, paint.Fault(t.Severity, false, t.Problem))
		}
		if words != nil {
			words = append(words, paint.Space(2))
		}
		var lines []paint.Line
		words = append(words, paint.Plain.Of(oneLine(t.Description)))
		if words.Width() > 0 {
			lines = words.Wrap(s.width - column)
		}
		if len(lines) > most {
			last := paint.Join(lines[most-1].Trimmed(), paint.Line{paint.Space(1)}, lines[most], paint.Plain.Line("…"))
			lines = append(lines[:most-1], last.Cut(s.width-column))
		}
		s.beside(paint.Line{paint.Space(2 * t.Depth), paint.Strong.Of(t.Name)}, column, lines)
		s.fieldRows(t.Parameters, 2, column)
	}
	if rest := list.Count - len(list.Things); rest > 0 {
		s.paragraph(paint.Faint, fmt.Sprintf("and %d more", rest))
	}
}

func oneLine(words string) string { return strings.Join(strings.Fields(text.Clip(words, 1000)), " ") }

// Gist returns the start of a description, on one line.
func Gist(description string) paint.Line {
	return paint.Faint.Line(oneLine(text.Clip(description, 300)))
}

// Lists lays out only the lists of a description.
func Lists(lists []about.List, width int) []paint.Line {
	s := &sheet{width: width}
	for _, list := range lists {
		s.list(list)
	}
	return s.lines
}
