package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch/sitetest"
)

// binary is the program as users get it.
var binary string

func TestMain(m *testing.M) {
	sitetest.Seed()
	flag.Parse()
	dir, err := os.MkdirTemp("", "cardwalk")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "cardwalk")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(fmt.Sprint(err, string(out)))
	}
	m.Run()
}

// sealed is an environment in which a request that strays from loopback meets a closed port there.
func sealed() []string {
	return []string{
		"PATH=" + filepath.Dir(binary) + ":/usr/bin:/bin", "LANG=C.UTF-8", "HTTPS_PROXY=http://127.0.0.1:1",
		"HTTP_PROXY=http://127.0.0.1:1", "CARDWALK_DNS_SERVER=127.0.0.1:1",
	}
}

func TestCommandLine(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/script", UpdateScripts: *sitetest.Updating,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, sealed()...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits STATUS ARGS... runs cardwalk, and requires that exit status.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				status := 0
				if err := ts.Exec("cardwalk", args[1:]...); err != nil {
					_, _ = fmt.Sscanf(err.Error(), "exit status %d", &status)
				}
				if strconv.Itoa(status) != args[0] {
					ts.Fatalf("exit status %d, want %s", status, args[0])
				}
			},
		},
	})
}

func TestHelpFitsAHundredColumns(t *testing.T) {
	for commands := []*cobra.Command{rootCommand()}; len(commands) > 0; commands = commands[1:] {
		cmd := commands[0]
		commands = append(commands, cmd.Commands()...)
		var help strings.Builder
		args := strings.Fields(cmd.CommandPath() + " --help")[1:]
		if run(t.Context(), args, nil, &help, &help) != 0 || !strings.Contains(help.String(), "--help") {
			t.Errorf("%s has no help:\n%s", cmd.CommandPath(), &help)
		}
		for line := range strings.SplitSeq(help.String(), "\n") {
			if utf8.RuneCountInString(line) > 100 {
				t.Errorf("%s: this line is too long:\n%s", cmd.CommandPath(), line)
			}
		}
	}
}
