package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/cmd/cardwalk/demo"
	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/peer"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/form"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/report"
)

// talkFlags are those of the commands that have something done at an endpoint.
type talkFlags struct {
	walkFlags
	entry, format string
}

var talkFormats = []string{"text", "json"}

func (f *talkFlags) add(cmd *cobra.Command, peer string) {
	f.addRecord(cmd)
	f.addTarget(cmd)
	cmd.Flags().Lookup("timeout").Usage += "; unless it is given, a call may be for 5m"
	cmd.Flags().StringVar(&f.entry, "entry", "", "the `NAME` of the "+peer+", if the site has several")
	cmd.Flags().StringVar(&f.format, "format", "text", "the answer's `FORM`: text, or json for each result as it came")
	completeWith(cmd, "format", talkFormats)
}

// caller opens a target. It must be closed.
func (f *walkFlags) caller(cmd *cobra.Command, given string) (*fetch.Caller, fetch.Options, error) {
	target, o, err := f.open(cmd, given)
	if err != nil {
		return nil, o, err
	}
	o.Interactive = atTerminal(cmd)
	return fetch.NewCaller(cmd.Context(), target, o), o, nil
}

func (f *talkFlags) check() error {
	if !slices.Contains(talkFormats, f.format) {
		return fmt.Errorf("there is no format %q; choose text or json", f.format)
	}
	return nil
}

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
	arguments, err := f.given(cmd)
	err = cmp.Or(f.check(), err)
	if err != nil {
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

// given returns the arguments of --json, or nil.
func (f *callFlags) given(cmd *cobra.Command) (raw []byte, err error) {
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

// talk makes a call, and prints it.
func (f *talkFlags) talk(
	cmd *cobra.Command, target string, p *peer.Peer, request call.Request, person peer.Person,
) error {
	printer := &report.CallPrinter{Out: cmd.OutOrStdout(), Err: cmd.ErrOrStderr(), JSON: f.format == "json"}
	printer.Shared, person.Watch = isTerminal(printer.Out) && isTerminal(printer.Err), printer.Watch
	if p.Node != nil && isTerminal(cmd.ErrOrStderr()) {
		tell(cmd.ErrOrStderr(), p.Node.Name+", at "+p.Host())
	}
	outcome := p.Call(cmd.Context(), request, person)
	if err := printer.Close(outcome); err != nil {
		return err
	}
	say := func(words string) { tell(cmd.ErrOrStderr(), words) }
	switch {
	case outcome.Unconfirmed && person.Confirm == nil:
		say(outcome.Problem + "; --yes calls it")
	case outcome.Problem != "":
		say(outcome.Problem + signInHint(target, p, outcome))
	case outcome.Ending == call.Failed:
		say("the tool says that it failed")
	case outcome.Fit != nil && outcome.Fit.Misfit != "":
		say("the result does not fit the tool's outputSchema: " + outcome.Fit.Misfit)
	case outcome.Task != nil && outcome.Task.Waits():
		say("the agent wants more; answer it with --task " + text.ShellQuote(outcome.Task.ID))
	}
	return exitStatus(outcome.ExitStatus())
}

// signInHint says how to get past a challenge, and is "" if there was none.
func signInHint(target string, p *peer.Peer, outcome call.Outcome) string {
	if outcome.Ending != call.NeedsSignIn {
		return ""
	}
	if len(p.Keys) > 0 && outcome.Challenge.NamedMetadata() == "" {
		key := p.Keys[0]
		header := map[string]string{
			"header": key.Name + ": " + key.Value("…"), "cookie": "Cookie: " + key.Name + "=…",
		}[key.In]
		if header == "" {
			return "; its key goes in the query, which only the explorer's console can do"
		}
		if p.IsAgent() {
			return "; give --header " + text.ShellQuote(header) + ", with a target on " + p.Host() + " or with --origin"
		}
		return "; give --header " + text.ShellQuote(header) + ", with " + p.URL + " as the target"
	}
	if target == demo.Name {
		return "; the demo keeps one only in the explorer, where c on its row signs in"
	}
	command := "cardwalk login " + text.ShellQuote(fetch.ParseTarget(target).Given)
	if p.Node != nil {
		command += " " + text.ShellQuote(p.Name())
	}
	if scope := outcome.Challenge.NamedScope(); scope != "" && outcome.Challenge.Stage == model.Invoke {
		command += " --scope " + text.ShellQuote(scope)
	}
	return "; run `" + command + "`"
}
