package about

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/schema"
	"github.com/cardwalk/cardwalk/model/text"
)

// Brief says in a line what a node is, and what is wrong with it.
func Brief(n *model.Node) Thing {
	t := Thing{
		Name: n.Name, Kind: string(cmp.Or(n.Kind, n.Declared(), doc.KindOther)), Identifier: n.Identifier(),
		URL: n.URL, State: string(n.State), Description: n.Description(),
	}
	t.Traits = []string{n.Label()}
	if n.ItemCount() > 0 {
		t.Traits = append(t.Traits, text.Count(n.ItemCount(), n.Kind.ItemNoun()))
	}
	if own := n.Problem(); own != nil {
		t.Problem, t.Severity = own.Label, own.Severity
	}
	return t
}

// Node describes a resource in full.
func (d *Describer) Node(n *model.Node) Thing {
	t := Brief(n)
	entry, content := cmp.Or(n.Entry, &doc.Entry{}), cmp.Or(n.Content, &doc.Content{})
	t.Traits = t.Traits[:1]
	t.Findings = n.Findings
	t.Probes = n.Probed()
	t.Examples = entry.Queries()
	t.Markdown = content.Markdown()
	if version := cmp.Or(content.Version, entry.Version); version != "" {
		t.Traits = append(t.Traits, version)
	}
	if n.Kind.IsCard() {
		t.Definition = asServed(content.Raw)
	}
	var use facts
	if content.Description != t.Description {
		use.add("about", content.Description)
	}
	for _, view := range n.Endpoints() {
		use.add("endpoint", strings.TrimSuffix(view.Address()+"  "+view.Transport, "  "))
		use.add("", view.Outcome())
	}
	if n.Kind == doc.KindRegistry {
		use.add("search", n.SearchRef().URL)
	}
	use.add("sign-in", content.SignIn)
	use.add("tags", n.Tags()...)
	use.add("can", entry.Capabilities()...)
	if n.ItemCount() == 0 && awaitsProbe(n) {
		use.add("tools", "the card lists none; a probe asks the server")
	}
	t.Lists = d.Items(n)
	if n.Kind == doc.KindServerCard {
		t.Settings = settings(content)
	}
	details := publication(n)
	if live := n.LiveServer(); live != nil {
		t.Lists = append(t.Lists, d.offers(live.Server)...)
		t.Markdown = live.Server.Instructions
		details.add("server has", live.Server.Capabilities...)
	}
	details.addAll(slices.Concat(content.Facts, entry.Facts(), n.Trust()))
	t.Facts, t.Details = use, details
	return t
}

// settings returns the headers, variables and arguments that a card's remotes and packages take.
func settings(card *doc.Content) (fields []schema.Field) {
	if !bytes.Contains(card.Raw, []byte(`"remotes"`)) && !bytes.Contains(card.Raw, []byte(`"packages"`)) {
		return nil // as with most cards that are long
	}
	sorts := map[string]string{
		"headers": "header", "variables": "in the URL", "environmentVariables": "variable",
		"runtimeArguments": "argument", "packageArguments": "argument",
	}
	for v := range card.Tree().All() {
		sort, way := sorts[v.Parent().Name()], v.Parent().Parent().Parent()
		if sort == "" || !way.Named("remotes") && !way.Named("packages") || len(fields) == 100 {
			continue
		}
		f := schema.Field{
			Name: cmp.Or(v.First("name", "valueHint", "value").Text(), v.Name()), Required: v.Get("isRequired").True(),
			Type: sort, Description: v.Get("description").Text(),
		}
		if v.Get("isSecret").True() {
			f.Limits = "secret"
		} else if v.Has("default") {
			f.Limits = "default " + v.Get("default").Scalar()
		}
		if !slices.ContainsFunc(fields, func(other schema.Field) bool { return other.Name == f.Name }) {
			fields = append(fields, f)
		}
	}
	return fields
}

// Items lists what stands directly below a node.
func (d *Describer) Items(n *model.Node) []List {
	if children := cmp.Or(n.SameAs, n).Children; children != nil {
		return d.list("entry", len(children), func(i int) Thing { return Brief(children[i]) })
	}
	lists := d.list(n.Kind.ItemNoun(), n.ItemCount(), func(i int) Thing {
		t := BriefItem(n, i)
		t.Definition = asServed(n.Item(i).Raw)
		return t
	})
	cost := 0
	for i := range n.ItemCount() {
		cost += int(n.Item(i).Tokens)
	}
	if cost > 0 {
		lists[0].Note = tokens(cost) + " of a model's context"
	}
	return lists
}

func (d *Describer) offers(s *doc.Server) []List {
	list := func(noun string, items []doc.Item) []List {
		return d.list(noun, len(items), func(i int) Thing { return otherOffer(items[i]) })
	}
	lists := slices.Concat(list("prompt", s.Prompts), list("resource", s.Resources),
		list("resource template", s.Templates))
	for i := range lists {
		lists[i].Whole = true
	}
	return lists
}

// publication sets what was declared, what was served and what the body is side by side.
func publication(n *model.Node) (all facts) {
	blamed := func(label, value string, culprits ...*rules.Rule) {
		fact := Fact{Label: label, Value: value}
		isCulprit := func(f *model.Finding) bool { return slices.Contains(culprits, f.Rule) }
		if i := slices.IndexFunc(n.Findings, isCulprit); i >= 0 {
			fact.Severity = n.Findings[i].Severity
		}
		all = append(all, fact)
	}
	all.add("identifier", n.Identifier())
	all.add("url", n.URL)
	for _, twin := range n.Twins() {
		all.add("also at", twin.Name())
	}
	if n.Entry != nil {
		blamed("declared", cmp.Or(string(n.Entry.Type), "nothing"), rules.UnknownType)
	} else if n.Kind == doc.KindEndpoint {
		return all // what a GET got there says nothing of it
	}
	switch d := n.Document; {
	case n.State != model.OK:
		all.add("served", cmp.Or(n.Why, "waiting for it"))
	case d == nil:
		all.add("served", "inline, in the catalog")
	case d.Path != "":
		all.add("read from", d.Path)
	default:
		blamed("served", cmp.Or(string(d.Type), "without a type"), rules.ServedType)
	}
	if c := n.Content; c != nil {
		body := c.Phrase()
		if c.Dialect != "" {
			body += " (" + c.Dialect + ")"
		}
		blamed("body", body, rules.ContentMismatch, rules.HTMLResponse, rules.InvalidJSON, rules.RepositoryPage,
			rules.NotACatalog, rules.InvalidCard)
	}
	return all
}
