// Package cause says why a document was not obtained, and what would mend that.
package cause

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
)

// Hints that several causes share.
const (
	PublishAddress  = "Name the public address. To follow such links on a network of your own, pass --allow-private."
	CheckOurNetwork = "Check this machine's connection, proxy settings and DNS server, then try again."
)

// Miss is why a document was not obtained.
type Miss struct {
	State model.State
	Rule  *rules.Rule // nil if it is no fault of the link
	Label string
	Cause string // a clause: "it answers 404"
	Hint  string
	Moved string // the URL that the hint says to write, if it does
	// RefusesGET marks a server that is up, and answers as an API does to a request that it did not expect.
	RefusesGET bool
}

// RowLabel is the label as a row of the tree shows it.
func (m *Miss) RowLabel() string {
	if m.State == model.Dead {
		return "dead: " + m.Label
	}
	return m.Label
}

// Fault returns the miss as a fault of the link to url.
func (m *Miss) Fault(at jsondoc.Place, url string) rules.Fault {
	verb := map[model.State]string{
		model.Dead: "is dead", model.Unverified: "could not be verified", model.Skipped: "was not asked",
	}[m.State]
	if m.Rule == rules.MissingFile {
		verb = "is missing"
	}
	return m.Rule.At(at, m.RowLabel()).Sayf("%s %s: %s.", url, verb, m.Cause).Fixf("%s", m.Hint)
}

// LinkFault is Fault for a link that is a JSON string.
func (m *Miss) LinkFault(at jsondoc.Place, url string) rules.Fault {
	fault := m.Fault(at, url)
	if m.Moved == "" {
		return fault
	}
	return fault.Write(jsondoc.Quote(m.Moved)).Worded("%s", m.Hint)
}

// Dead returns the miss of a link that fails for everyone.
func Dead(label, cause, hint string) *Miss {
	return &Miss{State: model.Dead, Rule: rules.DeadURL, Label: label, Cause: cause, Hint: hint}
}

// KeptOut returns the miss of a link that may well be sound.
func KeptOut(label, cause, hint string) *Miss {
	return &Miss{State: model.Unverified, Rule: rules.Unverified, Label: label, Cause: cause, Hint: hint}
}

// Explain returns why d was not obtained, or nil if it was. e is the entry that links to it, if one does.
func (x *Explainer) Explain(d *model.Document, e *doc.Entry) (m *Miss) {
	if d.Failure != nil {
		m = x.unanswered(d)
	} else {
		m = x.refusal(d, e)
	}
	if m == nil {
		return nil
	}
	if m.State == model.Dead && d.MayBeLoad() && (d.HostRecovered || x.traffic().recovered[address.Origin(d.URL)]) {
		m = KeptOut(m.Label+", perhaps from load",
			m.Cause+", on a host where other requests failed and then worked", underLoad)
	}
	if len(d.Hops()) > 0 && !d.Failed(model.RedirectLoop) && !d.Failed(model.BadRedirect) {
		m.Cause = "it redirects to " + d.URL + ", and " + m.Cause
	}
	if d.Lacked() != nil && m.Rule != rules.MissingFile {
		m.Cause = Lacks(d) + "; on the live site, " + m.Cause
		m.Label = absence(d) // which is what there is to mend, whatever became of the live site
	}
	if m.State == model.Dead {
		m.Hint = cmp.Or(x.Likely(d, e), m.Hint)
	}
	if address.IsWeb(d.MovedURL()) && strings.HasPrefix(m.Hint, AddLocally(d)) {
		m.Moved = d.MovedURL()
	}
	return m
}

