package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// terminal runs the binary in a pty, and keeps the screen that a person would see. It answers no query.
type terminal struct {
	t               testing.TB
	cmd             *exec.Cmd
	pty             *os.File
	closed, changed chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
	written  strings.Builder
	unshown  []byte // the start of a frame
}

func launch(t testing.TB, width, height int, env []string, args ...string) *terminal {
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Env, cmd.Dir = append(sealed(), append([]string{"TERM=xterm-256color"}, env...)...), os.TempDir()
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{
		t: t, cmd: cmd, pty: file, closed: make(chan struct{}), changed: make(chan struct{}, 1),
		emulator: vt.NewEmulator(width, height),
	}
	go func() { _, _ = io.Copy(io.Discard, term.emulator) }() // it blocks unless its replies are read
	go func() {
		_, _ = io.Copy(term, file)
		close(term.closed)
	}()
	t.Cleanup(func() {
		_ = cmd.Wait()
		_ = file.Close()
	})
	return term
}

var enterScreen, leaveScreen = []byte("\x1b[?1049h"), []byte("\x1b[?1049l")

// Bubble Tea ends each frame by putting the cursor on the last line.
var frameEnd = regexp.MustCompile(`\x1b\[\d+;H`)

// Write shows the explorer's frames only once they are whole, so that no test sees half of one.
func (term *terminal) Write(p []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.written.Write(p)
	term.unshown = append(term.unshown, p...)
	whole := len(term.unshown)
	entered, left := bytes.LastIndex(term.unshown, enterScreen), bytes.LastIndex(term.unshown, leaveScreen)
	if entered > left || left < 0 && term.emulator.IsAltScreen() {
		whole = 0
		for _, end := range frameEnd.FindAllIndex(term.unshown, -1) {
			whole = end[1]
		}
	}
	_, err := term.emulator.Write(term.unshown[:whole])
	term.unshown = term.unshown[whole:]
	select {
	case term.changed <- struct{}{}:
	default:
	}
	return len(p), err
}

func (term *terminal) screen() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.emulator.String()
}

func (term *terminal) output() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.written.String()
}

func (term *terminal) until(what string, holds func() bool) {
	term.t.Helper()
	giveUp := time.After(30 * time.Second)
	for !holds() {
		select {
		case <-term.changed:
		case <-giveUp:
			term.t.Fatalf("waited in vain for %s:\n%s", what, term.screen())
		}
	}
}

// pose gives the screen a moment to settle before -update stores it. No test decides by it.
func (term *terminal) pose() { time.Sleep(150 * time.Millisecond) }

func (term *terminal) await(words string) {
	term.t.Helper()
	term.until(words, func() bool { return strings.Contains(term.screen(), words) })
}

func (term *terminal) send(keys string) {
	if _, err := term.pty.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

// press sends keys, and waits for words to appear, or with "no " to go.
func (term *terminal) press(keys, words string) {
	term.t.Helper()
	sought, gone := strings.CutPrefix(words, "no ")
	holds := func() bool { return strings.Contains(term.screen(), sought) != gone }
	if holds() {
		term.t.Fatalf("%q holds before %q is pressed:\n%s", words, keys, term.screen())
	}
	term.send(keys)
	term.until(words, holds)
}

func (term *terminal) resize(width, height int) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.emulator.Resize(width, height)
	if err := pty.Setsize(term.pty, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		term.t.Fatal(err)
	}
}

func (term *terminal) exitStatus() int {
	term.t.Helper()
	select {
	case <-term.closed:
	case <-time.After(30 * time.Second):
		term.t.Fatalf("it does not end:\n%s", term.screen())
	}
	_ = term.cmd.Wait()
	return term.cmd.ProcessState.ExitCode()
}
