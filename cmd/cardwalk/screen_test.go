package main

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

const esc = "\x1b"

// What differs from run to run, and what stands for it in a snapshot.
var volatile = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(` +done in \d+ ms`), "  done"},
	{regexp.MustCompile(`queue \d+, .* ms *`), "(timings) "},
	{regexp.MustCompile(`(?m)(HTTP/2.0, [\d.]+ \w+), \d+ ms *`), "$1 "},
	{regexp.MustCompile(`(?m)^┃ [> ] .*█.* ms ┃$`), "┃   (a request) ┃"},
	{regexp.MustCompile(`requests in \d+ ms(.*answering) *`), "requests$1 "},
	{regexp.MustCompile(`[ \d]{3}\d ms`), "   # ms"},
	{regexp.MustCompile(`─* done · \d+ ms`), "─ done"},
	{regexp.MustCompile(`Date: .* GMT`), "Date: (now)"},
}

func (term *terminal) snapshot(name string) string {
	screen := term.screen()
	for _, v := range volatile {
		screen = v.pattern.ReplaceAllString(screen, v.with)
	}
	return "== " + name + "\n" + screen + "\n"
}

// awaitSnapshot waits until the screen is as it was stored, and returns it. With -update it takes what there is.
func (term *terminal) awaitSnapshot(name, stored string) (snapshot string) {
	term.t.Helper()
	if *Updating {
		term.pose()
		return term.snapshot(name)
	}
	_, want, _ := strings.Cut(stored, "== "+name+"\n")
	want, _, _ = strings.Cut(want, "\n== ")
	term.until("this screen (go test -update rewrites it):\n"+want+"\nin place of", func() bool {
		snapshot = term.snapshot(name)
		return strings.Contains(stored, snapshot)
	})
	return snapshot
}

func TestEveryView(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {140, 40}} {
		name := fmt.Sprintf("%dx%d", size[0], size[1])
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			term := launch(t, size[0], size[1], nil)
			term.await("enter alone")
			path := "../../testdata/screens/" + name + ".txt"
			stored, _ := os.ReadFile(path) // one that is missing differs too
			snapshots := term.awaitSnapshot("no target", string(stored))
			for _, step := range []struct{ name, keys, words string }{
				{"the demo", "\r", "done in"},
				{"a tool", "jlj", "Tide tables › high_water"},
				{"the next problem", "hhn", "content-mismatch"},
				{"its rule", "x", "Before"},
				{"source", "x\t\t", "[Source]"},
				{"HTTP", "\t", "200 OK"},
				{"one pane", "\t\tz", "no Catalog"},
				{"problems", "z\t\t\tPjjj", "payroll.json is dead"},
				{"at the problem", "\r", "[Source]"},
				{"verdicts", "Iv", "Would a client"},
				{"discovery", "d", "A fixed path"},
				{"a route", "\r", "Discovery › well-known"},
				{"requests", "\rG", "no A fixed path"},
				{"help", "?", "pgup"},
				{"filter", "?d/berth\r", "/berth: "},
				{"only problems", "\x7f!", "only problems"},
				{"focus", "\x7fgjjjf", "focused on"},
				{"connect", "\x7fgjym\t", "[VS Code]"},
				{"answers", "\x7fswhen are the tides highest\r", "About ─"},
				{"an answer's row", "j\r", "━ Catalog"},
				{"grouped", "gb", "by kind"},
				{"the tour", "bbW", "1 of 8"},
				{"its routes", " ", "Agentmap: "},
				{"its tools", "    ", "6 of 8"},
				{"its faults", " ", "7 of 8"},
				{"its end", " ", "8 of 8"},
				{"the console", "\r", "Nothing has been sent"},
				{"a result", "Dover\r", "fits outputSchema"},
				{"a probe", ctrlT + "hhgjp", "slack_water"},
				{"a search", "Gsferry\r", "3 results"},
				{"another site", "Onowhere.example\r", "could not be checked"},
			} {
				term.press(step.keys, step.words)
				term.await("done in")
				snapshots += term.awaitSnapshot(step.name, string(stored))
			}
			term.press("[", "Coastal registry")
			Golden(t, path, snapshots)
		})
	}
}

