package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/cmd/cardwalk/demo"
	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/model/judge"
	"github.com/cardwalk/cardwalk/ui/report"
)

type checkFlags struct {
	walkFlags
	format, from, baseline string
	strict, all, update    bool
	require                []string
}

func (f *checkFlags) add(cmd *cobra.Command) {
	f.addJudging(cmd)
	f.addRecord(cmd)
	cmd.Flags().StringVar(&f.format, "format", "text", "the report's `FORM`: "+strings.Join(report.Formats, ", "))
	cmd.Flags().StringVar(&f.from, "from", "", "read targets from a `FILE`, one a line; - is standard input")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "fail on warnings and external findings too")
	cmd.Flags().BoolVar(&f.all, "all", false, "spell out every finding, however often its rule repeats")
	cmd.Flags().StringArrayVar(&f.require, "require", nil,
		"fail unless a `VERDICT` passes: "+strings.Join(judge.Readers(), ", ")+"; may be repeated")
	cmd.Flags().StringVar(&f.baseline, "baseline", "", "accept the findings in a `FILE`, so that only new ones count")
	cmd.Flags().BoolVar(&f.update, "update-baseline", false, "write that file from what is found now")
	completeWith(cmd, "format", report.Formats)
	completeWith(cmd, "require", judge.Readers())
}

func checkCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check TARGET...",
		Short: "Walk sites and report what is wrong",
		Long: `check makes the explorer's walk and prints it as a report.

Exit status: 0 no errors, 1 errors or a required verdict that does not pass,
2 a target could not be checked or the call was wrong.`,
		Example: `  cardwalk check example.com
  cardwalk check ./public --offline --format github
  cardwalk check example.com --probe --strict --ignore missing-cors
  cardwalk check localhost:3000/mcp
  cardwalk check --from sites.txt --format json`,
		SuggestFor: []string{"validate", "lint", "scan"},
		RunE:       flags.run,
	}
	flags.add(cmd)
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, names []string) error {
	if f.from != "" {
		listed, err := readInput(cmd, f.from)
		if err != nil {
			return fmt.Errorf("--from: %w", err)
		}
		names = append(names, targetsIn(listed)...)
	}
	if len(names) == 0 {
		return errors.New("name a target: a domain, URL, file or folder; or try `cardwalk demo`")
	}
	if slices.ContainsFunc(names, isDemo) {
		if len(names) > 1 {
			return errors.New("the demo is checked by itself")
		}
		target, o, err := f.open(cmd, demo.Name)
		if err != nil {
			return err
		}
		return f.report(cmd, []fetch.Target{target}, o)
	}
	targets := make([]fetch.Target, len(names))
	for i, name := range names {
		targets[i] = parseTarget(cmd, name)
	}
	o, err := f.options(targets...)
	if err != nil {
		return err
	}
	return f.report(cmd, targets, o)
}

func (f *checkFlags) report(cmd *cobra.Command, targets []fetch.Target, o fetch.Options) error {
	required := strings.FieldsFunc(strings.Join(f.require, ","), func(r rune) bool { return r == ',' })
	for _, name := range required {
		if !slices.Contains(judge.Readers(), name) {
			return fmt.Errorf("--require: there is no verdict %q; choose from %s",
				name, strings.Join(judge.Readers(), ", "))
		}
	}
	if f.update {
		return f.updateBaseline(cmd, targets, o)
	}
	o, err := f.withBaseline(o)
	if err != nil {
		return err
	}
	writer, err := report.New(report.Options{Format: f.format, All: f.all}, cmd.OutOrStdout())
	if err != nil {
		return err
	}
	o.KeepTexts = f.format == "html"
	var progress *report.Progress
	if len(targets) > 1 && isTerminal(cmd.ErrOrStderr()) {
		progress = report.NewProgress(cmd.ErrOrStderr(), len(targets))
	}
	status, idle := 0, map[string]int{}
	for r := range fetch.CheckAll(cmd.Context(), targets, o, progress.Step) {
		if err := progress.Behind(func() error { return writer.Write(r) }); err != nil {
			return err
		}
		status = max(status, r.ExitStatus(f.strict, required...))
		for _, ignore := range slices.Compact(slices.Sorted(slices.Values(r.Idle))) {
			idle[ignore]++
		}
	}
	if err := writer.Close(); err != nil {
		return err
	}
	for _, ignore := range slices.Sorted(maps.Keys(idle)) {
		if idle[ignore] == len(targets) {
			tell(cmd.ErrOrStderr(), "--ignore "+ignore+" matched nothing")
		}
	}
	return exitStatus(status)
}
