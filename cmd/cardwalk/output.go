package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch/compose"
)

// outputFlags say where a new document goes.
type outputFlags struct {
	path  string
	force bool
}

func (f *outputFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.path, "output", "o", "", "write to a `FILE`, not to standard output")
	cmd.Flags().BoolVar(&f.force, "force", false, "replace the file if it exists")
}

func (f *outputFlags) deliver(cmd *cobra.Command, written compose.Written, err error) error {
	for _, remark := range written.Remarks {
		tell(cmd.ErrOrStderr(), remark)
	}
	switch {
	case err != nil:
		return inFlags(err)
	case f.path == "" || f.path == "-":
		_, err = cmd.OutOrStdout().Write(written.JSON)
		return err
	}
	if err = writeWhole(f.path, written.JSON, f.force); errors.Is(err, fs.ErrExist) && !f.force {
		return fmt.Errorf("%s exists; --force replaces it", f.path)
	}
	return err
}

// writeWhole makes a file appear complete or not at all.
func writeWhole(path string, content []byte, replace bool) error {
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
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
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if replace {
		return os.Rename(draft.Name(), path)
	}
	return os.Link(draft.Name(), path) // unlike a rename, it fails if the file has appeared meanwhile
}
