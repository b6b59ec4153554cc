package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/ui/report"
)

// timeCommand times the whole process. A status of 2 would mean that it did not do the work.
func timeCommand(b *testing.B, name string, args ...string) {
	b.Run(name, func(b *testing.B) {
		command := append([]string{binary}, args...)
		// A child's own count starts at its parent's, so a small parent is put between.
		meter, noMeter := exec.LookPath("time")
		peak := filepath.Join(b.TempDir(), "peak")
		if noMeter == nil && runtime.GOOS == "linux" {
			command = append([]string{meter, "-q", "-f", "%M", "-o", peak}, command...)
		}
		for b.Loop() {
			cmd := exec.CommandContext(b.Context(), command[0], command[1:]...)
			cmd.Env = sealed()
			if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != 1 {
				b.Fatal(err)
			}
		}
		written, _ := os.ReadFile(peak)
		if kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(written)), 64); err == nil {
			b.ReportMetric(kilobytes/1024, "MB")
		}
	})
}

func BenchmarkCall(b *testing.B) {
	endpoint, _ := mill(b, "")
	timeCommand(b, "loopback", "call", endpoint, "grind", "grain=rye")
}

// Each entry has one safe fix.
func BenchmarkFix(b *testing.B) {
	for _, n := range []int{100, 10_000, 100_000} {
		entries := make([]JSON, n)
		for i := range entries {
			entries[i] = Inline(fmt.Sprint("tree-", i), "application/json", JSON{"row": i}).Set("tags", "pear, fig")
		}
		file := filepath.Join(Files(b, "list.json", Catalog(entries...).String()), "list.json")
		timeCommand(b, fmt.Sprint(n), "fix", "--diff", "--offline", file)
	}
}

func BenchmarkFirstFrame(b *testing.B) {
	for b.Loop() {
		term := launch(b, 140, 40, nil, "demo")
		term.await("q quit")
		b.StopTimer()
		term.send("q")
		term.exitStatus()
		b.StartTimer()
	}
}

// From the key's byte to the first of its frame.
func BenchmarkKeyInATerminal(b *testing.B) {
	term := launch(b, 140, 40, nil, "demo")
	term.await("done in")
	for b.Loop() {
		before := len(term.output())
		term.send("?")
		for len(term.output()) == before {
			runtime.Gosched()
		}
		b.StopTimer()
		time.Sleep(20 * time.Millisecond)
		b.StartTimer()
	}
}

// Each entry has an inline card and one finding.
func BenchmarkReport(b *testing.B) {
	for _, n := range []int{100, 10_000, 100_000} {
		var entries []string
		for i := range n {
			entries = append(entries,
				fmt.Sprintf(`{"identifier":"urn:ai:orchard.example:%d","displayName":"Tree `+
					`%[1]d","type":%q,"representativeQueries":["a","b"],"data":{"name":"tree %[1]d"}}`, i,
					doc.TypeServerCard))
		}
		file := filepath.Join(Files(b, "list.json",
			strings.Replace(Catalog().String(), "[]", "["+strings.Join(entries, ",")+"]", 1)), "list.json")
		for _, format := range report.Formats {
			timeCommand(b, fmt.Sprint(format, "/", n), "check", "--format", format, file)
		}
		recording, known := file+".har", file+".known"
		for _, args := range [][]string{
			{"show", "show", file}, {"search", "search", file, "tree 7"},
			{"record", "check", file, "--record", recording}, {"replay", "check", recording},
			{"diff", "diff", recording, file}, {
				"update-baseline", "check", file, "--baseline", known, "--update-baseline",
			}, {"baseline", "check", file, "--baseline", known},
		} {
			timeCommand(b, fmt.Sprint(args[0], "/", n), args[1:]...)
		}
	}
}

func BenchmarkLinkedCards(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		url, _ := loopbackSite(b, n)
		timeCommand(b, fmt.Sprint("check/", n), "check", url)
		timeCommand(b, fmt.Sprint("show/", n), "show", url)
	}
}

func BenchmarkFeature(b *testing.B) {
	for _, n := range []int{10, 1000} {
		url, _ := loopbackSite(b, n)
		var files []string
		for i := range n {
			files = append(files, fmt.Sprint("cards/", i, ".json"),
				AgentCard().Set("name", fmt.Sprint("agent ", i)).String())
		}
		timeCommand(b, fmt.Sprint("check/", n), "check", url)
		timeCommand(b, fmt.Sprint("probe/", n), "check", "--probe", url)
		timeCommand(b, fmt.Sprint("search/", n), "search", url, "tree-7")
		timeCommand(b, fmt.Sprint("new-catalog/", n), "new", "catalog", "--origin", Home, Files(b, files...))
		timeCommand(b, fmt.Sprint("new-card/", n), "new", "card", "--dialect", "community", "--description", "Fruit.",
			"--endpoint", url+"/mcp/1")
		_, call := connectMCP(b, "--allow-private")
		for _, c := range []struct {
			tool      string
			arguments JSON
		}{
			{"discover", JSON{"target": url}}, {"search", JSON{"target": url, "query": "tree-7"}},
			{"validate_card", JSON{"json": CommunityCard(strings.Fields(strings.Repeat("pick ", n))...).String()}},
		} {
			b.Run(fmt.Sprint("mcp-", c.tool, "/", n), func(b *testing.B) {
				for b.Loop() {
					if got := call(c.tool, c.arguments); strings.HasPrefix(got, "error") {
						b.Fatal(got)
					}
				}
			})
		}
	}
}
