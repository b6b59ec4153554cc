package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch/compose"
	"github.com/cardwalk/cardwalk/fetch/disk"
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
	err = disk.Write(f.path, written.JSON, disk.Terms{Replace: f.force})
	if errors.Is(err, fs.ErrExist) && !f.force {
		return fmt.Errorf("%s exists; --force replaces it, and `new catalog --update` adds to a catalog", f.path)
	}
	return err
}
