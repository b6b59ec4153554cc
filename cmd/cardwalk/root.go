package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model/text"
)

func rootCommand() *cobra.Command {
	root := exploreCommand()
	root.Version, root.SilenceErrors, root.SilenceUsage = web.Version(), true, true
	root.SuggestionsMinimumDistance = 2
	root.AddCommand(demoCommand(), showCommand(), checkCommand(), diffCommand(), fixCommand(), searchCommand(),
		callCommand(), askCommand(), loginCommand(), logoutCommand(),
		explainCommand(), newCommand(), mcpCommand())
	root.SetFlagErrorFunc(suggestFlag)
	root.SetHelpFunc(writeHelp)
	return root
}

// writeHelp is cobra's help with the flags wrapped. A template could do that, but would keep the linker
// from dropping unused methods.
func writeHelp(cmd *cobra.Command, _ []string) {
	const columns = 100
	flags := cmd.LocalFlags()
	wrapped := strings.Replace(cmd.UsageString(), flags.FlagUsages(), flags.FlagUsagesWrapped(columns), 1)
	fmt.Fprint(cmd.OutOrStdout(), strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short)), "\n\n", wrapped)
}

func suggestFlag(cmd *cobra.Command, err error) error {
	help := "; see `" + cmd.CommandPath() + " --help`"
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return fmt.Errorf("%w%s", err, help)
	}
	typed := unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		typed, _, _ = strings.Cut(letters, "=")
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	if near, found := text.Nearest(typed, names, 2); found {
		help = "; did you mean --" + near + "?"
	}
	return fmt.Errorf("there is no flag %q%s", typed, help) // err would repeat the value, which may be a secret
}

// mistypedCommand returns an error if a word that is no file and no domain is near a sub-command's name.
func mistypedCommand(cmd *cobra.Command, word string) error {
	if _, err := os.Stat(word); err == nil || strings.ContainsAny(word, "./:") || len(word) < 2 {
		return nil
	}
	if near := cmd.SuggestionsFor(word); len(near) > 0 {
		return fmt.Errorf("there is no command %q; did you mean `%s %s`?", word, cmd.CommandPath(), near[0])
	}
	return nil
}

// exactly is cobra.ExactArgs with a message that shows the right call.
func exactly(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != n {
			return fmt.Errorf("expected `%s`, and got %s", usage(cmd), text.Count(len(args), "argument"))
		}
		return nil
	}
}

func targetAndName(cmd *cobra.Command, args []string) error {
	if len(args) < 1 || len(args) > 2 {
		return fmt.Errorf("expected `%s`; quote a name that has spaces", usage(cmd))
	}
	return nil
}

func usage(cmd *cobra.Command) string { return strings.TrimSuffix(cmd.UseLine(), " [flags]") }

func completeWith(cmd *cobra.Command, flag string, choices []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag,
		cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}
