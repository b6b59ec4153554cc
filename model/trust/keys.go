package trust

import (
	"crypto/ed25519"
	"math/big"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4"

	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// KeySet is the public keys of a DID document or a JWK Set.
type KeySet struct {
	did  string // "" for a JWK Set
	keys []key
	cut  bool // it has more than were read
}

type key struct {
	id, controller string
	asserts        bool // a DID document allows it to sign statements
	restricted     bool // its own members rule out verifying signatures
	jwk            jose.JSONWebKey
}

func (k key) isFor(algorithm string) bool {
	return !k.restricted && (k.jwk.Algorithm == "" || k.jwk.Algorithm == algorithm)
}

const maxKeys = 100

// ReadKeys returns the keys in a DID document or JWK Set, and nil for any other JSON.
func ReadKeys(root jsondoc.Value) *KeySet {
	set := &KeySet{}
	if id := root.Get("id").Text(); strings.HasPrefix(id, "did:") {
		set.did = id
		set.readMethods(root)
		return set
	}
	if !root.Get("keys").Is(jsondoc.Array) {
		return nil
	}
	for jwk := range root.Get("keys").Elements() {
		set.add(key{id: jwk.Get("kid").Text()}, jwk)
	}
	return set
}

func (s *KeySet) readMethods(root jsondoc.Value) {
	asserting := map[string]bool{}
	for _, id := range root.Get("assertionMethod").Strings() {
		asserting[s.absolute(id)] = true
	}
	for _, list := range []string{"verificationMethod", "assertionMethod"} {
		for method := range root.Get(list).Elements() {
			if !method.Is(jsondoc.Object) {
				continue
			}
			k := key{id: s.absolute(method.Get("id").Text()), controller: method.Get("controller").Text()}
			k.asserts = list == "assertionMethod" || asserting[k.id]
			if public := decodeMultibase(method.Get("publicKeyMultibase").Text()); public != nil {
				k.jwk.Key = public
			}
			s.add(k, method.Get("publicKeyJwk"))
		}
	}
}

func (s *KeySet) add(k key, jwk jsondoc.Value) {
	if len(s.keys) == maxKeys {
		s.cut = true
		return
	}
	if jwk.Exists() {
		_ = k.jwk.UnmarshalJSON(jwk.Raw()) // an unreadable key stays nil, and is reported if it is needed
	}
	use, operations := jwk.Get("use"), jwk.Get("key_ops")
	k.restricted = use.Exists() && use.Text() != "sig" ||
		operations.Exists() && !slices.Contains(operations.Strings(), "verify")
	s.keys = append(s.keys, k)
}

func (s *KeySet) absolute(id string) string {
	if s.did == "" || strings.HasPrefix(id, "did:") {
		return id
	}
	return s.did + "#" + strings.TrimPrefix(id, "#")
}

// named returns the keys that a signature's kid can mean: all of them, if it has none.
func (s *KeySet) named(kid string) (found []key) {
	for _, k := range s.keys {
		if kid == "" || k.id == s.absolute(kid) {
			found = append(found, k)
		}
	}
	return found
}

// decodeMultibase reads an Ed25519 key in base58, the form that many DID documents use.
func decodeMultibase(s string) ed25519.PublicKey {
	const alphabet = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
	if len(s) != 48 || !strings.HasPrefix(s, "z6Mk") {
		return nil
	}
	n := new(big.Int)
	for _, c := range s[1:] {
		digit := strings.IndexRune(alphabet, c)
		if digit < 0 {
			return nil
		}
		n.Mul(n, big.NewInt(58)).Add(n, big.NewInt(int64(digit)))
	}
	if raw := n.Bytes(); len(raw) == 2+ed25519.PublicKeySize && raw[0] == 0xed && raw[1] == 1 {
		return raw[2:]
	}
	return nil
}
