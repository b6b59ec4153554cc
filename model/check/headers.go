package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/hosting"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/tree"
)

// headers judges how each entry's document is served.
func headers(t *tree.Tree, out *Findings) {
	for n := range t.Entries {
		d := n.Document
		if d == nil || d.Path != "" || n.Content == nil || !d.OK() {
			continue
		}
		fits := isAsDeclared(n)
		needsCORS := fits && n.Kind == doc.KindServerCard
		s := serving(d, n.Kind, needsCORS)
		if fits && n.Entry.Type.Valid() && !isUndeclared(t, n) {
			out.inEntry(n, servedType(n, &s)...)
		}
		if cors := missingCORS(d, s, needsCORS); cors != nil {
			out.once(n, inHeaders, func() { out.inBody(n, cors...) })
		}
	}
}

// rootHeaders judges how a root document is served.
func rootHeaders(r *tree.Root) (faults []rules.Fault) {
	d, c := r.Document, r.Content
	if d.Path != "" || r.InPage != nil {
		return nil
	}
	s := serving(d, c.Kind, r.IsCatalog())
	if c.Kind.IsCore() && d.Type.Format() != doc.JSON {
		s.Type, s.WrongType = "application/json", true
		faults = append(faults, servedAs(rules.ServedType.Whole(""), d, s).
			Sayf("%s is served %s, and readers expect a JSON type.", d.URL, ServedPhrase(d)))
	}
	return append(missingCORS(d, s, r.IsCatalog()), faults...)
}

// serving returns how a document is to be served, taking its type to be right.
func serving(d *model.Document, kind doc.Kind, needsCORS bool) hosting.Serving {
	s := hosting.Serving{Type: d.Type.Essence(), WrongCORS: needsCORS && d.AllowOrigin != "*"}
	switch {
	case kind == doc.KindServerCard:
		s.CORS = hosting.ServerCardCORS
	case needsCORS || d.AllowOrigin == "*":
		s.CORS = hosting.OpenCORS
	}
	return s
}

// ServedPhrase completes "It is served …".
func ServedPhrase(d *model.Document) string {
	if d.Type == "" {
		return "without a Content-Type"
	}
	return "as " + d.Type.Essence()
}

func servedAs(fault rules.Fault, d *model.Document, s hosting.Serving) rules.Fault {
	fault.Label = "served " + ServedPhrase(d)
	return fault.Fixf("%s", hosting.Advice(d, s))
}

// servedType compares the served type with the declared one, and notes in s if that has to change.
func servedType(n *model.Node, s *hosting.Serving) []rules.Fault {
	d, declared := n.Document, n.Entry.Type
	if s.Type == declared.Essence() {
		return nil
	}
	meant := declared.Meant()
	kind := doc.MediaType(meant).Kind()
	if s.Type == meant ||
		kind == doc.KindCatalog && d.Type.Format() == doc.JSON && tree.IsWellKnownCatalog(address.Path(d.Asked)) {
		return nil
	}
	fault := rules.ServedType.At(n.Entry.Place("type"), "served "+ServedPhrase(d)).
		Sayf("The entry declares %s, and the document is served %s.", declared.Essence(), ServedPhrase(d))
	switch {
	case !kind.IsCore() && isFair(d.Type, declared, n.Content):
		fault = fault.As(rules.Note).Fixf("That is a fair type for it, so only a strict reader will mind.")
	case !kind.IsCore() && n.Kind == doc.KindHTML:
		fault = pageForFile(fault, n)
	default:
		s.Type, s.WrongType = meant, true
		fault = servedAs(fault, d, *s)
	}
	return []rules.Fault{fault}
}

var neverAPage = regexp.MustCompile(`^(image|audio|video|font)/|^application/(pdf|wasm)$`)

