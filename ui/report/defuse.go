package report

import (
	"strings"

	"github.com/cardwalk/cardwalk/ui/paint"
)

// startsCommand reports whether a CI runner would take a line for a command.
func startsCommand(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "::") }

// defused returns a line with its tabs, and with nothing that a terminal or a CI runner would act on inside it.
func defused(line string) string {
	cells := strings.Split(line, "\t")
	for i := range cells {
		cells[i] = paint.Defuse(cells[i])
	}
	return strings.Join(cells, "\t")
}

// printable trims lines, and keeps a site's text from starting one with what CI runners take for a command.
func printable(lines []paint.Line) []paint.Line {
	for i, line := range lines {
		if startsCommand(line.String()) {
			line = paint.Join(paint.Faint.Line("│"), line)
		}
		lines[i] = line.Trimmed()
	}
	return lines
}
