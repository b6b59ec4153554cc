package sheet

import (
	"bytes"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// PatchRole returns how a line of a unified diff looks.
func PatchRole(line string) paint.Role {
	switch {
	case strings.HasPrefix(line, "+++") || strings.HasPrefix(line, "---"):
		return paint.Strong
	case strings.HasPrefix(line, "+"):
		return paint.Good
	case strings.HasPrefix(line, "-"):
		return paint.Error
	case strings.HasPrefix(line, "@@"):
		return paint.Accent
	}
	return paint.Plain
}

// smallDiff shows what a finding's fix does, with little around it.
func smallDiff(f *model.Finding, width int) (lines []paint.Line) {
	changes := f.Changes()
	if changes == nil {
		return nil
	}
	const around, most = 30, 4
	c := changes[0]
	written := c.In.Patcher.Text()
	for _, span := range c.Spans[:min(len(c.Spans), 2)] {
		before := written[max(0, span.Start-around):span.Start]
		after := written[span.End:min(len(written), span.End+around)]
		before = bytes.TrimLeft(before[bytes.LastIndexAny(before, "\r\n")+1:], " \t")
		if end := bytes.IndexAny(after, "\r\n"); end >= 0 {
			after = after[:end]
		}
		side := func(role paint.Role, sign, words string) {
			rows := strings.Split(strings.ToValidUTF8(string(before)+text.Clip(words, 1000)+string(after), ""), "\n")
			for _, row := range rows[:min(len(rows), most)] {
				row = strings.TrimSpace(row)
				if row != "" {
					lines = append(lines, role.Hang(role.Line("  "+sign), row, width)...)
				}
			}
			if len(rows) > most {
				lines = append(lines, role.Line("  "+sign+"…"))
			}
		}
		if span.Start < span.End || span.Text != "" {
			side(paint.Error, "- ", string(written[span.Start:min(span.End, span.Start+1000)]))
			side(paint.Good, "+ ", span.Text)
		}
	}
	return lines
}
