package report

import (
	"bufio"
	"cmp"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/text"
)

type jsonWriter struct{ out *bufio.Writer }

func newJSONWriter(out io.Writer) jsonWriter { return jsonWriter{bufio.NewWriterSize(out, 64<<10)} }

// Write converts each node and finding only as it is written, so a large report is not held twice.
func (w jsonWriter) Write(r *model.Report) error {
	err := writeJSON(w.out, struct {
		Data
		Nodes    []*model.Node    `json:"nodes"`
		Findings []*model.Finding `json:"findings"`
	}{DataOf(r, nil, nil), r.Nodes, r.Findings}, converters())
	return cmp.Or(err, w.out.Flush())
}

func (jsonWriter) Close() error { return nil }

func converters() json.Options {
	var l lister
	return json.WithMarshalers(json.JoinMarshalers(
		json.MarshalToFunc(func(e *jsontext.Encoder, n *model.Node) error {
			return json.MarshalEncode(e, new(l.nodeOf(n)))
		}),
		json.MarshalToFunc(func(e *jsontext.Encoder, f *model.Finding) error {
			return json.MarshalEncode(e, new(findingOf(f)))
		}),
	))
}

// writeJSON writes a value on one line.
func writeJSON[T any](out io.Writer, value T, options ...json.Options) error {
	options = append(options, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err := json.MarshalWrite(escaper{out}, value, options...); err != nil {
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
