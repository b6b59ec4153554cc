package call

import (
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/form"
)

// Ending is what became of a call.
type Ending uint8

// The endings.
const (
	Running Ending = iota
	Succeeded
	Failed      // the tool, the server or the agent said so
	NotRun      // it was not sent, or was turned away
	NeedsSignIn // and so was not run
	Lost        // it may have run
	Cancelled
)

// Outcome is all that is known of a call. Its lists only grow, so a copy stays true while the call goes on.
type Outcome struct {
	Ending
	Problem     string // a clause, unless it succeeded or the blocks say it
	Sent        bool
	Unconfirmed bool // it is destructive, and nobody said yes

	Blocks  []Block
	Results [][]byte      // as they came: a server's one, or each of an agent's
	Fit     *form.Verdict // of structured content under the output schema; nil if there is none
	Task    *Task

	Progress Progress
	Notes    []Note
	Heard    []Heard
	Steps    []*model.Step // once it has ended
	// Challenge is the answer that asked for a sign-in.
	Challenge *model.Step
	Took      time.Duration
}

// ExitStatus returns 0 for a success, 1 if the other side said that it failed, and else 2.
func (o Outcome) ExitStatus() int {
	switch o.Ending {
	case Succeeded:
		return 0
	case Failed:
		return 1
	}
	return 2
}

// Progress is how far a server says that it is.
type Progress struct {
	Known       bool
	Done, Total float64
	Message     string
}

func (p Progress) String() string {
	words := strconv.FormatFloat(p.Done, 'g', 6, 64)
	if p.Total > 0 {
		words += " of " + strconv.FormatFloat(p.Total, 'g', 6, 64)
	}
	return strings.TrimSpace(words + " " + p.Message)
}

// Note is a log message, or a task's word on how it is getting on.
type Note struct{ Level, Text string }

// Heard is a message that a server sent of its own accord.
type Heard struct {
	At  time.Time
	Raw []byte
}

// Question is a server's request for input.
type Question struct {
	Message string
	Schema  []byte
}

// Answer is what a person says to a question.
type Answer struct {
	Action  string         `json:"action"`
	Content jsontext.Value `json:"content,omitzero"`
}

// The actions.
const (
	Accept  = "accept"
	Decline = "decline"
	Cancel  = "cancel"
)
