package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/tour"
	"github.com/cardwalk/cardwalk/ui/paint"
	"github.com/cardwalk/cardwalk/ui/sheet"
)

const proseColumns = 100

// ListRules writes a line or two about each rule and topic.
func ListRules(out io.Writer) error {
	var lines []paint.Line
	for _, r := range rules.All {
		head := paint.Join(paint.Strong.Line(r.ID).Fit(24),
			paint.RoleOf(r.Severity, false).Line(r.Severity.String()).Fit(9))
		lines = append(lines, paint.Plain.Hang(head, r.When, proseColumns)...)
	}
	lines = append(lines, nil, paint.Heading.Line("Topics"))
	for _, topic := range tour.Topics() {
		lines = append(lines, paint.Join(paint.Strong.Line(topic.Name).Fit(24), paint.Plain.Line(topic.Summary)))
	}
	return paint.NewTheme(out).Print(out, lines...)
}

// ExplainTopic writes what there is to say about an idea.
func ExplainTopic(out io.Writer, topic tour.Topic) error {
	lines := sheet.Markdown("# "+topic.Summary+"\n\n"+topic.Text, proseColumns)
	return paint.NewTheme(out).Print(out, printable(lines)...)
}

// ExplainRule writes all that there is to say about one rule.
func ExplainRule(out io.Writer, r *rules.Rule) error {
	return paint.NewTheme(out).Print(out, paint.Explain(r, proseColumns)...)
}

// RulesPage returns the manual's page on the rules.
func RulesPage() string {
	var b strings.Builder
	b.WriteString("# Rules\n\n<!-- Written from model/rules/table.go by: go test ./ui/report -update -->\n\n" +
		"An **error** means that an agent that trusts the catalog fails. " +
		"A **warning** means that some agents fail, or that cardwalk could not find out. " +
		"A **note** is worth knowing. " +
		"`cardwalk explain RULE` prints any section of this page. " +
		"[Checking](checking.md#verdicts) says when a catalog is judged under ARD.\n")
	for _, r := range rules.All {
		fmt.Fprintf(&b, "\n## %s\n\n%s %s\n\nSeverity: %s. Source: %s.\n\n",
			r.ID, r.When, r.Why, r.Severities(), r.Source)
		fmt.Fprintf(&b, "```diff\n- %s\n+ %s\n```\n",
			strings.ReplaceAll(r.Before, "\n", "\n- "), strings.ReplaceAll(r.After, "\n", "\n+ "))
	}
	return b.String()
}
