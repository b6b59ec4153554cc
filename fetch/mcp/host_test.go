package mcp

import (
	"testing"

	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
)

// willing is a person who accepts whatever is asked.
type willing struct{ Host }

func (willing) Ask(call.Question) call.Answer { return call.Answer{Action: call.Accept} }
func (willing) Note(string, string)           {}

func TestAServerMayAskForAFormAndNotForAVisit(t *testing.T) {
	s := &Session{host: willing{}}
	form := s.ask(doc.ParseRaw([]byte(`{"mode": "form", "message": "Which row?"}`)))
	visit := s.ask(doc.ParseRaw([]byte(`{"mode": "url", "message": "Pay here.", "url": "https://orchard.example/"}`)))
	if form.Action != call.Accept || visit.Action != call.Decline {
		t.Errorf("the form gets %v, and the visit %v", form.Action, visit.Action)
	}
}
