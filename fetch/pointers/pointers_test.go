package pointers

import (
	"fmt"
	"strings"
	"testing"
)

func show(found []Pointer) (shown string) {
	for _, p := range found {
		shown += fmt.Sprintf("[%s %s %d:%d]", p.URL, p.Rel, p.At.Line, p.At.Column)
	}
	return shown
}

var headers = map[string]string{
	`</c>; rel=ard`: "[/c ard 0:0]",
	`</a;b,c>; title="rel=ard, <x>; \"rel=ard"; rel="next"`: "",
	`</a>; rel=next, </c> ; REL = "ARD ai-catalog"`:         "[/c ai-catalog 0:0][/c ard 0:0]",
	`</c>; rel=ard; anchor="https://other.example/", </d>; anchor="/"; rel=ard, </e>; ` +
		`anchor="#top"; rel=ard`: "[/d ard 0:0][/e ard 0:0]",
	`</c>; rel=next; rel=ard`: "",
	`</c>; rel="not-ard`:      "",
}

func TestLinkHeader(t *testing.T) {
	for header, want := range headers {
		if got := show(InHeader("https://orchard.example/docs", []string{header})); got != want {
			t.Errorf("%s: got %s, want %s", header, got, want)
		}
	}
}

const page = "<!-- <link rel=ard href=/old> -->\n<script>'<link rel=ard href=/js>'</script>\n" +
	"  <LINK href='/c?a&amp;b' rel='x ARD'/><script type='Application/LD+JSON'>{}</script>"

func TestPage(t *testing.T) {
	found := InPage([]byte(page))
	if got := show(found.Links) + page[found.Scripts[0][0]:found.Scripts[0][1]]; got != "[/c?a&b ard 3:3]{}" ||
		len(found.Scripts) != 1 {
		t.Errorf("got %s and %d scripts", got, len(found.Scripts))
	}
}

const robots = "# Agentmap: /old\r\nSitemap: /s\r\n AgentMap : /c # new\r\nAgentmap:\r\n"

func TestRobots(t *testing.T) {
	for _, end := range []string{"\r\n", "\n", "\r"} {
		if got := show(InRobots([]byte(strings.ReplaceAll(robots, "\r\n", end)))); got != "[/c  3:13]" {
			t.Errorf("with %q, got %s", end, got)
		}
	}
}

func FuzzPointers(f *testing.F) {
	f.Add(page)
	f.Add(robots)
	for header := range headers {
		f.Add(header)
	}
	f.Fuzz(func(t *testing.T, text string) {
		InHeader("https://orchard.example/docs", []string{text})
		found := InPage([]byte(text))
		for _, p := range append(found.Links, InRobots([]byte(text))...) {
			if p.At.Offset >= len(text) {
				t.Errorf("%v lies outside the text", p)
			}
		}
		for _, script := range found.Scripts {
			if script[0] > script[1] || script[1] > len(text) {
				t.Errorf("the script at %v lies outside the text", script)
			}
		}
	})
}
