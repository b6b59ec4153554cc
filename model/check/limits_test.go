package check_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
)

// endless answers with a start, and then with more bytes than a limit.
func endless(mediaType, start string, limit int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		Reply(http.StatusOK, mediaType, start)(w, r)
		piece := []byte(strings.Repeat("a", 1<<20))
		for range limit>>20 + 1 {
			_, _ = w.Write(piece)
		}
	}
}

func TestARootOverTheLimitIsNotJudged(t *testing.T) {
	s := NewSite(t)
	s.Handle(CatalogURL, endless("application/json", `{"entries": ["`, limits.CatalogBytes))
	r := s.Check()
	Expect(t, r, "error over-limit|larger than the limit")
	Equal(t, "its row", Node(t, r, "ai-catalog.json").Why, "over the limit")
	Equal(t, "verdicts", Verdicts(r), "unknown unknown unknown")
}

func TestWhatIsTooLargeToHashIsNoMismatch(t *testing.T) {
	s := NewSite(t)
	s.Handle(Home+"/a", endless("text/plain", "Pears.", limits.HashedBytes))
	s.List(Entry("a", "text/plain", Home+"/a").Set("digest", "sha256:"+strings.Repeat("0", 64)))
	r := s.Check()
	Expect(t, r, "error over-limit on a|its digest was not checked")
	Equal(t, "its fact", strings.HasPrefix(Node(t, r, "a").Trust()[0].Value, "too large to hash"), true)
}

func TestACatalogNestedPastTheLimitIsReported(t *testing.T) {
	s := NewSite(t)
	entry := Inline("pears", "application/json", JSON{"pears": 3})
	for depth := limits.CatalogDepth + 1; depth > 0; depth-- {
		entry = Inline(fmt.Sprint("level-", depth), doc.TypeCatalog, Catalog(entry))
	}
	s.List(entry)
	Expect(t, s.Check(), "warning too-deep on level-5", "error over-limit on level-33|nested deeper")
}

func TestJSONNestedPastTheLimitGetsNoVerdict(t *testing.T) {
	s := NewSite(t)
	deep := strings.Repeat("[", limits.JSONDepth+1) + strings.Repeat("]", limits.JSONDepth+1)
	s.Put(CatalogURL, "application/json", `{"entries": [], "deep": `+deep+`}`)
	Equal(t, "verdicts", Verdicts(s.Check()), "unknown unknown unknown")
}
