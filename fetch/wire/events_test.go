package wire_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/cardwalk/cardwalk/fetch/wire"
)

func FuzzEvents(f *testing.F) {
	f.Add([]byte("\ufeff: hello\r\nid: 7\revent: endpoint\ndata: a\ndata:  b\n\nretry: 5\ndata\n\ndata: {}\r\n\r\n" +
		"data: unended"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		events := fmt.Sprintf("%q", slices.Collect(wire.EventsIn(stream)))
		again := fmt.Sprintf("%q",
			slices.Collect(wire.EventsIn(wire.Rewrite(stream, func(data []byte) []byte { return data }))))
		if again != events {
			t.Fatalf("written again, %s have become %s", events, again)
		}
	})
}
