package trust

import (
	"slices"
	"strings"
	"testing"
)

func TestSumsKeepEachAlgorithmApart(t *testing.T) {
	const ofABC = "sha512:ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a" +
		"2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f"
	sums := Sum([]byte("abc"), SHA256|SHA512)
	if sums.Of(SHA512) != ofABC || !strings.HasPrefix(string(sums.Of(SHA256)), "sha256:ba7816bf") ||
		sums.Of(SHA384) != "" {
		t.Errorf("the digests are %v", sums.Digests())
	}
	stored := append(sums.Digests(), "sha384:00", "md5:00", ofABC)
	slices.Reverse(stored)
	if restored := SumsOf(stored); restored != sums {
		t.Errorf("%v come back as %v", stored, restored.Digests())
	}
}
