package discover

import (
	"cmp"

	"github.com/cardwalk/cardwalk/fetch/pointers"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
)

func (p *Plan) addDNS(q pointers.Question) {
	index := p.add(model.Lookup{Route: q.Route, URL: q.Name})
	p.pointers = append(p.pointers, func(d *Discovery) {
		d.waiting++
		d.loader.LookUp(q, func(answer pointers.Answer) {
			if !d.ended {
				d.waiting--
				d.answer(index, cmp.Or(answer.Problem, "no record"), d.recordLeads(q, answer))
			}
		})
	})
}

func (d *Discovery) recordLeads(q pointers.Question, answer pointers.Answer) (leads []model.Lead) {
	for _, url := range answer.URLs {
		lead, ok := d.lead(pointers.Pointer{URL: url}, d.plan.URL, false)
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
