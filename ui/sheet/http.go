package sheet

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

const bodyStartBytes = 600

// HTTP shows the requests for a node's document, and their answers.
func HTTP(n *model.Node, width int) []paint.Line {
	s := &sheet{width: width}
	switch {
	case n.State == model.Pending:
		s.paragraph(paint.Faint, "Waiting for "+n.URL+": "+n.Why+".")
	case n.Document == nil && n.Content != nil:
		s.paragraph(paint.Faint, "No request was made: the document is inline, in the catalog.")
	case n.Document == nil:
		s.paragraph(paint.Faint, "No request was made: "+n.Why+".")
	}
	s.document(n.Document)
	// A body that is what it should be is under Source.
	if d := n.Document; d != nil && len(d.Text) > 0 &&
		(!d.OK() || n.Problem() != nil && (n.Kind != n.Declared() || d.Content.Syntax() != nil)) {
		s.bodyStart(d.Text)
	}
	return s.lines
}

// Exchange shows a request with its answer, and the start of the body.
func Exchange(d *model.Document, width int) []paint.Line {
	s := &sheet{width: width}
	s.document(d)
	if d != nil && len(d.Text) > 0 {
		s.bodyStart(d.Text)
	}
	return s.lines
}

func (s *sheet) document(d *model.Document) {
	for _, r := range d.Responses() {
		s.section()
		s.exchange(http.MethodGet, r)
	}
}

func (s *sheet) bodyStart(body []byte) {
	s.section()
	s.paragraph(paint.Heading, "Start of the body")
	s.paragraph(paint.Plain, text.Clip(string(body[:min(len(body), 2*bodyStartBytes)]), bodyStartBytes))
}

// Status says how a request ended.
func Status(r *model.Response) (paint.Role, string) {
	words := strings.TrimSpace(fmt.Sprint(r.Status, " ", http.StatusText(r.Status)))
	switch {
	case r.Failure != nil:
		return paint.Error, r.Failure.Detail
	case r.OK():
		return paint.Good, words
	case r.Redirects():
		return paint.Accent, words + " → " + r.Location()
	}
	return paint.Error, words
}

func (s *sheet) exchange(method string, r *model.Response) {
	role, status := Status(r)
	if r.Path != "" {
		s.paragraph(paint.Strong, "Read "+r.Path)
		s.paragraph(role, status)
		s.paragraph(paint.Faint, text.Size(r.Size)+". A file has no headers, so none are judged.")
		return
	}
	s.paragraph(paint.Strong, method+" "+r.URL)
	s.paragraph(role, status)
	x := r.Exchange
	if x == nil {
		return
	}
	var facts []string
	if r.Status != 0 {
		facts = append(facts, x.Protocol, text.Size(r.Size))
	}
	if r.Cut {
		facts = append(facts, "only its start was kept")
	}
	if x.Tries > 1 {
		facts = append(facts, text.Count(x.Tries, "try"))
	}
	s.paragraph(paint.Faint, strings.Join(append(facts, text.Duration(x.Ended.Sub(x.Started))), ", "))
	if !x.FirstByte.IsZero() {
		ms := func(from, to time.Time) int64 { return to.Sub(from).Milliseconds() }
		s.paragraph(paint.Faint, fmt.Sprintf("queue %d, connect %d, wait %d, read %d ms", ms(x.Queued, x.Started),
			ms(x.Started, x.Connected), ms(x.Connected, x.FirstByte), ms(x.FirstByte, x.Ended)))
	}
	s.section()
	s.headers("< ", x.Received)
	if x.Tries > 0 {
		s.headers("> ", x.Sent)
	}
}

func (s *sheet) headers(direction string, header http.Header) {
	names := slices.Sorted(maps.Keys(header))
	for _, name := range names[:min(len(names), maxListed)] {
		head := paint.Line{paint.Faint.Of(direction), paint.Accent.Of(name + ": ")}.Cut(s.width * 2 / 3)
		s.add(paint.Plain.Hang(head, text.Clip(strings.Join(header[name], ", "), 400), s.width)...)
	}
	s.more(len(names))
}
