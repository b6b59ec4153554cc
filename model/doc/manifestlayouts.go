package doc

import (
	"strconv"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/model/trust"
)

const (
	attestationExample = `{"type": "SOC2-Type2", "uri": "https://example.com/soc2.pdf"}`
	subjectExample     = `{"identifier": …, "type": …, "digest": "sha256:…"}`
	yourDID            = `"did:web:` + rules.YourDomain + `"`
)

var sharedManifestMembers = []member{
	{name: "trustSchema", kind: anObject, in: both, example: `{"identifier": "urn:trust:example", "version": "1.0"}`,
		then: laidOut(trustSchemaLayout)},
	{name: "attestations", kind: anArray, of: anObject, in: both, example: "[" + attestationExample + "]",
		then: laidOut(attestationLayout)},
	{name: "provenance", kind: anArray, of: anObject, in: both,
		example: `[{"relation": "publishedFrom", "sourceId": …}]`, then: laidOut(provenanceLayout)},
	{name: "subject", kind: anObject, in: v10 | v09, example: subjectExample, then: laidOut(subjectLayout)},
	{name: "extensions", kind: anObject, in: v10 | v09, example: extensionsExample, then: checkExtensions},
	{name: "signature", in: both, then: checkSignature, lacking: mayLack},
}

var manifestLayout = &layout{"trust manifest", append([]member{
	{name: "identity", kind: aString, in: both, needs: both, example: yourDID,
		aliases: []string{"contributor", "id", "did"}, then: checkURI},
	{name: "identityType", kind: aString, in: both},
	{name: "privacyPolicyUrl", kind: aString, in: first | v10},
	{name: "termsOfServiceUrl", kind: aString, in: first | v10},
	{name: "metadata", kind: anObject, in: first},
	{name: "issuedAt", kind: aString, in: v10, example: timeExample, then: checkTime},
	{name: "expiresAt", kind: aString, in: v10, example: timeExample, then: checkTime},
}, sharedManifestMembers...)}

var newerManifestLayout = &layout{"trust manifest", append([]member{
	{name: "contributor", kind: aString, in: anyAI, needs: anyAI, example: yourDID, aliases: []string{"identity"},
		then: checkURI},
}, sharedManifestMembers...)}

var subjectLayout = &layout{"subject", []member{
	{name: "identifier", kind: aString, in: anyAI, needs: v09, mild: true, example: `"urn:air:example.com:weather"`},
	{name: "type", kind: aString, in: anyAI, needs: anyAI, mild: true, example: `"` + TypeServerCard + `"`,
		aliases: []string{"mediaType"}},
	{name: "digest", kind: aString, in: anyAI, needs: anyAI, mild: true, example: `"sha256:…"`, then: checkDigest},
	{name: "version", kind: aString, in: anyAI},
	{name: "url", kind: aString, in: v10},
}}

var signatureLayout = &layout{"signature", []member{
	{name: "signer", kind: aString, in: anyAI, needs: anyAI, mild: true, example: `"did:web:example.com"`,
		then: checkURI},
	{name: "profile", kind: aString, in: anyAI, needs: anyAI, mild: true, example: `"did-web-v1"`},
	{name: "issuedAt", kind: aString, in: anyAI, needs: anyAI, mild: true, example: timeExample, then: checkTime},
	{name: "expiresAt", kind: aString, in: anyAI, example: timeExample, then: checkExpiry},
	{name: "jws", kind: aString, in: anyAI, needs: anyAI, mild: true, example: `"HEADER..SIGNATURE"`},
}}

var trustSchemaLayout = &layout{"trust schema", []member{
	{name: "identifier", kind: aString, in: both, needs: anyAI, mild: true, example: `"urn:trust:example"`,
		aliases: []string{"id"}},
	{name: "version", kind: aString, in: both, needs: anyAI, mild: true, example: `"1.0"`},
	{name: "governanceUri", kind: aString, in: both},
	{name: "verificationMethods", kind: anArray, of: aString, in: both, example: `["did"]`},
}}

var attestationLayout = &layout{"attestation", []member{
	{name: "type", kind: aString, in: both, needs: both, example: `"SOC2-Type2"`},
	{name: "uri", kind: aString, in: both, needs: both, example: `"https://example.com/soc2.pdf"`,
		aliases: []string{"url", "href"}, then: checkEvidenceURI},
	{name: "mediaType", kind: aString, in: first | ard, needs: first, mild: true, example: `"application/pdf"`},
	{name: "digest", kind: aString, in: both, then: checkDigest},
	{name: "size", kind: jsondoc.Number, in: anyAI, example: "2048", then: checkSize},
	{name: "description", kind: aString, in: anyAI},
}}

var provenanceLayout = &layout{"provenance link", []member{
	{name: "relation", kind: aString, in: both, needs: both, example: `"publishedFrom"`},
	{name: "sourceId", kind: aString, in: both, needs: both, example: `"https://github.com/example/weather"`,
		aliases: []string{"source"}},
	{name: "sourceDigest", kind: aString, in: both, then: checkDigest},
	{name: "registryUri", kind: aString, in: anyAI},
	{name: "statementUri", kind: aString, in: anyAI},
	{name: "signatureRef", kind: aString, in: anyAI},
}}

func checkEvidenceURI(s shape, v jsondoc.Value) {
	if scheme, _, _ := strings.Cut(strings.ToLower(v.Text()), ":"); scheme != "https" && scheme != "data" {
		s.remark(rules.WrongValue.On(v, "attestation is not https").
			Sayf(`An attestation's "uri" must be an https or a data: URI, and is %s.`, text.Quote(v.Text())).
			Fixf("Publish the evidence, and give its full https:// URL."))
	}
}

func checkSize(s shape, v jsondoc.Value) {
	if _, err := strconv.ParseUint(v.Scalar(), 10, 64); err != nil {
		s.report(rules.WrongValue.On(v, "wrong size").Sayf(`"size" must be a whole number of bytes.`).
			Fixf("Give the size of the attestation's document, or leave it out."))
	}
}

func checkExpiry(s shape, v jsondoc.Value) {
	checkTime(s, v)
	issued, _ := trust.ParseTime(v.Parent().Get("issuedAt").Text())
	if expires, err := trust.ParseTime(v.Text()); err == nil && !expires.After(issued) {
		s.remark(rules.WrongValue.On(v, "expires before its issue").Sayf(`"expiresAt" must be after "issuedAt".`).
			Fixf("Sign it again, with a later expiry."))
	}
}

// checkSignature checks a signature's form. Whether it holds is no matter for a verdict.
func checkSignature(s shape, v jsondoc.Value) {
	if v.Is(anObject) {
		s.only(v10|v09).object(v, signatureLayout)
		s, v = s.only(anyAI), v.Get("jws")
	} else if !isBlank(v) {
		wrong := s
		if v.Is(aString) {
			wrong = s.only(v09)
		}
		wrong.remark(rules.WrongValue.On(v, "wrong signature").
			Sayf(`"signature" has a form that the revision does not allow: it is %s.`, v.Kind()).
			Fixf(`Sign it again: 0.9 has {"signer": …, "profile": "did-web-v1", "issuedAt": …, "jws": …}, ` +
				`and all others a string.`))
	}
	// The signature's own finding says this too.
	if flaw := trust.FlawOfJWS(v.Text()); v.Text() != "" && flaw != "" && s.readers&anyAI != 0 {
		s.add(rules.BadSignature.On(v, "").As(rules.Silent).Breaking(s.readers&anyAI).Sayf("The signature %s.", flaw))
	}
}
