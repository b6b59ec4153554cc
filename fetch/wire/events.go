package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/limits"
)

// Event is one event of a stream.
type Event struct {
	Name string
	Data []byte
}

// Events iterates over a stream until it ends. Silent then reports whether it ended for having been silent too long.
func (a *Answer) Events() (events iter.Seq[Event], silent func() bool) {
	lines := bufio.NewScanner(a.body)
	lines.Buffer(nil, limits.DocumentBytes)
	lines.Split(eventLines())
	events = func(yield func(Event) bool) {
		var e Event
		var id string
		for lines.Scan() {
			field, value, _ := bytes.Cut(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")), []byte(":"))
			value = bytes.TrimPrefix(value, []byte(" "))
			switch {
			case string(field) == "event":
				e.Name = string(value)
			case string(field) == "data":
				e.Data = append(append(e.Data, value...), '\n')
			case string(field) == "id":
				id = string(value)
			case string(field) == "retry":
				a.Retry, _ = time.ParseDuration(string(value) + "ms")
			case len(lines.Bytes()) > 0:
			case len(bytes.TrimSpace(e.Data)) > 0 && !yield(Event{cmp.Or(e.Name, "message"), bytes.TrimSpace(e.Data)}):
				return
			default:
				e, a.LastEvent = Event{}, id
			}
		}
	}
	return events, func() bool {
		failure, ok := errors.AsType[*model.Failure](lines.Err())
		return ok && failure.Cause == model.TimedOut
	}
}

// eventLines splits at LF, CRLF or CR alone, without waiting to see what follows a CR.
func eventLines() bufio.SplitFunc {
	afterCR, searched := false, 0
	return func(data []byte, _ bool) (advance int, line []byte, err error) {
		start := 0
		if afterCR && len(data) > 0 && data[0] == '\n' {
			start = 1
		}
		from := max(start, searched)
		length := bytes.IndexAny(data[from:], "\r\n")
		if length < 0 {
			searched = len(data)
			return 0, nil, nil // an event that is not ended does not count
		}
		end := from + length
		afterCR, searched = data[end] == '\r', 0
		return end + 1, data[start:end], nil
	}
}

func answerOf(stream []byte) *Answer { return &Answer{body: io.NopCloser(bytes.NewReader(stream))} }

// EventsIn iterates over a stream that has been read already.
func EventsIn(stream []byte) iter.Seq[Event] {
	events, _ := answerOf(stream).Events()
	return events
}

// Bytes returns an event as it is sent.
func (e Event) Bytes() []byte {
	return fmt.Appendf(nil, "event: %s\ndata: %s\n\n", e.Name,
		bytes.ReplaceAll(e.Data, []byte("\n"), []byte("\ndata: ")))
}

// Rewrite returns a stream with the data of each event changed, or the event left out if that gives nil.
// One that can be taken up again can be so at once.
func Rewrite(stream []byte, change func(data []byte) []byte) (rewritten []byte) {
	a := answerOf(stream)
	events, _ := a.Events()
	for e := range events {
		e.Data = change(e.Data)
		if e.Data != nil {
			rewritten = append(rewritten, e.Bytes()...)
		}
	}
	return fmt.Appendf(rewritten, "retry: 1\nid: %s\n\n", a.LastEvent)
}
