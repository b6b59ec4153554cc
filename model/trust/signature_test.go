package trust

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/cardwalk/cardwalk/model/jsondoc"
)

type object = map[string]any

const (
	ourDID = "did:web:orchard.example"
	didURL = "https://orchard.example/.well-known/did.json"
	keySet = "https://orchard.example/keys.json"
)

var (
	today    = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	ourKey   = must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	otherKey = must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// with returns an object with some members changed. A nil value removes one.
func with(o, changes object) object {
	o = maps.Clone(o)
	maps.Copy(o, changes)
	maps.DeleteFunc(o, func(_ string, value any) bool { return value == nil })
	return o
}

func parsed(o object) jsondoc.Value {
	tree, _ := jsondoc.Parse(must(json.Marshal(o)))
	return tree.Root()
}

func jwkOf(key any, changes object) object {
	var written object
	_ = json.Unmarshal(must(jose.JSONWebKey{Key: key}.MarshalJSON()), &written)
	return with(written, changes)
}

func signed(key any, payload, header object) string {
	algorithm, options := jose.ES256, &jose.SignerOptions{}
	if _, is := key.(ed25519.PrivateKey); is {
		algorithm = jose.EdDSA
	}
	for name, value := range header {
		options.WithHeader(jose.HeaderKey(name), value)
	}
	signer := must(jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key}, options))
	return must(must(signer.Sign(must(json.Marshal(payload)))).DetachedCompactSerialize())
}

