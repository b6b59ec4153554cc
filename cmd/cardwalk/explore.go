package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/cmd/cardwalk/demo"
	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/ui/explorer"
)

// exploreFlags are those of check, which the explorer falls back on, and its own.
type exploreFlags struct {
	checkFlags
	noMouse, tour, isDemo bool
	signIn                signin.Terms
}

func (f *exploreFlags) add(cmd *cobra.Command) {
	f.checkFlags.add(cmd)
	cmd.Flags().BoolVar(&f.watch, "watch", false, "poll a server for changes; local files are always watched")
	cmd.Flags().BoolVar(&f.tour, "tour", false, "step through how an agent finds the site")
	cmd.Flags().BoolVar(&f.noMouse, "no-mouse", false, "leave the mouse to the terminal, for selecting text")
	addSignIn(cmd, &f.signIn)
}

var errNoTour = errors.New("--tour needs a terminal and a target, as in `cardwalk demo --tour`; " +
	"`cardwalk explain discovery` prints the idea")

func (f *exploreFlags) wantsReport(cmd *cobra.Command) bool {
	return !isTerminal(cmd.OutOrStdout()) || cmd.Flags().Changed("format") || f.from != "" || f.update
}

func (f *exploreFlags) explore(cmd *cobra.Command, target *fetch.Target, o fetch.Options) error {
	o, err := f.withBaseline(o)
	if err != nil {
		return err
	}
	o.Interactive, o.Paced = true, f.tour
	if target != nil {
		o = o.WithSecrets(*target) // for the sites that are opened from it too
	}
	return explorer.Run(cmd.Context(), explorer.Config{
		Target: target, Options: o, Tour: f.tour, IsDemo: f.isDemo, NoMouse: f.noMouse, SignIn: f.signIn,
		Output: cmd.OutOrStdout(),
		Demo:   func() (fetch.Target, fetch.Options, error) { return demo.Start(cmd.Context(), o) },
	})
}

func exploreCommand() *cobra.Command {
	var flags exploreFlags
	cmd := &cobra.Command{
		Use:   "cardwalk [TARGET]",
		Short: "Explore what a site offers to AI agents",
		Long: `cardwalk finds a site's catalog of MCP servers, A2A agents and skills, opens nested
catalogs, fetches the linked cards, and shows each fault on the row where it occurs.

A TARGET is a domain, any URL on a site, the URL of a catalog, card or MCP endpoint,
localhost:3000, a file, a web-root folder, or - for standard input. When output is
not a terminal, this is the same as check.`,
		Example: `  cardwalk demo             a built-in site, offline
  cardwalk example.com      browse a site
  cardwalk ./public         debug a catalog before it is deployed
  cardwalk localhost:3000 --watch`,
		Args: cobra.ArbitraryArgs,
		RunE: flags.run,
	}
	flags.add(cmd)
	return cmd
}

func (f *exploreFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		if err := mistypedCommand(cmd, args[0]); err != nil {
			return err
		}
	}
	switch {
	case f.tour && (len(args) == 0 || f.wantsReport(cmd)):
		return errNoTour
	case f.wantsReport(cmd):
		return f.checkFlags.run(cmd, args)
	case len(args) > 1:
		return fmt.Errorf("the explorer opens one target, and got %d; `cardwalk check` takes several", len(args))
	case len(args) == 0 && f.recorder != nil:
		return errors.New("--record needs a target; in the explorer, w records the site that is open")
	case len(args) == 0 && len(f.headers) > 0:
		return errors.New("--header goes only to a target that is named on the command line")
	}
	var target *fetch.Target
	if len(args) == 1 {
		target = new(parseTarget(cmd, args[0]))
	}
	o, err := f.options()
	if err != nil {
		return err
	}
	return f.explore(cmd, target, o)
}

func demoCommand() *cobra.Command {
	flags := exploreFlags{isDemo: true}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Explore a built-in site, offline",
		Long: `The demo serves a small site with sound resources and typical faults on loopback,
and contacts nothing else.`,
		Example: `  cardwalk demo
  cardwalk demo --tour
  cardwalk demo --probe --format json`,
		Args: exactly(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if flags.tour && flags.wantsReport(cmd) {
				return errNoTour
			}
			o, err := flags.options()
			if err != nil {
				return err
			}
			target, o, err := demo.Start(cmd.Context(), o)
			if err != nil {
				return err
			}
			if flags.wantsReport(cmd) {
				return flags.report(cmd, []fetch.Target{target}, o)
			}
			return flags.explore(cmd, &target, o)
		},
	}
	flags.add(cmd)
	const meaningless = "header origin offline remap from dns-server allow-private watch client-id callback-port"
	for name := range strings.FieldsSeq(meaningless) {
		cobra.CheckErr(cmd.Flags().MarkHidden(name))
	}
	return cmd
}
