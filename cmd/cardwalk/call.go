package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/peer"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/form"
)

type callFlags struct {
	talkFlags
	json                  string
	yes, prompt, resource bool
}

func callCommand() *cobra.Command {
	var flags callFlags
	cmd := &cobra.Command{
		Use:   "call TARGET TOOL [NAME=VALUE...]",
		Short: "Call a tool of an MCP server, once",
		Long: `call finds a tool on a site's own servers, or at an endpoint, and calls it once.
Each value is typed and checked by the tool's schema; repeat a name to make a list.
The answer goes to standard output, and progress to standard error.

Exit status: 0 it worked, 1 the tool or its server said that it failed,
2 it could not be called, or the answer was lost.`,
		Example: `  cardwalk call demo high_water port=Dover days=2
  cardwalk call localhost:3000/mcp add --json '{"a": 1, "b": 2}'
  cardwalk call example.com --resource tides://ports --format json`,
		SuggestFor: []string{"run", "invoke"},
		RunE:       flags.run,
	}
	flags.add(cmd, "server")
	cmd.Flags().StringVar(&flags.json, "json", "",
		"the arguments, sent unchecked: an `OBJECT`, @FILE, or - for standard input")
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "call a tool that says it is destructive, without asking")
	cmd.Flags().BoolVar(&flags.prompt, "prompt", false, "TOOL is a prompt, to get")
	cmd.Flags().BoolVar(&flags.resource, "resource", false, "TOOL is a resource or a template, by name or URI, to read")
	return cmd
}

func (f *callFlags) run(cmd *cobra.Command, args []string) error {
	sorts := []doc.Sort{doc.Tool}
	switch {
	case len(args) < 2:
		return errors.New(
			"expected `cardwalk call TARGET TOOL [NAME=VALUE...]`; `cardwalk show TARGET --probe` lists the tools")
	case len(args) > 2 && cmd.Flags().Changed("json"):
		return errors.New("give the arguments as NAME=VALUE or with --json, not both")
	case f.prompt && f.resource:
		return errors.New("give --prompt or --resource, not both")
	case f.prompt:
		sorts = []doc.Sort{doc.Prompt}
	case f.resource:
		sorts = []doc.Sort{doc.Resource, doc.Template}
	}
	arguments, err := f.jsonArguments(cmd)
	if err := cmp.Or(f.check(), err); err != nil {
		return err
	}
	caller, _, err := f.caller(cmd, args[0])
	if err != nil {
		return err
	}
	defer caller.Close()
	servers, err := caller.Peers(cmd.Context(), f.entry, fetch.Servers, sorts...)
	if err != nil {
		return err
	}
	server, offer, err := peer.Find(cmd.Context(), servers, args[1], sorts...)
	if unlisted, is := errors.AsType[*peer.Unlisted](err); is {
		return fmt.Errorf("%w%s", err, signInHint(args[0], unlisted.Peer, unlisted.Outcome))
	} else if err != nil {
		return err
	}
	if arguments == nil {
		arguments, err = form.FromWords(offer.Schema, args[2:])
		if err != nil {
			return err
		}
	}
	person := personAt(cmd, server, offer)
	if f.yes {
		person.Confirm = func(context.Context) bool { return true }
	}
	return f.talk(cmd, args[0], server, call.Request{Offer: offer, Arguments: arguments}, person)
}

// jsonArguments returns the arguments of --json, or nil.
func (f *callFlags) jsonArguments(cmd *cobra.Command) (raw []byte, err error) {
	if !cmd.Flags().Changed("json") {
		return nil, nil
	}
	raw = []byte(f.json)
	if name, isFile := strings.CutPrefix(f.json, "@"); isFile || name == "-" {
		raw, err = readInput(cmd, name)
	}
	if err == nil {
		err = call.CheckArguments(raw)
	}
	if err != nil {
		return nil, fmt.Errorf("--json: %w", err)
	}
	return raw, nil
}
