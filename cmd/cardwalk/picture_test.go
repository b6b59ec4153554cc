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
	term := launch(t, 132, 24, nil, "demo")
	term.await("done in")
	term.press("jlj", "Parameters")
	term.mu.Lock()
	defer term.mu.Unlock()
	var svg strings.Builder
	width, height := term.emulator.Width(), term.emulator.Height()
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %.0f %d" font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="14">`+"\n"+
		`<rect width="100%%" height="100%%" rx="8" fill="#14161b"/>`+"\n", float64(width)*cellWidth+2*margin, height*cellHeight+2*margin)
	for y := range height {
		for x := 0; x < width; {
			x = drawRun(&svg, func(x int) *uv.Cell { return term.emulator.CellAt(x, y) }, x, y, width)
		}
	}
	Golden(t, "../../docs/screen.svg", svg.String()+"</svg>\n")
}

var plainWord = regexp.MustCompile(`^[!-~]+$`)

// drawRun draws one word or sign at its own column, so that no font's widths can shift the grid.
func drawRun(svg *strings.Builder, cell func(int) *uv.Cell, from, y, width int) (to int) {
	first := cell(from)
	run := first.Content
	for to = from + max(1, first.Width); to < width && plainWord.MatchString(run+cell(to).Content) && cell(to).Style.Equal(&first.Style); to++ {
		run += cell(to).Content
	}
	left, top, span, fill, weight := margin+float64(from)*cellWidth, margin+y*cellHeight, float64(to-from)*cellWidth, "#d8d8d8", ""
	if first.Style.Fg != nil {
		c, _ := color.RGBAModel.Convert(first.Style.Fg).(color.RGBA)
		fill = fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
	}
	if first.Style.Attrs&uv.AttrReverse != 0 {
		fmt.Fprintf(svg, `<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`, left, top, span+0.5, cellHeight, fill)
		fill = "#14161b"
	}
	if first.Style.Attrs&uv.AttrBold != 0 {
		weight = ` font-weight="bold"`
	}
	if strings.TrimSpace(run) != "" {
		fmt.Fprintf(svg, `<text x="%.1f" y="%d" fill="%s"%s>%s</text>`+"\n", left, top+13, fill, weight, html.EscapeString(run))
	}
	return to
}
