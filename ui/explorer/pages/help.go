package pages

import (
	"github.com/cardwalk/cardwalk/ui/explorer/screen"
	"github.com/cardwalk/cardwalk/ui/paint"
)

// Help returns the screen that lists all keys.
func Help(f screen.Frame, all []screen.Binding) screen.Screen {
	return newOverlay(f, "Keys", func(_ screen.Opened, width int) []paint.Line { return helpLines(all, width) })
}

func helpLines(keys []screen.Binding, width int) (lines []paint.Line) {
	for i, b := range keys {
		if i == 0 || b.Group != keys[i-1].Group {
			lines = append(lines, nil, paint.Heading.Line(b.Group))
		}
		lines = append(lines, paint.Hang(paint.Accent.Line("  "+b.Help().Key).Fit(17), paint.Plain.Wrap(b.Help().Desc, width-17))...)
	}
	lines = append(lines, nil, paint.Heading.Line("Signs"))
	return append(lines[1:], paint.Hang(paint.Line{paint.Space(2)}, paint.Plain.Wrap(Signs, width-2))...)
}

// Signs explains the marks of the rows.
const Signs = "✓ sound   ✗ error   ▲ warning   · note   ? kept out   ↺ cycle   – not asked"
