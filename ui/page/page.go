// Package page writes reports as one HTML file that loads nothing else.
package page

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/cardwalk/cardwalk/model"
)

var (
	//go:embed page.css
	style string
	//go:embed filter.js
	script string
)

// inline returns code as a browser reads it, with every line ending alike,
// and the hash by which the policy allows that.
func inline(code string) (read, source string) {
	read = strings.ReplaceAll(code, "\r", "")
	sum := sha256.Sum256([]byte(read))
	return read, "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// Writer writes the reports of one run, which must have kept their documents' texts.
// It writes a row at a time, so that a large page is never held whole.
type Writer struct {
	out   *bufio.Writer // which keeps its first error
	sites int
}

// New returns a writer.
func New(out io.Writer) *Writer { return &Writer{out: bufio.NewWriter(out)} }

// markup writes what is our own.
func (w *Writer) markup(parts ...string) {
	for _, part := range parts {
		_, _ = w.out.WriteString(part)
	}
}

func (w *Writer) put(nodes ...node) {
	for _, n := range nodes {
		if n != nil {
			_ = html.Render(w.out, n)
		}
	}
}

func (w *Writer) begin(title string) {
	w.sites++
	if w.sites > 1 {
		return
	}
	css, cssSource := inline(style)
	_, jsSource := inline(script)
	w.markup(`<!doctype html><html lang="en"><head><meta charset="utf-8">`,
		`<meta http-equiv="Content-Security-Policy" content="`,
		`default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; `,
		`style-src `, cssSource, `; script-src `, jsSource, `">`,
		`<meta name="viewport" content="width=device-width, initial-scale=1">`,
		`<meta name="referrer" content="no-referrer">`,
		`<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">`)
	w.put(el("title", words(title+" · cardwalk")))
	w.markup("<style>", css, "</style></head><body>")
}

// Write adds a site.
func (w *Writer) Write(r *model.Report) error {
	const rowsInAList = 100 // browsers are slow to hide the rows of a long one
	w.begin(strings.TrimSpace(r.Target))
	l := newLister(w.sites)
	section := func(id, title string) { w.markup(`<section id="`, l.prefix, "-", id, `"><h2>`, title, "</h2>") }
	w.markup("<article>")
	w.put(header(r, l.prefix))
	section("offers", "What it offers")
	w.markup(`<search hidden><input type="search" aria-label="Filter" `,
		`placeholder="Filter by name, tool, tag or fault"><output></output></search>`)
	for nodes := range slices.Chunk(r.Nodes, rowsInAList) {
		w.put(each("ul.tree", nodes, l.row))
	}
	w.markup("</section>")
	section("found", "How it was found")
	w.put(attempts(r, true), el("details", some("summary.quiet", "What else was tried"), attempts(r, false)))
	w.markup("</section>")
	section("verdicts", "Verdicts")
	w.put(each("ul.plain", r.Verdicts, verdict))
	w.markup("</section>")
	section("findings", "Findings")
	for _, g := range r.Groups {
		first := min(len(g.Findings), model.Examples)
		w.put(groupTitle(g), some("p.quiet", g.Rule.Why), each("ul.plain", g.Findings[:first], l.finding))
		if first == len(g.Findings) {
			continue
		}
		w.markup(`<details><summary class="quiet">`, strconv.Itoa(len(g.Findings)-first), " more</summary>")
		for rest := range slices.Chunk(g.Findings[first:], rowsInAList) {
			w.put(each("ul.plain", rest, l.finding))
		}
		w.markup("</details>")
	}
	w.put(leftOut(r))
	w.markup("</section></article>")
	return w.out.Flush()
}

// WriteSpot adds one resource or tool.
func (w *Writer) WriteSpot(r *model.Report, spot model.Spot) error {
	l := newLister(1)
	t := l.At(spot)
	w.begin(t.Name + " at " + strings.TrimSpace(r.Target))
	kind := strings.TrimSuffix(t.Kind+" of "+t.Of, " of ")
	w.put(el("article", el("header", some("p.quiet", kind), some("h1", t.Name), some("p.lead", t.Description)),
		l.body(spot, t)))
	return w.out.Flush()
}

// Close ends the page.
func (w *Writer) Close() error {
	js, _ := inline(script)
	w.markup("<footer>Written by cardwalk. All names and descriptions are their publishers’ own words.</footer>",
		"<script>", js, "</script></body></html>\n")
	return w.out.Flush()
}
