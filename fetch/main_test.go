package fetch_test

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/doc"
)

const (
	jsonType    = "application/json"
	catalogType = doc.TypeCatalog
	mcpType     = doc.TypeServerCard
	a2aType     = doc.TypeAgentCard
)

func TestMain(m *testing.M) {
	sitetest.Seed()
	goleak.VerifyTestMain(m)
}
