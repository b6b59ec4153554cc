package check

import (
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/cause"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/tree"
)

// addresses judges how each entry's URL is written.
func addresses(t *tree.Tree, out *Findings) {
	for n := range t.Entries {
		switch e, d := n.Entry, n.Document; {
		case e.Relative:
			out.inEntry(n, relativeURL(t, n))
		case d == nil && n.Kind == doc.KindRegistry:
			out.inEntry(n, unfetchedAddress(t, n.ListedIn, n.URL, e.Place("url"))...)
		case d != nil && !d.Failed(model.PrivateAddress) && !d.Failed(model.LinkLocalAddress):
			out.inEntry(n, schemeAndHost(t, n.ListedIn, n.URL, e.Place("url"), n.State != model.Dead)...)
		}
	}
}

func relativeURL(t *tree.Tree, n *model.Node) rules.Fault {
	fault := rules.RelativeURL.At(n.Entry.Place("url"), "relative URL").
		Sayf("The URL %q is relative; cardwalk resolved it to %s.", n.Entry.URL, n.URL)
	lacked := n.State != model.OK && n.Document != nil && n.Document.Lacked() != nil
	nothingThere := n.State == model.Dead || lacked || n.Fit == model.PageForJSON || n.Fit == model.PageForFile
	if address.IsWeb(n.URL) && !nothingThere && !t.IsPlaceholder(n.ListedIn, address.Host(n.URL)) {
		full := n.URL
		if _, fragment, found := strings.Cut(n.Entry.URL, "#"); found {
			full += "#" + fragment
		}
		return fault.Write(jsondoc.Quote(full)).SafeIf(n.State == model.OK)
	}
	return fault.Fixf("Give the full https:// URL at which the document is served.")
}

// unfetchedAddress judges, by its spelling alone, a URL that is not fetched.
func unfetchedAddress(t *tree.Tree, in *model.Document, url string, at jsondoc.Place) []rules.Fault {
	host := address.Host(url)
	scope := address.ScopeOfHost(host)
	if scope == address.Public || t.AllowPrivate || in.Private && scope != address.LinkLocal {
		return schemeAndHost(t, in, url, at, true)
	}
	document := "A public document"
	if in.Private {
		document = "The document"
	}
	return []rules.Fault{rules.PrivateAddress.At(at, "private address").
		Sayf("%s names %s, and %s is a %s address.", document, url, host, scope).Fixf(cause.PublishAddress)}
}

// schemeAndHost judges a URL's scheme and, if it is not already blamed for a dead link, its host's name.
func schemeAndHost(t *tree.Tree, in *model.Document, url string, at jsondoc.Place, byName bool) (faults []rules.Fault) {
	host := address.Host(url)
	if rest, plain := strings.CutPrefix(url, "http://"); plain && address.ScopeOfHost(host) != address.Loopback {
		faults = append(faults, rules.InsecureURL.At(at, "plain http").
			Sayf("%s uses plain http.", url).Fixf("Serve it over TLS and write %q.", "https://"+rest))
	}
	if byName && t.IsPlaceholder(in, host) {
		faults = append(faults, placeholder(t, in, at, url, host).Fixf("Put the real host in its place."))
	} else if byName && t.Causes.IsStaging(host) && isProduction(t, in) {
		faults = append(faults, rules.StagingHost.At(at, "staging host").
			Sayf("%s looks like a staging or preview host.", host).Fixf("Name the production host instead."))
	}
	return faults
}

// isProduction reports whether a document is public or is to become so, on a host that is no stage itself.
func isProduction(t *tree.Tree, in *model.Document) bool {
	isStaging := t.Causes.IsStaging
	return !isStaging(address.Host(in.Base)) && !isStaging(address.Host(t.URL)) && (!in.Private || in.Local)
}
