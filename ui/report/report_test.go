package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extensionast "github.com/yuin/goldmark/extension/ast"
	goldtext "github.com/yuin/goldmark/text"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/report"
)

const hostile = "x\n::error::forged\r##[error] \x1b]0;t\a\u009b2J\u202e | [a](https://evil.example) <img src=x> " +
	"www.evil.example @someone `c` \\|"

// hostileReport has a site's text in a name, a message and a hint, in a folder given by its absolute path.
func hostileReport(t *testing.T) *model.Report {
	s := NewSite(t)
	project := Files(t, "my site,1"+model.AICatalogPath, Catalog(Inline("a", doc.TypeServerCard, ServerCard()).
		Set("displayName", hostile, "identifier", "urn:ai:"+hostile, "version", hostile)).String())
	t.Chdir(project)
	s.Target = filepath.Join(project, "my site,1")
	return s.Check()
}

func write(t *testing.T, format string, reports ...*model.Report) string {
	var out bytes.Buffer
	w, err := report.New(report.Options{Format: format}, &out)
	for _, r := range reports {
		Equal(t, "error", w.Write(r), nil)
	}
	Equal(t, "errors", fmt.Sprint(err, w.Close()), "<nil> <nil>")
	return out.String()
}

func TestSiteTextStaysText(t *testing.T) {
	r := hostileReport(t)
	command := regexp.MustCompile(`(?m)^\s*::error::|##\[`)
	for _, format := range report.Formats {
		out := write(t, format, r, r)
		Equal(t, format+" has a control character", strings.ContainsFunc(out, func(r rune) bool {
			return r != '\n' && text.Unsafe(r)
		}), false)
		if format == "text" || format == "github" {
			Equal(t, format+"'s forged command", command.FindString(out), "")
		}
	}
}

func TestLettersThatNoScreenShowsAreSpeltOut(t *testing.T) {
	Equal(t, "in text", text.Clean("a\U000e0041"), "a<U+E0041>")
	Equal(t, "in JSON", string(text.EscapeJSON([]byte("a\U000e0041"))), `a\udb40\udc41`)
}

func TestJSONKeepsTextWhole(t *testing.T) {
	var data report.Data
	out := write(t, "json", hostileReport(t))
	Equal(t, "error", json.Unmarshal([]byte(out), &data), nil)
	Equal(t, "name", data.Nodes[1].Name, hostile)
	Equal(t, "parent", *data.Nodes[1].Parent, data.Nodes[0].ID)
	Equal(t, "lines", strings.Count(out, "\n"), 1)
}

func TestAnnotationsLandOnTheLine(t *testing.T) {
	const want = "::warning file=my site%2C1/.well-known/ai-catalog.json,line=23,col=18,title=card-drift::"
	if out := write(t, "github", hostileReport(t)); !strings.HasPrefix(out, want) {
		t.Errorf("got %s", out)
	}
}

func TestSARIFIsReadByAnotherLibrary(t *testing.T) {
	r := hostileReport(t)
	log, err := sarif.FromString(write(t, "sarif", r))
	if err != nil {
		t.Fatal(err)
	}
	Equal(t, "validation", log.Validate(), nil)
	run := log.Runs[0]
	Equal(t, "results", len(run.Results), len(r.Findings))
	result := run.Results[1]
	at := result.Locations[0].PhysicalLocation
	Equal(t, "result", fmt.Sprintln(*run.Tool.Driver.Rules[result.RuleIndex].ID, result.Level,
		*at.ArtifactLocation.URI, *at.Region.StartLine),
		"card-drift warning my%20site,1/.well-known/ai-catalog.json 23\n")
}

func TestMarkdownForgesNothing(t *testing.T) {
	out := []byte(write(t, "markdown", hostileReport(t)))
	fixes := 0
	_ = ast.Walk(goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(goldtext.NewReader(out)),
		func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			switch n.Kind() {
			case ast.KindLink, ast.KindAutoLink, ast.KindImage, ast.KindRawHTML, ast.KindHTMLBlock:
				t.Errorf("there is a %s in\n%s", n.Kind(), out)
			case extensionast.KindTableRow:
				if entering && bytes.HasPrefix(n.LastChild().Lines().Value(out), []byte("Set the entry's")) {
					fixes++
				}
			}
			return ast.WalkContinue, nil
		})
	Equal(t, "rows whose last cell is the fix", fixes, 1)
}

