package browse

import (
	"fmt"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// shortestLabel is the least room in which it is worth saying, beside a line, what is wrong with it.
const shortestLabel = 12

// sourceSpot is the part of a document that concerns a row.
type sourceSpot struct {
	in       *model.Document
	at       jsondoc.Position // what to show first
	from, to int              // the entry's text, if it is one
}

// spots returns where the row's source is: first what concerns it most, then the other of its entry and its document.
func (d *detailPane) spots() (spots []sourceSpot) {
	n := d.node()
	if n == nil {
		return nil
	}
	if skill := n.LinkedBy(d.tree.cursor.index); d.tree.cursor.isItem && skill != nil && len(skill.Text) > 0 {
		return []sourceSpot{{in: skill}, {in: n.Holder()}}
	}
	if own := n.Document; own != nil && own.Failure == nil && len(own.Text) > 0 && n.State == model.OK {
		spots = append(spots, sourceSpot{in: own})
	}
	if e := n.Entry; e != nil {
		spots = append(spots, sourceSpot{n.ListedIn, e.At.Position, e.At.Offset, e.End()})
	}
	f := d.finding()
	if f == nil || f.In == nil || len(f.In.Text) == 0 || f.Severity == rules.Note && f != d.shown {
		return spots
	}
	for i, spot := range spots {
		if spot.in.URL == f.In.URL {
			spots[i].at = f.At.Position
			spots[0], spots[i] = spots[i], spots[0]
			return spots
		}
	}
	return append([]sourceSpot{{in: f.In, at: f.At.Position}}, spots...)
}

// showsDocument reports whether Source is open, and on a whole document, not on one tool's JSON.
func (d *detailPane) showsDocument() bool { return d.tab == sourceTab && d.definition() == nil }

func (d *detailPane) toggleWrap() {
	d.wraps = !d.wraps
	d.pan = 0
}

func (d *detailPane) canSwapSource() bool { return d.tab == sourceTab && len(d.spots()) > 1 }

func (d *detailPane) swapSource() {
	if d.canSwapSource() {
		d.swapped = !d.swapped
		d.pan = 0
	}
}

func (d *detailPane) spot() (spot sourceSpot) {
	if spots := d.spots(); len(spots) > 1 && d.swapped {
		return spots[1]
	} else if len(spots) > 0 {
		return spots[0]
	}
	return spot
}

// openSource cuts the row's document into lines, if it is another than before, and scrolls to the spot.
func (d *detailPane) openSource() {
	spot, height := d.spot(), d.panes().Detail.Inner().Height
	before := d.openedAt
	d.openedAt = spot
	if spot.in == nil || len(spot.in.Text) == 0 {
		d.openedAt = sourceSpot{}
		return
	}
	if d.source == nil || &d.source.text[0] != &spot.in.Text[0] {
		d.source = newSource(spot.in)
	}
	d.source.mark(d.Report(), spot.in)
	if before.in == nil || before.in.URL != spot.in.URL || before.at != spot.at {
		// The whole entry if it fits, and else the spot itself.
		line := d.source.lineAt(spot.at.Offset)
		d.scroll = max(0, line-height/3)
		if top := d.source.lineAt(spot.from); spot.to > 0 && line-top < height-1 {
			d.scroll = max(0, top-1)
		}
	}
}

func (d *detailPane) sourcePage(at screen.Rect) screen.Page {
	s, spot, pan := d.source, d.openedAt, d.pan
	if spot.in == nil {
		return screen.PageOf(paint.Faint.Wrap("There is no text to show.", at.Width))
	}
	digits := len(fmt.Sprint(len(s.lines)))
	return screen.Page{Length: len(s.lines), Line: func(i int) paint.Line {
		sign := paint.Space(1)
		number, bar := paint.Faint, " "
		if l := s.lines[i]; int(l.end) > spot.from && int(l.start) < spot.to {
			number, bar = paint.Accent, "▏"
		}
		code := s.colour(i, pan+at.Width).Skip(pan)
		f := s.worstOn(i)
		if f != nil {
			sign = paint.Sign(f.Severity, f.External)
		}
		line := paint.Join(paint.Line{sign, number.Of(fmt.Sprintf("%*d%s", digits+1, i+1, bar))}, code)
		if f != nil && (f.Severity > rules.Note || f == d.shown) && at.Width-line.Width() >= shortestLabel {
			return append(line, paint.RoleOf(f.Severity, f.External).Of(" ← "+f.Label))
		}
		return line
	}}
}
