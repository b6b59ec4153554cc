package cause

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/hosting"
)

// Likely returns advice for a dead link when the evidence points at a cause, and else "".
func (x *Explainer) Likely(d *model.Document, e *doc.Entry) string {
	host, path := address.Host(d.Asked), address.Path(d.URL)
	switch {
	case d.Failed(model.RedirectLoop) &&
		slices.ContainsFunc(d.Hops(), func(hop *model.Response) bool { return hop.SetsCookie }):
		return "The redirect sets a cookie and wants it back, and agents keep no cookies. " +
			"Exempt this path from the consent or session redirect."
	case LocaleRedirect(d):
		return LocaleAdvice(d)
	case d.MovedTo() != "":
		return AddLocally(d)
	case d.Lacked() == nil && x.isPlaceholder(host):
		return host + " is a placeholder: put the real host in its place."
	case e != nil && e.Relative && d.Absent() && !strings.HasPrefix(e.URL, "/"):
		return fmt.Sprintf("The base is probably wrong: a relative URL is resolved against the catalog's own folder. "+
			"If the file is at the site's root, write %q.",
			strings.TrimPrefix(address.Origin(d.Asked), "file://")+"/"+strings.TrimLeft(e.URL, "./"))
	case d.Lacked() != nil:
		return AddLocally(d)
	case x.IsStaging(host) && !x.IsStaging(address.Host(x.graph.URL)):
		return "The host looks like a staging or preview one. Name the production host instead."
	case d.Absent() && d.Path == "" && strings.Contains(path, "/.") && !x.traffic().servesHidden[address.Origin(d.URL)]:
		return hosting.HiddenFolderAdvice(d.Platform)
	}
	return ""
}

func (x *Explainer) isPlaceholder(host string) bool {
	site := cmp.Or(address.Host(x.graph.Origin), address.Host(x.graph.URL))
	return address.IsPlaceholder(host) && host != site ||
		address.IsExample(host) && address.IsDomain(site) && !address.IsExample(site)
}

var localePrefix = regexp.MustCompile(`^/[a-z]{2}([-_][A-Za-z]{2,4})?$`)

// LocaleRedirect reports whether a document was sent to the same path under a language.
func LocaleRedirect(d *model.Document) bool {
	prefix, moved := strings.CutSuffix(address.Path(d.URL), address.Path(d.Asked))
	return len(d.Hops()) > 0 && moved && localePrefix.MatchString(prefix)
}

// LocaleAdvice is the hint for a LocaleRedirect.
func LocaleAdvice(d *model.Document) string {
	return "A locale redirect sends it to " + address.Path(d.URL) + ". Exempt this path from the language routing."
}

func absence(d *model.Document) string {
	if d.Lacked().Path != "" {
		return "no such file"
	}
	return "not served locally"
}

// Lacks says in a clause that the stand-in does not have a document.
func Lacks(d *model.Document) string {
	if d.Lacked().Path != "" {
		return "there is no file " + d.Lacked().Path
	}
	return "the development server lacks " + address.Path(d.Lacked().URL)
}

// AddLocally is the hint for a document that the stand-in lacks.
func AddLocally(d *model.Document) string {
	if address.IsWeb(d.MovedURL()) {
		return fmt.Sprintf("A file of that name is now at %s: write %q. Or move the file back.",
			d.MovedTo(), d.MovedURL())
	}
	if d.MovedTo() != "" {
		return "A file of that name is now at " + d.MovedTo() + ". Correct the URL, or move the file back."
	}
	return "Add the file, or correct its path."
}
