package main

import (
	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/ui/report"
)

func ruleNames() (names []string) {
	for _, r := range rules.All {
		names = append(names, r.ID)
	}
	return names
}

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [RULE]",
		Short: "List the rules, or explain one",
		Example: `  cardwalk explain
  cardwalk explain served-type`,
		Args:       cobra.MaximumNArgs(1),
		ValidArgs:  ruleNames(),
		SuggestFor: []string{"rules"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return report.ListRules(cmd.OutOrStdout())
			}
			rule, err := rules.Find(args[0])
			if err != nil {
				return err
			}
			return report.ExplainRule(cmd.OutOrStdout(), rule)
		},
	}
}
