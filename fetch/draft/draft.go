// Package draft holds a site's documents as fixes change them, and writes them once that is done.
package draft

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/trust"
)

// File is one document, as it was and as it is to be.
type File struct {
	Name          string // its path, or else its URL
	Local         bool
	Before, After []byte // Before is nil for a new file
	Problem       error  // why it stays as it was

	sum  trust.Digest // of the bytes that it was read as
	kept []stretch    // of Before, in After
}

// Changed reports whether there is anything to write.
func (f *File) Changed() bool { return f.Problem == nil && !bytes.Equal(f.Before, f.After) }

// Real returns the name of the file itself, where its own is that of a link.
func (f *File) Real() string {
	if info, err := os.Lstat(f.Name); err == nil && info.Mode()&os.ModeSymlink != 0 {
		return key(f.Name, f.Local)
	}
	return f.Name
}

// Set is the drafts of one site. It is a source that answers with them.
type Set struct {
	Inner source.Source
	// Remote says that the documents of a server are drafted, for a patch. Otherwise only files are.
	Remote bool

	// Recorded says that the files are those of a recording, and so not those on this machine.
	Recorded bool
	Files    []*File
	byKey    map[string]*File
	served   map[string]served // by URL
}

type served struct {
	file *File
	as   *model.Response
}

// key is the same for all names of one file.
func key(name string, local bool) string {
	if resolved, err := filepath.EvalSymlinks(name); local && err == nil {
		name = resolved
	}
	return name
}

func (s *Set) keep(f *File) *File {
	if s.byKey == nil {
		s.byKey, s.served = map[string]*File{}, map[string]served{}
	}
	s.Files = append(s.Files, f)
	s.byKey[key(f.Name, f.Local)] = f
	return f
}

func sumOf(raw []byte) trust.Digest { return trust.Sum(raw, trust.SHA256).Of(trust.SHA256) }

// Takes reports whether a document is one that is drafted.
func (s *Set) Takes(d *model.Document) bool { return s.Remote || d.Path != "" }

// open returns the draft of a document, or nil if the document is not as that draft is.
func (s *Set) open(d *model.Document) *File {
	local := d.Path != "" && d.Path != model.StandardInput && !s.Recorded
	f := s.served[d.URL].file
	if f == nil {
		f = s.byKey[key(d.Name(), local)]
	}
	if f == nil {
		f = s.keep(&File{Name: d.Name(), Local: local, sum: d.Sums.Of(trust.SHA256)})
		f.read(d)
	}
	s.served[d.URL] = served{f, d.Response}
	if f.Problem != nil || f.sum != d.Sums.Of(trust.SHA256) {
		return nil
	}
	return f
}

var errChanged = errors.New("it has changed since it was read")

const byteOrderMark = "\ufeff"

// read takes a file from disk, since the document's own text has its secrets blanked.
func (f *File) read(d *model.Document) {
	info, err := os.Stat(f.Name)
	switch {
	case !f.Local || err == nil && !info.Mode().IsRegular():
		f.Local, f.Before = false, d.Text
		isMark := func(fault rules.Fault) bool { return fault.Rule == rules.ByteOrderMark }
		if slices.ContainsFunc(d.Content.Spelling(), isMark) {
			f.Before = append([]byte(byteOrderMark), d.Text...)
		}
	case err != nil:
		f.Problem = err
	case info.Mode().Perm()&0o200 == 0:
		f.Problem = errors.New("it is read-only")
	default:
		f.Before, f.Problem = os.ReadFile(f.Name)
		if f.Problem == nil && sumOf(f.Before) != f.sum {
			f.Problem = errChanged
		}
	}
	f.After, f.kept = f.Before, []stretch{{0, 0, len(f.Before)}}
}

// Get implements source.Source. It is not to be called while fixes are applied.
func (s *Set) Get(ctx context.Context, request *source.Request, done func(*model.Response)) {
	known := s.served[request.URL]
	if known.file == nil || !known.file.Changed() {
		s.Inner.Get(ctx, request, done)
		return
	}
	r := *known.as
	r.Status, r.Want, r.Patcher, r.Text = http.StatusOK, request.Want, nil, nil
	go func() {
		read, err := request.Reader.Read(ctx, bytes.NewReader(known.file.After), int64(len(known.file.After)), r.Want)
		r.Failure, _ = errors.AsType[*model.Failure](err)
		request.Reader.Parse(&r, read)
		done(&r)
	}()
}

// Holds reports whether a response for a URL may be older than its draft.
func (s *Set) Holds(url string) bool {
	return s.served[url].file != nil && s.served[url].file.Changed()
}

// State is equal for equal drafts.
func (s *Set) State() string {
	var b strings.Builder
	for _, f := range s.Files {
		b.WriteString(string(f.sum))
	}
	return b.String()
}
