package wire

import (
	"cmp"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// Answer is a step whose body has yet to be read. It must be read or closed.
type Answer struct {
	*model.Step
	Header http.Header // as served; empty if there is no answer

	// How a stream is taken up again, as far as it has been read.
	LastEvent string
	Retry     time.Duration

	line *Line
	body io.ReadCloser // nil if there is no answer
}

// Close ends an answer.
func (a *Answer) Close() {
	if a.body != nil {
		_ = a.body.Close()
	}
}

// IsStream reports whether the answer is a stream of events.
func (a *Answer) IsStream() bool { return a.OK() && a.Type.IsEventStream() }

// Read reads and closes the body, and returns it if it is JSON.
func (a *Answer) Read() jsondoc.Value {
	defer a.Close()
	if a.body == nil || a.IsStream() {
		return jsondoc.Value{}
	}
	started, limit := time.Now(), int64(limits.DocumentBytes)
	if !a.OK() || a.Type.Format() == doc.HTML {
		limit = limits.PreviewBytes
	}
	giveUp := time.AfterFunc(a.line.Patience, a.Close)
	defer giveUp.Stop()
	raw, err := io.ReadAll(io.LimitReader(a.body, limit))
	a.Took += time.Since(started)
	v := a.line.Note(a.Step, raw)
	if err != nil && !v.Exists() {
		a.Reply.Form = model.BrokeOff
	}
	return v
}

// Note takes a body, or one message of a stream, as a step's answer. It returns that if it is JSON.
func (l *Line) Note(step *model.Step, raw []byte) jsondoc.Value {
	served, _ := jsondoc.Decode(raw)
	shown := l.Secrets.Blank(served, step.URL)
	step.Size = int64(len(raw))
	if l.Keep {
		step.Text = shown
	}
	tree, syntax := jsondoc.Parse(served)
	if syntax != nil {
		step.Content, _ = doc.Read(shown[:min(len(shown), limits.PreviewBytes)], false)
		step.Reply.Said = step.Content.Name
		if step.Content.Format == doc.Text {
			step.Reply.Said = excerpt(string(shown[:min(len(shown), limits.URLBytes)]))
		}
		return jsondoc.Value{}
	}
	tree.ShowAs(shown)
	v := tree.Root()
	step.Content = &doc.Content{Format: doc.JSON}
	step.Reply.Said = excerpt(cmp.Or(v.Get("error").Get("message").Text(),
		v.First("error_description", "message", "detail", "error").Text()))
	return v
}

func excerpt(said string) string { return text.Clip(strings.Join(strings.Fields(said), " "), 200) }

// Reply notes what a JSON-RPC message is to the step that sent an id, and returns its result.
func Reply(step *model.Step, message jsondoc.Value, id int) jsondoc.Value {
	failure, result := message.Get("error"), message.Get("result")
	switch {
	case !message.Has("jsonrpc"):
	case failure.Exists():
		step.Reply.Form = model.Erred
		step.Reply.Code, _ = strconv.Atoi(failure.Get("code").Scalar())
	case !result.Exists() || !step.OK():
	case message.Get("id").Scalar() != strconv.Itoa(id):
		step.Reply = model.Reply{Form: model.ForAnother, Said: cmp.Or(excerpt(string(message.Get("id").Raw())), "none")}
	default:
		step.Reply.Form, step.Quirk = model.Succeeded, doc.Quirk(message)
		return result
	}
	return jsondoc.Value{}
}
