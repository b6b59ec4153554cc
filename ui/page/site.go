package page

import (
	"fmt"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
)

func header(r *model.Report, prefix string) node {
	var site about.Thing
	if len(r.Roots) == 0 {
		site = about.Whole(r)
	} else {
		site = about.Brief(r.Roots[0])
	}
	when := "walked " + text.Moment(r.Started)
	if r.Recording != "" {
		when = paint.Recording(r.Started)
	}
	head := el("header",
		el("p.quiet", words(strings.TrimSuffix(r.Target+" · "+when+" · "+paint.StandIn(r.Site), " · "))),
		some("h1", site.Name), some("p.lead", site.Description),
		each("ul.chips", about.Survey(r).Offers, func(offer string) node { return some("li", offer) }),
	)
	if r.Interrupted {
		add(head, some("p.error", "The walk was interrupted, so this is incomplete."))
	}
	return add(head, el("nav",
		jump(prefix+"-offers", words("What it offers")), jump(prefix+"-found", words("How it was found")),
		jump(prefix+"-verdicts", words("Verdicts")),
		jump(prefix+"-findings", words(strings.TrimSuffix("Findings: "+paint.Tally(r.Counts, true).String(), ": "))),
	))
}

func attempts(r *model.Report, found bool) node {
	return each("ul.plain", r.Discovery, func(a model.Attempt) node {
		if a.Found != found {
			return nil
		}
		return el("li", some("span.tag", string(a.Route)), words(" "), value(a.URL), some("span.quiet", " "+a.Detail))
	})
}

func verdict(v model.Verdict) node {
	return el("li", some("b", v.Reader+" "), some("span.tag."+string(v.Result), string(v.Result)),
		some("span.quiet", " "+v.About),
		each("div", v.Reasons, func(reason string) node { return some("p", reason) }))
}

// colourOf returns the class of a severity. A stranger's faults have none.
func colourOf(severity rules.Severity, external bool) string {
	if external {
		return ""
	}
	return severity.String()
}

func groupTitle(g model.Group) node {
	count := fmt.Sprint(" ×", len(g.Findings))
	if g.External {
		count += ", in another publisher's catalog"
	}
	return el("h3", some("span.tag."+colourOf(g.Severity, g.External), g.Severity.String()), words(" "+g.Rule.ID),
		some("span.quiet", count))
}

func (l *lister) finding(f *model.Finding) node {
	item := el("li")
	if f.Node != nil {
		add(item, jump(l.id(f.Node), el("b", words(f.Node.Name+" "))))
	}
	return add(item, words(f.Message), some("p.hint", f.Hint), el("p.quiet", words(paint.Where(f))))
}

// leftOut says what the findings do not show.
func leftOut(r *model.Report) node {
	all := el("div")
	if len(r.Findings) == 0 && r.Ignored+r.Accepted == 0 {
		add(all, some("p.good", "Nothing was found wrong."))
	}
	note := func(what string, count int) {
		if count > 0 {
			add(all, some("p.quiet", fmt.Sprintf("%s: %d.", what, count)))
		}
	}
	note("Ignored", r.Ignored)
	note("Accepted by the baseline", r.Accepted)
	note("In the baseline, and no longer occurring", r.Lapsed)
	return all
}
