package mcpserver

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// sharedWriter lets the SDK's answers and ours take turns. Closing it leaves its output open.
type sharedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *sharedWriter) Write(message []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(message)
}

func (*sharedWriter) Close() error { return nil }

// withinLimit passes on the calls that the SDK can take.
// It would end the session at any other, so those are answered here.
func withinLimit(in io.Reader, answers io.Writer) io.ReadCloser {
	passed, pass := io.Pipe()
	go func() {
		lines := bufio.NewReader(in)
		for {
			line, tail, err := readLine(lines)
			switch {
			case tail != nil:
				refuse(answers, callID(line, tail), jsonrpc.CodeInvalidRequest, "The call is larger than the limit of "+
					text.Size(limits.DocumentBytes)+". Give the document's url instead.")
			case len(bytes.TrimSpace(line)) == 0:
			case !jsontext.Value(line).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)):
				refuse(answers, callID(line, line), jsonrpc.CodeParseError,
					"The call is not one line of JSON, or is nested too deeply.")
			default:
				_, _ = pass.Write(line) // it fails only once the session has ended
			}
			if err != nil {
				pass.CloseWithError(err)
				return
			}
		}
	}()
	return passed
}

// edge is how much of each end of a line is searched for its id.
const edge = 1 << 10

// readLine returns a line or, if that is past the limit, its start and its tail.
func readLine(lines *bufio.Reader) (line, tail []byte, err error) {
	for {
		part, err := lines.ReadSlice('\n')
		if tail == nil && len(line)+len(part) <= limits.DocumentBytes {
			line = append(line, part...)
		} else {
			if tail == nil {
				tail = line
			}
			tail = slices.Concat(tail[max(0, len(tail)-edge):], part)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tail, err
		}
	}
}

const (
	idMember    = `"id"\s*:\s*(-?\d+|"[^"\\]*")`
	otherMember = `"(?:jsonrpc|method)"\s*:\s*"[^"]*"`
)

// A call's id stands before its parameters or after them.
var (
	idFirst = regexp.MustCompile(`^\s*\{\s*(?:` + otherMember + `\s*,\s*)*` + idMember)
	idLast  = regexp.MustCompile(idMember + `\s*(?:,\s*` + otherMember + `\s*)*\}\s*$`)
)

func callID(start, tail []byte) []byte {
	found := idFirst.FindSubmatch(start[:min(len(start), edge)])
	if found == nil {
		found = idLast.FindSubmatch(tail[max(0, len(tail)-edge):])
	}
	if found == nil {
		return []byte("null")
	}
	return found[1]
}

func refuse(answers io.Writer, id []byte, code int, message string) {
	_, _ = answers.Write(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`+"\n",
		id, code, message))
}
