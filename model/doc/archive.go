package doc

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
)

const maxArchiveFiles = 1000

func isArchive(start []byte) bool {
	return bytes.HasPrefix(start, []byte("PK\x03\x04")) || bytes.HasPrefix(start, []byte("\x1f\x8b"))
}

// readArchive lists a zip or tar.gz in memory. Nothing is unpacked to disk.
func readArchive(raw []byte, whole bool, blank Blank) *Content {
	a := archive{blank: blank}
	mediaType := "application/agent-skills+gzip"
	if raw[0] == 'P' {
		mediaType = "application/agent-skills+zip"
		a.readZip(raw)
	} else {
		a.readTar(raw)
	}
	skill := a.skill
	if skill == nil {
		skill = &Content{Kind: KindSkill}
	}
	skill.Format = Archive
	skill.extras.Edit().mediaType = mediaType
	skill.Dialect = "skill archive"
	skill.Items = a.files
	for i := range skill.Faults {
		skill.Faults[i].At, skill.Faults[i].Fix = jsondoc.Start, nil // there is no line of an archive to point at
	}
	fault := rules.InvalidSkill.At(jsondoc.Start, "no "+skillFile).Of("archive").
		Fixf("Pack the skill's files themselves, with %s at the top.", skillFile)
	switch {
	case a.nested:
		skill.add(fault.As(rules.Note).
			Sayf("The archive has its %s inside a folder, where discovery clients do not look.", skillFile))
	case a.skill != nil || !whole || a.partial: // it may lie beyond what was read
	case a.damaged:
		fault.Label = "damaged archive"
		skill.add(fault.Sayf("The archive cannot be unpacked.").
			Fixf("Pack it again, as a zip or a tar.gz, and upload it as binary data."))
	default:
		skill.add(fault.Sayf("The archive holds no %s.", skillFile))
	}
	if a.skill != nil {
		return skill
	}
	c := resembling("an archive", Archive)
	c.Items = a.files
	c.canBe(KindSkill, skill)
	return c
}

type archive struct {
	blank   Blank
	skill   *Content
	nested  bool // the skill lies in a folder
	partial bool // a limit ended the reading
	damaged bool
	files   []Item
}

func (a *archive) readZip(raw []byte) {
	r, _ := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if r == nil {
		a.damaged = true
		return
	}
	a.partial = len(r.File) > maxArchiveFiles
	for _, f := range r.File[:min(len(r.File), maxArchiveFiles)] {
		if content, err := f.Open(); err == nil && !f.FileInfo().IsDir() {
			a.addFile(f.Name, content)
		}
	}
}

func (a *archive) readTar(raw []byte) {
	unpacked, err := gzip.NewReader(bytes.NewReader(raw))
	if err != nil {
		a.damaged = true
		return
	}
	limited := &io.LimitedReader{R: unpacked, N: limits.DocumentBytes}
	r := tar.NewReader(limited)
	header, err := r.Next()
	for ; err == nil && len(a.files) < maxArchiveFiles; header, err = r.Next() {
		if header.Typeflag == tar.TypeReg {
			a.addFile(header.Name, r)
		}
	}
	a.partial, a.damaged = err == nil || limited.N == 0, !errors.Is(err, io.EOF)
}

func (a *archive) addFile(name string, content io.Reader) {
	a.files = append(a.files, Item{Name: string(a.blank([]byte(name)))})
	folder, file := path.Split(path.Clean(name))
	if file != skillFile || strings.Count(folder, "/") > 1 || a.skill != nil && (folder != "" || !a.nested) {
		return
	}
	start, _ := io.ReadAll(io.LimitReader(content, limits.PreviewBytes))
	text, _ := jsondoc.Decode(start)
	a.skill, a.nested = readSkill(a.blank(text)), folder != ""
}