func hangingSite(t testing.TB) (url string, asked chan struct{}) {
	asked = make(chan struct{})
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	mux.Handle(model.AICatalogPath,
		Reply(200, "application/json", Catalog(Entry("stuck", doc.TypeServerCard, server.URL+"/stuck")).
			Set("host", JSON{"displayName": "Orchard"}).String()))
	mux.HandleFunc("/stuck", func(w http.ResponseWriter, r *http.Request) { close(asked); Hang(w, r) })
	return server.URL, asked
}

func TestLeavingWithRequestsInFlight(t *testing.T) {
	for _, key := range []string{"q", "\x03"} {
		url, _ := hangingSite(t)
		term := launch(t, 80, 24, nil, url, "--timeout", "1h")
		term.await("fetching")
		term.resize(50, 10)
		term.await("too small")
		term.resize(60, 15)
		term.await("fetching")
		term.send(key)
		Equal(t, "exit status", term.exitStatus(), 0)
		Equal(t, "the screen and cursor are taken", term.emulator.IsAltScreen() || term.emulator.CursorHidden(), false)
	}
}

func TestInterruptedCheckPrintsWhatIsKnown(t *testing.T) {
	url, asked := hangingSite(t)
	term := launch(t, 120, 40, nil, "check", url, "--timeout", "1h")
	<-asked
	term.send("\x03")
	Equal(t, "exit status", term.exitStatus(), 2)
	term.await("stuck")
	term.await("incomplete")
}

// CI is unset here, since the query is not made where it is set.
func TestTheTerminalIsAskedNothing(t *testing.T) {
	for _, args := range [][]string{{"explain", "cycle"}, {"check", "a.json", "b.json"}} {
		term := launch(t, 100, 40, nil, args...)
		term.exitStatus()
		Equal(t, "a query", regexp.MustCompile(`\x1b\]1[01];\?|\x1b\[6n`).FindString(term.output()), "")
		Equal(t, "colours", strings.Contains(term.output(), "38;5;"), true)
	}
}

func TestColoursFitTheTerminal(t *testing.T) {
	for env, allowed := range map[string]string{"NO_COLOR=1": `^$`, "TERM=xterm": `^(\d\d?;?)*$`} {
		term := launch(t, 80, 24, []string{env}, "demo")
		term.await("> ")
		for _, sgr := range regexp.MustCompile(`\x1b\[([\d;]*)m`).FindAllStringSubmatch(term.output(), -1) {
			if !regexp.MustCompile(allowed).MatchString(sgr[1]) || strings.Contains(sgr[1], "38;5") {
				t.Fatalf("%s: the style %q", env, sgr[1])
			}
		}
	}
}

func TestEditLoop(t *testing.T) {
	sound := Catalog(Inline("first", doc.TypeAgentCard, AgentCard()),
		Entry("second", doc.TypeServerCard, At("b"))).String()
	dir := Files(t, model.AICatalogPath, sound, "files/b.json", ServerCard().String(), "editor",
		"echo \"$1\" > \"$0.log\"; cp \"$0.json\" \"$2\"", "editor.json", sound)
	catalog := filepath.Join(dir, model.AICatalogPath)
	term := launch(t, 120, 30, []string{"VISUAL=sh " + filepath.Join(dir, "editor")}, dir, "--offline")
	term.await("watching")
	term.press("G", "Orchard › second")

	Write(t, catalog, sound[:100])
	term.await("cut short")
	broken := strings.Replace(sound, doc.TypeServerCard, doc.TypeAgentCard, 1)
	Write(t, catalog, broken)
	term.await("0 fixed, 1 new")
	term.await("is an MCP server card")

	term.press("e", "1 fixed, 0 new")
	Equal(t, "the fault still shows", strings.Contains(term.screen(), "✗ 1 error"), false)
	line, _ := os.ReadFile(filepath.Join(dir, "editor.log"))
	above, _, _ := strings.Cut(sound, doc.TypeServerCard)
	Equal(t, "the editor's line", string(line), fmt.Sprintf("+%d\n", strings.Count(above, "\n")+1))
	term.press("I", "Orchard › second") // the notice goes, and the cursor has stayed
}

