package judge

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// root is a document that discovery found, with every find that led to it.
type root struct {
	model.Find
	routes []model.Find
	node   *model.Node // shared with an equal catalog that came first
	twin   bool
}

// followsARD reports whether the root was reached only in ARD's ways.
func (r *root) followsARD() bool {
	return !slices.ContainsFunc(r.routes, func(f model.Find) bool {
		return f.Rel != "ard" && f.InPage == nil && (f.Rel != "" || path.Base(address.Path(f.Ref.URL)) != "ard.json")
	})
}

func sameDocument(a, b model.Find) bool {
	if a.Document == nil || b.Document == nil {
		return a.Ref.URL == b.Ref.URL
	}
	return a.Document.URL == b.Document.URL && (a.InPage == nil) == (b.InPage == nil)
}

func (s *session) chooseRoots() {
	s.home = []string{address.Host(s.URL), address.Host(s.Origin)}
	var cards []*root
	for _, f := range s.finds {
		same := func(r *root) bool { return sameDocument(r.Find, f) }
		if !f.Meant || !f.Found() || slices.ContainsFunc(s.roots, same) || slices.ContainsFunc(cards, same) {
			continue
		}
		r := &root{Find: f}
		for _, other := range s.finds {
			if other.Found() && same(&root{Find: other}) {
				r.routes = append(r.routes, other)
			}
		}
		if f.IsCatalog() {
			s.roots = append(s.roots, r)
		} else {
			cards = append(cards, r)
		}
	}
	for i, r := range s.roots {
		s.home = append(s.home, address.Host(r.Document.URL))
		if catalog := r.Content.Catalog; catalog != nil && s.Form != model.Remote {
			s.home = append(s.home, address.Host(address.OfIdentity(catalog.HostIdentifier)))
		}
		if first := slices.IndexFunc(s.roots[:i], func(earlier *root) bool { return equalCatalogs(earlier, r) }); first >= 0 {
			r.node, r.twin = s.roots[first].node, true
			r.node.Twins = append(r.node.Twins, r.Document)
		} else {
			r.node = s.rootNode(r)
		}
	}
	s.roots = append(s.roots, cards...)
}

// equalCatalogs reports whether two roots list the same identifiers with the same links,
// so that walking the second could show nothing new.
func equalCatalogs(a, b *root) bool {
	if a.Content.Catalog == nil || b.Content.Catalog == nil {
		return !a.Document.Cut && slices.Equal(a.Document.Sums, b.Document.Sums)
	}
	links := func(r *root) (all []string) {
		for _, e := range r.Content.Catalog.Entries {
			target, _ := r.Document.Target(e)
			all = append(all, e.Identifier+" "+target.URL+" "+e.Type.Meant()+" "+e.Version+string(e.Digest)+inlineLinks(e))
		}
		slices.Sort(all)
		return all
	}
	return len(a.Content.Catalog.Entries) == len(b.Content.Catalog.Entries) && slices.Equal(links(a), links(b))
}

func inlineLinks(e *doc.Entry) string {
	if e.Inline == nil {
		return ""
	}
	var b strings.Builder
	for _, fault := range e.Inline.Faults {
		b.WriteString(fault.Message)
	}
	if e.Inline.Catalog != nil {
		for _, inner := range e.Inline.Catalog.Entries {
			b.WriteString(inner.Identifier + inner.URL + inlineLinks(inner))
		}
	}
	return b.String()
}

func (s *session) rootNode(r *root) *model.Node {
	n := &model.Node{URL: r.Ref.URL, Document: r.Document, Content: r.Content, State: model.OK}
	if r.Expect == doc.KindRegistry {
		n.Name, n.Kind, n.State, n.Why = address.Host(n.URL), doc.KindRegistry, model.Skipped, notSearched
		n.Document = nil
	} else {
		n.URL = cmp.Or(r.Document.Path, n.URL)
		n.Name, n.Kind = cmp.Or(r.Content.Name, path.Base(cmp.Or(r.Document.Path, address.Path(r.Ref.URL)))), r.Content.Kind
		if r.InPage != nil {
			n.Name = "Entries in the page"
		}
	}
	n.Key = keyOf(n.URL)
	s.terms[n] = terms{ard: r.followsARD()}
	s.report.Roots = append(s.report.Roots, n)
	return n
}

