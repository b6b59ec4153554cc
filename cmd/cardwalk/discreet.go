package main

import (
	"io"

	"github.com/charmbracelet/x/term"

	"github.com/cardwalk/cardwalk/fetch/web"
)

// discreet blanks the user's header values and passwords, should a site have put them into what is printed.
type discreet struct {
	io.Writer
	credentials web.Credentials
}

func (d discreet) Write(p []byte) (int, error) {
	_, err := d.Writer.Write(d.credentials.HideIn(p))
	return len(p), err
}

// discreetFile can still be recognised as a terminal.
type discreetFile struct {
	term.File
	discreet discreet
}

func (d discreetFile) Write(p []byte) (int, error) { return d.discreet.Write(p) }

func discreetly(out io.Writer, credentials web.Credentials) io.Writer {
	if file, ok := out.(term.File); ok {
		return discreetFile{file, discreet{out, credentials}}
	}
	return discreet{out, credentials}
}
