package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/ui/report"
)

func searchCommand() *cobra.Command {
	var flags walkFlags
	var format string
	var limit int
	cmd := &cobra.Command{
		Use:   "search TARGET QUERY",
		Short: "Search a site's registries, or its own entries",
		Long: `search asks the registry at TARGET, or else the registries that the site lists.
If there are none, it ranks the site's own entries by their words and their tools'.`,
		Example: `  cardwalk search example.com "tide tables"
  cardwalk search https://example.com/registry/v1 weather --format json --limit 10`,
		SuggestFor: []string{"find"},
		RunE: func(cmd *cobra.Command, args []string) error {
			query := strings.TrimSpace(strings.Join(args[min(1, len(args)):], " "))
			write := report.MatchesAsText
			switch {
			case query == "":
				return errors.New("expected `cardwalk search TARGET QUERY`")
			case limit < 1 || limit > limits.SearchResults:
				return fmt.Errorf("--limit must be from 1 to %d", limits.SearchResults)
			case format == "json":
				write = report.MatchesAsJSON
			case format != "text":
				return fmt.Errorf("search has no format %q; choose text or json", format)
			}
			target, o, err := flags.open(cmd, args[0])
			if err != nil {
				return err
			}
			matches := fetch.Search(cmd.Context(), target, query, limit, o)
			if err := write(cmd.OutOrStdout(), matches); err != nil {
				return err
			}
			if matches.Cut {
				tell(cmd.ErrOrStderr(), fmt.Sprintf("stopped at the limit, after %d results; --limit goes up to %d",
					len(matches.Results), limits.SearchResults))
			}
			for _, problem := range matches.Problems {
				tell(cmd.ErrOrStderr(), problem)
			}
			if len(matches.Problems) > 0 || cmd.Context().Err() != nil {
				return exitStatus(2)
			}
			return nil
		},
	}
	flags.addTarget(cmd)
	flags.addRecord(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "the results' `FORM`: text, or json with one entry a line")
	cmd.Flags().IntVar(&limit, "limit", 100, "the most results")
	completeWith(cmd, "format", []string{"text", "json"})
	return cmd
}
