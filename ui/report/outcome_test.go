package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/call"
)

func TestAnAnswerStaysTextHoweverItIsCut(t *testing.T) {
	const answer = "a\tb\x1b[2J\r\n  ::error::x\n##[group]y\nend:"
	for size := 1; size <= len(answer); size++ {
		var out strings.Builder
		printer, outcome := &CallPrinter{Out: &out, Err: io.Discard}, call.Outcome{}
		for chunk := range slices.Chunk([]byte(answer), size) {
			outcome.Blocks = append(outcome.Blocks, call.Block{Text: string(chunk), Continues: true})
			printer.Watch(outcome)
		}
		sitetest.Equal(t, "writing", printer.Close(outcome), nil)
		sitetest.Equal(t, fmt.Sprint("in chunks of ", size), strings.NewReplacer("  │", "│  ", " │ ", "│  ").
			Replace(out.String()), "a\tb␛[2J\n│  ::error::x\n## [group]y\nend:\n")
	}
}
