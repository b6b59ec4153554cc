package main

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// unlessInterrupted returns what read does, or gives it up when ctx ends: a pipe may never be written to.
func unlessInterrupted[T any](ctx context.Context, read func() T) (result T, finished bool) {
	results := make(chan T, 1)
	go func() { results <- read() }()
	select {
	case result = <-results:
		return result, true
	case <-ctx.Done():
		return result, false
	}
}

// readInput reads a text file, or standard input for "-".
func readInput(cmd *cobra.Command, name string) ([]byte, error) {
	var raw []byte
	err, finished := unlessInterrupted(cmd.Context(), func() (err error) {
		in := cmd.InOrStdin()
		if name != "-" {
			file, err := os.Open(name)
			if err != nil {
				return err
			}
			defer file.Close()
			in = file
		}
		raw, err = io.ReadAll(io.LimitReader(in, limits.CatalogBytes+1))
		return err
	})
	switch {
	case !finished:
		return nil, errors.New("interrupted while reading " + name)
	case len(raw) > limits.CatalogBytes:
		return nil, errors.New("it is over the limit of " + text.Size(limits.CatalogBytes))
	}
	decoded, _ := jsondoc.Decode(raw)
	return decoded, err
}
