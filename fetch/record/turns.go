package record

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"

	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// turnKey is what a request must have in common with a recorded one to get its answer.
type turnKey struct {
	method, url  string
	inbox        bool // url is that of the stream which named the request's own
	mayBePrivate bool
	body, after  string // after is the event at which a stream is taken up
}

// turn is a recorded request of a conversation.
type turn struct {
	*entry
	asked asked
	reply []byte // that came on the stream of MCP's older transport
	notes [][]byte
}

// asked is a request's body, as what stays the same from run to run and what does not.
type asked struct {
	lasting   string
	id, token string // as JSON; "" if there is none
	opens     bool   // it only opens a conversation, or lists what there is
}

var openings = regexp.MustCompile(`^$|^(server/discover|initialize|ping)$|^notifications/|/list$|/setLevel$`)

var secretName = regexp.MustCompile(
	`(?i)(pass(word|phrase|wd)|secret|(access|auth|api|bearer|^)[_-]?token|(api|private)[_-]?key)$`)

// secretArguments returns what a person has given a call, or a server that asked, under a name that tells of a secret.
func secretArguments(message jsondoc.Value) (all []jsondoc.Value) {
	params := message.Get("params")
	places := []jsondoc.Value{params.Get("arguments"), params.Get("inputResponses"), message.Get("result")}
	for _, given := range places {
		for v := range given.All() {
			if v.Is(jsondoc.String) && secretName.MatchString(v.Name()) {
				all = append(all, v)
			}
		}
	}
	return all
}

func readAsked(body []byte) asked {
	root := doc.ParseRaw(body)
	params := root.Get("params")
	passing := []jsondoc.Value{
		root.Get("id"), root.Get("pageSize"), root.Get("federation"), root.Get("message").Get("messageId"),
		params.Get("_meta"), params.Get("clientInfo"), params.Get("capabilities"), params.Get("requestId"),
		params.Get("message").Get("messageId"),
	}
	passing = append(passing, secretArguments(root)...)
	lasting, err := root.Canonical(func(v jsondoc.Value) bool { return slices.Contains(passing, v) })
	if err != nil || !root.Exists() {
		lasting = body
	}
	return asked{
		lasting: string(lasting), id: string(root.Get("id").Raw()),
		token: string(params.Get("_meta").Get("progressToken").Raw()),
		opens: root.Has("method") && openings.MatchString(root.Get("method").Text()),
	}
}

func (rec *Recording) keyOf(method, url string, mayBePrivate bool, header http.Header, a asked) turnKey {
	key := turnKey{
		method: method, url: url, mayBePrivate: mayBePrivate, body: a.lasting, after: header.Get("Last-Event-Id"),
	}
	if stream, is := rec.inboxes[url]; is && method == http.MethodPost {
		key.url, key.inbox = stream, true
	}
	return key
}

// indexTurns also finds the replies that came on a stream of their own.
func (rec *Recording) indexTurns(talk []*entry) {
	type said struct {
		replies map[string][]byte   // by id
		notes   map[string][][]byte // by the id of the reply that they came before
	}
	streams := map[string]said{} // the latest for each inbox
	for _, e := range talk {
		t := &turn{entry: e, asked: readAsked([]byte(e.Request.Post.Text))}
		if inbox := t.inbox(); inbox != "" {
			s := said{map[string][]byte{}, map[string][][]byte{}}
			var notes [][]byte
			for event := range wire.EventsIn(e.Response.Content.bytes()) {
				switch m := doc.ParseRaw(event.Data); {
				case event.Name != "message" || isRequest(m):
				case m.Has("method"):
					notes = append(notes, event.Data)
				default:
					id := string(m.Get("id").Raw())
					s.replies[id], s.notes[id], notes = event.Data, notes, nil
				}
			}
			streams[inbox], rec.inboxes[inbox] = s, e.Request.URL
			t.asked.opens = true
		}
		key := rec.keyOf(e.Request.Method, e.Request.URL, e.Own.MayBePrivate, e.Request.header(), t.asked)
		if s := streams[e.Request.URL]; key.inbox {
			t.reply, t.notes = s.replies[t.asked.id], s.notes[t.asked.id]
		}
		rec.turns[key] = append(rec.turns[key], t)
	}
}

// isRequest reports whether a server's message wants an answer. The recording has what came of that already.
func isRequest(message jsondoc.Value) bool { return message.Has("method") && message.Has("id") }

func (t *turn) isStream() bool {
	return t.Response.Status/100 == 2 && doc.MediaType(t.Response.Content.Type).IsEventStream()
}

// announcement returns the address for messages that a stream of MCP's older transport names, as written; or nil.
func (t *turn) announcement() []byte {
	if t.Request.Method == http.MethodGet && t.isStream() {
		for event := range wire.EventsIn(t.Response.Content.bytes()) {
			if event.Name == "endpoint" {
				return event.Data
			}
		}
	}
	return nil
}

func (t *turn) inbox() (url string) {
	if written := t.announcement(); written != nil {
		url, _ = address.Resolve(t.Request.URL, string(written))
	}
	return url
}

// readdress returns a recorded message as it would be had it answered another request; or nil for one that is left out.
func readdress(message []byte, was, is asked) []byte {
	root := doc.ParseRaw(message)
	if isRequest(root) {
		return nil
	}
	if id := root.Get("id"); root.Has("jsonrpc") && was.id != "" && string(id.Raw()) == was.id {
		return slices.Concat(message[:id.End()-len(was.id)], []byte(is.id), message[id.End():])
	}
	if was.token != "" {
		return bytes.ReplaceAll(message, []byte(was.token), []byte(is.token))
	}
	return message
}
