package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tour"
	"github.com/cardwalk/cardwalk/ui/report"
)

func ruleNames() (names []string) {
	for _, r := range rules.All {
		names = append(names, r.ID)
	}
	return names
}

func explainCommand() *cobra.Command {
	var topics []string
	for _, topic := range tour.Topics() {
		topics = append(topics, topic.Name)
	}
	return &cobra.Command{
		Use:   "explain [RULE|TOPIC]",
		Short: "List the rules and topics, or explain one",
		Example: `  cardwalk explain
  cardwalk explain served-type
  cardwalk explain discovery`,
		Args:       cobra.MaximumNArgs(1),
		ValidArgs:  append(ruleNames(), topics...),
		SuggestFor: []string{"rules"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return report.ListRules(cmd.OutOrStdout())
			}
			if i := slices.Index(topics, args[0]); i >= 0 {
				return report.ExplainTopic(cmd.OutOrStdout(), tour.Topics()[i])
			}
			if near, found := text.Nearest(args[0], topics, 2); found {
				return fmt.Errorf("there is no topic %q; did you mean %s?", args[0], near)
			}
			rule, err := rules.Find(args[0])
			if err != nil {
				return err
			}
			return report.ExplainRule(cmd.OutOrStdout(), rule)
		},
	}
}
