// Package folder reads a web root as a static host would serve it, and never leaves it.
package folder

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cardwalk/cardwalk/fetch/descriptors"
)

// Base is the URL of a folder's root.
const Base = "file:///"

// maxVisited bounds a search through a folder that turns out to be a whole disk.
const maxVisited = 200_000

// Folder is a web root on disk.
type Folder struct {
	Dir    string
	Memory *Memory // may be nil
	byName func() map[string][]string
}

// New returns the folder at dir.
func New(dir string) *Folder {
	f := &Folder{Dir: dir}
	f.byName = sync.OnceValue(func() map[string][]string {
		index := map[string][]string{}
		for _, name := range f.Files() {
			index[path.Base(name)] = append(index[path.Base(name)], name)
		}
		return index
	})
	return f
}

// URL returns the URL of a file, given by its slash-separated name in the folder.
func URL(name string) string { return (&url.URL{Scheme: "file", Path: "/" + name}).String() }

// Path returns the path on disk of a file, given by its slash-separated name in the folder.
func (f *Folder) Path(name string) string {
	if !fs.ValidPath(name) && name != "" { // Join would hide that the link tries to climb out
		return f.Dir + string(filepath.Separator) + filepath.FromSlash(name)
	}
	return filepath.Join(f.Dir, filepath.FromSlash(name))
}

// PathOf returns the path on disk that a URL under Base names.
func (f *Folder) PathOf(link string) string { return f.Path(cmp.Or(nameOf(link), "index.html")) }

func nameOf(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return link
	}
	return strings.Trim(u.Path, "/")
}

// Open opens what is served at a URL under Base. The path is returned even if there is no such file.
func (f *Folder) Open(link string) (file *os.File, shown string, err error) {
	name := nameOf(link)
	root, err := os.OpenRoot(f.Dir)
	if err != nil {
		return nil, f.Path(name), err
	}
	defer root.Close()
	for _, candidate := range []string{name, path.Join(name, "index.html"), name + ".html"} {
		// Opening a pipe or a device could block for ever.
		if info, err := root.Stat(candidate); err == nil && info.Mode().IsRegular() {
			file, err = root.Open(candidate)
			return file, f.Path(candidate), err
		} else if errors.Is(err, fs.ErrPermission) || descriptors.Short(err) {
			return nil, f.Path(name), err
		}
	}
	return nil, f.Path(name), fs.ErrNotExist
}

// Moved returns the slash-separated name of the one file that has the name of a missing one, or "".
func (f *Folder) Moved(link string) string {
	return recall(f.Memory, func(s *Searches) *string { return s.movedTo(link) }, func() string {
		if same := f.byName()[path.Base(nameOf(link))]; len(same) == 1 {
			return same[0]
		}
		return ""
	})
}

// Files returns the slash-separated names of the folder's files, in order.
func (f *Folder) Files() (names []string) {
	if f.Memory != nil && f.Memory.Replays {
		return nil
	}
	f.visit(func(name string, entry fs.DirEntry) {
		if entry.Type().IsRegular() {
			names = append(names, name)
		}
	})
	return names
}

// WebRoots returns the sub-folders that hold a .well-known, if the folder itself has none.
func (f *Folder) WebRoots() []string {
	return recall(f.Memory, func(s *Searches) *[]string { return &s.WebRoots }, f.findWebRoots)
}

func (f *Folder) findWebRoots() (roots []string) {
	if _, err := os.Stat(f.Path(".well-known")); err == nil {
		return nil
	}
	f.visit(func(name string, entry fs.DirEntry) {
		if entry.Name() == ".well-known" {
			roots = append(roots, f.Path(path.Dir(name)))
		}
	})
	return roots
}

var tooling = []string{"node_modules", "vendor", ".git", ".venv", ".cache"}

func (f *Folder) visit(each func(string, fs.DirEntry)) {
	visited := 0
	_ = fs.WalkDir(os.DirFS(f.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		visited++
		switch {
		case visited > maxVisited:
			return fs.SkipAll
		case err != nil:
			return nil //nolint:nilerr // what cannot be read holds nothing to offer
		case entry.IsDir() && slices.Contains(tooling, entry.Name()):
			return fs.SkipDir
		}
		each(name, entry)
		return nil
	})
}
