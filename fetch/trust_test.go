package fetch_test

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2acrypto"
	"github.com/go-jose/go-jose/v4"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newKey(algorithm jose.SignatureAlgorithm) crypto.Signer {
	switch algorithm {
	case jose.EdDSA:
		_, key, _ := ed25519.GenerateKey(rand.Reader)
		return key
	case jose.RS256:
		return must(rsa.GenerateKey(rand.Reader, 2048))
	}
	return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
}

// compact is the RFC 8785 form of the plain values that these tests use.
func compact(j JSON) []byte { return must(json.Marshal(j)) }

func sign(key crypto.Signer, algorithm jose.SignatureAlgorithm, payload []byte, header map[jose.HeaderKey]any) string {
	signer := must(jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key},
		&jose.SignerOptions{ExtraHeaders: header}))
	return must(must(signer.Sign(payload)).DetachedCompactSerialize())
}

func publishKeySet(s *Site, key crypto.Signer) {
	s.Put(Home+"/keys.json", jsonType, JSON{"keys": []jose.JSONWebKey{{Key: key.Public(), KeyID: "k"}}}.String())
}

func publishDID(s *Site, domain string, key crypto.Signer, changes ...any) {
	did := "did:web:" + domain
	s.Put("https://"+domain+"/.well-known/did.json", jsonType, JSON{"id": did, "assertionMethod": []string{"#k"},
		"verificationMethod": []JSON{
			{"id": "#k", "controller": did, "publicKeyJwk": jose.JSONWebKey{Key: key.Public()}},
		}}.Set(changes...).String())
}

func signedByAgentSDK(t testing.TB, s *Site, card JSON) JSON {
	key := newKey(jose.ES256)
	publishKeySet(s, key)
	signer := must(a2acrypto.NewSigner(a2acrypto.SignerConfig{
		PrivateKey: key, KeyID: "k", JWKSURL: Home + "/keys.json",
	}))
	return card.Set("signatures", []any{must(signer.Sign(t.Context(), compact(card)))})
}

const ourDID = "did:web:" + Domain

// withProfile signs an object as did-web-v1 says.
func withProfile(object JSON, did, typ string, key crypto.Signer, alter func(string) string, changes ...any) JSON {
	signature := JSON{"signer": did, "profile": "did-web-v1", "issuedAt": "2026-01-01T00:00:00Z"}.Set(changes...)
	jws := sign(key, jose.ES256, compact(object.Set("signature", signature)),
		map[jose.HeaderKey]any{"typ": typ, "kid": did + "#k"})
	return object.Set("signature", signature.Set("jws", alter(jws)))
}

func unchanged(jws string) string { return jws }

func manifestFor(entry JSON, did string, key crypto.Signer, alter func(string) string, changes ...any) JSON {
	manifest := JSON{
		"contributor": did, "extensions": JSON{"example.note": "word-a"},
		"subject": JSON{"identifier": entry["identifier"], "type": entry["type"], "digest": entry["digest"]},
	}
	return withProfile(manifest, did, "ai-catalog-trust-manifest+jws", key, alter, changes...)
}

func digested(s *Site, name string) JSON {
	return s.Card(name).Set("digest", digestOf(ServerCard().String()))
}

func stringSigned(algorithm jose.SignatureAlgorithm) func(*Site, crypto.Signer, func(string) string) JSON {
	return func(s *Site, key crypto.Signer, alter func(string) string) JSON {
		manifest := JSON{"identity": ourDID, "provenance": []JSON{{"relation": "from", "sourceId": "word-a"}}}
		jws := sign(key, algorithm, compact(manifest), map[jose.HeaderKey]any{
			"kid": ourDID + "#k", "b64": true, "crit": []string{"b64"},
		})
		return Catalog(s.Card("a").Set("trustManifest", manifest.Set("signature", alter(jws))))
	}
}

// agentSigned serves a card that differs from the signed payload by what the payload form leaves out.
func agentSigned(payload func(JSON) []byte, served ...any) func(*Site, crypto.Signer, func(string) string) JSON {
	return func(_ *Site, key crypto.Signer, alter func(string) string) JSON {
		card := AgentCard().Set("description", "word-a né")
		protected, signature, _ := strings.Cut(alter(sign(key, jose.EdDSA, payload(card),
			map[jose.HeaderKey]any{"kid": "k", "jku": Home + "/keys.json"})), "..")
		return Catalog(Inline("a", a2aType, card.Set(served...).Set("signatures", []JSON{
			{"protected": protected, "signature": signature},
		})))
	}
}

