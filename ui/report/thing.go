package report

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/schema"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/page"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

// ThingFormats are the forms in which a description can be written.
var ThingFormats = []string{"text", "markdown", "json", "html"}

// WriteNamed describes the thing that a name fits, or else the whole site, in one of ThingFormats.
func WriteNamed(out io.Writer, r *model.Report, name, format string, columns int) error {
	if format != "html" {
		thing, err := about.Named(r, name)
		if err != nil {
			return err
		}
		return WriteThing(out, thing, format, columns)
	}
	w := page.New(out)
	if name == "" {
		return errors.Join(w.Write(r), w.Close())
	}
	spot, err := about.Find(r, name)
	if err != nil {
		return err
	}
	return errors.Join(w.WriteSpot(r, spot), w.Close())
}

// WriteThing writes a description as JSON, Markdown or text.
// Text is wrapped to the given columns, or with 0 to a width that reads well.
func WriteThing(out io.Writer, t about.Thing, format string, columns int) error {
	switch format {
	case "json":
		findings := []Finding{}
		for _, f := range t.Findings {
			findings = append(findings, findingOf(f))
		}
		return writeJSON(out, struct {
			about.Thing
			Faults []Finding `json:"findings"`
		}{t, findings})
	case "markdown":
		_, err := io.WriteString(out, thingAsMarkdown(t))
		return err
	}
	columns = max(40, min(cmp.Or(columns, proseColumns), 120))
	return paint.NewTheme(out).Print(out, printable(sheet.Thing(t, columns))...)
}

func oneLine(s string) string { return literal(strings.Join(strings.Fields(s), " ")) }

func thingAsMarkdown(t about.Thing) string {
	var b strings.Builder
	paragraph := func(words string) {
		if words != "" {
			b.WriteString(words + "\n\n")
		}
	}
	facts := func(all []about.Fact) {
		var lines []string
		for _, f := range all {
			lines = append(lines, "- **"+oneLine(cmp.Or(f.Label, "probe"))+"**: "+oneLine(f.Value))
		}
		paragraph(strings.Join(lines, "\n"))
	}
	section := func(title string, lines []string) {
		if lines != nil {
			paragraph("## " + title + "\n\n" + strings.Join(lines, "\n"))
		}
	}
	paragraph("# " + oneLine(t.Name))
	paragraph(oneLine(strings.Join(t.Traits, " · ")))
	if t.Description != "" {
		paragraph("> " + oneLine(t.Description))
	}
	facts(t.Facts)
	section("Settings", fieldLines(t.Settings, ""))
	section("Parameters", fieldLines(t.Parameters, ""))
	section("Returns", fieldLines(t.Returns, ""))
	var examples, faults []string
	for _, list := range t.Lists {
		var lines []string
		for _, item := range list.Things {
			lines = append(lines, bullet(strings.Repeat("  ", item.Depth), item.Name,
				append(slices.Clone(item.Traits), item.Problem), item.Description))
			lines = append(lines, fieldLines(item.Parameters, "  ")...)
		}
		section(text.Count(list.Count, list.Noun), lines)
	}
	for _, example := range t.Examples {
		examples = append(examples, "- "+oneLine(example))
	}
	section("Ask it", examples)
	for _, f := range t.Findings {
		faults = append(faults, bullet("", f.Rule.ID, []string{f.Severity.String()}, f.Message+" "+f.Hint))
	}
	section("Findings", faults)
	if t.Markdown != "" {
		fence := "```"
		for strings.Contains(t.Markdown, fence) {
			fence += fence
		}
		parts := strings.Split(strings.ReplaceAll(t.Markdown, "\r\n", "\n"), "\t") // a tab may matter, as in a Makefile
		for i := range parts {
			parts[i] = text.CleanLines(parts[i])
		}
		section("Text", []string{fence + "markdown", strings.Join(parts, "\t"), fence})
	}
	facts(t.Details)
	return strings.TrimSuffix(b.String(), "\n")
}

func bullet(indent, name string, traits []string, description string) string {
	line := indent + "- **" + oneLine(name) + "**"
	traits = slices.DeleteFunc(traits, func(trait string) bool { return trait == "" })
	if len(traits) > 0 {
		line += " (" + oneLine(strings.Join(traits, ", ")) + ")"
	}
	if description != "" {
		line += ": " + oneLine(description)
	}
	return line
}

func fieldLines(fields []schema.Field, indent string) (lines []string) {
	for _, f := range fields {
		traits := []string{f.Type, f.Limits}
		if f.Required {
			traits = append(traits, "required")
		}
		lines = append(lines, bullet(indent, f.Name, traits, f.Description))
		lines = append(lines, fieldLines(f.Fields, indent+"  ")...)
	}
	return lines
}
