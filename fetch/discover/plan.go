package discover

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/cardwalk/cardwalk/fetch/folder"
	"github.com/cardwalk/cardwalk/fetch/pointers"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
)

// Target is where discovery looks.
type Target struct {
	model.Ref
	Form   model.Form
	Prefix string         // below which its own well-known paths would be
	Expect doc.Kind       // what it is meant to be, if that was said
	Folder *folder.Folder // may be nil
	NoDNS  bool
}

// Plan is every look-up for a target, in the order in which they are shown.
type Plan struct {
	Target
	Lookups  []model.Lookup
	pointers []func(*Discovery) // each starts a look-up that is not at a fixed URL
}

// NewPlan plans the look-ups for a target.
func NewPlan(t Target) *Plan {
	p := &Plan{Target: t}
	root := address.Origin(t.URL) + "/"
	if t.Form == model.File || t.URL != root {
		path := address.Path(t.URL)
		p.addPath(model.Given, t.URL, cmp.Or(t.Expect, doc.KindAt(path), doc.KindNamed(path), doc.KindCatalog), false)
	}
	if t.Form == model.File {
		return p
	}
	for _, prefix := range slices.Compact([]string{t.Prefix, root}) {
		for path, kind := range doc.WellKnownPaths {
			p.addPath(model.WellKnown, prefix+path[1:], kind, prefix != root)
		}
	}
	if t.URL != root && !model.LooksLikeDocument(t.URL) {
		p.addPage(t.URL, true)
	}
	p.addPage(root, false)
	p.addRobots(root + "robots.txt")
	if _, err := netip.ParseAddr(address.Host(t.URL)); err != nil && t.Form == model.Remote && !t.NoDNS {
		for _, question := range pointers.Questions(address.Host(t.URL)) {
			p.addDNS(question)
		}
	}
	return p
}

// typed returns the reference to a URL that the user's choice of target stands behind.
func (p *Plan) typed(url string) model.Ref { return model.Ref{URL: url, Private: p.Private} }

func (p *Plan) add(l model.Lookup) (index int) {
	p.Lookups = append(p.Lookups, l)
	return len(p.Lookups) - 1
}

func (p *Plan) addPath(route model.Route, url string, expect doc.Kind, below bool) {
	lead := model.Lead{Ref: p.typed(url), Expect: expect, Guessed: route == model.WellKnown}
	p.add(model.Lookup{Route: route, URL: url, Below: below, Done: true, Leads: []model.Lead{lead}})
}
