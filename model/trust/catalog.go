package trust

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

var rootDID = regexp.MustCompile(`^did:web:([a-z0-9-]+\.)+[a-z][a-z0-9-]*$`)

const otherFramework = "Check it with that framework's own tools. " +
	"For other clients to trust it, sign with a detached JWS too."

// OfManifest reads a trust manifest's signature, or returns nil if it has none.
// entry is the entry that carries the manifest, and absent for a host's.
func OfManifest(manifest, entry jsondoc.Value) *Signature {
	uncovered := "the entry's url, description and other members"
	subject := manifest.Get("subject")
	switch {
	case !entry.Exists():
		uncovered = "the catalog's entries"
	case !subject.Has("digest"):
		uncovered = "the entry and its document: the manifest has no subject, so it could be copied to any entry"
	}
	s := readSigned(manifest, "ai-catalog-trust-manifest+jws", manifest.Get("identity").Text(), uncovered)
	if s == nil {
		return nil
	}
	if contributor := manifest.Get("contributor").Text(); s.strict && contributor != s.Signer {
		s.settlef(Failed, "is by %s, but the manifest's contributor is %s", s.Signer, text.Quote(contributor))
	}
	if entry.Exists() && (s.strict || subject.Exists()) {
		s.bind(subject, entry)
	}
	return s
}

// OfCatalog reads the signature over a whole catalog, or returns nil if it has none.
func OfCatalog(root jsondoc.Value) *Signature {
	return readSigned(root, "ai-catalog+jws", "", "the documents that entries link to without a digest")
}

func readSigned(signed jsondoc.Value, typ, identity, uncovered string) *Signature {
	field := signed.Get("signature")
	if field.Empty() {
		return nil
	}
	s := &Signature{At: field.Place()}
	if field.Is(jsondoc.Object) {
		s.readProfile(field, typ)
		jws, additional := field.Get("jws"), signed.Get("additionalSignatures")
		s.addPayload(signed, func(v jsondoc.Value) bool { return v == jws || v == additional }, "did-web-v1", uncovered)
		return s
	}
	if header, _ := parseJWS(field.Text()); !header.Exists() && signed.Has("trustSchema") {
		framework := cmp.Or(signed.Get("trustSchema").Get("identifier").Text(), signed.Get("trustSchema").Text())
		s.settlef(Unverifiable, "belongs to the framework %s, which cardwalk does not know", text.Quote(framework))
		s.settled.Fix = otherFramework
	}
	s.readJWS(field.Text())
	s.readTimes(signed)
	if identity == "" { // a catalog names no signer, so the key's own name has to
		identity, _, _ = strings.Cut(s.kid, "#")
		if !strings.HasPrefix(identity, "did:") {
			identity = signed.Get("host").Get("identifier").Text()
		}
	}
	s.locateKey(identity)
	s.addPayload(signed, func(v jsondoc.Value) bool { return v == field }, s.algorithm+" string signature", uncovered)
	return s
}

// readProfile reads a signature object of AI Catalog 0.9.
func (s *Signature) readProfile(field jsondoc.Value, typ string) {
	s.Signer = text.Clip(field.Get("signer").Text(), limits.URLBytes)
	if profile := field.Get("profile").Text(); profile != "did-web-v1" {
		s.settlef(Unverifiable, "has the profile %s, and cardwalk knows only did-web-v1", text.Quote(profile))
		s.settled.Fix = otherFramework
		return
	}
	s.strict = true
	s.readJWS(field.Get("jws").Text())
	s.readTimes(field)
	switch fragment, own := strings.CutPrefix(s.kid, s.Signer+"#"); {
	case !rootDID.MatchString(s.Signer):
		s.settlef(Failed, "is by %s, which is not the did:web of a bare domain", text.Quote(s.Signer))
	case s.algorithm != "ES256":
		s.settlef(Failed, "uses the algorithm %s, and its profile allows only ES256", text.Quote(s.algorithm))
	case s.header.Get("typ").Text() != typ:
		s.settlef(Failed, "does not have the typ %q", typ)
	case !own || fragment == "":
		s.settlef(Failed, "names the key %s, which is not one of its signer's", text.Quote(s.kid))
	case s.header.Has("b64", "jku", "jwk", "x5u", "x5c"):
		s.settlef(Failed, "has the header %s, which its profile forbids",
			s.header.First("b64", "jku", "jwk", "x5u", "x5c").Name())
	case s.issuedAt.IsZero():
		s.settlef(Failed, "has no issuedAt")
	}
	s.locateKey(s.Signer)
}

// ParseTime reads an RFC 3339 time, whose "T" and "Z" may be in lower case.
func ParseTime(stamp string) (time.Time, error) {
	return time.Parse(time.RFC3339, strings.ToUpper(stamp))
}

func (s *Signature) readTimes(holder jsondoc.Value) {
	read := func(name string) time.Time {
		t, err := ParseTime(holder.Get(name).Text())
		if err != nil && holder.Has(name) {
			s.settlef(Failed, "has an %s that is not an RFC 3339 time", name)
		}
		return t
	}
	s.issuedAt, s.expires = read("issuedAt"), read("expiresAt")
}

// bind checks that the signed subject is this entry. Earlier revisions bind only what the subject names.
func (s *Signature) bind(subject, entry jsondoc.Value) {
	for _, name := range []string{"identifier", "type", "version", "digest", "url"} {
		signed, listed := subject.Get(name).Scalar(), entry.Get(name).Scalar()
		if name == "type" {
			listed = cmp.Or(listed, entry.Get("mediaType").Text())
		}
		optional := signed == "" && !s.strict || s.strict && name == "url" ||
			!s.strict && name == "digest" && listed == ""
		if signed != listed && !optional {
			s.settlef(Failed, "has a subject that is not this entry: its %s is %s, the entry's is %s", name,
				text.Quote(signed), text.Quote(listed))
		}
	}
	digest, err := ParseDigest(subject.Get("digest").Text())
	s.Digest = digest
	if err != nil && (s.strict || subject.Has("digest")) {
		s.settlef(Failed, "has a subject without a usable digest: %v", err)
	}
}
