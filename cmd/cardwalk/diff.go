package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/cmd/cardwalk/demo"
	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/compare"
	"github.com/cardwalk/cardwalk/ui/explorer"
	"github.com/cardwalk/cardwalk/ui/report"
)

type diffFlags struct {
	walkFlags
	format          string
	strict, explore bool
}

func diffCommand() *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say what has changed between two sites, folders or recordings",
		Long: `diff matches resources by their identifiers, and compares them down to each tool's
description and parameters. What could be seen on one side only is unknown, never gone.
Exit status: 0 nothing breaks, 1 something does, 2 a side could not be read or the call was wrong.`,
		Example: `  cardwalk diff example.com ./public --format markdown
  cardwalk diff example.com staging.example.com --probe --explore
  cardwalk diff yesterday.har https://example.com/mcp --strict --record today.har`,
		SuggestFor: []string{"compare"},
		Args:       exactly(2),
		RunE:       flags.run,
	}
	flags.addTarget(cmd)
	flags.addProbe(cmd)
	flags.addRecord(cmd)
	cmd.Flags().Lookup("record").Usage = "keep the walk of NEW in a HAR `FILE`"
	cmd.Flags().Lookup("header").Usage = "send `'Name: value'` to the origin of NEW, or of OLD if NEW is no site; " +
		"may be repeated"
	cmd.Flags().StringVar(&flags.format, "format", "text", "its `FORM`: "+strings.Join(report.DiffFormats, ", "))
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "fail on any difference, and on what is unknown")
	cmd.Flags().BoolVar(&flags.explore, "explore", false, "show the differences in the explorer")
	completeWith(cmd, "format", report.DiffFormats)
	return cmd
}

func (f *diffFlags) run(cmd *cobra.Command, args []string) error {
	switch {
	case !slices.Contains(report.DiffFormats, f.format):
		return fmt.Errorf("diff has no format %q; choose one of %s", f.format, strings.Join(report.DiffFormats, ", "))
	case f.explore && (!isTerminal(cmd.OutOrStdout()) || cmd.Flags().Changed("format")):
		return errors.New("--explore needs a terminal, and takes no --format")
	case args[0] == "-" && args[1] == "-":
		return errors.New("only one side can be standard input")
	}
	var sides [2]fetch.Side
	for i, given := range args {
		var err error
		sides[i].Target, sides[i].Options, err = f.open(cmd, given)
		if err != nil {
			return err
		}
	}
	old, fresh := fetch.Comparable(sides[0], sides[1])
	if f.explore {
		before := fetch.Read(cmd.Context(), old.Target, old.Options)
		if err := unread(before); err != nil {
			return err
		}
		fresh.Interactive = true
		return explorer.Run(cmd.Context(), explorer.Config{
			Target: &fresh.Target, Options: fresh.Options, Old: before, Output: cmd.OutOrStdout(),
			Demo: func() (fetch.Target, fetch.Options, error) { return demo.Start(cmd.Context(), fresh.Options) },
		})
	}
	before, after := fetch.ReadBoth(cmd.Context(), old, fresh)
	if err := cmp.Or(unread(before), unread(after)); err != nil {
		f.recorder = nil // the last good recording stays
		return err
	}
	d := compare.Reports(before, after)
	if before.Recording == f.recordTo && d.Count(compare.Unknown) > 0 {
		f.recorder = nil // it would take the place of one that shows more
	}
	if err := report.WriteDiff(cmd.OutOrStdout(), d, f.format); err != nil {
		return err
	}
	if d.Count(compare.Breaking) > 0 || f.strict && len(d.Changes) > 0 {
		return exitStatus(1)
	}
	return nil
}

// unread says why a report shows nothing of its site, or returns nil.
func unread(r *model.Report) error {
	switch {
	case r.Interrupted:
		return fmt.Errorf("interrupted before %s was read", r.Target)
	case r.Unreachable:
		return errors.New(about.Whole(r).Description)
	}
	return nil
}
