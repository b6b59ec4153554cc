package check_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/doc"
)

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

func TestAServerThatTellsNoVersionHasNotDrifted(t *testing.T) {
	for version, want := range map[string][]string{"": nil, "4.0.0": {"warning card-drift on a|4.0.0"}} {
		s := NewSite(t)
		s.Options.Probe = true
		s.Handle(Home+"/mcp", func(w http.ResponseWriter, r *http.Request) {
			var request struct{ ID, Method any }
			_ = json.NewDecoder(r.Body).Decode(&request)
			reply := JSON{"jsonrpc": "2.0", "id": request.ID}
			switch {
			case request.ID == nil:
				w.WriteHeader(http.StatusAccepted)
				return
			case request.Method == "initialize":
				reply["result"] = JSON{
					"protocolVersion": "2025-11-25", "capabilities": JSON{},
					"serverInfo": JSON{"name": "harvest", "version": version},
				}
			default:
				reply["error"] = JSON{"code": -32601, "message": "Method not found"}
			}
			Reply(http.StatusOK, "application/json", reply.String())(w, r)
		})
		card := s.Card("a")
		s.List(card, card.Set("identifier", "urn:air:"+Domain+":b", "displayName", "b"))
		r := s.Check()
		Expect(t, r, want...)
		Equal(t, "a second entry of the card shows the server", Node(t, r, "b").LiveServer() != nil, true)
	}
}

func TestAnEndpointWhoseNameResolvesToAPrivateAddressIsReported(t *testing.T) {
	s := NewSite(t)
	s.Options.Probe, s.Addresses = true, map[string]string{"inside." + Domain: "10.0.0.1"}
	remote := JSON{"type": "streamable-http", "url": "https://inside." + Domain + "/mcp"}
	s.List(Inline("a", doc.TypeServerCard, ServerCard().Set("remotes", []JSON{remote})))
	Expect(t, s.Check(), "error private-address on a")
}

func TestACatalogThatRedirectsToACDNIsStillTheSitesOwn(t *testing.T) {
	const moved = "https://cdn.example/more"
	for link, want := range map[string]bool{Home + "/more": false, moved: true} {
		s := NewSite(t)
		s.Handle(Home+"/more", Redirect(moved))
		s.Put(moved, doc.TypeCatalog, Catalog(Inline("pears", "application/json", JSON{"pears": 3})).String())
		s.List(Entry("more", doc.TypeCatalog, link))
		Equal(t, "a stranger's behind "+link, Node(t, s.Check(), "pears").External, want)
	}
}
