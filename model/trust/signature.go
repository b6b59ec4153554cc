package trust

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// Signature is one detached JWS, with all that is needed to check it but the key.
type Signature struct {
	At     jsondoc.Place
	Signer string // a did:web or the URL of a key set
	KeyURL string // where the key is; "" if the outcome is known without it
	Digest Digest // of the artifact that the signed statement vouches for

	settled           *Result // the outcome that no key can change
	compact           string
	header            jsondoc.Value
	algorithm, kid    string
	payloads          []payload
	strict            bool // the did-web-v1 profile
	issuedAt, expires time.Time
}

// payload is one reading of what was signed.
type payload struct {
	bytes           []byte
	form, uncovered string
	left            []string // the pointers of what it leaves out
}

// Outcome is how a check ended.
type Outcome uint8

// The outcomes.
const (
	Unverifiable Outcome = iota
	Failed
	Verified
)

// Result is the outcome of a check, with its reason or, when verified, its reach.
type Result struct {
	Outcome   Outcome
	Reason    string // completes "The signature …"
	Fix       string // if the usual advice would not mend it
	Form      string
	Uncovered string
	left      []string
}

// Covers reports whether a good signature is over the value at a pointer.
func (r Result) Covers(pointer string) bool {
	return !slices.ContainsFunc(r.left, func(left string) bool { return strings.HasPrefix(pointer+"/", left+"/") })
}

const clockSkew = time.Minute

var accepted = []jose.SignatureAlgorithm{
	jose.ES256, jose.ES384, jose.ES512, jose.EdDSA, jose.PS256, jose.PS384, jose.PS512, jose.RS256,
	jose.RS384, jose.RS512,
}

func resultf(outcome Outcome, format string, args ...any) Result {
	return Result{Outcome: outcome, Reason: fmt.Sprintf(format, args...)}
}

// settlef records the first reason for which the key need not be fetched.
func (s *Signature) settlef(outcome Outcome, format string, args ...any) {
	if s.settled == nil {
		r := resultf(outcome, format, args...)
		s.settled, s.KeyURL = &r, ""
	}
}

func (s *Signature) readJWS(compact string) {
	var flaw string
	s.header, flaw = parseJWS(compact)
	s.compact, s.algorithm, s.kid = compact, s.header.Get("alg").Text(), s.header.Get("kid").Text()
	if flaw != "" {
		s.settlef(Failed, "%s", flaw)
	}
}

// FlawOfJWS completes "The signature …" for one that no key could make good, and is else "".
func FlawOfJWS(compact string) string {
	_, flaw := parseJWS(compact)
	return flaw
}

// parseJWS returns a header if the text has the form of a detached JWS.
func parseJWS(compact string) (header jsondoc.Value, flaw string) {
	parts := strings.Split(compact, ".")
	raw, err := base64.RawURLEncoding.DecodeString(parts[0])
	tree, syntax := jsondoc.Parse(raw)
	if len(parts) != 3 || parts[1] != "" || err != nil || syntax != nil {
		return header, "is not a detached JWS (header..signature)"
	}
	header = tree.Root()
	if algorithm := header.Get("alg").Text(); !slices.Contains(accepted, jose.SignatureAlgorithm(algorithm)) {
		return header, "uses the refused algorithm " + text.Quote(algorithm)
	}
	return header, ""
}

func (s *Signature) addPayload(signed jsondoc.Value, drop func(jsondoc.Value) bool, form, uncovered string) {
	canonical, err := signed.Canonical(drop)
	if err != nil {
		s.settlef(Failed, "covers JSON that has no canonical form (%v)", err)
		return
	}
	s.payloads = append(s.payloads, payload{bytes: canonical, form: form, uncovered: uncovered})
}

// locateKey finds the key's URL from a did:web or takes an https URL as a JWK Set.
func (s *Signature) locateKey(signer string) {
	s.Signer = text.Clip(signer, limits.URLBytes)
	switch keySet, err := address.Resolve("", signer); {
	case s.settled != nil:
	case DIDDocumentURL(signer) != "":
		s.KeyURL = DIDDocumentURL(signer)
	case err == nil &&
		(strings.HasPrefix(keySet, "https:") || address.ScopeOfURL(keySet) == address.Loopback):
		s.KeyURL = keySet
	case signer == "":
		s.settlef(Unverifiable, "does not say where its key is")
		s.settled.Fix = "Publish the key in a JWK Set, and sign again, naming that set's URL: " +
			"as \"jku\" in a card's protected header, or as a manifest's \"identity\"."
	default:
		s.settlef(Unverifiable, "is by %s, which is neither a did:web nor an https URL of a key set",
			text.Quote(signer))
	}
}

