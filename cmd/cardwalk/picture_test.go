package main

import (
	"fmt"
	"html"
	"image/color"
	"regexp"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
)

const cellWidth, cellHeight, margin = 8.4, 17, 12

// TestPicture draws the README's picture from the running demo, when given -update.
func TestPicture(t *testing.T) {
	if !*Updating {
		t.Skip("it shows timings, so it is only drawn with -update")
	}
	const width, height, seconds = 120, 24, 3
	scenes := []struct{ keys, words, caption string }{
		{"j", "2 of 17", "What a site offers to agents, and what is broken"},
		{"lj", "Parameters", "Each tool, with its whole contract"},
		{"c", "Nothing has been sent", "c calls it"},
		{"Dover\r", "fits outputSchema", "The answer, held against its schema"},
		{ctrlT + "hhn", "content-mismatch", "n goes to the next fault, and says why"},
		{"F", "Fix 1 finding", "F shows the fix, and in a folder writes it"},
	}
	term := launch(t, width, height, nil, "demo")
	term.await("done in")
	var svg strings.Builder
	fmt.Fprintf(&svg,
		`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %.0f %d" `+
			`font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="14">
<style>g{visibility:hidden;animation:show %ds step-end infinite}g:first-of-type{visibility:visible}`+
			`@keyframes show{0%%{visibility:visible}%.3f%%,to{visibility:hidden}}
@media (prefers-reduced-motion){g{animation:none}}</style>
<rect width="100%%" height="100%%" rx="8" fill="#14161b"/>
`, width*cellWidth+2*margin, (height+2)*cellHeight+2*margin, seconds*len(scenes), 100/float64(len(scenes)))
	for i, scene := range scenes {
		term.press(scene.keys, scene.words)
		term.pose()
		fmt.Fprintf(&svg, `<g style="animation-delay:%ds">`+"\n", i*seconds)
		term.mu.Lock()
		for y := range height {
			for x := 0; x < width; {
				x = drawRun(&svg, func(x int) *uv.Cell { return term.emulator.CellAt(x, y) }, x, y, width)
			}
		}
		term.mu.Unlock()
		fmt.Fprintf(&svg, `<text x="50%%" y="%d" fill="#fff" font-size="18" text-anchor="middle">%s</text></g>`+"\n",
			(height+2)*cellHeight+margin/2, scene.caption)
	}
	Golden(t, "../../docs/screen.svg", svg.String()+"</svg>\n")
}

var plainWord = regexp.MustCompile(`^[!-~]+$`)

// drawRun draws one word or sign at its own column, so that no font's widths can shift the grid.
func drawRun(svg *strings.Builder, cell func(int) *uv.Cell, from, y, width int) (to int) {
	first := cell(from)
	run := first.Content
	for to = from + max(1, first.Width); to < width && plainWord.MatchString(run+cell(to).Content) &&
		cell(to).Style.Equal(&first.Style); to++ {
		run += cell(to).Content
	}
	left := margin + float64(from)*cellWidth
	top := margin + y*cellHeight
	span := float64(to-from) * cellWidth
	fill := "#d8d8d8"
	weight := ""
	if first.Style.Fg != nil {
		c, _ := color.RGBAModel.Convert(first.Style.Fg).(color.RGBA)
		fill = fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
	}
	if first.Style.Attrs&uv.AttrReverse != 0 {
		fmt.Fprintf(svg, `<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`, left, top, span+0.5,
			cellHeight, fill)
		fill = "#14161b"
	}
	if first.Style.Attrs&uv.AttrBold != 0 {
		weight = ` font-weight="bold"`
	}
	if strings.TrimSpace(run) != "" {
		fmt.Fprintf(svg, `<text x="%.1f" y="%d" fill="%s"%s>%s</text>`+"\n", left, top+13, fill, weight,
			html.EscapeString(run))
	}
	return to
}