func TestMouseAndClipboard(t *testing.T) {
	term := launch(t, 140, 40, []string{"SSH_CONNECTION=x"}, "demo")
	term.await("done in")
	click := func(button, x, y int) string { return fmt.Sprintf(esc+"[<%d;%d;%dM", button, x, y) }
	term.press(click(0, 20, 5), "Harbour › Harbour pilot")
	term.press(click(65, 20, 5), "Back office › Payroll")
	term.press("yu", "Sent the URL to the terminal")
	Equal(t, "the URL is sent", strings.Contains(term.output(),
		"]52;c;"+base64.StdEncoding.EncodeToString([]byte("https://tidewater.example/cards/payroll.json"))), true)
	term.press("ym", "Only an MCP server")
	term.press(click(0, 97, 2), "[HTTP]")
	term.press("m", "mouse is off")
}

func TestTheFirstInterruptEndsAReadOfStandardInput(t *testing.T) {
	for want, args := range map[string][]string{
		"incomplete": {"check", "-"}, "interrupted while": {"check", "--from", "-"},
	} {
		ctx, interrupt := context.WithCancel(t.Context())
		in, feed := io.Pipe()
		go func() {
			_, _ = io.WriteString(feed, "{") // which returns once the read is under way
			interrupt()
		}()
		var out bytes.Buffer
		Equal(t, "exit status", run(ctx, args, in, &out, &out), 2)
		Equal(t, "it says "+want, strings.Contains(out.String(), want), true)
		_ = feed.Close()
	}
}

func TestSignalsRestoreTheTerminal(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGHUP, syscall.SIGTERM} {
		url, _ := hangingSite(t)
		term := launch(t, 80, 24, nil, url, "--timeout", "1h")
		term.await("fetching")
		Equal(t, "error", term.cmd.Process.Signal(signal), nil)
		Equal(t, "exit status", term.exitStatus(), 0)
		Equal(t, "the screen and cursor are taken", term.emulator.IsAltScreen() || term.emulator.CursorHidden(), false)
	}
}

func TestFixAndUndo(t *testing.T) {
	t.Parallel()
	spoiled := Catalog(Inline("a", doc.TypeServerCard, ServerCard()).Set("tags", "pear"),
		Inline("b", doc.TypeServerCard, ServerCard()).Set("tags", "fig")).String()
	dir := Files(t, ".well-known/ai-catalog.json", spoiled)
	read := func() string {
		raw, _ := os.ReadFile(filepath.Join(dir, ".well-known/ai-catalog.json"))
		return string(raw)
	}
	term := launch(t, 120, 30, nil, dir, "--offline")
	term.await("watching")
	term.press("j", `+ "tags": ["pear"]`)
	term.press("F", "Fix 1 finding")
	Equal(t, "before enter", read(), spoiled)
	term.press("FPF", "Fix 2 findings")
	term.press("\r", "2 fixed, 0 new")
	Equal(t, "fixed", read(), strings.NewReplacer(`"pear"`, `["pear"]`, `"fig"`, `["fig"]`).Replace(spoiled))
	term.press("u", "0 fixed, 2 new")
	Equal(t, "undone", read(), spoiled)
}

func TestRecordAndCompare(t *testing.T) {
	catalog := func(names ...string) string {
		var entries []JSON
		for _, name := range names {
			entries = append(entries, Inline(name, doc.TypeServerCard, ServerCard()))
		}
		return Catalog(entries...).String()
	}
	dir, path := Files(t, model.AICatalogPath, catalog("pears", "plums")), filepath.Join(t.TempDir(), "walk.har")
	term := launch(t, 120, 24, nil, dir, "--offline")
	term.await("plums")
	term.await("watching")
	term.press("w\x15"+path+"\r", "Recorded to")
	Write(t, filepath.Join(dir, model.AICatalogPath), catalog("pears", "figs"))

	launch(t, 120, 24, nil, path).await("a recording of")
	term = launch(t, 120, 24, nil, "diff", path, dir, "--offline", "--explore")
	term.await("the resource is gone")
	term.press("j\r", "━ Catalog")
	Write(t, filepath.Join(dir, model.AICatalogPath), catalog("plums", "pears"))
	term.press("D", "Nothing has changed")
}
