// Package browser opens a page in the user's browser.
package browser

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/mattn/go-shellwords"
	system "github.com/pkg/browser"
)

func init() { system.Stdout, system.Stderr = nil, nil } // a browser's chatter would tear the screen

// Open runs $BROWSER, or else the system's, on an http or https URL. It may not return before the browser ends.
func Open(url string) error {
	chosen := os.Getenv("BROWSER")
	if chosen == "" {
		return system.OpenURL(url)
	}
	if _, missing := exec.LookPath(chosen); missing == nil { // a path with spaces, unquoted
		return exec.Command(chosen, url).Run()
	}
	command, err := shellwords.Parse(filepath.SplitList(chosen)[0])
	if err != nil || len(command) == 0 {
		return errors.New("$BROWSER is no command")
	}
	if at := slices.Index(command, "%s"); at > 0 {
		command[at] = url
	} else {
		command = append(command, url)
	}
	return exec.Command(command[0], command[1:]...).Run()
}

// Visit is Open, unless there is something to stand in for a browser.
func Visit(standIn func(url string) error, url string) error {
	if standIn != nil {
		return standIn(url)
	}
	return Open(url)
}
