package demo

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-jose/go-jose/v4"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

type atPort struct {
	Port string `json:"port" jsonschema:"The port's name or code."`
}

type ahead struct {
	atPort
	Days  int    `json:"days,omitempty" jsonschema:"How far to look ahead."`
	Units string `json:"units,omitempty" jsonschema:"metres or fathoms."`
}

type onDay struct {
	atPort
	Date string `json:"date" jsonschema:"The day, as YYYY-MM-DD."`
}

type byWords struct {
	Words string `json:"words" jsonschema:"What to look for."`
}

// offer lists a tool. Nothing calls it.
func offer[In any](server *mcp.Server, name, description string) {
	mcp.AddTool(server, &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}, func(context.Context, *mcp.CallToolRequest, In) (*mcp.CallToolResult, struct{}, error) {
		return nil, struct{}{}, nil
	})
}

// addServers adds what can be probed and searched. The tide server has one tool more than its card; the weather server is gone.
func addServers(mux *http.ServeMux) {
	serve := func(name string, fill func(*mcp.Server)) {
		mux.Handle(home+"/mcp/"+name, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server {
			server := mcp.NewServer(&mcp.Implementation{Name: name, Version: "1.4.0"}, nil)
			fill(server)
			return server
		}, &mcp.StreamableHTTPOptions{Stateless: true, DisableLocalhostProtection: true}))
	}
	serve("tides", func(s *mcp.Server) {
		offer[ahead](s, "high_water", "The time and height of the next high water.")
		offer[atPort](s, "low_water", "The time and height of the next low water.")
		offer[onDay](s, "tide_curve", "The height of the tide through one day.")
		offer[onDay](s, "slack_water", "When the tidal stream turns.")
	})
	serve("stock", func(s *mcp.Server) { offer[byWords](s, "find_item", "Finds an item, with its price and shelf.") })
	mux.HandleFunc("POST "+home+"/a2a/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"error":{"code":-32001,"message":"Task not found"}}`)
	})
	mux.HandleFunc("POST "+home+"/registry/search", func(w http.ResponseWriter, r *http.Request) { serveFile(w, r, home+"/registry/results.json") })
}

// addSignedCard signs the pilot's card with a key that is made for this run.
func addSignedCard(mux *http.ServeMux) error {
	const cardPath, keysPath = home + "/.well-known/agent-card.json", home + "/.well-known/jwks.json"
	card, err := files.ReadFile("site/" + cardPath)
	if err != nil {
		return err
	}
	public, private, _ := ed25519.GenerateKey(rand.Reader) // the system's randomness does not fail
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.EdDSA, Key: jose.JSONWebKey{Key: private, KeyID: "harbour"}}, new(jose.SignerOptions).WithHeader("jku", "https://"+keysPath))
	if err != nil {
		return err
	}
	tree, _ := jsondoc.Parse(card)
	payload, _ := tree.Root().Canonical(nil)
	jws, err := signer.Sign(payload)
	if err != nil {
		return err
	}
	detached, _ := jws.DetachedCompactSerialize()
	protected, signature, _ := strings.Cut(detached, "..")
	mux.HandleFunc(cardPath, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", doc.TypeAgentCard)
		fmt.Fprintf(w, "%s,\n  \"signatures\": [{\"protected\": %q, \"signature\": %q}]\n}\n", strings.TrimRight(string(card), "}\n"), protected, signature)
	})
	mux.HandleFunc(keysPath, func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: public, KeyID: "harbour"}}})
	})
	return nil
}
