package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/model/hosting"
)

func newHeadersCommand() *cobra.Command {
	var flags walkFlags
	var chosen string
	var ids []string
	for _, host := range hosting.Hosts {
		ids = append(ids, host.ID)
	}
	cmd := &cobra.Command{
		Use:   "headers TARGET",
		Short: "Write the settings with which a host serves a whole site rightly",
		Example: "  cardwalk new headers ./public --for netlify >> public/_headers\n" +
			"  cardwalk new headers localhost:5173",
		Args: exactly(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if chosen != "" && !slices.Contains(ids, chosen) {
				return fmt.Errorf("there are no settings for %q; choose one of %s", chosen, strings.Join(ids, ", "))
			}
			target, o, err := flags.open(cmd, args[0])
			if err != nil {
				return err
			}
			r := fetch.Check(cmd.Context(), target, o)
			host := hosting.HostOf(r.Platform)
			switch {
			case r.Interrupted:
				return errors.New("interrupted before the site was read")
			case r.Unreachable:
				return unread(r)
			case chosen != "":
				host = &hosting.Hosts[slices.Index(ids, chosen)]
			case host == nil:
				return errors.New("say what serves the site: --for " + strings.Join(ids, ", "))
			}
			block, leftOut, err := host.Settings(r)
			for _, path := range leftOut {
				tell(cmd.ErrOrStderr(),
					"Left out "+path+": its path or type has a sign that these settings would take for their own.")
			}
			if err != nil {
				return err
			}
			tell(cmd.ErrOrStderr(), host.Where)
			_, err = fmt.Fprintln(cmd.OutOrStdout(), block)
			return err
		},
	}
	flags.addTarget(cmd)
	cmd.Flags().StringVar(&chosen, "for", "", "the `HOST`, unless the server gives that away: "+strings.Join(ids, ", "))
	completeWith(cmd, "for", ids)
	return cmd
}
