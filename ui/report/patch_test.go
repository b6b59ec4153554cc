package report

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

func TestAPatchGivesWhatWasDrafted(t *testing.T) {
	if _, err := exec.LookPath("patch"); err != nil {
		t.Skip("there is no patch program")
	}
	file := filepath.Join(t.TempDir(), "a")
	letters := rapid.SampledFrom([]rune("ab\n\n\r"))
	rapid.Check(t, func(t *rapid.T) {
		before := []byte(rapid.StringOfN(letters, 0, 150, -1).Draw(t, "before"))
		edges := rapid.SliceOfN(rapid.IntRange(0, len(before)), 2, 9).Draw(t, "edges")
		slices.Sort(edges)
		var spans []jsondoc.Span
		for ; len(edges) > 1; edges = edges[2:] {
			spans = append(spans, jsondoc.Span{
				Start: edges[0], End: min(edges[1], edges[0]+4), Text: "x" + rapid.StringOfN(letters, 0, 3, -1).
					Draw(t, "text"),
			})
		}
		_ = os.WriteFile(file, before, 0o600)
		apply := exec.Command("patch", "--binary", "--fuzz=0", file)
		apply.Stdin = strings.NewReader("--- a\n+++ a\n" + hunks(before, spans))
		said, err := apply.CombinedOutput()
		if after, _ := os.ReadFile(file); err != nil || bytes.Contains(said, []byte("offset")) ||
			!bytes.Equal(after, jsondoc.Patched(before, spans)) {
			t.Fatalf("%s%s gives %q", said, hunks(before, spans), after)
		}
	})
}

func TestAPatchNamesFilesAsPatchNeedsThem(t *testing.T) {
	nested := sitetest.Entry("n", doc.TypeCatalog, sitetest.Home+"/my%20n.json").Set("tags", "x")
	t.Chdir(sitetest.Files(t, ".well-known/ard.json", sitetest.Catalog(nested).String(), "my n.json",
		`{"entries": [],}`))
	sitetest.Equal(t, "linking", os.Symlink("ard.json", ".well-known/ai-catalog.json"), nil)
	o := fetch.Options{}
	o.Offline, o.Timeout = true, time.Minute
	patch := Patch(fetch.Fix(t.Context(), fetch.ParseTarget("."), o, fetch.Fixes(false)).Drafts, true)
	for _, header := range []string{"--- a/.well-known/ard.json\n", "--- a/my n.json\t\n"} {
		sitetest.Equal(t, header+" in\n"+patch, strings.Contains(patch, header), true)
	}
}