// isFair reports whether a server might reasonably label the content so.
func isFair(served, declared doc.MediaType, c *doc.Content) bool {
	switch format := served.Format(); {
	case c.Kind == doc.KindHTML:
		return format == doc.HTML && declared.Format() == doc.UnknownFormat && declared.Kind() == "" &&
			!neverAPage.MatchString(declared.Essence())
	case format == doc.UnknownFormat:
		return served != "" && (c.Format == doc.Binary || declared.Format() == doc.UnknownFormat)
	case format == doc.Binary:
		return c.Format != doc.JSON
	case format == doc.Text:
		return c.Format == doc.Text || c.Format == doc.YAML
	default:
		return format == c.Format || format == declared.Format()
	}
}

// missingCORS says why an agent in a browser cannot read a document. Unless it is needed, only a refusal counts.
func missingCORS(d *model.Document, s hosting.Serving, needed bool) []rules.Fault {
	const header = "Access-Control-Allow-Origin"
	allows := func(r *model.Response) bool { return r.AllowOrigin == "*" || r.AllowOrigin == model.BrowserOrigin }
	hop := slices.IndexFunc(d.Hops(), func(r *model.Response) bool { return !allows(r) })
	if !d.RefusesBrowsers() && (!needed || d.AllowOrigin == "*" && hop < 0) {
		return nil
	}
	fault := rules.MissingCORS.Whole("no CORS header").Breaking(rules.AgentReady).Fixf("%s", hosting.CORSAdvice(d, s))
	switch {
	case d.RefusesBrowsers():
		fault.Label = "refuses browsers"
		fault = fault.Sayf("%s answers 403 to a request with a foreign Origin, so agents in a browser cannot read it.",
			d.Asked).
			Fixf("Serve this path before the check of Origin, which only the endpoint needs, and with %s: *", header)
	case strings.HasPrefix(d.AllowOrigin, "*,") || strings.HasSuffix(d.AllowOrigin, ", *"):
		fault.Label = "CORS header twice"
		fault = fault.Sayf("%s is served with %s more than once (%s), which browsers refuse.", d.URL,
			header, d.AllowOrigin).
			Fixf("Send it once, as *. Usually the application and a proxy or CDN both add it: take it out of one.")
	case d.AllowOrigin == "":
		fault = fault.Sayf("%s is served without %s: *, so agents in a browser cannot read it.", d.URL, header)
	case !allows(d.Response):
		fault = fault.Sayf("%s is served with %s: %s, not *, so agents in a browser may be refused.", d.URL,
			header, d.AllowOrigin)
	case hop >= 0:
		fault = fault.Of("redirect").Sayf("The redirect at %s has no %s: *, so agents in a browser cannot follow it.",
			d.Hops()[hop].URL, header).
			Fixf("Send that header with the redirect too, or serve the document there without one.")
		if d.AllowOrigin == "*" {
			fault.Breaks = 0 // a scanner looks at the last answer only
		}
		return []rules.Fault{fault}
	default:
		fault.Label = "reflects the origin"
		return []rules.Fault{fault.Of("reflected").As(rules.Note).
			Sayf("%s repeats the request's Origin in %s. That works in a browser, and scanners ask for *.", d.URL,
				header).
			Fixf("Send %s: * for this public file.", header)}
	}
	if hop >= 0 && !d.RefusesBrowsers() {
		fault = fault.Sayf("%s The redirect at %s needs the header too.", fault.Message, d.Hops()[hop].URL)
	}
	return []rules.Fault{fault}
}

// pointToSettings tells of the command that mends all of a site's headers, where a hint mends one path's.
func pointToSettings(t *tree.Tree, all []Placed) {
	command := "`cardwalk new headers TARGET --for HOST` writes one block for the whole site."
	if host := hosting.HostOf(t.Platform); host != nil {
		command = strings.Replace(command, "HOST", host.ID, 1)
	} else if t.Platform != "" {
		return
	}
	for _, f := range all {
		if f.On != f.Node || f.Rule != rules.ServedType && f.Rule != rules.MissingCORS || f.Severity < rules.Warning ||
			f.Variant != "" || f.Node.Kind == doc.KindHTML {
			continue
		}
		if d := f.Node.Document; d != nil && address.Origin(d.URL) == address.Origin(t.URL) {
			f.Hint += "\n" + command
		}
	}
}
