package judge

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
)

const (
	publishAddress  = "Name the public address. To follow such links on a network of your own, pass --allow-private."
	checkOurNetwork = "Check this machine's connection, proxy settings and DNS server, then try again."
)

// miss is why a document was not obtained.
type miss struct {
	state model.State
	rule  *rules.Rule // nil if it is no fault of the link
	label string
	cause string // a clause: "it answers 404"
	hint  string
	// refusesGET marks a server that is up, and answers as an API does to a request that it did not expect.
	refusesGET bool
}

// rowLabel is the label as a row of the tree shows it.
func (m *miss) rowLabel() string {
	if m.state == model.Dead {
		return "dead: " + m.label
	}
	return m.label
}

func (m *miss) fault(at jsondoc.Place, url string) rules.Fault {
	verb := map[model.State]string{model.Dead: "is dead", model.Unverified: "could not be verified", model.Skipped: "was not asked"}[m.state]
	if m.rule == rules.MissingFile {
		verb = "is missing"
	}
	return m.rule.At(at, m.rowLabel()).Sayf("%s %s: %s.", url, verb, m.cause).Fixf("%s", m.hint)
}

func dead(label, cause, hint string) *miss {
	return &miss{state: model.Dead, rule: rules.DeadURL, label: label, cause: cause, hint: hint}
}

func keptOut(label, cause, hint string) *miss {
	return &miss{state: model.Unverified, rule: rules.Unverified, label: label, cause: cause, hint: hint}
}

// explain returns why d was not obtained, or nil if it was. e is the entry that links to it, if one does.
func (s *session) explain(d *model.Document, e *doc.Entry) *miss {
	m := s.diagnose(d, e)
	if m == nil {
		return nil
	}
	if m.state == model.Unverified && m.rule == nil && s.ourOwn == nil {
		s.ourOwn = d.Failure
	}
	return m
}

// diagnose is explain without taking note of a failure of our own.
func (s *session) diagnose(d *model.Document, e *doc.Entry) (m *miss) {
	if d.Failure != nil {
		m = s.unanswered(d)
	} else if m = s.refusal(d, e); m == nil {
		return nil
	}
	if m.state == model.Dead && d.MayBeLoad() && (d.HostRecovered || s.seen().recovered[address.Origin(d.URL)]) {
		m = keptOut(m.label+", perhaps from load", m.cause+", on a host where other requests failed and then worked", underLoad)
	}
	if len(d.Hops) > 0 && !d.Failed(model.RedirectLoop) && !d.Failed(model.BadRedirect) {
		m.cause = "it redirects to " + d.URL + ", and " + m.cause
	}
	if d.Lacked != nil && m.rule != rules.MissingFile {
		m.cause = lacks(d) + "; on the live site, " + m.cause
		m.label = absence(d) // which is what there is to mend, whatever became of the live site
	}
	if m.state == model.Dead {
		m.hint = cmp.Or(s.likelyCause(d, e), m.hint)
	}
	return m
}

