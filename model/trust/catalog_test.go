package trust

import (
	"testing"
	"time"

	"github.com/cardwalk/cardwalk/model/jsondoc"
)

func TestATimeMayBeInLowerCase(t *testing.T) {
	tree, _ := jsondoc.Parse([]byte(`{"signature": "eyJhbGciOiJFUzI1NiJ9..c2ln",
		"host": {"identifier": "did:web:orchard.example"}, "issuedAt": "2026-05-01t00:00:00z"}`))
	if result, certain := OfCatalog(tree.Root()).Precheck(time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)); certain {
		t.Errorf("the signature %s", result.Reason)
	}
}
