package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// writeWhole makes a file appear complete or not at all. One that it replaces keeps its mode, and a link to it stays a link.
func writeWhole(path string, content []byte, replace bool) error {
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
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".cardwalk-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if missing == nil {
		err = draft.Chmod(old.Mode().Perm())
	}
	if err == nil {
		_, err = draft.Write(content)
	}
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if replace {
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

// unlessInterrupted returns what read does, or gives it up when ctx ends: a pipe may never be written to.
func unlessInterrupted[T any](ctx context.Context, read func() T) (result T, finished bool) {
	results := make(chan T, 1)
	go func() { results <- read() }()
	select {
	case result = <-results:
		return result, true
	case <-ctx.Done():
		return result, false
	}
}
