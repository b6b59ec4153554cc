package judge

import (
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
)

func (s *session) judgeEntry(n *model.Node) {
	e, t := n.Entry, s.terms[n.Parent]
	// What became of the link comes first, since the row shows the first of the worst.
	if n.Document != nil {
		s.judgeLink(n, t)
	}
	if n.State == model.OK && s.judgeBody(n, t) {
		s.judgeContent(n, t)
	}
	for _, fault := range e.Faults {
		s.add(n, n.ListedIn, t, fault)
	}
	switch d := n.Document; {
	case e.Relative:
		fault := rules.RelativeURL.At(e.Place("url"), "relative URL").Sayf("The URL %q is relative; cardwalk resolved it to %s.", e.URL, n.URL)
		if address.IsWeb(n.URL) {
			s.add(n, n.ListedIn, t, fault.Fixf("Write it in full: %q.", n.URL))
		} else {
			s.add(n, n.ListedIn, t, fault.Fixf("Write the full https:// URL."))
		}
	case d == nil && n.Kind == doc.KindRegistry:
		s.judgeAddress(n, n.ListedIn, t, n.URL, e.Place("url"))
	case d != nil && !d.Failed(model.PrivateAddress) && !d.Failed(model.LinkLocalAddress):
		s.judgeHost(n, n.ListedIn, t, n.URL, e.Place("url"), n.State != model.Dead)
	}
	s.judgeTrust(n, t)
}

// inHeaders is the place of a fault that lies before a document's first byte.
var inHeaders = jsondoc.Place{Position: jsondoc.Position{Offset: -1}}

func (s *session) judgeLink(n *model.Node, t terms) {
	d, at := n.Document, n.Entry.Place("url")
	if isEndpoint(d, n.Entry.Type) {
		n.Kind = doc.KindEndpoint
		return
	}
	if miss := s.explain(d, n.Entry); miss != nil {
		n.State, n.Why, n.Kind, n.Content = miss.state, miss.rowLabel(), "", nil
		if miss.rule != nil {
			s.add(n, n.ListedIn, t, miss.fault(at, n.URL))
		}
		return
	}
	if d.RefusesBrowsers() {
		s.onceAt(n, t, inHeaders, func() { s.add(n, d, t, missingCORS(d)) })
	}
	if d.Lacked != nil {
		s.add(n, n.ListedIn, t, rules.OnlyLive.At(at, "only on the live site").
			Sayf("%s is served by the live site, and %s.", n.URL, lacks(d)).Fixf("%s", addLocally(d)))
	}
}

// judgeContent judges a document that is what its entry says it is.
func (s *session) judgeContent(n *model.Node, t terms) {
	c := n.Content
	switch {
	case model.Nests(n.Entry, c):
		s.judgeNested(n, t)
	case c.Kind.IsCard() || c.Kind == doc.KindSkillIndex:
		s.once(n, t, func() {
			for _, fault := range c.Faults {
				s.add(n, n.Holder(), t, fault)
			}
			if d := n.Document; c.Kind == doc.KindServerCard && d != nil && d.Path == "" && d.AllowOrigin != "*" && !d.RefusesBrowsers() {
				s.add(n, d, t, missingCORS(d))
			}
			s.judgeSkills(n, t)
		})
		s.judgeEndpoints(n, t)
	}
	if listed := n.Entry.Version; c.Kind.IsCard() && listed != "" && c.Version != "" && !sameVersion(listed, c.Version) {
		s.add(n, n.ListedIn, t, rules.CardDrift.At(n.Entry.Place("version"), "card is "+c.Version).
			Sayf("The entry says version %s, and the card says %s.", listed, c.Version).Fixf(`Set the entry's "version" to %q, or publish the new card.`, c.Version))
	}
}

func sameVersion(a, b string) bool { return strings.TrimPrefix(a, "v") == strings.TrimPrefix(b, "v") }

func (s *session) judgeNested(n *model.Node, t terms) {
	at := n.Entry.Place("url")
	switch {
	case n.Cycle:
		s.add(n, n.ListedIn, t, rules.Cycle.At(at, "cycle").
			Sayf("The entry leads back to %s, from which it is itself reached.", n.SameAs.Holder().Name()).Fixf("Remove the entry: a catalog need not link to those that list it."))
	case n.SameAs != nil:
	case n.Depth > limits.CatalogDepth:
		n.State, n.Why = model.Skipped, "over the limit"
		s.add(n, n.ListedIn, t, rules.OverLimit.At(at, n.Why).
			Sayf("The catalog is nested deeper than the limit of %d levels, and its entries are left out.", limits.CatalogDepth).Fixf("List it nearer to the root."))
	default:
		if n.Depth == limits.ClientDepth+1 {
			s.add(n, n.ListedIn, t, rules.TooDeep.At(at, "too deep").
				Sayf("The catalog lies %d levels below the root, and clients stop after %d.", n.Depth, limits.ClientDepth).Fixf("List it nearer to the root."))
		}
		for _, fault := range n.Content.Faults {
			s.add(n, n.Holder(), s.terms[n], fault)
		}
	}
}

// judgeAddress judges, by its spelling alone, a URL that is not fetched.
func (s *session) judgeAddress(n *model.Node, in *model.Document, t terms, url string, at jsondoc.Place) {
	host := address.Host(url)
	scope := address.ScopeOfHost(host)
	if scope == address.Public || s.AllowPrivate || in.Private && scope != address.LinkLocal {
		s.judgeHost(n, in, t, url, at, true)
		return
	}
	s.add(n, in, t, rules.PrivateAddress.At(at, "private address").
		Sayf("A public document names %s, and %s is a %s address.", url, host, scope).Fixf("%s", publishAddress))
}

// judgeHost judges a URL's scheme and, if it is not already blamed for a dead link, its host's name.
func (s *session) judgeHost(n *model.Node, in *model.Document, t terms, url string, at jsondoc.Place, byName bool) {
	host := address.Host(url)
	if rest, plain := strings.CutPrefix(url, "http://"); plain && address.ScopeOfHost(host) != address.Loopback {
		s.add(n, in, t, rules.InsecureURL.At(at, "plain http").Sayf("%s uses plain http.", url).Fixf("Serve it over TLS and write %q.", "https://"+rest))
	}
	if byName && s.isStaging(host) && !s.isStaging(address.Host(in.Base)) && !s.isStaging(address.Host(s.URL)) && (!in.Private || in.Local) {
		s.add(n, in, t, rules.StagingHost.At(at, "staging host").
			Sayf("%s looks like a staging or preview host.", host).Fixf("Name the production host instead."))
	}
}

func (s *session) isStaging(host string) bool {
	is, known := s.staging[host]
	if !known {
		is = address.IsStaging(host)
		s.staging[host] = is
	}
	return is
}
