package report

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/text"
)

type jsonWriter struct{ out *bufio.Writer }

func newJSONWriter(out io.Writer) jsonWriter { return jsonWriter{bufio.NewWriterSize(out, 64<<10)} }

// Write converts the nodes and findings only as they are written, so a large report is not held twice.
func (w jsonWriter) Write(r *model.Report) error {
	head, err := json.Marshal(DataOf(r, nil, nil), encoding)
	if err != nil {
		return err
	}
	// Whatever goes wrong in writing, Flush reports.
	_, _ = w.out.Write(bytes.TrimSuffix(text.EscapeJSON(head), []byte(`],"findings":[]}`)))
	nodesErr := writeElements(w.out, r.Nodes, new(lister).nodeOf)
	_, _ = w.out.WriteString(`],"findings":[`)
	findingsErr := writeElements(w.out, r.Findings, findingOf)
	_, _ = w.out.WriteString("]}\n")
	return cmp.Or(nodesErr, findingsErr, w.out.Flush())
}

func (jsonWriter) Close() error { return nil }

// batch is some elements of a long array, on their way to being written.
type batch[T any] struct {
	elements []T
	array    bytes.Buffer
	encoded  chan error
}

// writeElements writes what stands between an array's brackets. It converts in order, and encodes side by side.
func writeElements[From, To any](out *bufio.Writer, all []From, convert func(From) To) (err error) {
	const batchSize, batches = 256, 4
	free, filled := make(chan *batch[To], batches), make(chan *batch[To], batches)
	for range batches {
		free <- &batch[To]{encoded: make(chan error, 1)}
	}
	go func() {
		defer close(filled)
		for chunk := range slices.Chunk(all, batchSize) {
			b := <-free
			for _, element := range chunk {
				b.elements = append(b.elements, convert(element))
			}
			go func() { b.encoded <- json.MarshalWrite(&b.array, b.elements, encoding) }()
			filled <- b
		}
	}()
	separator := ""
	for b := range filled {
		err = cmp.Or(err, <-b.encoded)
		if err == nil {
			_, _ = out.WriteString(separator)
			_, _ = out.Write(text.EscapeJSON(b.array.Bytes()[1 : b.array.Len()-1]))
			separator = ","
		}
		b.elements = b.elements[:0]
		b.array.Reset()
		free <- b
	}
	return err
}

var encoding = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true))

// writeJSON writes a value on one line.
func writeJSON[T any](out io.Writer, value T) error {
	if err := json.MarshalWrite(escaper{out}, value, encoding); err != nil {
		return err
	}
	_, err := io.WriteString(out, "\n")
	return err
}

// escaper makes JSON safe for a terminal. The encoder hands it whole tokens.
type escaper struct{ out io.Writer }

func (e escaper) Write(encoded []byte) (int, error) {
	_, err := e.out.Write(text.EscapeJSON(encoded))
	return len(encoded), err
}
