package check

import (
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/tree"
)

// placeholders reports the identifiers that still name a template's domain. Links are judged with their addresses.
func placeholders(t *tree.Tree, out *Findings) {
	for _, n := range t.Nodes {
		if e := n.Entry; e != nil {
			if host := e.Publisher(); t.IsPlaceholder(n.ListedIn, host) && !e.HasMalformedIdentifier() {
				out.inEntry(n, placeholder(t, n.ListedIn, e.Place("identifier"), e.Identifier, host))
			}
		}
		if c := n.Content; n.Expanded && c != nil && c.Catalog != nil {
			identifier := c.Catalog.HostIdentifier
			if host := address.Host(address.OfIdentity(identifier)); t.IsPlaceholder(n.Holder(), host) {
				out.add(n, n.Holder(), n.Terms, placeholder(t, n.Holder(), c.Catalog.HostAt, identifier, host))
			}
		}
	}
}

func placeholder(t *tree.Tree, in *model.Document, at jsondoc.Place, value, host string) rules.Fault {
	fault := rules.Placeholder.At(at, "placeholder").
		Sayf("%s names %s, which is a placeholder.", text.Quote(value), host).
		Fixf("Put the site's own domain in its place.")
	own, start := t.DomainOf(in), strings.Index(strings.ToLower(value), host)
	if own == "" || start < 0 || len(strings.ToLower(value)) != len(value) {
		return fault
	}
	start += len(host) - len(address.Registrable(host)) // a subdomain stays
	end := start + len(address.Registrable(host))
	return fault.Write(jsondoc.Quote(value[:start] + own + value[end:]))
}
