package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/disk"
	"github.com/cardwalk/cardwalk/model/baseline"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// readBaseline returns the baseline at a path. If it is to be written, there need be none yet.
func readBaseline(path string, toWrite bool) (*baseline.Baseline, error) {
	info, err := os.Stat(path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case toWrite && (missing || err == nil && info.Size() == 0):
		return &baseline.Baseline{}, nil
	case missing:
		return nil, fmt.Errorf("--baseline: there is no file %s; add --update-baseline to write it", path)
	case err == nil && info.Size() > limits.CatalogBytes:
		return nil, fmt.Errorf("--baseline: %s is larger than the limit of %s", path, text.Size(limits.CatalogBytes))
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("--baseline: %w", err)
	}
	known, err := baseline.Read(raw)
	if err != nil {
		return nil, fmt.Errorf("--baseline: %s cannot be used: %w", path, err)
	}
	return known, nil
}

// updateBaseline accepts all that is found now, unless a target could not be checked.
func (f *checkFlags) updateBaseline(cmd *cobra.Command, targets []fetch.Target, o fetch.Options) error {
	if f.baseline == "" {
		return errors.New("--update-baseline writes the file that --baseline names")
	}
	known, err := readBaseline(f.baseline, true)
	if err != nil {
		return err
	}
	reports := slices.Collect(fetch.CheckAll(cmd.Context(), targets, o, func() {}))
	for _, r := range reports {
		if r.Interrupted || r.Unreachable {
			return fmt.Errorf("%s stays as it was: %w", f.baseline, unread(r))
		}
	}
	known.Update(reports)
	if err := disk.Write(f.baseline, known.Bytes(), disk.Terms{Replace: true}); err != nil {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(),
		text.Clean(f.baseline+" now accepts "+text.Count(known.Len(), "finding")+"."))
	return err
}

func (f *checkFlags) withBaseline(o fetch.Options) (_ fetch.Options, err error) {
	if f.baseline != "" {
		o.Baseline, err = readBaseline(f.baseline, false)
	}
	return o, err
}