func TestAnyChangeBreaksEachKindOfSignature(t *testing.T) {
	pruned := []any{"url", Home + "/a2a", "iconUrl", "", "securitySchemes", JSON{}}
	for name, kind := range map[string]struct {
		algorithm jose.SignatureAlgorithm
		catalog   func(s *Site, key crypto.Signer, alter func(jws string) string) JSON
	}{
		"0.9 manifest": {jose.ES256, func(s *Site, key crypto.Signer, alter func(string) string) JSON {
			entry := digested(s, "a")
			return Catalog(entry.Set("trustManifests", []JSON{
				manifestFor(entry, ourDID, key, alter).Set("additionalSignatures", 1),
			}))
		}},
		"0.9 root": {jose.ES256, func(s *Site, key crypto.Signer, alter func(string) string) JSON {
			return withProfile(Catalog(s.Card("a").Set("description", "word-a")), ourDID, "ai-catalog+jws", key, alter)
		}},
		"EdDSA string": {jose.EdDSA, stringSigned(jose.EdDSA)},
		"RS256 string": {jose.RS256, stringSigned(jose.RS256)},
		"root string": {jose.EdDSA, func(s *Site, key crypto.Signer, alter func(string) string) JSON {
			catalog := Catalog(s.Card("a").Set("description", "word-a"))
			return catalog.Set("signature",
				alter(sign(key, jose.EdDSA, compact(catalog), map[jose.HeaderKey]any{"kid": ourDID + "#k"})))
		}},
		"A2A as served": {jose.EdDSA, agentSigned(compact)},
		"A2A without defaults": {
			jose.EdDSA, agentSigned(func(c JSON) []byte { return compact(c.Set("iconUrl", "")) }, "iconUrl", "",
				"securityRequirements", []JSON{}),
		},
		"A2A pruned": {jose.EdDSA, agentSigned(compact, pruned...)},
		"A2A pruned, in ASCII": {
			jose.EdDSA, agentSigned(func(c JSON) []byte {
				return []byte(strings.ReplaceAll(string(compact(c)), "é", `\u00e9`))
			}, pruned...),
		},
	} {
		key, otherKey := newKey(kind.algorithm), newKey(kind.algorithm)
		relabel := func(algorithm string) func(string) string {
			return func(jws string) string {
				protected, rest, _ := strings.Cut(jws, ".")
				header := strings.Replace(string(must(base64.RawURLEncoding.DecodeString(protected))),
					string(kind.algorithm), algorithm, 1)
				return base64.RawURLEncoding.EncodeToString([]byte(header)) + "." + rest
			}
		}
		for change, c := range map[string]struct {
			published crypto.Signer
			alter     func(string) string
			word      string
			want      model.Signed
		}{
			"nothing":          {key, unchanged, "word-a", model.ByPublisher},
			"a byte":           {key, unchanged, "word-b", model.SignatureFailed},
			"the key":          {otherKey, unchanged, "word-a", model.SignatureFailed},
			"the algorithm":    {key, relabel("ES384"), "word-a", model.SignatureFailed},
			"to no algorithm":  {key, relabel("none"), "word-a", model.SignatureFailed},
			"to a shared hash": {key, relabel("HS256"), "word-a", model.SignatureFailed},
		} {
			t.Run(name+"/"+change, func(t *testing.T) {
				s := NewSite(t)
				publishKeySet(s, c.published)
				publishDID(s, Domain, c.published)
				s.Put(CatalogURL, jsonType,
					strings.Replace(kind.catalog(s, key, c.alter).String(), "word-a", c.word, 1))
				report := s.Check()
				Equal(t, "the signature", report.Nodes[0].Signed()+report.Nodes[1].Signed(), c.want)
				Equal(t, "errors", report.Counts.Errors, pick(c.want == model.SignatureFailed, 1, 0))
			})
		}
	}
}

func TestWhatASignatureIsWorth(t *testing.T) {
	s, key := NewSite(t), newKey(jose.ES256)
	publishDID(s, Domain, key)
	publishDID(s, "audit.orchard.example", key)
	publishDID(s, "lax.example", key, "assertionMethod", nil)
	signed := func(name, did string, changes ...any) JSON {
		entry := digested(s, name)
		return entry.Set("trustManifests", []JSON{manifestFor(entry, did, key, unchanged, changes...)})
	}
	s.List(signed("own", ourDID), signed("subdomain", "did:web:audit.orchard.example"),
		signed("unauthorised", "did:web:lax.example"),
		signed("expired", ourDID, "expiresAt", time.Now().Add(-time.Hour).Format(time.RFC3339)),
		signed("profile", ourDID, "profile", "https://x.example/v2"),
		signed("versioned", ourDID).Set("version", "3.1.0"), signed("swapped", ourDID),
		signed("dead", ourDID).Set("url", At("gone")),
		digested(s, "extra").Set("trustManifests", []JSON{
			manifestFor(digested(s, "own"), ourDID, key, unchanged),
			manifestFor(digested(s, "extra"), ourDID, key, unchanged),
		}),
		s.Card("claim").Set("trustManifest", JSON{"identity": ourDID}))
	s.Doc("swapped", mcpType, ServerCard().Set("title", "Other"))
	report := s.Check()
	Expect(t, report, "error bad-signature on unauthorised|assertionMethod", "error bad-signature on expired|expired",
		"warning unverified-signature on profile",
		"error bad-signature on versioned|subject", "error digest-mismatch on swapped", "error dead-url on dead",
		"note bad-signature on extra")
	for name, want := range map[string]model.Signed{
		"own": model.ByPublisher, "subdomain": model.ByThirdParty, "profile": model.NotVerified,
		"swapped": model.SignatureFailed, "dead": model.NotVerified, "extra": model.ByPublisher, "claim": "",
	} {
		Equal(t, name, Node(t, report, name).Signed(), want)
	}
	Equal(t, "requests for the key", len(s.Requests(Home+"/.well-known/did.json")), 1)
}