// expect requires a result that starts as given: with its outcome, and then its reason or form.
func expect(t *testing.T, r Result, want string) {
	t.Helper()
	outcome := map[Outcome]string{Unverifiable: "unverifiable", Failed: "failed", Verified: "verified"}[r.Outcome]
	if got := outcome + ": " + r.Reason + r.Form; !strings.HasPrefix(got, want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// Each of these signatures is sound as arithmetic, so only the one condition stands between it and a green mark.
func TestEachConditionOfTheProfile(t *testing.T) {
	method := object{"id": "#k", "controller": ourDID, "publicKeyJwk": jwkOf(ourKey.Public(), nil)}
	methods := func(all ...object) object { return object{"verificationMethod": all} }
	published := func(key any, changes object) object {
		return methods(with(method, object{"publicKeyJwk": jwkOf(key, changes)}))
	}
	const forbidden, unmeant = "failed: has the header ", `failed: uses the key "` + ourDID + `#k", which is not meant`
	for name, c := range map[string]struct {
		key                    any
		header, field, did, in object
		want                   string
	}{
		"sound": {want: "verified"},
		"a signer with a path": {
			field: object{"signer": ourDID + ":users"}, want: `failed: is by "` + ourDID + `:users", which is not`,
		},
		"another algorithm": {key: ed25519.NewKeyFromSeed(make([]byte, 32)), want: "failed: uses the algorithm"},
		"a catalog's typ":   {header: object{"typ": "ai-catalog+jws"}, want: "failed: does not have the typ"},
		"a relative kid":    {header: object{"kid": "#k"}, want: `failed: names the key "#k", which is not one of`},
		"an empty fragment": {header: object{"kid": ourDID + "#"}, want: "failed: names the key"},
		"b64":               {header: object{"b64": true}, want: forbidden + "b64"},
		"jku":               {header: object{"jku": keySet}, want: forbidden + "jku"},
		"jwk":               {header: object{"jwk": jwkOf(ourKey.Public(), nil)}, want: forbidden + "jwk"},
		"x5u":               {header: object{"x5u": keySet}, want: forbidden + "x5u"},
		"x5c":               {header: object{"x5c": []string{}}, want: forbidden + "x5c"},
		"no time":           {field: object{"issuedAt": nil}, want: "failed: has no issuedAt"},
		"a date":            {field: object{"expiresAt": "2030-01-01"}, want: "failed: has an expiresAt that is not"},
		"a fast clock":      {field: object{"issuedAt": "2026-06-01T00:01:00Z"}, want: "verified"},
		"in the future":     {field: object{"issuedAt": "2026-06-01T00:01:01Z"}, want: "failed: is not valid before"},
		"a slow clock":      {field: object{"expiresAt": "2026-05-31T23:59:01Z"}, want: "verified"},
		"expired":           {field: object{"expiresAt": "2026-05-31T23:59:00Z"}, want: "failed: expired on"},
		"another contributor": {
			in: object{"contributor": "did:web:other.example"}, want: "failed: is by " + ourDID + ", but the manifest",
		},
		"another's document": {
			did: object{"id": "did:web:other.example"}, want: "failed: is by " + ourDID + ", but the DID document",
		},
		"no document": {did: object{"id": nil}, want: "unverifiable: needs a key from " + didURL + ", which is no DID"},
		"a key set": {
			did:  object{"id": nil, "keys": []object{jwkOf(ourKey.Public(), object{"kid": ourDID + "#k"})}},
			want: "unverifiable: needs a key from " + didURL + ", which is no DID document",
		},
		"no such key": {did: methods(), want: `unverifiable: names the key "` + ourDID + `#k", which is not at`},
		"a key twice": {did: methods(method, method), want: `failed: names the key "` + ourDID + `#k", which the DID`},
		"a key past the limit": {
			did:  methods(append(slices.Repeat([]object{{"id": "#old"}}, maxKeys), method)...),
			want: `unverifiable: names the key "` + ourDID + `#k", which is not among the first 100 at`,
		},
		"a key written in place": {
			did: object{"verificationMethod": nil, "assertionMethod": []object{method}}, want: "verified",
		},
		"another's key": {
			did:  methods(with(method, object{"controller": "did:web:other.example"})),
			want: `failed: uses the key "` + ourDID + `#k", which is not an assertionMethod`,
		},
		"an unknown curve": {
			did:  published(ourKey.Public(), object{"crv": "secp256k1"}),
			want: `unverifiable: names the key "` + ourDID + `#k", which is in a form`,
		},
		"a private key":     {did: published(ourKey, nil), want: "failed: uses a key whose secret part is published"},
		"a shared secret":   {did: published([]byte("opensesame"), nil), want: "failed: uses a key whose secret part"},
		"a key to encrypt":  {did: published(ourKey.Public(), object{"use": "enc"}), want: unmeant},
		"a key to derive":   {did: published(ourKey.Public(), object{"key_ops": []string{"deriveKey"}}), want: unmeant},
		"a key for another": {did: published(ourKey.Public(), object{"alg": "ES384"}), want: unmeant},
		"a key for just this": {
			did:  published(ourKey.Public(), object{"use": "sig", "key_ops": []string{"verify"}, "alg": "ES256"}),
			want: "verified",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.key == nil {
				c.key = ourKey
			}
			field := object{"signer": ourDID, "profile": "did-web-v1", "issuedAt": "2026-01-01T00:00:00Z"}
			field = with(field, c.field)
			manifest := with(object{"contributor": ourDID, "signature": field}, c.in)
			field["jws"] = signed(c.key, manifest,
				with(object{"typ": "ai-catalog-trust-manifest+jws", "kid": ourDID + "#k"}, c.header))
			did := with(object{"id": ourDID, "assertionMethod": []string{"#k"}}, methods(method))
			did = with(did, c.did)
			expect(t, OfManifest(parsed(manifest), jsondoc.Value{}).Verify(ReadKeys(parsed(did)), today), c.want)
		})
	}
}

func verifyManifest(key any, identity string, keys object) Result {
	manifest := object{"identity": identity}
	manifest["signature"] = signed(key, manifest, nil)
	return OfManifest(parsed(manifest), jsondoc.Value{}).Verify(ReadKeys(parsed(keys)), today)
}

func TestWhereAKeyMayBe(t *testing.T) {
	keys := object{"keys": []object{jwkOf(ourKey.Public(), nil)}}
	for identity, want := range map[string]string{
		keySet:                             "verified",
		"http://localhost:3000/keys.json":  "verified",
		"http://orchard.example/keys.json": "unverifiable: is by",
		"did:key:z6Mk":                     "unverifiable: is by",
		"":                                 "unverifiable: does not say where its key is",
	} {
		expect(t, verifyManifest(ourKey, identity, keys), want)
	}
	expect(t, verifyManifest(ourKey, keySet, object{"id": ourDID}),
		"unverifiable: needs a key from "+keySet+", which is no JWK Set")
}

func TestWithoutAKidTheOrderOfKeysDecidesNothing(t *testing.T) {
	ours, other := jwkOf(ourKey.Public(), nil), jwkOf(otherKey.Public(), nil)
	unreadable, encrypts := object{"kty": "OKP", "crv": "Ed448"}, object{"use": "enc"}
	for _, c := range []struct {
		a, b object
		want string
	}{
		{ours, other, "verified"},
		{ours, unreadable, "verified"},
		{other, unreadable, "unverifiable"}, // that may be the one
		{other, with(unreadable, encrypts), "failed: does not verify"},
		{other, with(other, encrypts), "failed: does not verify"},
	} {
		expect(t, verifyManifest(ourKey, keySet, object{"keys": []object{c.a, c.b}}), c.want)
		expect(t, verifyManifest(ourKey, keySet, object{"keys": []object{c.b, c.a}}), c.want)
	}
}

func TestWhatACardsSignatureMayLeaveOut(t *testing.T) {
	scheme := func(changes object) object {
		inner := with(object{"location": "header", "name": "X-Key"}, changes)
		return object{"securitySchemes": object{"key": object{"apiKeySecurityScheme": inner}}}
	}
	// What an extension holds is free-form, even under a name that A2A has elsewhere.
	extension := func(changes object) object {
		params := object{"provider": with(object{"url": "a"}, changes)}
		return object{"capabilities": object{"extensions": []object{{"params": params}}}}
	}
	keys := ReadKeys(parsed(object{"keys": []object{jwkOf(ourKey.Public(), nil)}}))
	for _, c := range []struct {
		signed, served  object
		want, uncovered string
	}{
		{
			scheme(nil), scheme(object{"description": ""}), "verified: the card without default values",
			"/securitySchemes/key/apiKeySecurityScheme/description",
		},
		{
			scheme(nil), scheme(object{"in": "query"}), "verified: the card pruned",
			"/securitySchemes/key/apiKeySecurityScheme/in",
		},
		{scheme(nil), scheme(object{"location": "query"}), "failed: does not verify", ""},
		{extension(nil), extension(object{"added": "b"}), "failed: does not verify", ""},
	} {
		protected, signature, _ := strings.Cut(signed(ourKey, c.signed, object{"jku": keySet}), "..")
		c.served["signatures"] = []object{{"protected": protected, "signature": signature}}
		result := OfAgentCard(parsed(c.served))[0].Verify(keys, today)
		expect(t, result, c.want)
		if result.Uncovered != c.uncovered {
			t.Errorf("it leaves out %q, want %q", result.Uncovered, c.uncovered)
		}
	}
}

func TestWhatAStringSignatureBinds(t *testing.T) {
	keys := ReadKeys(parsed(object{"keys": []object{jwkOf(ourKey.Public(), nil)}}))
	entry := parsed(object{"url": "/a.json"})
	for _, c := range []struct {
		subject       object
		payload, want string
	}{
		{object{"url": "/a.json"}, "", "verified"},
		{object{"url": "/b.json"}, "", "failed: has a subject that is not this entry: its url"},
		{object{"digest": "md5:00"}, "", "failed: has a subject without a usable digest"},
		{object{"url": "/a.json"}, "e30", "failed: is not a detached JWS"},
	} {
		manifest := object{"identity": keySet, "subject": c.subject}
		manifest["signature"] = strings.Replace(signed(ourKey, manifest, nil), "..", "."+c.payload+".", 1)
		expect(t, OfManifest(parsed(manifest), entry).Verify(keys, today), c.want)
	}
}
