package check_test

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/cardwalk/cardwalk/fetch"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/ui/report"
)

// fixture is a small site beside the findings that it must give. testdata/checks/README.md has the format.
type fixture struct {
	path string
	*txtar.Archive
}

const expected = "expected"

func eachFixture(t *testing.T, test func(*testing.T, fixture)) {
	paths, _ := filepath.Glob("../../testdata/checks/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == expected })
			test(t, fixture{path, archive})
		})
	}
}

var servedTypes = map[string]string{
	".json": "application/json", ".mcp": doc.TypeServerCard, ".a2a": doc.TypeAgentCard, ".md": "text/markdown",
	".html": "text/html", ".txt": "text/plain", ".yaml": "application/yaml",
}

// location returns the URL or the path in a folder at which a fixture's file stands.
func location(file txtar.File) string {
	name, _, _ := strings.Cut(file.Name, " | ")
	if strings.HasPrefix(name, "/") {
		return Home + name
	}
	return name
}

func (f fixture) setting(name string) string {
	_, rest, _ := strings.Cut("\n"+string(f.Comment), "\n"+name+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

func (f fixture) check(t *testing.T) *model.Report { return f.site(t).Check() }

func (f fixture) site(t *testing.T) *Site {
	s := NewSite(t)
	s.Target, s.Options.Offline = cmp.Or(f.setting("target"), Domain), f.setting("offline") == "yes"
	t.Chdir(t.TempDir())
	for _, file := range f.Files {
		body := strings.NewReplacer("<BOM>", "\ufeff", "<CR>\n", "\r", "<CRLF>\n", "\r\n").Replace(string(file.Data))
		if at := location(file); strings.Contains(at, "://") {
			s.Handle(at, answer(body, servedTypes[path.Ext(at)], strings.Split(file.Name, " | ")[1:]))
		} else {
			Write(t, at, body)
		}
	}
	return s
}

func answer(body, mediaType string, headers []string) http.HandlerFunc {
	status := http.StatusOK
	if len(headers) > 0 {
		if code, err := strconv.Atoi(headers[0]); err == nil {
			status, headers = code, headers[1:]
		}
	}
	return Reply(status, mediaType, body, headers...)
}

// spell writes out a report as a fixture expects it.
func (f fixture) spell(r *model.Report) string {
	var b strings.Builder
	for _, n := range r.Nodes {
		fmt.Fprintln(&b, strings.Repeat("  ", n.Depth)+
			strings.Join(strings.Fields(fmt.Sprintf("%s: %s %s %s", n.Name, n.State, n.Kind, n.Signed())), " "))
	}
	for _, finding := range r.Findings {
		if slices.Contains(strings.Fields(f.setting("quiet")+" representative-queries single-path"),
			finding.Rule.ID) && f.setting("show") != finding.Rule.ID {
			continue
		}
		fmt.Fprintf(&b, "\n%s %s at %s:%d\n  %s\n", finding.Severity, finding.Rule.ID,
			strings.TrimPrefix(finding.Document, Home), finding.At.Line, finding.Message)
		if finding.Hint != "" {
			fmt.Fprintf(&b, "  > %s\n", strings.ReplaceAll(finding.Hint, "\n", "\n  > "))
		}
	}
	return b.String() + "\nverdicts: " + Verdicts(r) + "\n"
}

func TestSitesGiveTheirFindings(t *testing.T) {
	eachFixture(t, func(t *testing.T, f fixture) {
		path, _ := filepath.Abs(f.path)
		f.Files = append(f.Files, txtar.File{Name: expected, Data: []byte(f.spell(f.check(t)))})
		Golden(t, path, string(txtar.Format(f.Archive)))
	})
}

// A check lets go of all that only the explorer shows or a search reads.
func TestWhatIsKeptChangesNoReport(t *testing.T) {
	asJSON := func(r *model.Report) string {
		var b strings.Builder
		writer, _ := report.New(report.Options{Format: "json"}, &b)
		_ = writer.Write(r)
		return b.String()
	}
	eachFixture(t, func(t *testing.T, f fixture) {
		s := f.site(t)
		target := fetch.ParseTarget(s.Target)
		lean := slices.Collect(fetch.CheckAll(t.Context(), []fetch.Target{target}, s.Start(), func() {}))
		Equal(t, "the report", asJSON(lean[0]), asJSON(fetch.Read(t.Context(), target, s.Start())))
	})
}
