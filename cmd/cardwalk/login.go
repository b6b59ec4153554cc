package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/peer"
	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/browser"
)

func addSignIn(cmd *cobra.Command, terms *signin.Terms) {
	cmd.Flags().StringVar(&terms.ClientID, "client-id", "",
		"the OAuth client's `ID`, where the authorization server registers none")
	cmd.Flags().IntVar(&terms.Port, "callback-port", 0,
		"the `PORT` of http://127.0.0.1:PORT/callback, if that client needs a fixed one")
}

func loginCommand() *cobra.Command {
	var flags walkFlags
	var terms signin.Terms
	cmd := &cobra.Command{
		Use:   "login TARGET [NAME]",
		Short: "Sign in to a server or an agent, in the browser",
		Long: `login signs in by OAuth, and keeps the token for that one endpoint. It prints the URL at
which to allow that, and runs $BROWSER or else the system's.

Exit status: 0 signed in, 2 not.`,
		Example:    "  cardwalk login example.com\n  cardwalk login https://mcp.example.com/mcp --client-id my-client",
		SuggestFor: []string{"signin", "auth"},
		Args:       targetAndName,
		RunE: func(cmd *cobra.Command, args []string) error {
			caller, o, err := flags.caller(cmd, args[0])
			if err != nil {
				return err
			}
			defer caller.Close()
			peers, err := caller.Peers(cmd.Context(), strings.Join(args[1:], ""), fetch.Servers|fetch.Agents, doc.Tool)
			if err != nil {
				return err
			}
			p, login, err := peer.FindLogin(cmd.Context(), peers)
			if err != nil {
				return err
			}
			say := func(words string) { tell(cmd.ErrOrStderr(), words) }
			terms.Visit = func(url string) {
				say("signing in to " + p.URL + " at " + login.Issuer + "; if no browser opens, go to")
				fmt.Fprintln(cmd.ErrOrStderr(), text.Clean(url))
				go browser.Visit(o.Visit, url) //nolint:errcheck // the URL has been printed
			}
			if err := p.SignIn(cmd.Context(), login, terms); err != nil {
				return err
			}
			if isDemo(args[0]) {
				say("the demo keeps no sign-in beyond this command")
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), text.Clean("Signed in to "+p.URL+" at "+login.Issuer+"."))
			return err
		},
	}
	flags.addTarget(cmd)
	addSignIn(cmd, &terms)
	cmd.Flags().StringVar(&terms.Scope, "scope", "", "the `SCOPES` to ask for, if not those that the server names")
	return cmd
}

func logoutCommand() *cobra.Command {
	var flags walkFlags
	cmd := &cobra.Command{
		Use:     "logout TARGET [NAME]",
		Short:   "Forget the sign-ins of a site, or of one of its servers",
		Example: "  cardwalk logout example.com",
		Args:    targetAndName,
		RunE: func(cmd *cobra.Command, args []string) error {
			caller, _, err := flags.caller(cmd, args[0])
			if err != nil {
				return err
			}
			defer caller.Close()
			gone, err := caller.SignOut(cmd.Context(), strings.Join(args[1:], ""))
			if err == nil && gone == nil {
				tell(cmd.ErrOrStderr(), "there was no sign-in to forget")
			}
			for _, grant := range gone {
				fmt.Fprintln(cmd.OutOrStdout(), text.Clean("Signed out of "+grant.Endpoint+"."))
				if grant.Unrevoked != "" {
					tell(cmd.ErrOrStderr(), "the token may still be valid: asked to revoke it, "+grant.Unrevoked)
				}
			}
			return err
		},
	}
	flags.addTarget(cmd)
	return cmd
}
