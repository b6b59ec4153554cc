package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch/record"
)

// addRecord gives a command --record. The file is written as the command ends, whatever it has found.
func (f *walkFlags) addRecord(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.recordTo, "record", "",
		"keep all that is asked and answered in a HAR `FILE`, which is then a target")
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("record") {
			return run(cmd, args)
		}
		path := f.recordTo
		if path == "" || path == "-" {
			return errors.New("--record needs the name of a file")
		}
		if err := record.Writable(path); err != nil {
			return fmt.Errorf("--record: %w", err)
		}
		f.recorder = record.NewRecorder()
		outcome := run(cmd, args)
		if f.recorder == nil || f.recorder.Empty() {
			return outcome
		}
		if err := f.recorder.Save(path); err != nil {
			return fmt.Errorf("--record: %w", err)
		}
		return outcome
	}
}
