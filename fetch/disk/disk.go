// Package disk writes files so that nothing is lost.
package disk

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Terms say how a file is written.
type Terms struct {
	Replace bool // one that is there
	Private bool // only its owner may read it, whatever its mode was
}

// Write makes a file appear complete or not at all. One that it replaces keeps its mode, and a link to it stays a link.
func Write(path string, content []byte, terms Terms) error {
	if _, name := filepath.Split(path); name == "" || name == "." || name == ".." {
		return fmt.Errorf("%s is a folder; name a file in it", path)
	}
	path, err := followLinks(path)
	if err != nil {
		return err
	}
	old, missing := os.Stat(path)
	if missing == nil && !old.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	mode := os.FileMode(0o666)
	if terms.Private {
		mode = 0o600
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	beside := filepath.Join(filepath.Dir(path), ".cardwalk-"+rand.Text())
	draft, err := os.OpenFile(beside, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if missing == nil && !terms.Private {
		err = draft.Chmod(old.Mode().Perm())
	}
	if err == nil {
		_, err = draft.Write(content)
	}
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if terms.Replace {
		return os.Rename(draft.Name(), path)
	}
	return os.Link(draft.Name(), path) // unlike a rename, it fails if the file has appeared meanwhile
}

// followLinks returns the path that symbolic links lead to, whether or not there is a file yet.
func followLinks(path string) (string, error) {
	const most = 40
	for range most {
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(folder, filepath.Base(path))
		}
		next, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // it is no link
		}
		if !filepath.IsAbs(next) {
			next = filepath.Join(filepath.Dir(path), next)
		}
		path = next
	}
	return "", fmt.Errorf("%s is a loop of symbolic links", path)
}
