package call

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// Task is how far a conversation with an agent has come.
type Task struct {
	ID, Context string // as they are shown
	State       string // as 0.3 spells it; "" if the agent answered without a task
	// Wrapped says that the agent speaks 0.3 over HTTP+JSON.
	Wrapped bool
	// Stale says that the next event may be the task as it was before the message that answers it.
	Stale bool

	servedID, servedContext string
	seen                    map[string]*seen // by artifact or message
	latest                  string           // whose words the last block has
}

// seen is what has been shown of an artifact or a message.
type seen struct {
	words  []byte
	others map[Block]bool
}

// Resume returns a task that is known only by its ID, and waits for an answer.
func Resume(id string) *Task { return &Task{ID: id, servedID: id, State: "input-required"} }

// Next returns the task for one more message, and leaves this one as it is.
func (t *Task) Next() *Task {
	next := &Task{Context: t.Context, servedContext: t.servedContext, seen: map[string]*seen{}}
	if t.Waits() {
		next.ID, next.servedID = t.ID, t.servedID
		for key, s := range t.seen {
			next.seen[key] = &seen{slices.Clip(s.words), maps.Clone(s.others)}
		}
	}
	return next
}

// Served returns the IDs of the task and its context, for sending back.
func (t *Task) Served() (id, context string) { return t.servedID, t.servedContext }

// Waits reports whether the agent wants more before it goes on.
func (t *Task) Waits() bool { return t.State == "input-required" || t.State == "auth-required" }

// Busy reports whether the agent is at work.
func (t *Task) Busy() bool { return t.State == "submitted" || t.State == "working" }

// Event is what an agent's result amounts to.
type Event uint8

// The events.
const (
	NoEvent  Event = iota
	Snapshot       // of a task
	Update
	Reply // a message, which ends the exchange unless a task is under way
)

// ReadEvent takes in one result of an agent: a task, a message, or news of either.
func (o *Outcome) ReadEvent(t *Task, result jsondoc.Value) (event Event) {
	v := cmp.Or(result.First("task", "statusUpdate", "artifactUpdate", "message", "msg"), result)
	id := v.Get("taskId")
	switch {
	case v.Has("status") && v.Has("id"):
		event, id = Snapshot, v.Get("id")
		for artifact := range v.Get("artifacts").Elements() {
			o.addArtifact(t, artifact, false)
		}
	case v.Has("artifact"):
		event = Update
		o.addArtifact(t, v.Get("artifact"), v.Get("append").True())
	case v.Has("status"):
		event = Update
	case v.Has("parts", "content", "messageId"):
		event = Reply
		o.addMessage(t, v)
	default:
		return NoEvent
	}
	if context := v.Get("contextId"); !context.Empty() {
		t.Context, t.servedContext = context.Text(), context.Served()
	}
	if !id.Empty() && event != Reply {
		t.ID, t.servedID = id.Text(), id.Served()
	}
	o.readStatus(t, v, t.Stale && event == Snapshot)
	t.Stale = false
	if last := len(o.Results) - 1; last < 0 || last < limits.Events && !bytes.Equal(o.Results[last], result.Raw()) {
		o.Results = append(o.Results, result.Raw())
	}
	o.Task = new(*t)
	return event
}

var spellings = strings.NewReplacer("task_state_", "", "_", "-", "cancelled", "canceled")

func (o *Outcome) readStatus(t *Task, task jsondoc.Value, stale bool) {
	status := task.Get("status")
	if !status.Exists() {
		return
	}
	t.State = text.Clip(cmp.Or(spellings.Replace(strings.ToLower(status.Get("state").Scalar())), "unknown"), 60)
	if stale && t.Waits() {
		t.State = "working"
		return
	}
	message := status.First("message", "update")
	if !t.Busy() {
		if !message.Exists() && o.Blocks == nil { // some agents answer only in the history
			for said := range task.Get("history").Elements() {
				message = jsondoc.Value{}
				if strings.HasSuffix(strings.ToLower(said.Get("role").Text()), "agent") {
					message = said
				}
			}
		}
		o.addMessage(t, message)
		return
	}
	var words []string
	for part := range message.First("parts", "content").Elements() {
		words = append(words, part.Get("text").Text())
	}
	o.AddNote(t.State, strings.Join(words, " "), true)
}

// AddNote adds a note, unless there are too many, or it is a state that has been noted already.
func (o *Outcome) AddNote(level, words string, isState bool) {
	note := Note{text.Clip(level, 40), text.Clip(words, 2000)}
	if last := len(o.Notes) - 1; last < 0 || last < limits.Events && (!isState || o.Notes[last] != note) {
		o.Notes = append(o.Notes, note)
	}
}

func (o *Outcome) addMessage(t *Task, message jsondoc.Value) {
	o.addParts(t, "message "+message.Get("messageId").Text(), "", message.First("parts", "content"), false)
}

func (o *Outcome) addArtifact(t *Task, artifact jsondoc.Value, appended bool) {
	key := cmp.Or(artifact.Get("artifactId").Text(), strconv.Itoa(artifact.Index()))
	o.addParts(t, "artifact "+key, artifact.Get("name").Text(), artifact.Get("parts"), appended)
}

// addParts adds what is new in some parts. Each poll repeats all that there is so far,
// and a stream sends only the rest.
func (o *Outcome) addParts(t *Task, key, title string, parts jsondoc.Value, appended bool) {
	s := t.seen[key]
	if s == nil {
		s = &seen{others: map[Block]bool{}}
		t.seen[key] = s
	}
	var blocks []Block
	var words []byte
	for part := range parts.Elements() {
		b := readPart(part, t.Wrapped)
		switch {
		case b.Form == Words:
			words = append(words, b.Text...)
		case !appended && s.others[b]:
			continue
		default:
			s.others[b] = true
		}
		blocks = append(blocks, b)
	}
	known, grows := 0, s.words != nil && (appended || bytes.HasPrefix(words, s.words))
	if appended {
		s.words = append(s.words, words...)
	} else {
		if grows {
			known = len(s.words)
		}
		s.words = words
	}
	for i, b := range blocks {
		if b.Form == Words {
			skipped := min(known, len(b.Text))
			b.Text, known = b.Text[skipped:], known-skipped
			if b.Text == "" {
				continue
			}
			// Several parts of an artifact are the chunks in which it was streamed.
			b.Continues = t.latest == key && (grows || i > 0 && strings.HasPrefix(key, "artifact"))
		}
		if !b.Continues {
			b.Title, title = cmp.Or(b.Title, title), ""
		}
		o.Blocks, t.latest = append(o.Blocks, b), ""
		if b.Form == Words {
			t.latest = key
		}
	}
}

// Conclude gives the outcome the ending that a task's state means.
func (o *Outcome) Conclude(t *Task) {
	switch t.State {
	case "", "completed", "input-required":
		o.Ending = Succeeded
	case "failed", "rejected", "canceled":
		verbs := map[string]string{"failed": "failed", "rejected": "was rejected", "canceled": "was cancelled"}
		o.Ending, o.Problem = Failed, "the task "+verbs[t.State]
	case "auth-required":
		o.Ending = NotRun
		o.Problem = "the agent wants an authorization before it goes on with the task " + text.Quote(t.ID)
	default:
		o.Ending = Lost
		o.Problem = "the task " + text.Quote(t.ID) + " is in the state " + text.Quote(t.State) +
			", which A2A does not have"
	}
}
