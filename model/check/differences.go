package check

import (
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
)

// differingRoots reports each root catalog that lists something else than the first.
func differingRoots(t *tree.Tree, out *Findings) {
	var first *tree.Root
	for _, r := range t.Roots {
		switch {
		case r.Twin || r.Content == nil || r.Content.Catalog == nil:
		case first == nil:
			first = r
		default:
			compareRoots(out, first, r)
		}
	}
}

func compareRoots(out *Findings, first, r *tree.Root) {
	var clauses []string
	for _, pair := range [][2]*tree.Root{{r, first}, {first, r}} {
		// A page carries the entries that concern it, not all of them.
		if only := onlyIn(pair[0].Content.Catalog, pair[1].Content.Catalog); len(only) > 0 && pair[1].InPage == nil {
			clauses = append(clauses, "only "+pair[0].Document.Name()+" lists "+text.List(only))
		}
	}
	fault := rules.CatalogsDiffer.At(jsondoc.Start, "differs from the other catalog").
		Fixf("Generate both from one source, or serve the same file at both.")
	switch {
	case len(clauses) > 0:
		out.add(r.Node, r.Document, model.Terms{},
			fault.Sayf("The root catalogs differ: %s.", strings.Join(clauses, "; ")))
	case r.InPage == nil:
		out.add(r.Node, r.Document, model.Terms{}, fault.As(rules.Note).
			Sayf("It lists the same identifiers as %s, but not with the same links, types or versions.",
				first.Document.Name()))
	}
}

func onlyIn(a, b *doc.Catalog) (identifiers []string) {
	listed := map[string]bool{}
	for _, e := range b.Entries {
		listed[e.Identifier] = true
	}
	for _, e := range a.Entries {
		if !listed[e.Identifier] {
			listed[e.Identifier] = true
			identifiers = append(identifiers, e.Identifier)
		}
	}
	return identifiers
}
