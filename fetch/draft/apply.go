package draft

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/trust"
)

// round is the fixes that are made to one file at once.
type round struct {
	spans   []jsondoc.Span
	made    map[jsondoc.Span]bool
	taken   []bool // by twice the offset for a byte's edge, and one more for the byte
	unmarks bool   // it is to lose its byte-order mark
}

// fits reports whether spans leave those of earlier fixes alone.
// A fix that has been made already fits, and adds nothing.
func (r *round) fits(spans []jsondoc.Span) bool {
	return !slices.ContainsFunc(spans, func(s jsondoc.Span) bool {
		return !r.made[s] && slices.Contains(r.cells(s), true)
	})
}

// cells returns what a span takes up: its bytes and the edges between them, or for an addition the edge that it needs.
func (r *round) cells(s jsondoc.Span) []bool {
	if s.Start == s.End {
		return r.taken[2*s.Start : 2*s.Start+1]
	}
	return r.taken[2*s.Start+1 : 2*s.End]
}

// Apply makes the fixes of some of a report's findings, and returns those that it has made.
// One that overlaps another waits.
func (s *Set) Apply(report *model.Report, findings []*model.Finding) (made []*model.Finding) {
	rounds := map[*File]*round{}
	leaders := s.leaders(report)
	var copies []*model.Finding
	for _, f := range findings {
		if f.Fix != nil && f.Fix.CopyTo != "" {
			copies = append(copies, f)
			continue
		}
		changes := slices.DeleteFunc(f.Changes(), func(c model.Change) bool {
			return !s.Takes(c.In) || s.open(c.In) == nil
		})
		files := make([]*File, len(changes))
		fits := len(changes) > 0
		for i, c := range changes {
			file := s.open(c.In)
			file = cmp.Or(leaders[file], file)
			if rounds[file] == nil {
				rounds[file] = &round{made: map[jsondoc.Span]bool{}, taken: make([]bool, 2*len(c.In.Patcher.Text())+1)}
			}
			files[i] = file
			fits = fits && rounds[file].fits(c.Spans)
		}
		if !fits {
			continue
		}
		for i, c := range changes {
			rounds[files[i]].add(c.Spans, f.Rule == rules.ByteOrderMark)
		}
		made = append(made, f)
	}
	for file, r := range rounds {
		file.patch(r)
	}
	for twin, leader := range leaders {
		twin.After, twin.sum, twin.kept = leader.After, leader.sum, nil
		if bytes.Equal(twin.Before, leader.Before) {
			twin.kept = leader.kept
		}
	}
	if made == nil { // a copy is made of a file that is finished
		for _, f := range copies {
			if s.copy(f) {
				made = append(made, f)
			}
		}
	}
	return made
}

func (r *round) add(spans []jsondoc.Span, unmarks bool) {
	r.unmarks = r.unmarks || unmarks
	for _, span := range spans {
		if r.made[span] {
			continue
		}
		r.spans = append(r.spans, span)
		r.made[span] = true
		if span.Start < span.End {
			cells := r.cells(span)
			for i := range cells {
				cells[i] = true
			}
		}
	}
}

// leaders returns, for each root catalog that has the very bytes of an earlier one, that one. They stay equal.
func (s *Set) leaders(report *model.Report) map[*File]*File {
	leaders := map[*File]*File{}
	for _, root := range report.Roots {
		for _, twin := range root.Twins() {
			if !s.Takes(twin) || !s.Takes(root.Document) ||
				twin.Sums.Of(trust.SHA256) != root.Document.Sums.Of(trust.SHA256) {
				continue
			}
			leader, follower := s.open(root.Document), s.open(twin)
			if leader != nil && follower != nil && leader != follower {
				leaders[follower] = leader
			}
		}
	}
	return leaders
}

func (f *File) patch(r *round) {
	text, marked := jsondoc.Decode(f.After)
	jsondoc.SortSpans(r.spans)
	for i := 1; i < len(r.spans); i++ {
		if r.spans[i-1].Overlaps(r.spans[i]) { // an addition inside what a later fix replaces
			r.spans = slices.Delete(r.spans, i, i+1)
			i--
		}
	}
	switch inUTF8 := bytes.HasPrefix(f.After, []byte(byteOrderMark)); {
	case marked && r.unmarks && inUTF8:
		f.replace([]jsondoc.Span{{End: len(byteOrderMark)}})
	case marked && r.unmarks:
		f.replace([]jsondoc.Span{{End: len(f.After), Text: string(text)}})
	case marked && inUTF8:
		for i := range r.spans {
			r.spans[i].Start += len(byteOrderMark)
			r.spans[i].End += len(byteOrderMark)
		}
	case marked:
		f.Problem = errors.New("it is not UTF-8")
		return
	}
	f.replace(r.spans)
}

func (s *Set) copy(f *model.Finding) bool {
	from := s.open(f.In)
	if from == nil || s.byKey[key(f.Fix.CopyTo, true)] != nil {
		return false
	}
	file := s.keep(&File{Name: f.Fix.CopyTo, Local: !s.Recorded, After: from.After, sum: from.sum})
	url := f.In.URL[:strings.LastIndexByte(f.In.URL, '/')+1] + filepath.Base(file.Name)
	s.served[url] = served{file, &model.Response{URL: url, Path: file.Name, Exchange: f.In.Exchange}}
	return true
}

// KeepUnreadable leaves as they were the files that are no JSON for all that was done to them,
// and reports whether there are any.
func (s *Set) KeepUnreadable(report *model.Report) (found bool) {
	for _, n := range report.Nodes {
		d := n.Document
		if d != nil && s.Holds(d.URL) && d.OK() && d.Content.Format == doc.JSON && d.Content.Syntax() != nil {
			s.served[d.URL].file.Problem = errors.New("it would still be no valid JSON")
			found = true
		}
	}
	return found
}