func (s *session) unanswered(d *model.Document) *miss {
	cause, host := d.Failure.Detail, address.Host(d.URL)
	switch d.Failure.Cause {
	case model.NoSuchHost:
		return dead("no such host", cause, "Correct the host name, or give "+host+" a DNS record.")
	case model.LookupFailed:
		if s.seen().reached {
			return dead("DNS failure", cause, "Check the name servers of "+host+".")
		}
	case model.Refused:
		return dead("refused", cause, "Start the server, or correct the port.")
	case model.Unreachable:
		return dead("unreachable", cause, "Check that "+host+" exists and is up, or correct the URL.")
	case model.BadTLS:
		return dead("TLS fault", cause, "Serve a current certificate for "+host+", with its whole chain.")
	case model.UntrustedTLS:
		return dead("untrusted certificate", cause, "If that is your company's proxy or your own authority, set SSL_CERT_FILE to a file with its certificate. "+
			"Otherwise serve a certificate from a public authority, with its whole chain.")
	case model.TimedOut:
		return dead("timeout", cause, "Check that the server is up and answers promptly; --timeout waits longer.")
	case model.Dropped:
		return dead("connection dropped", cause, "Look in the server's log for why it closes the connection.")
	case model.Garbled:
		return dead("garbled answer", cause, "Check that a web server listens there, and that its Content-Encoding is true.")
	case model.RedirectLoop:
		return dead("redirect loop", cause, "Mend the redirect rules, so that this path is served.")
	case model.BadRedirect:
		return dead("bad redirect", cause, "Redirect to an http or https URL.")
	case model.Unreadable:
		return dead("unreadable", cause, "Correct the path, or make the file readable.")
	case model.NotAsked:
		return keptOut("not asked", cause, "Mend what the other links to "+host+" report, and check again.")
	case model.RateLimited:
		return keptOut("rate limited", cause, relaxRateLimit)
	case model.PrivateAddress, model.LinkLocalAddress:
		return &miss{state: model.Skipped, rule: rules.PrivateAddress, label: "private address", cause: cause, hint: publishAddress}
	case model.OverLimit:
		return &miss{state: model.Skipped, label: "over the limit", cause: "the walk is past its limit of " + cause}
	case model.Offline:
		if d.Lacked != nil {
			hint := addLocally(d) + " If something else serves it, pass --ignore " + rules.MissingFile.ID + "."
			return &miss{state: model.Skipped, rule: rules.MissingFile, label: absence(d), cause: lacks(d), hint: hint}
		}
		return &miss{state: model.Skipped, label: "offline", cause: cause, hint: "Leave out --offline, or name a local file or folder."}
	case model.Unfinished:
		return &miss{state: model.Skipped, label: "did not finish", cause: cause}
	}
	return &miss{state: model.Unverified, label: "our network failed", cause: cause, hint: checkOurNetwork}
}

const (
	relaxRateLimit = "Try again later. If the site is yours, relax its rate limit for these small, public files."
	underLoad      = "Check this URL alone, as the target. If it works then, raise the server's limits on requests and connections."
)

var (
	challengeTitle = regexp.MustCompile(`(?i)just a moment|attention required|security checkpoint|are you a robot|captcha`)
	signInPage     = regexp.MustCompile(`(?i)[/.](log-?in|sign[-_]?in|sso|authorize|cloudflareaccess)([/.?-]|$)`)
)

// refusal explains an answer that is not the document.
func (s *session) refusal(d *model.Document, e *doc.Entry) *miss {
	code := fmt.Sprint(d.Status)
	answers := "it answers " + strings.TrimSpace(code+" "+http.StatusText(d.Status))
	isPage := d.Content != nil && d.Content.Kind == doc.KindHTML
	switch {
	case d.Challenge || isPage && !d.OK() && challengeTitle.MatchString(d.Content.Name):
		return keptOut("bot challenge", answers+" with a bot challenge"+platformSuffix(d), "Exempt the catalog and its cards from the bot protection: agents are bots.")
	case d.OK():
		if isPage && len(d.Hops) > 0 && signInPage.MatchString(d.URL) && !signInPage.MatchString(d.Asked) && (e == nil || e.Type.Format() != doc.HTML) {
			return keptOut("sign-in needed", "that is a sign-in page", s.signInAdvice(d))
		}
		return nil
	case d.Path != "":
		return dead("no such file", "there is no file "+d.Path, addLocally(d))
	case d.Status == http.StatusUnauthorized || d.Status == http.StatusPaymentRequired:
		return keptOut("sign-in needed", answers, s.signInAdvice(d))
	case d.Status == http.StatusForbidden && d.Platform == model.S3:
		return keptOut("forbidden: 403", answers, "S3 says so for a missing file too. Check that the file is there and public.")
	case d.Status == http.StatusForbidden:
		return keptOut("forbidden: 403", answers, s.signInAdvice(d))
	case d.Status == http.StatusTooManyRequests:
		return keptOut("rate limited", answers, relaxRateLimit)
	case d.Absent():
		return dead(code, answers, "Publish the document there, correct the URL, or remove the link.")
	case d.Status >= 500 && d.Status < 600:
		return dead(code, answers, "The server failed: look in its log.")
	case d.Status/100 == 3:
		return dead(code, answers+" and names no Location", "Serve the document, or say where it has moved.")
	}
	m := keptOut("answers "+code, answers+" to a plain GET", "If that is an API's address, link to the document that describes the API.")
	m.refusesGET = true
	return m
}

