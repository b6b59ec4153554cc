package peer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/ladder"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// interrupted ends a run that was cancelled or has met silence, and reports whether it was.
func (r *run) interrupted(mayHave string) bool {
	if r.ctx.Err() == nil {
		return false
	}
	r.change(func(o *call.Outcome) {
		switch silent := errors.Is(context.Cause(r.ctx), errSilent); {
		case silent && o.Sent:
			o.Ending = call.Lost
			o.Problem = fmt.Sprintf("%s was silent for %v, and was told to cancel; %s", r.host, r.patience, mayHave)
		case silent:
			o.Ending, o.Problem = call.NotRun, fmt.Sprintf("%s was silent for %v", r.host, r.patience)
		case o.Sent:
			o.Ending, o.Problem = call.Cancelled, r.host+" was told to cancel; "+mayHave
		default:
			o.Ending, o.Problem = call.Cancelled, "it was cancelled before anything was sent"
		}
	})
	return true
}

// challenged ends a run whose step was asked for credentials.
func (r *run) challenged(p *Peer, pass *signin.Pass, step *model.Step) {
	ending, problem := call.NeedsSignIn, r.host+" asks for a sign-in"
	switch trouble := pass.Trouble(); {
	case step.Stage == model.Invoke && step.Status == http.StatusUnauthorized && pass.Renewed():
		ending = call.NotRun
		problem = "the token had lapsed, so nothing was run; it has been renewed, and the call can be sent again"
	case step.Hops() != nil && !ladder.IsResource(p.Ref.URL, step.URL):
		ending = call.NotRun
		problem = p.URL + " redirects to " + step.URL + ", which asks for a sign-in of its own; make that the target"
	case trouble != nil:
		problem += ", and " + trouble.Error()
	case step.Status == http.StatusForbidden && step.NamedScope() != "":
		problem += " with the scope " + text.Quote(step.NamedScope())
	case step.Credentials || step.Exchange != nil && hasHidden(step.Exchange.Sent):
		problem += ", and refuses what was sent"
	}
	r.change(func(o *call.Outcome) { o.Ending, o.Problem, o.Challenge = ending, problem, step })
}

func hasHidden(header http.Header) bool {
	for _, values := range header {
		if slices.Contains(values, web.Hidden) {
			return true
		}
	}
	return false
}

// fail ends a run whose deciding step brought no result. mayHave says what may have happened all the same.
func (r *run) fail(p *Peer, pass *signin.Pass, step *model.Step, mayHave string) {
	first, answers := step.Stage == model.Invoke, ladder.Answers(step)
	switch {
	case r.interrupted(mayHave):
	case first && step.Challenged():
		r.challenged(p, pass, step)
	case first && step.InSession && step.Status == http.StatusNotFound:
		r.end(call.NotRun, r.host+" has forgotten the session, so nothing was run; the next call starts a new one")
	case step.Reply.Form == model.Erred && (first || step.Call == "tasks/result") &&
		step.Status != http.StatusTooManyRequests && !model.MayBeLoad(step.Status):
		said := cmp.Or(doc.ParseRaw(step.Text).Get("error"), doc.ParseRaw(step.Text))
		message := text.Clip(cmp.Or(said.Get("message").Text(), step.Reply.Said), 2000)
		r.change(func(o *call.Outcome) {
			o.Ending, o.Results = call.Failed, append(o.Results, said.Raw())
			o.Problem = fmt.Sprintf("%s answers with the error %d: %s", r.host, step.Reply.Code, message)
		})
	case first && (step.Failure != nil && len(step.Hops()) == 0 && !step.Exchange.Written || step.Status/100 == 4):
		r.end(call.NotRun, "nothing was run at "+r.host+": "+answers)
	case step.Size >= limits.DocumentBytes:
		r.end(call.Lost, "the answer is over the limit of "+text.Size(limits.DocumentBytes)+"; "+mayHave)
	default:
		r.end(call.Lost, "the answer was lost: "+answers+"; "+mayHave)
	}
}
