package doc

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"path"

	"github.com/cardwalk/cardwalk/model/limits"
)

const maxArchiveFiles = 1000

func isArchive(start []byte) bool {
	return bytes.HasPrefix(start, []byte("PK\x03\x04")) || bytes.HasPrefix(start, []byte("\x1f\x8b"))
}

// readArchive lists a zip or tar.gz in memory. Nothing is unpacked to disk.
func readArchive(raw []byte, whole bool) *Content {
	zipped := raw[0] == 'P'
	a := archive{Content: &Content{Kind: KindOther, Resembles: "an archive"}}
	if zipped && whole {
		a.readZip(raw)
	} else if !zipped {
		a.readTar(raw)
	}
	a.Format, a.Items = Archive, a.files
	if a.Kind == KindSkill {
		a.Type = map[bool]string{true: "application/agent-skills+zip", false: "application/agent-skills+gzip"}[zipped]
	}
	if a.Kind == KindOther { // its SKILL.md may lie beyond what was read
		a.readings = map[Kind]*Content{KindSkill: {Kind: KindSkill, Format: Archive, Summary: a.Summary}}
	}
	return a.Content
}

type archive struct {
	*Content
	files []Item
}

func (a *archive) readZip(raw []byte) {
	r, _ := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if r == nil {
		return
	}
	for _, f := range r.File[:min(len(r.File), maxArchiveFiles)] {
		if content, err := f.Open(); err == nil && !f.FileInfo().IsDir() {
			a.addFile(f.Name, content)
		}
	}
}

func (a *archive) readTar(raw []byte) {
	unpacked, err := gzip.NewReader(bytes.NewReader(raw))
	if err != nil {
		return
	}
	r := tar.NewReader(io.LimitReader(unpacked, limits.DocumentBytes))
	for header, err := r.Next(); err == nil && len(a.files) < maxArchiveFiles; header, err = r.Next() {
		if header.Typeflag == tar.TypeReg {
			a.addFile(header.Name, r)
		}
	}
}

func (a *archive) addFile(name string, content io.Reader) {
	a.files = append(a.files, Item{Name: name})
	if path.Clean(name) != "SKILL.md" {
		return
	}
	start, _ := io.ReadAll(io.LimitReader(content, limits.PreviewBytes))
	if skill := readSkill(start); skill != nil {
		a.Content, skill.Dialect = skill, "skill archive"
	}
}
