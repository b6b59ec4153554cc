package draft

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/cardwalk/cardwalk/fetch/disk"
)

// Write writes each file that has changed, whole or not at all, unless someone else has changed it meanwhile.
// It reports whether all went as drafted.
func (s *Set) Write() (all bool) {
	all = true
	for _, f := range s.Files {
		if f.Local && f.Changed() {
			f.Problem = replaceFile(f.Name, f.Before, f.After)
			all = all && f.Problem == nil
		}
	}
	return all
}

// Undo takes back what Write has written, unless someone has changed any of it since: the files belong together.
func (s *Set) Undo() (err error) {
	written := slices.DeleteFunc(slices.Clone(s.Files), func(f *File) bool { return !f.Local || !f.Changed() })
	for _, f := range written {
		if now, problem := os.ReadFile(f.Name); problem != nil || !bytes.Equal(now, f.After) {
			return fmt.Errorf("nothing was undone, since %s has changed", f.Name)
		}
	}
	for _, f := range written {
		if problem := replaceFile(f.Name, f.After, f.Before); problem != nil {
			err = errors.Join(err, fmt.Errorf("%s stays as it is: %w", f.Name, problem))
		}
	}
	return err
}

// replaceFile gives a file that holds old the content fresh. Either is nil for no file.
func replaceFile(path string, old, fresh []byte) error {
	if old != nil {
		now, err := os.ReadFile(path)
		if err != nil || !bytes.Equal(now, old) {
			return cmp.Or(err, errChanged)
		}
	}
	if fresh == nil {
		return os.Remove(path)
	}
	return disk.Write(path, fresh, disk.Terms{Replace: old != nil})
}
