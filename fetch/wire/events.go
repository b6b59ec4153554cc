package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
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
