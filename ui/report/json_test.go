package report

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/cardwalk/cardwalk/model"
)

func TestAReportInBatchesIsTheReportInOnePiece(t *testing.T) {
	const reversal = "\u202e"
	for _, size := range []int{0, 1, 256, 257, 3000} {
		r := &model.Report{Site: model.Site{Target: "orchard" + reversal}}
		for i := range size {
			r.Nodes = append(r.Nodes, &model.Node{ID: i, Name: fmt.Sprint("tree ", i, reversal)})
		}
		var batched, whole bytes.Buffer
		if err := newJSONWriter(&batched).Write(r); err != nil {
			t.Fatal(err)
		}
		if err := writeJSON(&whole, DataOf(r, r.Nodes, nil)); err != nil {
			t.Fatal(err)
		}
		if batched.String() != whole.String() || strings.Contains(batched.String(), reversal) {
			t.Errorf("with %d nodes it is %.300s", size, batched.String())
		}
	}
}
