package doc_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
)

// zipped packs files, given as name and content in turn.
func zipped(pairs ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for pair := range slices.Chunk(pairs, 2) {
		file, _ := w.CreateHeader(&zip.FileHeader{Name: pair[0]})
		_, _ = file.Write([]byte(pair[1]))
	}
	_ = w.Close()
	return b.String()
}

// tarred is zipped for a tar.gz.
func tarred(pairs ...string) string {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	w := tar.NewWriter(z)
	for pair := range slices.Chunk(pairs, 2) {
		_ = w.WriteHeader(&tar.Header{Name: pair[0], Size: int64(len(pair[1]))})
		_, _ = w.Write([]byte(pair[1]))
	}
	_ = w.Close()
	_ = z.Close()
	return b.String()
}

func TestWhereAnArchiveHasItsSkill(t *testing.T) {
	thousand := func(form string, then ...string) (pairs []string) {
		for i := range 1000 {
			pairs = append(pairs, fmt.Sprintf(form, i), "")
		}
		return append(pairs, then...)
	}
	const none, damaged = "|error The archive holds no SKILL.md.", "|error The archive cannot be unpacked."
	other, large := strings.Replace(skill, "graft", "prune", 1), strings.Repeat("a", limits.DocumentBytes)
	for _, c := range []struct{ name, body, want string }{
		{"in a folder", zipped("graft/SKILL.md", skill, "prune/SKILL.md", other),
			"graft|note The archive has its SKILL.md inside a folder, where discovery clients do not look."},
		{"at the top, after another", zipped("prune/SKILL.md", other, "SKILL.md", skill), "graft"},
		{"at the top, before another", tarred("SKILL.md", skill, "prune/SKILL.md", other), "graft"},
		{"too deep", zipped("a/b/SKILL.md", skill), none},
		{"absent", tarred("README.md", skill), none},
		{"absent from as many files as are read", tarred(thousand("%d")...), none},
		{"absent from as many as are read of a zip", zipped(thousand("%d")...), none},
		{"beyond the files that are read", tarred(thousand("%d", "SKILL.md", skill)...), ""},
		{"beyond many folders", zipped(thousand("%d/", "SKILL.md", skill)...), ""},
		{"beyond the bytes that are read", tarred("data", large, "SKILL.md", skill), ""},
		{"half a zip", zipped("SKILL.md", skill)[:60], damaged},
		{"half a tar.gz", tarred("SKILL.md", skill)[:30], damaged},
		{"no gzip", "\x1f\x8bpears", damaged},
		{"a fault inside", zipped("SKILL.md", strings.Replace(skill, "name", "title", 1)),
			"|error The skill's front matter has no name."},
	} {
		archive, _ := doc.Read([]byte(c.body), true)
		asSkill := archive.As(doc.KindSkill)
		got := asSkill.Name
		for _, f := range asSkill.Faults {
			got += "|" + f.Severity.String() + " " + f.Message
			Equal(t, c.name+": there is no line to point at or edit", f.At == jsondoc.Start && f.Fix == nil, true)
		}
		Equal(t, c.name, got, c.want)
	}
	start, _ := doc.Read([]byte(zipped("SKILL.md", skill)[:60]), false)
	Equal(t, "faults of an archive's start", len(start.As(doc.KindSkill).Faults), 0)
	Equal(t, "what it is unless declared", start.Phrase(), "an archive")
}
