package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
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

// parseTarget also understands "-" for standard input.
func parseTarget(cmd *cobra.Command, given string) fetch.Target {
	target, finished := unlessInterrupted(cmd.Context(), func() fetch.Target {
		if strings.TrimSpace(given) == "-" {
			return fetch.PipedTarget(given, cmd.InOrStdin())
		}
		return fetch.ParseTarget(given)
	})
	if !finished { // its walk ends before it starts
		return fetch.TextTarget(fetch.ParseSite(given).Given, strings.NewReader(""))
	}
	if made := target.Recorded(); !made.IsZero() {
		tell(cmd.ErrOrStderr(), target.File+" is "+paint.Recording(made))
	}
	return target
}

func targetsIn(list []byte) (targets []string) {
	for line := range strings.FieldsFuncSeq(string(list), func(r rune) bool { return r == '\n' || r == '\r' }) {
		// Only after a space is # a comment; in a URL it starts the fragment.
		target, _, _ := strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #")
		target = strings.TrimSpace(target)
		if target != "" {
			targets = append(targets, target)
		}
	}
	return targets
}
