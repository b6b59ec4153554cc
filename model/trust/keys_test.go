package trust

import (
	"crypto/ed25519"
	"math/big"
	"strings"
	"testing"
)

func TestMultibaseKey(t *testing.T) {
	private := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	public := private.Public().(ed25519.PublicKey)
	const bigDigits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUV"
	const base58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
	encoded := []byte(new(big.Int).SetBytes(append([]byte{0xed, 1}, public...)).Text(58))
	for i, digit := range encoded {
		for value := range bigDigits {
			if bigDigits[value] == digit {
				encoded[i] = base58[value]
			}
		}
	}
	if got := decodeMultibase("z" + string(encoded)); !public.Equal(got) {
		t.Errorf("z%s decodes to %x, want %x", encoded, got, public)
	}
	if got := decodeMultibase("z" + string(encoded[:46]) + "0"); got != nil {
		t.Errorf("a digit outside the alphabet gives %x", got)
	}
	if got := decodeMultibase("z6Mk" + strings.Repeat("z", 44)); got != nil {
		t.Errorf("a key of another codec gives %x", got)
	}
	did := object{"id": ourDID, "assertionMethod": []object{{"id": "#k", "publicKeyMultibase": "z" + string(encoded)}}}
	expect(t, verifyManifest(private, ourDID, did), "verified")
}