func (x *Explainer) unanswered(d *model.Document) *Miss {
	cause, host := d.Failure.Detail, address.Host(d.URL)
	switch d.Failure.Cause {
	case model.NoSuchHost:
		return Dead("no such host", cause, "Correct the host name, or give "+host+" a DNS record.")
	case model.LookupFailed:
		if x.traffic().reached {
			return Dead("DNS failure", cause, "Check the name servers of "+host+".")
		}
	case model.Refused:
		return Dead("refused", cause, "Start the server, or correct the port.")
	case model.Unreachable:
		return Dead("unreachable", cause, "Check that "+host+" exists and is up, or correct the URL.")
	case model.BadTLS:
		return Dead("TLS fault", cause, "Serve a current certificate for "+host+", with its whole chain.")
	case model.UntrustedTLS:
		return Dead("untrusted certificate", cause,
			"If that is your company's proxy or your own authority, set SSL_CERT_FILE to a file with its certificate. "+
				"Otherwise serve a certificate from a public authority, with its whole chain.")
	case model.TimedOut:
		return Dead("timeout", cause, "Check that the server is up and answers promptly; --timeout waits longer.")
	case model.Dropped:
		return Dead("connection dropped", cause, "Look in the server's log for why it closes the connection.")
	case model.Garbled:
		return Dead("garbled answer", cause,
			"Check that a web server listens there, and that its Content-Encoding is true.")
	case model.RedirectLoop:
		return Dead("redirect loop", cause, "Mend the redirect rules, so that this path is served.")
	case model.BadRedirect:
		return Dead("bad redirect", cause, "Redirect to an http or https URL.")
	case model.Unreadable:
		return Dead("unreadable", cause, "Name a file that can be read.")
	case model.NotAsked:
		return KeptOut("not asked", cause, "Mend what the other links to "+host+" report, and check again.")
	case model.RateLimited:
		return KeptOut("rate limited", cause, relaxRateLimit)
	case model.PrivateAddress, model.LinkLocalAddress:
		return &Miss{
			State: model.Skipped, Rule: rules.PrivateAddress,
			Label: "private address", Cause: cause, Hint: PublishAddress,
		}
	case model.OverLimit:
		return &Miss{State: model.Skipped, Label: "over the limit", Cause: "the walk is past its limit of " + cause}
	case model.Offline:
		if d.Lacked() != nil {
			hint := AddLocally(d) + " If something else serves it, pass --ignore " + rules.MissingFile.ID + "."
			return &Miss{State: model.Skipped, Rule: rules.MissingFile, Label: absence(d), Cause: Lacks(d), Hint: hint}
		}
		return &Miss{
			State: model.Skipped, Label: "offline", Cause: cause,
			Hint: "Leave out --offline, or name a local file or folder.",
		}
	case model.NotRecorded:
		return &Miss{State: model.Skipped, Label: "not recorded", Cause: cause}
	case model.Unfinished:
		return &Miss{State: model.Skipped, Label: "did not finish", Cause: cause}
	}
	return &Miss{State: model.Unverified, Label: "our network failed", Cause: cause, Hint: CheckOurNetwork}
}

const (
	relaxRateLimit = "Try again later. If the site is yours, relax its rate limit for these small, public files."
	underLoad      = "Check this URL alone, as the target. " +
		"If it works then, raise the server's limits on requests and connections."
)

var (
	challengeTitle = regexp.MustCompile(
		`(?i)just a moment|attention required|security checkpoint|are you a robot|captcha`)
	signInPage = regexp.MustCompile(`(?i)[/.](log-?in|sign[-_]?in|sso|authorize|cloudflareaccess)([/.?-]|$)`)
)

// refusal explains an answer that is not the document.
func (x *Explainer) refusal(d *model.Document, e *doc.Entry) *Miss {
	code := fmt.Sprint(d.Status)
	answers := "it answers " + strings.TrimSpace(code+" "+http.StatusText(d.Status))
	isPage := d.Content != nil && d.Content.Kind == doc.KindHTML
	switch {
	case d.Challenge || isPage && !d.OK() && challengeTitle.MatchString(d.Content.Name):
		return KeptOut("bot challenge", answers+" with a bot challenge"+platformSuffix(d),
			"Exempt the catalog and its cards from the bot protection: agents are bots.")
	case d.OK():
		if isPage && len(d.Hops()) > 0 && signInPage.MatchString(d.URL) && !signInPage.MatchString(d.Asked) &&
			(e == nil || e.Type.Format() != doc.HTML) {
			return KeptOut("sign-in needed", "that is a sign-in page", x.signInAdvice(d))
		}
		return nil
	case d.Path != "":
		return Dead("no such file", "there is no file "+d.Path, AddLocally(d))
	case d.Status == http.StatusUnauthorized || d.Status == http.StatusPaymentRequired:
		return KeptOut("sign-in needed", answers, x.signInAdvice(d))
	case d.Status == http.StatusForbidden && d.Platform == model.S3:
		return KeptOut("forbidden: 403", answers,
			"S3 says so for a missing file too. Check that the file is there and public.")
	case d.Status == http.StatusForbidden:
		return KeptOut("forbidden: 403", answers, x.signInAdvice(d))
	case d.Status == http.StatusTooManyRequests:
		return KeptOut("rate limited", answers, relaxRateLimit)
	case d.Absent():
		return Dead(code, answers, "Publish the document there, correct the URL, or remove the link.")
	case d.Status >= 500 && d.Status < 600:
		return Dead(code, answers, "The server failed: look in its log.")
	case d.Status/100 == 3:
		return Dead(code, answers+" and names no Location", "Serve the document, or say where it has moved.")
	}
	m := KeptOut("answers "+code, answers+" to a plain GET",
		"If that is an API's address, link to the document that describes the API.")
	m.RefusesGET = true
	return m
}

func platformSuffix(d *model.Document) string {
	if d.Platform == "" {
		return ""
	}
	return " (" + string(d.Platform) + ")"
}

func (x *Explainer) signInAdvice(d *model.Document) string {
	switch {
	case d.Credentials:
		return "The --header that you gave was sent and not accepted. Check its value, or make the document public."
	case x.graph.HeaderOrigin != "" && address.Origin(d.Asked) == x.graph.HeaderOrigin:
		return "Your --header was not sent, because the request was redirected away from " + x.graph.HeaderOrigin +
			". Give the final origin as the target."
	case x.graph.HeaderOrigin != "":
		return "Your --header goes only to " + x.graph.HeaderOrigin +
			". Make the document public, or give its own URL as the target."
	}
	return "Make the document public or, to check it signed in, pass --header 'Authorization: …'."
}
