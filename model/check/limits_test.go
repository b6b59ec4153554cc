package check_test

import (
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

func TestAnInlineMessageHasItsDigestChecked(t *testing.T) {
	s := NewSite(t)
	message := Inline("a", "application/json", JSON{"jsonrpc": "2.0", "result": 1})
	s.List(message.Set("digest", "sha256:"+strings.Repeat("0", 64)))
	r := s.Check()
	Expect(t, r, "error digest-mismatch on a")
	Equal(t, "its kind", Node(t, r, "a").Kind, doc.KindOther)
}

func TestABareWordThatIsNoHostMayHaveMeantAFile(t *testing.T) {
	for target, want := range map[string]bool{"pubilc": true, "gone.example": false} {
		s := NewSite(t)
		s.Target = target
		t.Chdir(t.TempDir())
		r := s.Check()
		Equal(t, Describe(r), strings.Contains(r.Findings[0].Hint, "no file or folder"), want)
	}
}
