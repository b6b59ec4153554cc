package demo

import (
	"fmt"
	"net/http"
	"net/url"
	"time"
)

// The harbour's sign-in lets everyone in, since it guards nothing.
const (
	berthsPath   = home + "/mcp/berths"
	metadataPath = home + "/.well-known/oauth-protected-resource/mcp/berths"
	issuerHost   = "id." + home
	pass         = "harbour-pass-0c91"
)

func guarded(server http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer "+pass {
			server.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="https://`+metadataPath+`"`)
		http.Error(w, "Berth holders only.", http.StatusUnauthorized)
	})
}

func addOffice(mux *http.ServeMux) {
	const issuer = "https://" + issuerHost
	answers := map[string]string{
		metadataPath: `{"resource": "https://` + berthsPath + `", "authorization_servers": ["` + issuer + `"]}`,
		issuerHost + "/.well-known/oauth-authorization-server": `{"issuer": "` + issuer +
			`", "authorization_endpoint": "` + issuer + `/allow",
			"token_endpoint": "` + issuer + `/token", "registration_endpoint": "` + issuer + `/register",
			"response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"]}`,
		issuerHost + "/register": `{"client_id": "visitor"}`,
		issuerHost + "/token":    `{"access_token": "` + pass + `", "token_type": "Bearer"}`,
	}
	for path, body := range answers {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, body)
		})
	}
}

// allow does what a person and a browser would: it goes back to cardwalk's own port with a code.
func allow(page string) error {
	asked, err := url.Parse(page)
	if err != nil {
		return err
	}
	time.Sleep(time.Second) // long enough to be seen
	query := asked.Query()
	grant := url.Values{"code": {"allowed-at-the-desk"}, "state": {query.Get("state")}}
	response, err := http.Get(query.Get("redirect_uri") + "?" + grant.Encode())
	if err != nil {
		return err
	}
	return response.Body.Close()
}