func (s *session) judgeRoot(r *root) {
	n, t := r.node, terms{ard: r.followsARD()}
	switch {
	case n == nil || r.Content == nil:
		return
	case r.twin:
		s.judgeTwin(r, t)
		return
	}
	for _, fault := range s.rootFaults(r) {
		s.add(n, r.Document, t, fault)
	}
	if tooLarge(r.Document, r.Content) {
		n.State, n.Kind, n.Why = model.Skipped, "", "over the limit"
	}
	if r.Content.Kind.IsCard() {
		s.judgeEndpoints(n, t)
	}
	s.judgeTrust(n, t)
}

// judgeTwin reports what is wrong with an equal catalog, beyond what the one that is shown has wrong too.
func (s *session) judgeTwin(r *root, t terms) {
	addNew := func(n *model.Node, shown, faults []rules.Fault) {
		for _, fault := range faults {
			if !slices.ContainsFunc(shown, func(f rules.Fault) bool { return f.Rule == fault.Rule && f.Label == fault.Label }) {
				s.add(n, r.Document, t, fault)
			}
		}
	}
	first := s.roots[slices.IndexFunc(s.roots, func(other *root) bool { return other.node == r.node })]
	addNew(r.node, s.rootFaults(first), s.rootFaults(r))
	if r.Content.Catalog == nil {
		return
	}
	nodes := map[[2]string][]*model.Node{}
	for _, n := range r.node.Children {
		key := [2]string{n.Entry.Identifier, n.Entry.Version}
		nodes[key] = append(nodes[key], n)
	}
	for _, e := range r.Content.Catalog.Entries {
		key := [2]string{e.Identifier, e.Version}
		if same := nodes[key]; len(same) > 0 {
			addNew(same[0], same[0].Entry.Faults, e.Faults)
			nodes[key] = same[1:]
		}
	}
}

// rootFaults returns what is wrong with a root document itself, its entries aside.
func (s *session) rootFaults(r *root) (faults []rules.Fault) {
	d, c := r.Document, r.Content
	switch {
	case tooLarge(d, c):
		return []rules.Fault{overSize(rules.OverLimit.Whole("over the limit"), d)}
	case c.Kind == doc.KindHTML:
		return []rules.Fault{rules.HTMLResponse.Whole("HTML page, not JSON").Breaking(rules.EveryReader).
			Sayf("The file is an HTML page, not JSON.").Fixf("Save the JSON document itself.")}
	case c.Syntax != nil:
		return []rules.Fault{*c.Syntax}
	case !r.IsCatalog() && r.Lookup.Route != model.Given:
		faults = append(faults, s.unlisted(r)...)
	case r.IsCatalog() && c.Catalog == nil:
		return []rules.Fault{notACatalog(c)}
	}
	faults = append(faults, c.Faults...)
	if d.Path != "" || r.InPage != nil {
		return faults
	}
	if r.IsCatalog() && d.AllowOrigin != "*" || d.RefusesBrowsers() {
		faults = append(faults, missingCORS(d).Breaking(rules.AgentReady))
	}
	if d.Type.Format() != doc.JSON {
		faults = append(faults, servedAs(rules.ServedType.Whole(""), d, "application/json").
			Sayf("%s is served %s, and readers expect a JSON type.", d.URL, servedPhrase(d)))
	}
	return faults
}

func (s *session) unlisted(r *root) []rules.Fault {
	if !s.report.Done {
		return nil
	}
	return []rules.Fault{rules.UnlistedCard.Whole("not listed").
		Sayf("There is %s at %s that no entry lists.", r.Content.Kind.Phrase(), address.Path(r.Ref.URL)).
		Fixf("Add an entry for it to the catalog; `cardwalk new catalog` writes one.")}
}

func notACatalog(c *doc.Content) rules.Fault {
	fault := rules.NotACatalog.At(start, "no entries array").Breaking(rules.EveryReader).
		Fixf(`Write {"specVersion": "1.0", "host": {…}, "entries": […]}, with an "identifier", "displayName", "type" and "url" in each entry.`)
	switch {
	case slices.Contains(c.Members, "entries"):
		return fault.Sayf(`The document's "entries" is not an array.`)
	case len(c.Members) > 0:
		return fault.Sayf(`The document has no "entries" array; it has %s instead.`, text.QuotedList(c.Members))
	}
	return fault.Sayf(`The document has no "entries" array; it is %s.`, c.Phrase())
}