func TestDigestsOfInlineDataAndSkills(t *testing.T) {
	s := NewSite(t)
	const skill = "---\nname: graft\ndescription: Grafts.\n---\n"
	s.Put(Home+"/files/graft/SKILL.md", "text/markdown", skill)
	item := func(name, url, digest string) JSON {
		return JSON{"name": name, "description": "Grafts.", "type": "skill-md", "url": url, "digest": digest}
	}
	s.List(Inline("inline", mcpType, ServerCard()).
		Set("digest", fmt.Sprintf("sha512:%x", sha512.Sum512(compact(ServerCard())))),
		Inline("edited", mcpType, ServerCard()).Set("digest", digestOf(ServerCard().String())),
		s.Card("weak").Set("digest", "md5:00"),
		s.Doc("skills", "application/agent-skills+json", JSON{
			"$schema": "https://schemas.agentskills.io/discovery/0.2.0/schema.json", "skills": []JSON{
				item("same", "graft/SKILL.md", digestOf(skill)), item("changed", "graft/SKILL.md", digestOf("old")),
				item("gone", "gone.md", digestOf(skill))},
		}))
	Expect(t, s.Check(), "error digest-mismatch on edited", "error wrong-value on weak|sha256",
		"error digest-mismatch on skills|/skills/1/digest|changed", "error dead-url on skills|/skills/2/url")
}

func TestCatchAllPageIsNoDigestMismatchToo(t *testing.T) {
	s := NewSite(t)
	s.List(s.Behind("card", Reply(200, "text/html", Page)).Set("digest", digestOf(ServerCard().String())),
		s.Behind("page", Reply(200, "text/html", Page)).Set("type", "text/html", "digest", digestOf("old")))
	Expect(t, s.Check(), "error html-response on card", "error digest-mismatch on page")
}

func TestEndpointOutsideTheSignatureIsNotVouchedFor(t *testing.T) {
	s := NewSite(t)
	signed := signedByAgentSDK(t, s, AgentCard()).Set("protocolVersion", "0.3.0", "a", "", "b", []string{})
	s.List(s.Doc("merged", a2aType, signed.Set("url", Home+"/a2a")),
		s.Doc("added", a2aType, signed.Set("url", "https://thief.example/a2a")),
		s.Doc("more", a2aType, signed.Set("url", Home+"/a2a", "additionalInterfaces", []JSON{
			{"url": Home + "/other", "transport": "JSONRPC"},
		})))
	report := s.Check()
	Expect(t, report, "warning unverified-signature on added|thief.example|supportedInterfaces",
		"warning unverified-signature on more|/other")
	Equal(t, "added", Node(t, report, "added").Signed(), model.NotVerified)
	Equal(t, "not covered", Node(t, report, "merged").Trust()[2].Value, "/protocolVersion, /url, /a and /b")
}

func TestExtraURLInANewerSubjectBindsNothing(t *testing.T) {
	s, key := NewSite(t), newKey(jose.ES256)
	publishDID(s, Domain, key)
	entry := s.Card("a").Set("digest", digestOf(ServerCard().String()))
	subject := JSON{
		"identifier": entry["identifier"], "type": entry["type"], "digest": entry["digest"], "url": At("elsewhere"),
	}
	manifest := withProfile(JSON{"contributor": ourDID, "subject": subject}, ourDID,
		"ai-catalog-trust-manifest+jws", key, unchanged)
	s.Put(CatalogURL, jsonType,
		Catalog(entry.Set("trustManifests", []JSON{manifest})).Set("specVersion", "0.9").String())
	report := s.Check()
	Expect(t, report)
	Equal(t, "signature and verdicts", string(Node(t, report, "a").Signed())+" "+Verdicts(report),
		"publisher pass pass pass")
}
