package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/peer"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/call"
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

func (f *talkFlags) check() error {
	if !slices.Contains(talkFormats, f.format) {
		return fmt.Errorf("there is no format %q; choose text or json", f.format)
	}
	return nil
}

// talk makes a call, and prints it.
func (f *talkFlags) talk(
	cmd *cobra.Command, target string, p *peer.Peer, request call.Request, person peer.Person,
) error {
	printer := &report.CallPrinter{Out: cmd.OutOrStdout(), Err: cmd.ErrOrStderr(), JSON: f.format == "json"}
	printer.Shared = isTerminal(printer.Out) && isTerminal(printer.Err)
	person.Watch = printer.Watch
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
		var header string
		switch key.In {
		case "header":
			header = key.Name + ": " + key.Value("…")
		case "cookie":
			header = "Cookie: " + key.Name + "=…"
		default:
			return "; its key goes in the query, which only the explorer's console can do"
		}
		if p.IsAgent() {
			return "; give --header " + text.ShellQuote(header) + ", with a target on " + p.Host() + " or with --origin"
		}
		return "; give --header " + text.ShellQuote(header) + ", with " + p.URL + " as the target"
	}
	if isDemo(target) {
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
