// Package ladder judges the record of a probe:
// how far a client gets on its way to using an endpoint, and what stops it.
package ladder

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/cause"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// Claim is what a card says of an endpoint.
type Claim struct {
	model.ProbeRef
	At       jsondoc.Place
	NeedsKey bool
}

// climb is the judging of one probe.
type climb struct {
	Claim
	*model.Diagnosis
	probe  *model.Probe
	causes *cause.Explainer
}

// Climb judges a probe.
func Climb(p *model.Probe, claim Claim, causes *cause.Explainer) *model.Diagnosis {
	c := &climb{claim, &model.Diagnosis{}, p, causes}
	if p.Pending() {
		return c.Diagnosis
	}
	c.layRungs()
	if claim.Protocol.IsMCP() {
		c.server()
	} else {
		c.agent()
	}
	for i := range c.Rungs {
		for _, fault := range c.Rungs[i].Faults {
			if fault.Severity == rules.Error && c.Liveness != model.NoAnswer && c.Liveness != model.Unusable {
				c.Liveness, c.Detail = model.Unusable, fault.Label
			}
		}
	}
	return c.Diagnosis
}

var stageNames = map[model.Stage]string{
	model.Open:             "open the stream",
	model.Preflight:        "CORS preflight",
	model.Close:            "end the session",
	model.LookUp:           "look up a task",
	model.ResourceMetadata: "resource metadata",
	model.IssuerMetadata:   "authorization server",
}

func (c *climb) layRungs() {
	first := c.probe.Steps[0]
	connect := model.Rung{Name: "connect", Status: address.Host(first.Asked), Took: first.ToConnect, Step: first}
	if first.Failure != nil && len(first.Hops()) == 0 && !first.Failed(model.TimedOut) && !first.Failed(model.Dropped) {
		connect.Status, connect.Took, connect.Aside = first.Failure.Detail, first.Took, true
		c.Rungs = []model.Rung{connect}
		return
	}
	c.Rungs = []model.Rung{connect}
	for _, s := range c.probe.Steps {
		rung := model.Rung{
			Name: cmp.Or(s.Call, stageNames[s.Stage]), Status: status(s), Took: s.Took, Step: s, Aside: !worked(s),
		}
		if s.Stage == model.LookUp {
			rung.Name += " (" + s.Version + ")"
		}
		c.Rungs = append(c.Rungs, rung)
	}
}

func worked(s *model.Step) bool {
	switch s.Stage {
	case model.Confirm, model.Preflight, model.Close:
		return s.OK()
	case model.ResourceMetadata, model.IssuerMetadata:
		return s.Metadata != nil
	}
	return s.Reply.Form == model.Succeeded || s.Challenged()
}

// status says in a few words what a step got.
func status(s *model.Step) (words string) {
	for _, hop := range s.Hops() {
		words += fmt.Sprint(hop.Status, " → ")
	}
	if s.Failure != nil {
		return words + s.Failure.Detail
	}
	words += fmt.Sprint(s.Status)
	switch form := s.Reply.Form; {
	case s.Challenged():
		return words + ", asks for sign-in"
	case form == model.Succeeded && s.Stage == model.LookUp:
		return words + ", no such task"
	case form == model.Erred && s.Reply.Code == model.MethodNotFound:
		return words + ", no such method"
	case form == model.Erred:
		return fmt.Sprint(words, ", error ", s.Reply.Code)
	case form == model.HeldBack:
		return words + ", then silence"
	case form == model.BrokeOff:
		return words + ", broke off"
	}
	return words
}

// blame puts a fault on a step's rung.
func (c *climb) blame(s *model.Step, fault rules.Fault) {
	fault.At, fault.Element = c.At, strings.TrimSpace(c.URL+" "+fault.Element)
	for i := range slices.Backward(c.Rungs) {
		if c.Rungs[i].Step == s {
			c.Rungs[i].Faults = append(c.Rungs[i].Faults, fault)
			return
		}
	}
}

// step returns the last step that fits, or nil.
func (c *climb) step(fits func(*model.Step) bool) *model.Step {
	for _, s := range slices.Backward(c.probe.Steps) {
		if fits(s) {
			return s
		}
	}
	return nil
}

// Answers says in a clause what a step got, in the server's own words if it has any.
func Answers(s *model.Step) string {
	if s.Failure != nil {
		return s.Failure.Detail
	}
	clause := "it answers " + strings.TrimSpace(fmt.Sprint(s.Status, " ", http.StatusText(s.Status)))
	switch {
	case s.Reply.Form == model.Erred && s.OK():
		clause = fmt.Sprint("it answers with the error ", s.Reply.Code)
	case s.Reply.Form == model.HeldBack:
		return clause + " with a stream, on which nothing comes"
	case s.Reply.Form == model.BrokeOff:
		return clause + ", and breaks off before its reply"
	case s.Redirects():
		clause += " and leads to " + s.Location() + ", where no client follows"
	case s.Status/100 == 3:
		clause += " and names no Location"
	case s.OK():
		clause += " as " + cmp.Or(s.Type.Essence(), "no type")
	}
	said := s.Reply.Said
	if said != "" && !strings.EqualFold(said, http.StatusText(s.Status)) && !strings.EqualFold(said, "error") {
		clause += ", saying " + text.Quote(said)
	}
	return clause
}

// inconclusive blames a step that says nothing about the server, such as one that was kept out,
// and reports whether it was one.
func (c *climb) inconclusive(s *model.Step) bool {
	m := c.causes.Explain(s.Document, nil)
	if m == nil || m.State == model.Dead || m.RefusesGET || s.OK() || refusesHost(s) {
		return false
	}
	if m.Rule != nil {
		c.blame(s, m.Fault(c.At, s.Asked))
	}
	return true
}
