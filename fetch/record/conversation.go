package record

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

// conversation plays an endpoint's part.
type conversation struct {
	player  *Player
	with    model.Ref
	purpose Purpose

	mu      sync.Mutex
	was, is asked   // the latest request with an id, whose stream may be taken up again
	stream  *stream // of MCP's older transport
}

// stream is one on which the replies to other requests come.
type stream struct {
	*io.PipeWriter
	end error
}

func (c *conversation) exchange(request *http.Request, url string) (*http.Response, *model.Response) {
	is := readAsked(bodyOf(request))
	key := c.player.keyOf(request.Method, url, c.with.Private, request.Header, is)
	t := c.player.next(key, c.purpose)
	if t == nil {
		r := source.Failed(url, model.NotRecorded, absent)
		r.Content, r.Exchange = &doc.Content{}, &model.Exchange{}
		return nil, r
	}
	r := t.response()
	r.URL, r.Content = url, &doc.Content{}
	if r.Failure != nil {
		return nil, r
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if is.id != "" {
		c.was, c.is = t.asked, is
	}
	if key.inbox && r.OK() && is.id != "" && c.stream != nil {
		go c.stream.reply(t, is)
	}
	return &http.Response{StatusCode: r.Status, Header: r.Exchange.Received, Body: c.body(t), Request: request}, r
}

func (c *conversation) body(t *turn) io.ReadCloser {
	end := io.EOF
	if broke := t.Own.Broke.restored(); broke != nil {
		end = broke
	}
	if written := t.announcement(); written != nil {
		reader, writer := io.Pipe()
		c.stream = &stream{writer, end}
		return struct {
			io.Reader
			io.Closer
		}{io.MultiReader(bytes.NewReader(wire.Event{Name: "endpoint", Data: written}.Bytes()), reader), reader}
	}
	raw := t.Response.Content.bytes()
	if t.isStream() {
		raw = wire.Rewrite(raw, func(message []byte) []byte { return readdress(message, c.was, c.is) })
	} else if t.asked.id != "" {
		raw = readdress(raw, c.was, c.is)
	}
	return io.NopCloser(io.MultiReader(io.LimitReader(bytes.NewReader(raw), limits.DocumentBytes), ending{end}))
}

// ending is a reader that has only an error to give.
type ending struct{ err error }

func (e ending) Read([]byte) (int, error) { return 0, e.err }

// reply sends what a request got. If that was nothing, the stream ends as it did, once the others have had theirs.
func (s *stream) reply(t *turn, is asked) {
	const grace = 200 * time.Millisecond
	if t.reply == nil {
		time.AfterFunc(grace, func() { s.CloseWithError(s.end) })
		return
	}
	for _, message := range append(slices.Clip(t.notes), t.reply) {
		// It may be that nobody listens any more.
		_, _ = s.Write(wire.Event{Name: "message", Data: readdress(message, t.asked, is)}.Bytes())
	}
}
