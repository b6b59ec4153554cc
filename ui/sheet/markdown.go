package sheet

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	source "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/cardwalk/cardwalk/ui/paint"
)

// The parser's work grows with the square of a paragraph's signs, with a line's nesting,
// and with a table's columns times its rows.
const (
	maxSignPairs = 25_000_000
	maxNesting   = 80     // bytes of marks that open a line
	maxLinks     = 20_000 // each may repeat a long address
	maxCells     = 50_000
)

func parsesQuickly(written string) bool {
	pairs, cells := 0, 0
	for paragraph := range strings.SplitSeq(written, "\n\n") {
		signs, columns, rows := strings.Count(paragraph, "["), 0, 0
		for _, sign := range []string{"*", "_", "<", "`"} {
			signs += strings.Count(paragraph, sign) / 4
		}
		for line := range strings.Lines(paragraph) {
			marks := line[:len(line)-len(strings.TrimLeft(line, ">-*+.)0123456789 \t"))]
			if len(marks) > maxNesting && strings.ContainsAny(strings.TrimSpace(marks[maxNesting/2:]), "> \t") {
				return false
			}
			columns, rows = max(columns, strings.Count(line, "|")), rows+1
		}
		pairs, cells = pairs+signs*signs, cells+columns*rows
	}
	return pairs <= maxSignPairs && cells <= maxCells && strings.Count(written, "[") <= maxLinks
}

var parser = sync.OnceValue(func() goldmark.Markdown { return goldmark.New(goldmark.WithExtensions(extension.Table)) })

// markdown is the text that a tree's nodes point into.
type markdown []byte

// Markdown lays a text out, wrapped and styled. HTML in it is shown as it is written.
func Markdown(written string, width int) []paint.Line {
	written = strings.ReplaceAll(written, "\r\n", "\n")
	if !parsesQuickly(written) {
		s := &sheet{width: width}
		s.prose(paint.Plain, written)
		return s.lines
	}
	m := markdown(written)
	return m.blocks(parser().Parser().Parse(source.NewReader(m)), width, true)
}

func (m markdown) blocks(parent ast.Node, width int, spaced bool) (lines []paint.Line) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		block := m.block(n, width)
		if spaced && lines != nil && block != nil {
			lines = append(lines, nil)
		}
		lines = append(lines, block...)
	}
	return lines
}

// within lays out a quotation's or an item's blocks behind a head, if there is room for that.
func (m markdown) within(n ast.Node, head paint.Line, width int, spaced bool) []paint.Line {
	if width < 16 {
		return m.blocks(n, width, spaced)
	}
	return paint.Hang(head, m.blocks(n, width-head.Width(), spaced))
}

func (m markdown) block(n ast.Node, width int) (lines []paint.Line) {
	switch n := n.(type) {
	case *ast.Heading:
		if n.Level > 2 {
			return m.inline(n, paint.Strong).Wrap(width)
		}
		return m.inline(n, paint.Heading).Wrap(width)
	case *ast.Paragraph, *ast.TextBlock:
		if n.HasChildren() {
			return m.inline(n, paint.Plain).Wrap(width)
		}
	case *ast.ThematicBreak:
		return []paint.Line{{paint.Faint.Repeat("─", min(width, 12))}}
	case *ast.Blockquote:
		return m.within(n, paint.Faint.Line("> "), width, true)
	case *ast.List:
		for item, number := n.FirstChild(), n.Start; item != nil; item, number = item.NextSibling(), number+1 {
			mark := "• "
			if n.IsOrdered() {
				mark = fmt.Sprint(number, ". ")
			}
			lines = append(lines, m.within(item, paint.Accent.Line(mark), width, false)...)
		}
	case *tables.Table:
		return m.table(n, width)
	case *ast.HTMLBlock:
		written := slices.Clone(n.Lines().Sliced(0, n.Lines().Len()))
		if n.HasClosure() {
			written = append(written, n.ClosureLine)
		}
		return m.verbatim(written, paint.Faint, width)
	default:
		for _, line := range m.verbatim(n.Lines().Sliced(0, n.Lines().Len()), paint.Literal, width-2) {
			lines = append(lines, paint.Join(paint.Faint.Line("│ "), line))
		}
	}
	return lines
}

func (m markdown) verbatim(segments []source.Segment, role paint.Role, width int) (lines []paint.Line) {
	for _, segment := range segments {
		lines = append(lines, spans(role, strings.TrimRight(string(segment.Value(m)), "\n")).Wrap(width)...)
	}
	return lines
}

func (m markdown) inline(parent ast.Node, role paint.Role) (line paint.Line) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			words := n.Value(m)
			if !n.IsRaw() {
				words = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(words)))
			}
			line = append(line, spans(role, strings.ReplaceAll(string(words), "\n", " "))...)
			if n.SoftLineBreak() || n.HardLineBreak() {
				line = append(line, role.Of(" "))
			}
		case *ast.CodeSpan:
			line = append(line, m.inline(n, paint.Literal)...)
		case *ast.Emphasis:
			line = append(line, m.inline(n, [...]paint.Role{1: paint.Emphasis, 2: paint.Strong}[n.Level])...)
		case *ast.Link:
			line = append(append(line, m.inline(n, paint.Accent)...),
				paint.Faint.Of(" ("+string(n.Destination[:min(len(n.Destination), 300)])+")"))
		case *ast.AutoLink:
			line = append(line, paint.Accent.Of(string(n.URL(m))))
		case *ast.RawHTML:
			line = append(line, spans(paint.Faint, strings.ReplaceAll(string(n.Segments.Value(m)), "\n", " "))...)
		default:
			line = append(line, m.inline(n, role)...)
		}
	}
	return line
}

// table sets the cells in columns if they fit, and else each row as a list.
func (m markdown) table(table *tables.Table, width int) (lines []paint.Line) {
	var rows [][]paint.Line
	widths := make([]int, len(table.Alignments))
	for row, role := table.FirstChild(), paint.Strong; row != nil; row, role = row.NextSibling(), paint.Plain {
		cells := make([]paint.Line, len(widths))
		for i, cell := 0, row.FirstChild(); cell != nil && i < len(cells); i, cell = i+1, cell.NextSibling() {
			cells[i] = m.inline(cell, role)
			widths[i] = max(widths[i], cells[i].Width()+2)
		}
		rows = append(rows, cells)
	}
	total := -2
	for _, w := range widths {
		total += w
	}
	for r, cells := range rows {
		var line paint.Line
		for i, cell := range cells {
			switch {
			case total <= width:
				line = append(line, cell.Fit(min(widths[i], width-line.Width()))...)
			case r > 0 && cell != nil:
				mark := paint.Line{paint.Space(2)}
				if i == 0 {
					mark = paint.Accent.Line("• ")
				}
				label := paint.Faint.Line(rows[0][i].Cut(30).String() + ": ")
				lines = append(lines, paint.Hang(mark, paint.Join(label, cell).Wrap(width-2))...)
			}
		}
		if total <= width {
			lines = append(lines, line)
		}
	}
	return lines
}
