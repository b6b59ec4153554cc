package doc

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

func checkTime(s shape, v jsondoc.Value) {
	stamp := v.Text()
	if _, err := trust.ParseTime(stamp); err == nil {
		return
	}
	fault := rules.WrongValue.On(v, "bad "+v.Name()).As(rules.Warning).
		Sayf("%q is %s, which is not an RFC 3339 time.", v.Name(), text.Quote(stamp)).
		Fixf("Give the date, the time and the zone, as in %s.", timeExample)
	for _, form := range []string{time.DateOnly, time.DateTime, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700"} {
		if meant, err := time.Parse(form, stamp); err == nil {
			guessesZone := form != time.DateOnly && !strings.Contains(form, "Z")
			fault = fault.Write(jsondoc.Quote(meant.Format(time.RFC3339Nano))).SafeIf(!guessesZone)
		}
	}
	s.report(fault)
}

// digestFault says why a digest cannot be checked. Its Rule is nil if it can.
func digestFault(v jsondoc.Value) rules.Fault {
	_, err := trust.ParseDigest(v.Text())
	if err == nil {
		return rules.Fault{}
	}
	fault := rules.WrongValue.On(v, "unusable digest").
		Sayf("The digest %s cannot be checked: %v.", text.Quote(v.Text()), err)
	if whole, err := trust.ParseDigest("sha256:" + v.Text()); err == nil {
		return fault.Sayf("The digest %s does not name its algorithm.", text.Quote(v.Text())).
			Write(jsondoc.Quote(string(whole))).Safely()
	}
	return fault.Fixf(`Give "sha256:" and the 64 hex digits of the document's SHA-256.`)
}

func checkEntryDigest(s shape, v jsondoc.Value) {
	if fault := digestFault(v); fault.Rule != nil {
		s.report(fault)
	} else {
		checkDigest(s, v)
	}
}

func checkDigest(s shape, v jsondoc.Value) {
	s = s.only(anyAI)
	if fault := digestFault(v); fault.Rule != nil {
		s.remark(fault)
	} else if lower := strings.ToLower(v.Text()); lower != v.Text() {
		s.remark(rules.WrongValue.On(v, "digest in capitals").
			Sayf("A digest must be in lower case.").Write(jsondoc.Quote(lower)).Safely())
	}
}

var (
	uriStart   = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:\S+$`)
	reverseDNS = regexp.MustCompile(`^(?:[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?(?:\.|$)){2,}$`)
)

func checkURI(s shape, v jsondoc.Value) {
	if uriStart.MatchString(v.Text()) {
		return
	}
	fault := rules.WrongValue.On(v, v.Name()+" is no URI").
		Sayf("%q must be a URI, and is %s.", v.Name(), text.Quote(v.Text()))
	domain := cmp.Or(address.Host(address.OfIdentity(v.Text())), rules.YourDomain)
	fault = fault.Write(jsondoc.Quote("did:web:" + domain))
	if domain == rules.YourDomain {
		fault = fault.ByHand()
	}
	s.remark(fault)
}

const policyURLs = "https://ai-catalog.org/extensions/policy-urls"

func checkExtensions(s shape, extensions jsondoc.Value) {
	for v := range extensions.Members() {
		key := v.Name()
		link, err := url.Parse(key)
		switch {
		case s.full():
			return
		case key == policyURLs && !v.Is(anObject):
			fault := rules.WrongValue.On(v, "wrong policy-urls").Sayf("The extension %s must be an object.", policyURLs)
			s.only(v09).remark(retype(fault, v, anObject, `{"privacyPolicyUrl": "https://example.com/privacy"}`))
		case err == nil && link.Scheme != "" && link.Host != "":
		case !reverseDNS.MatchString(key) || strings.HasSuffix(key, "."):
			s.remark(rules.WrongValue.On(v, "bad extension key").
				Sayf("The key of an extension must be a URL or a reverse-DNS name, and %s is neither.",
					text.Quote(key)).
				Rename(key, "https://"+rules.YourDomain+"/extensions/"+url.PathEscape(key)).SafeIf(false))
		}
	}
}

func checkMetadata(s shape, metadata jsondoc.Value) {
	for v := range metadata.Members() {
		if (v.Is(anObject) || v.Is(anArray)) && !s.full() {
			s.only(ard).remark(rules.WrongValue.On(v, "nested metadata").
				Sayf(`The values in "metadata" must be strings, numbers, booleans or null, and %s is %s.`,
					text.Quote(v.Name()), v.Kind()).
				Fixf("Give each value inside it a key of its own, or join them into one string."))
		}
	}
}

func checkContext(s shape, v jsondoc.Value) {
	if v.Is(jsondoc.Number) || v.Is(jsondoc.Bool) {
		s.remark(rules.WrongValue.On(v, "wrong @context").Sayf(`"@context" must be a string, an object or an array.`).
			Write(`"https://agenticresourcediscovery.org/context/v1"`))
	}
}

// checkID can tell that "@id" denotes another resource only if it is an identifier too.
func checkID(s shape, v jsondoc.Value) {
	identifier := v.Parent().Get("identifier").Text()
	if strings.HasPrefix(v.Text(), "urn:air:") && identifier != "" && v.Text() != identifier {
		s.remark(rules.WrongValue.On(v, "@id is another entry").
			Sayf(`"@id" must denote the same resource as "identifier".`).Write(jsondoc.Quote(identifier)))
	}
}
