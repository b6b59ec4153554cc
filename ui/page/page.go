// Package page writes reports as one HTML file that loads nothing else.
package page

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
	//go:embed filter.js
	script string
)

// templates is parsed only when a page is wanted. Every text of a site's goes through one or lines, and every link through link.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"one": text.Clean, "lines": text.CleanLines, "where": paint.Where,
		"link": func(url string) bool {
			return address.IsWeb(url) && !strings.ContainsAny(url, " {") && url == text.Clean(url)
		},
	}).Parse(strings.NewReplacer("\r", "", "\n", "", "\t", "").Replace(markup)))
})

// frame is what stands around the reports.
type frame struct {
	Title, Policy string
	Style         template.CSS
	Script        template.JS
}

func frameOf(title string) frame {
	hash := func(code string) string {
		sum := sha256.Sum256([]byte(code))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	// A browser hashes what it has read, in which every line ends alike.
	css, js := strings.ReplaceAll(style, "\r", ""), strings.ReplaceAll(script, "\r", "")
	policy := "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; style-src " + hash(css) + "; script-src " + hash(js)
	return frame{title, policy, template.CSS(css), template.JS(js)} //nolint:gosec // both are our own
}

// Writer writes the reports of one run, which must have kept their documents' texts.
type Writer struct {
	out   *bufio.Writer
	sites int
}

// New returns a writer.
func New(out io.Writer) *Writer { return &Writer{out: bufio.NewWriter(out)} }

func (w *Writer) begin(title string) error {
	if w.sites++; w.sites > 1 {
		return nil
	}
	return templates().ExecuteTemplate(w.out, "head", frameOf(title))
}

// Write adds a site.
func (w *Writer) Write(r *model.Report) error {
	if err := w.begin(strings.TrimSpace(r.Target)); err != nil {
		return err
	}
	return templates().ExecuteTemplate(w.out, "site", siteOf(r, w.sites))
}

// WriteSpot adds one resource or tool.
func (w *Writer) WriteSpot(r *model.Report, spot model.Spot) error {
	one := newLister(1).at(spot)
	if err := w.begin(one.Name + " at " + strings.TrimSpace(r.Target)); err != nil {
		return err
	}
	return templates().ExecuteTemplate(w.out, "alone", one)
}

// Close ends the page.
func (w *Writer) Close() error {
	return errors.Join(templates().ExecuteTemplate(w.out, "foot", frameOf("")), w.out.Flush())
}
