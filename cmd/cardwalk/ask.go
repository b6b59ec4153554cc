package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/peer"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/text"
)

func askCommand() *cobra.Command {
	var flags talkFlags
	var task string
	cmd := &cobra.Command{
		Use:   "ask TARGET TEXT",
		Short: "Send an A2A agent one message",
		Long: `ask sends a site's agent one message, and prints its answer as it comes. A TEXT of - is
read from standard input. If the agent asks back, --task answers it.

Exit status: 0 it answered or asked back, 1 the task failed or was rejected,
2 it could not be asked, or the answer was lost.`,
		Example: `  cardwalk ask demo "Is there a berth for a 14 m ketch on Friday?" --entry pilot
  cardwalk ask example.com "Two nights." --task 7f3a`,
		Args: exactly(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			words, err := []byte(args[1]), flags.check()
			if args[1] == "-" && err == nil {
				words, err = readInput(cmd, "-")
			}
			if err != nil {
				return err
			}
			request := call.Request{Text: strings.TrimSpace(string(words)), Task: &call.Task{}}
			if request.Text == "" {
				return errors.New("the message is empty")
			}
			if task != "" {
				request.Task = call.Resume(task)
			}
			caller, _, err := flags.caller(cmd, args[0])
			if err != nil {
				return err
			}
			defer caller.Close()
			agents, err := caller.Peers(cmd.Context(), flags.entry, fetch.Agents)
			if err != nil {
				return err
			}
			if len(agents) > 1 {
				return peer.Ambiguous("the site has "+text.Count(len(agents), "agent"), agents, "with --entry")
			}
			return flags.talk(cmd, args[0], agents[0], request, peer.Person{})
		},
	}
	flags.add(cmd, "agent")
	cmd.Flags().StringVar(&task, "task", "", "the `ID` of a task that waits for this answer")
	return cmd
}