func TestRepeatsFoldWherePeopleRead(t *testing.T) {
	s := NewSite(t)
	var entries []JSON
	for i := range 40 {
		entries = append(entries, Entry(fmt.Sprint("n", i), doc.TypeServerCard, At("gone")))
	}
	s.List(entries...)
	r := s.Check()
	for _, format := range []string{"text", "markdown"} {
		out := write(t, format, r)
		Equal(t, format, fmt.Sprint(strings.Count(out, "dead-url ×40"), strings.Count(out, "404 Not Found"),
			strings.Count(out, "37 more")), "1 3 1")
		var all bytes.Buffer
		w, _ := report.New(report.Options{Format: format, All: true}, &all)
		Equal(t, format+" with all", fmt.Sprint(w.Write(r), strings.Count(all.String(), "404 Not Found"),
			strings.Count(all.String(), " more")), "<nil> 40 0")
	}
}

func TestRulesPageIsCurrent(t *testing.T) { Golden(t, "../../docs/rules.md", report.RulesPage()) }

func TestSARIFNamesOnlyRelativePaths(t *testing.T) {
	s := NewSite(t)
	s.Put("https://cards.example/a.json", doc.TypeServerCard,
		CommunityCard("pick").Set("pricing", "cheap", "transport", "stdio").String())
	catalog := Catalog(Entry("a", doc.TypeServerCard, "https://cards.example/a.json")).String()
	s.Put(CatalogURL, "application/json", catalog)
	t.Chdir(Files(t, "public"+model.AICatalogPath, catalog))
	for target, want := range map[string]string{
		"public": "public/.well-known/ai-catalog.json 11", Domain: "cards.example/a.json 4",
	} {
		s.Target = target
		log, _ := sarif.FromString(write(t, "sarif", s.Check()))
		results := log.Runs[0].Results
		last := results[len(results)-1]
		at := last.Locations[0].PhysicalLocation
		Equal(t, target, fmt.Sprint(*at.ArtifactLocation.URI, " ", *at.Region.StartLine), want)
		Equal(t, "the message names the card", strings.Contains(*last.Message.Text, "a.json:4:14"), true)
	}
}

func TestJSONListsASharedCardOncePastItsLimit(t *testing.T) {
	s, tools := NewSite(t), make([]string, 1000)
	for i := range tools {
		tools[i] = fmt.Sprint("t", i)
	}
	entries := []JSON{
		s.Doc("a", doc.TypeServerCard, CommunityCard(tools...).Set("categories", []string{"fruit"})).
			Set("description", "Its own."),
	}
	for i := range 102 {
		entries = append(entries, Entry(fmt.Sprint("n", i), doc.TypeServerCard, At("a")))
	}
	s.List(entries...)
	var data report.Data
	Equal(t, "error", json.Unmarshal([]byte(write(t, "json", s.Check())), &data), nil)
	first, within, past := data.Nodes[1], data.Nodes[101], data.Nodes[102]
	Equal(t, "the entry's words", fmt.Sprintln(first.Description, first.Version, first.Tags),
		"Its own. 3.1.0 [fruit]\n")
	Equal(t, "within the limit", fmt.Sprintln(within.Description, len(within.Items), within.SameAs),
		"Harvest dates. 1000 <nil>\n")
	Equal(t, "past it", fmt.Sprint(len(past.Items), *past.SameAs), fmt.Sprint(0, first.ID))
}

func TestTheClosingTableCutsNoTarget(t *testing.T) {
	const widest = "pears.and.cherry.example"
	reports := []*model.Report{{Site: model.Site{Target: "果樹園果樹園.example"}}, {Site: model.Site{Target: widest}}}
	_, table, _ := strings.Cut(write(t, "text", reports...), "  target")
	Equal(t, "the widest is whole", strings.Contains(table, widest), true)
}
