package demo

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// addAgents adds the pilot, who asks back once about a berth, and the clerk.
func addAgents(mux *http.ServeMux) {
	mux.HandleFunc("POST "+home+"/a2a/", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // what is cut short is answered as unknown
		request := doc.ParseRaw(body)
		if request.Get("method").Text() != "SendStreamingMessage" {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"error":{"code":-32001,"message":"Task not found"}}`)
			return
		}
		message := request.Get("params").Get("message")
		const ids = `"taskId":"voyage-1","contextId":"visit-1"`
		w.Header().Set("Content-Type", "text/event-stream")
		send := func(format string, args ...any) {
			fmt.Fprintf(w, "data: {\"jsonrpc\":\"2.0\",\"id\":1,\"result\":"+format+"}\n\n", args...)
			_ = http.NewResponseController(w).Flush()
			pause(r.Context(), 50*time.Millisecond)
		}
		send(`{"task":{"id":"voyage-1","contextId":"visit-1","status":{"state":"TASK_STATE_WORKING"}}}`)
		answer := "The bar has enough water from 13:10 to 18:30. Come in on the flood, and keep the white mark open."
		switch {
		case path.Base(r.URL.Path) == "invoices":
			answer = "Shore power is metered. You used 31 kWh in March, at 28 pence each."
		case message.Has("taskId"):
			answer = "Berth 12 on the east pontoon is yours. " +
				"It has 3.1 m at low water; call on channel 12 as you pass the mole."
		case bytes.Contains(bytes.ToLower(message.Get("parts").Raw()), []byte("berth")):
			const question = `{"messageId":"m1","role":"ROLE_AGENT","parts":[{"text":"For how many nights?"}]}`
			send(`{"statusUpdate":{%s,"status":{"state":"TASK_STATE_INPUT_REQUIRED","message":%s}}}`, ids, question)
			return
		}
		for i, word := range strings.SplitAfter(answer, " ") {
			send(`{"artifactUpdate":{%s,"append":%t,"artifact":{"artifactId":"a1","parts":[{"text":%q}]}}}`,
				ids, i > 0, word)
		}
		send(`{"statusUpdate":{%s,"status":{"state":"TASK_STATE_COMPLETED"}}}`, ids)
	})
}

// addSignedCard signs the pilot's card with a key that is made for this run.
func addSignedCard(mux *http.ServeMux) error {
	const cardPath, keysPath = home + "/.well-known/agent-card.json", home + "/.well-known/jwks.json"
	card, err := files.ReadFile("site/" + cardPath)
	if err != nil {
		return err
	}
	public, private, _ := ed25519.GenerateKey(rand.Reader) // the system's randomness does not fail
	key := jose.SigningKey{Algorithm: jose.EdDSA, Key: jose.JSONWebKey{Key: private, KeyID: "harbour"}}
	signer, err := jose.NewSigner(key, new(jose.SignerOptions).WithHeader("jku", "https://"+keysPath))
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
		fmt.Fprintf(w, "%s,\n  \"signatures\": [{\"protected\": %q, \"signature\": %q}]\n}\n",
			strings.TrimRight(string(card), "}\n"), protected, signature)
	})
	mux.HandleFunc(keysPath, func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: public, KeyID: "harbour"}}})
	})
	return nil
}
