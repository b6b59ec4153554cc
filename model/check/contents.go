package check

import (
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
)

// contents judges each document that is what its entry says it is.
func contents(t *tree.Tree, out *Findings) {
	for n := range t.Entries {
		c := n.Content
		switch {
		case c == nil || !isAsDeclared(n):
		case model.Nests(n.Entry, c):
			nested(out, n)
		case c.Catalog == nil:
			if c.Faults != nil || c.HasLinks {
				out.once(n, contentPart(n), func() { content(t, out, n) })
			}
			out.inEntry(n, versionDrift(n)...)
		}
	}
}

func isAsDeclared(n *model.Node) bool { return n.Fit == model.Fits || n.Fit == model.TooDeep }

// contentPart keeps apart the entries whose types hold one document to different standards.
func contentPart(n *model.Node) part {
	if n.Kind == doc.KindSkill && n.Entry.Type.IsAgentSkills() {
		return inStrictContent
	}
	return inContent
}

func content(t *tree.Tree, out *Findings, n *model.Node) {
	out.inBody(n, withItemsCompleted(n, faultsAs(n.Entry.Type, n.Content))...)
	linkedItems(t, out, n)
}

// faultsAs returns a content's faults, for a reader that came for the given type.
func faultsAs(declared doc.MediaType, c *doc.Content) []rules.Fault {
	if c.Kind != doc.KindSkill || declared.IsAgentSkills() {
		return c.Faults
	}
	faults := slices.Clone(c.Faults) // nothing has promised that it follows Agent Skills
	for i := range faults {
		faults[i].Severity = min(faults[i].Severity, rules.Warning)
	}
	return faults
}

func versionDrift(n *model.Node) []rules.Fault {
	listed, own := text.Clip(n.Entry.Version, limits.NameBytes), n.Content.Version
	if !n.Kind.IsCard() || listed == "" || own == "" || sameVersion(listed, own) {
		return nil
	}
	return []rules.Fault{rules.CardDrift.At(n.Entry.Place("version"), "card is "+own).
		Sayf("The entry says version %s, and the card says %s.", listed, own).
		Write(jsondoc.Quote(own)).Worded(`Set the entry's "version" to %q, or publish the new card.`, own)}
}

func sameVersion(a, b string) bool { return strings.TrimPrefix(a, "v") == strings.TrimPrefix(b, "v") }

func nested(out *Findings, n *model.Node) {
	at := n.Entry.Place("url")
	switch {
	case n.Cycle:
		out.inEntry(n, rules.Cycle.At(at, "cycle").
			Sayf("The entry leads back to %s, from which it is itself reached.", n.SameAs.Holder().Name()).
			Fixf("Remove the entry: a catalog need not link to those that list it."))
	case n.SameAs != nil:
	case n.Fit == model.TooDeep:
		out.inEntry(n, rules.OverLimit.At(at, n.Why).
			Sayf("The catalog is nested deeper than the limit of %d levels, and its entries are left out.",
				limits.CatalogDepth).
			Fixf("List it nearer to the root."))
	default:
		if n.Depth == limits.ClientDepth+1 {
			out.inEntry(n, rules.TooDeep.At(at, "too deep").
				Sayf("The catalog lies %d levels below the root, and clients stop after %d.", n.Depth,
					limits.ClientDepth).
				Fixf("List it nearer to the root."))
		}
		out.add(n, n.Holder(), n.Terms, n.Content.Faults...)
	}
}