// DIDDocumentURL returns where a did:web is resolved, and "" for any other identity.
func DIDDocumentURL(identity string) string {
	prefix := address.OfIdentity(identity)
	switch {
	case !strings.HasPrefix(identity, "did:web:") || prefix == "":
		return ""
	case address.Path(prefix) == "/":
		return prefix + ".well-known/did.json"
	}
	return prefix + "did.json"
}

// Domain returns the host whose owner controls the key.
func (s *Signature) Domain() string { return address.Host(address.OfIdentity(s.Signer)) }

// Precheck returns the result that is certain without the key, if there is one.
func (s *Signature) Precheck(now time.Time) (Result, bool) {
	switch {
	case s.settled != nil:
		return *s.settled, true
	case !s.expires.IsZero() && !now.Before(s.expires.Add(clockSkew)):
		return resultf(Failed, "expired on %s", s.expires.Format(time.RFC3339)), true
	case s.issuedAt.After(now.Add(clockSkew)):
		return resultf(Failed, "is not valid before %s", s.issuedAt.Format(time.RFC3339)), true
	}
	return Result{}, false
}

// Verify checks the signature with the keys that were found at KeyURL; keys may be nil.
func (s *Signature) Verify(keys *KeySet, now time.Time) Result {
	if r, certain := s.Precheck(now); certain {
		return r
	}
	byDID := strings.HasPrefix(s.Signer, "did:")
	if keys == nil || byDID != (keys.did != "") {
		needed := "JWK Set"
		if byDID {
			needed = "DID document"
		}
		return resultf(Unverifiable, "needs a key from %s, which is no %s", s.KeyURL, needed)
	}
	if byDID && keys.did != s.Signer {
		return resultf(Failed, "is by %s, but the DID document at %s is that of %s", s.Signer, s.KeyURL,
			text.Quote(keys.did))
	}
	candidates := keys.named(s.kid)
	if s.strict && len(candidates) > 1 {
		return resultf(Failed, "names the key %s, which the DID document has more than once", text.Quote(s.kid))
	}
	result := resultf(Unverifiable, "names the key %s, which is not at %s", text.Quote(s.kid), s.KeyURL)
	if keys.cut {
		result = resultf(Unverifiable, "names the key %s, which is not among the first %d at %s", text.Quote(s.kid),
			maxKeys, s.KeyURL)
	}
	slices.SortStableFunc(candidates, func(a, b key) int { return s.weight(a) - s.weight(b) })
	for _, k := range candidates {
		result = s.verifyWith(k)
		if result.Outcome == Verified {
			break
		}
	}
	return result
}

// weight says how much a key tells about a signature that none verifies. The heaviest gives the result.
func (s *Signature) weight(k key) int {
	switch {
	case !k.isFor(s.algorithm):
		return 0
	case k.jwk.Key != nil:
		return 1
	}
	return 2 // it cannot be read, and may be the one
}

func (s *Signature) verifyWith(k key) Result {
	switch {
	case k.jwk.Key == nil:
		return resultf(Unverifiable, "names the key %s, which is in a form that cardwalk cannot read", text.Quote(k.id))
	case !k.jwk.IsPublic():
		return resultf(Failed, "uses a key whose secret part is published at %s", s.KeyURL)
	case !k.isFor(s.algorithm):
		return resultf(Failed, "uses the key %s, which is not meant for %s signatures", text.Quote(k.id), s.algorithm)
	case s.strict && (!k.asserts || k.controller != s.Signer):
		return resultf(Failed, "uses the key %s, which is not an assertionMethod under the signer's control",
			text.Quote(k.id))
	}
	for _, p := range s.payloads {
		jws, err := jose.ParseDetached(s.compact, p.bytes, accepted)
		if err == nil && jws.DetachedVerify(p.bytes, k.jwk.Key) == nil {
			return Result{Outcome: Verified, Form: p.form, Uncovered: p.uncovered, left: p.left}
		}
	}
	return resultf(Failed, "does not verify with the key at %s", s.KeyURL)
}
