package discover

import (
	"cmp"
	"fmt"

	"github.com/cardwalk/cardwalk/fetch/pointers"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

func (p *Plan) addDNS(q pointers.Question) {
	index := p.add(model.Lookup{Route: q.Route, URL: q.Name})
	p.pointers = append(p.pointers, func(d *Discovery) {
		d.questions[index] = q
		d.loader.LookUp(q, func(answer pointers.Answer) { d.answerDNS(index, answer) })
	})
}

func (d *Discovery) answerDNS(index int, answer pointers.Answer) {
	q, open := d.questions[index]
	if !open || d.ended {
		return
	}
	delete(d.questions, index)
	leads := d.recordLeads(q, answer)
	d.endLookup(model.Looked{
		Index: index, Detail: cmp.Or(answer.Problem, "no record"), Leads: leads, Unanswered: answer.Unanswered,
	})
}

// giveUpDNS stops waiting for DNS, which many networks leave unanswered. Later walks are spared the wait too.
func (d *Discovery) giveUpDNS() {
	answer := pointers.Answer{
		Problem: fmt.Sprintf("no answer %v after the catalog was found", limits.DNSGrace), Unanswered: true,
	}
	for _, q := range d.questions {
		d.loader.Answers.Presume(q, answer)
	}
}

func (d *Discovery) recordLeads(q pointers.Question, answer pointers.Answer) (leads []model.Lead) {
	for _, p := range answer.Pointers {
		lead, ok := d.lead(p, d.plan.URL, false)
		if address.Origin(lead.Ref.URL) == address.Origin(d.plan.URL) {
			lead.Ref = d.plan.typed(lead.Ref.URL)
		}
		switch {
		case !ok:
		case q.Registry:
			leads = append(leads, model.Lead{Ref: lead.Ref, Expect: doc.KindRegistry})
		case q.Route == model.DNSTXT:
			leads = append(leads, lead)
		default: // the record names only a host
			for _, path := range []string{model.ARDPath, model.AICatalogPath} {
				lead.Ref.URL, lead.Guessed = address.Origin(lead.Ref.URL)+path, true
				leads = append(leads, lead)
			}
		}
	}
	return leads
}
