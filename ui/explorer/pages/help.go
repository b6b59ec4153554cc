package pages

import (
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Help returns the screen that lists all keys, those of the screen below it first.
func Help(f screen.Frame, all []screen.Binding) screen.Screen {
	return newOverlay(f, "Keys", func(below screen.Opened, width int) []paint.Line {
		return helpLines(ownFirst(all, below.Keys), width)
	})
}

func ownFirst(all, own []screen.Binding) []screen.Binding {
	place := func(b screen.Binding) int {
		i := slices.IndexFunc(own, func(other screen.Binding) bool { return other.Group == b.Group })
		switch {
		case strings.HasPrefix(b.Group, "In ") && i >= 0:
			return -1
		case strings.HasPrefix(b.Group, "In "): // another screen's
			return len(own) + 1
		case i >= 0:
			return i
		}
		return len(own)
	}
	return slices.SortedStableFunc(slices.Values(all), func(a, b screen.Binding) int { return place(a) - place(b) })
}

// helpLines puts each group into the column that is shortest so far, so that the first ones are on top.
func helpLines(keys []screen.Binding, width int) (lines []paint.Line) {
	const narrowest, keyWidth, gap = 36, 14, 2
	columns := make([][]paint.Line, max(1, min(3, (width+gap)/(narrowest+gap))))
	each, shortest := (width+gap)/len(columns), 0
	for i, b := range keys {
		if i == 0 || b.Group != keys[i-1].Group {
			for c := range columns {
				if len(columns[c]) < len(columns[shortest]) {
					shortest = c
				}
			}
			columns[shortest] = append(columns[shortest], nil, paint.Heading.Line(b.Group))
		}
		key := paint.Accent.Line(b.Help().Key).Fit(keyWidth)
		columns[shortest] = append(columns[shortest], paint.Plain.Hang(key, b.Help().Desc, each-gap)...)
	}
	for c, column := range columns {
		for i, line := range column[min(1, len(column)):] {
			if i == len(lines) {
				lines = append(lines, nil)
			}
			lines[i] = paint.Join(lines[i].Fit(c*each), line)
		}
	}
	return slices.Concat(lines, []paint.Line{nil, paint.Heading.Line("Signs")}, paint.Plain.Wrap(Signs, width))
}

// Signs explains the marks of the rows.
const Signs = "✓ sound   ✗ error   ▲ warning   · note   ? kept out   ↺ cycle   – not asked   ! destructive"
