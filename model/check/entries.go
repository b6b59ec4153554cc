package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
)

// entries reports what reading each entry has found.
func entries(t *tree.Tree, out *Findings) {
	names := namer{}
	for n := range t.Entries {
		for _, fault := range n.Entry.Faults {
			out.inEntry(n, advise(names, n, fault))
		}
	}
}

// advise puts into a hint what the entry's document and its siblings say.
func advise(names namer, n *model.Node, fault rules.Fault) rules.Fault {
	switch fault.Variant {
	case doc.NoIdentifier:
		return fault.Set("identifier", jsondoc.Quote(names.suggest(n)))
	case doc.NoURN:
		return withManifests(n, fault.Write(jsondoc.Quote(names.suggest(n))))
	case doc.NoType:
		fitting := fittingType(n)
		if n.Kind == doc.KindHTML && !model.LooksLikeDocument(n.URL) {
			fitting = "text/html"
		}
		if fitting != "" {
			return fault.Set("type", jsondoc.Quote(fitting))
		}
	case doc.NoMediaType:
		if fitting := fittingType(n); fitting != "" {
			return fault.Write(jsondoc.Quote(fitting)).SafeIf(fitting == n.Entry.Type.Meant())
		}
	case doc.NoName:
		switch {
		case fault.Rule == rules.MissingDisplayName && n.Name != doc.Unnamed:
			return fault.Set("displayName", jsondoc.Quote(text.Clip(n.Name, 200)))
		case fault.Rule == rules.MisspeltMember && n.Listing().ARD:
			fault.Rule = rules.MissingField
		}
	case "":
		if fault.Rule == rules.UnknownType { // a guess at its spelling is sure if the document bears it out
			return fault.SafeIf(fittingType(n) == n.Entry.Type.Meant())
		}
	}
	return fault
}

func withManifests(n *model.Node, fault rules.Fault) rules.Fault {
	if slices.ContainsFunc(n.Entry.Manifests(), func(m doc.Manifest) bool { return m.Digest != "" }) {
		return fault.And("Change the manifest's subject with it, and sign again.")
	}
	return fault
}

// fittingType returns the type that an entry should declare for what it links to, or "" if that is unknown.
func fittingType(n *model.Node) string {
	c := n.Content
	switch {
	case c == nil || c.Kind == doc.KindHTML || c.Kind == doc.KindEndpoint:
		return "" // most likely it is not what was meant
	case c.MediaType() != "":
		return c.MediaType()
	case n.Document != nil && n.Document.Type.Valid():
		return n.Document.Type.Essence()
	case c.Format == doc.JSON:
		return "application/json"
	}
	return ""
}

// namer holds the identifiers that are taken in each catalog, less their publishers.
type namer map[*model.Node]map[string]bool

// suggest returns an identifier for an entry that none of its siblings has.
func (names namer) suggest(n *model.Node) string {
	taken := names[n.Parent]
	if taken == nil {
		taken = map[string]bool{}
		names[n.Parent] = taken
		for _, sibling := range n.Parent.Children {
			if sibling.Entry.Publisher() != "" && !sibling.Entry.HasMalformedIdentifier() {
				taken[sibling.Entry.ShortName()] = true
			}
		}
	}
	name := n.Name
	if n.Entry.Identifier != "" {
		name = n.Entry.ShortName()
	}
	name = cmp.Or(text.Slug(text.Clip(name, 80)), "entry")
	if parts := strings.Split(n.Entry.Identifier, ":"); len(parts) == 4 && parts[0] == "urn" &&
		n.Entry.Publisher() == "" && text.Slug(parts[2]) != "" {
		name = text.Slug(text.Clip(parts[2], 40)) + ":" + name // as in urn:OWNER:SORT:NAME
	}
	if taken[name] {
		name += fmt.Sprint("-", n.ID-n.Parent.ID)
	}
	taken[name] = true
	return "urn:air:" + rules.YourDomain + ":" + name
}