func platformSuffix(d *model.Document) string {
	if d.Platform == "" {
		return ""
	}
	return " (" + string(d.Platform) + ")"
}

func (s *session) signInAdvice(d *model.Document) string {
	switch {
	case d.Credentials:
		return "The --header that you gave was sent and not accepted. Check its value, or make the document public."
	case s.HeaderOrigin != "" && address.Origin(d.Asked) == s.HeaderOrigin:
		return "Your --header was not sent, because the request was redirected away from " + s.HeaderOrigin + ". Give the final origin as the target."
	case s.HeaderOrigin != "":
		return "Your --header goes only to " + s.HeaderOrigin + ". Make the document public, or give its own URL as the target."
	}
	return "Make the document public or, to check it signed in, pass --header 'Authorization: …'."
}

// likelyCause returns advice for a dead link when the evidence points at a cause, and else "".
func (s *session) likelyCause(d *model.Document, e *doc.Entry) string {
	host, path := address.Host(d.Asked), address.Path(d.URL)
	switch {
	case d.Failed(model.RedirectLoop) && slices.ContainsFunc(d.Hops, func(hop *model.Response) bool { return hop.SetsCookie }):
		return "The redirect sets a cookie and wants it back, and agents keep no cookies. Exempt this path from the consent or session redirect."
	case localeRedirect(d):
		return localeAdvice(d)
	case d.MovedTo != "":
		return addLocally(d)
	case e != nil && e.Relative && d.Absent() && !strings.HasPrefix(e.URL, "/"):
		return fmt.Sprintf("The base is probably wrong: a relative URL is resolved against the catalog's own folder. If the file is at the site's root, write %q.",
			strings.TrimPrefix(address.Origin(d.Asked), "file://")+"/"+strings.TrimLeft(e.URL, "./"))
	case d.Lacked != nil:
		return addLocally(d)
	case s.isStaging(host) && !s.isStaging(address.Host(s.URL)):
		return "The host looks like a staging or preview one. Name the production host instead."
	case d.Absent() && d.Path == "" && strings.Contains(path, "/.") && !s.seen().servesHidden[address.Origin(d.URL)]:
		return hiddenFolderAdvice(d.Platform)
	}
	return ""
}

var localePrefix = regexp.MustCompile(`^/[a-z]{2}([-_][A-Za-z]{2,4})?$`)

func localeRedirect(d *model.Document) bool {
	prefix, moved := strings.CutSuffix(address.Path(d.URL), address.Path(d.Asked))
	return len(d.Hops) > 0 && moved && localePrefix.MatchString(prefix)
}

func localeAdvice(d *model.Document) string {
	return "A locale redirect sends it to " + address.Path(d.URL) + ". Exempt this path from the language routing."
}

func absence(d *model.Document) string {
	if d.Lacked.Path != "" {
		return "no such file"
	}
	return "not served locally"
}

func lacks(d *model.Document) string {
	if d.Lacked.Path != "" {
		return "there is no file " + d.Lacked.Path
	}
	return "the development server lacks " + address.Path(d.Lacked.URL)
}

func addLocally(d *model.Document) string {
	if d.MovedTo != "" {
		return "A file of that name is now at " + d.MovedTo + ". Correct the URL, or move the file back."
	}
	return "Add the file, or correct its path."
}

// traffic is what the walk as a whole shows about hosts.
type traffic struct {
	reached      bool            // some remote host has answered, so our network works
	servesHidden map[string]bool // origins that serve something from a hidden folder
	recovered    map[string]bool // origins at which a second try has worked
}

func (s *session) seen() *traffic {
	if s.traffic == nil {
		s.traffic = &traffic{servesHidden: map[string]bool{}, recovered: map[string]bool{}}
		for _, d := range s.Documents {
			s.traffic.reached = s.traffic.reached || d.Status != 0 && d.Path == "" && !d.Private
			if d.HostRecovered {
				s.traffic.recovered[address.Origin(d.URL)] = true
			}
			if d.OK() && d.Content.Kind != doc.KindHTML && strings.Contains(address.Path(d.URL), "/.") {
				s.traffic.servesHidden[address.Origin(d.URL)] = true
			}
		}
	}
	return s.traffic
}
