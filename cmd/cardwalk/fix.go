package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/ui/report"
)

func fixCommand() *cobra.Command {
	var flags walkFlags
	var unsafe, diff, strict bool
	cmd := &cobra.Command{
		Use:   "fix TARGET",
		Short: "Mend what can be mended in a catalog and its cards",
		Long: `fix makes the safe fixes, which keep meaning, identity and every word, and reads the site
again until nothing is left to do. Every other byte stays. A server gets a patch instead.

Exit status: as check afterwards; with a patch, 1 if it is not empty.`,
		Example: `  cardwalk fix ./public
  cardwalk fix ./public --unsafe --diff
  cardwalk fix example.com > catalog.patch`,
		SuggestFor: []string{"repair", "mend"},
		Args:       exactly(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, o, err := flags.open(cmd, args[0])
			if err != nil {
				return err
			}
			o = o.WithSecrets(target)
			fixed := fetch.Fix(cmd.Context(), target, o, fetch.Fixes(unsafe))
			switch {
			case fixed.Interrupted:
				return errors.New("interrupted; nothing was written")
			case fixed.Unreachable:
				return unread(fixed.Report)
			case diff || !target.IsOnDisk():
				patch := o.Secrets.Text(report.Patch(fixed.Drafts, !isTerminal(cmd.OutOrStdout())), "")
				err = errors.Join(report.WritePatch(cmd.OutOrStdout(), patch),
					report.WriteFixed(cmd.ErrOrStderr(), fixed, true, unsafe))
				return cmp.Or(err, error(exitStatus(min(len(patch), 1))))
			}
			status := fixed.ExitStatus(strict)
			if !fixed.Drafts.Write() {
				status = 2
			}
			return cmp.Or(report.WriteFixed(cmd.OutOrStdout(), fixed, false, unsafe), error(exitStatus(status)))
		},
	}
	flags.addTarget(cmd)
	flags.addIgnore(cmd)
	cmd.Flags().BoolVar(&unsafe, "unsafe", false,
		"also change identifiers, drop comments, guess, and convert a home-made catalog")
	cmd.Flags().BoolVar(&diff, "diff", false, "print a patch, and write nothing")
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on the warnings that are left too")
	return cmd
}
