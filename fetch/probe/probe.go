// Package probe asks a running server whether it is there, with requests that start no work.
package probe

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/secret"
)

// idleTimeouts is how many timeouts a probe may spend after the headers of one answer, without making another request.
const idleTimeouts = 4

// Run probes one endpoint. The client times each request; timeout bounds the wait for an answer that should follow one.
func Run(ctx context.Context, client *http.Client, ref model.ProbeRef, timeout time.Duration, secrets *secret.Set) *model.Probe {
	p := run(ctx, client, ref, timeout, secrets)
	for _, said := range []*string{&p.Detail, &p.ServerName, &p.Name, &p.Version, &p.Description} {
		*said = secrets.Text(*said, "")
	}
	return p
}

func run(ctx context.Context, client *http.Client, ref model.ProbeRef, timeout time.Duration, secrets *secret.Set) *model.Probe {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w := newRecorder(client.Transport, idleTimeouts*timeout, cancel)
	defer w.idle.Stop()
	watched := &http.Client{Transport: w}
	var p *model.Probe
	var err error
	if ref.Protocol == model.MCP || ref.Protocol == model.MCPOverSSE {
		p, err = handshake(ctx, watched, w, ref, secrets)
	} else {
		p, err = askForNoTask(ctx, watched, ref)
	}
	if err == nil {
		return p
	}
	answer, challenge := w.latest()
	if answer.Status == http.StatusUnauthorized || answer.Status == http.StatusForbidden && challenge != "" {
		return &model.Probe{Liveness: model.NeedsSignIn, Detail: whereToSignIn(ctx, client, ref.URL, challenge)}
	}
	answer.URL = ref.URL
	return &model.Probe{Liveness: model.NoAnswer, Response: answer, Detail: err.Error()}
}

var resourceMetadata = regexp.MustCompile(`(?i)resource_metadata="([^"]+)"`)

// whereToSignIn follows RFC 9728 to the endpoint's authorization servers.
func whereToSignIn(ctx context.Context, client *http.Client, endpoint, challenge string) string {
	wellKnown := address.Origin(endpoint) + "/.well-known/oauth-protected-resource"
	urls := []string{wellKnown + strings.TrimSuffix(address.Path(endpoint), "/"), wellKnown}
	if named := resourceMetadata.FindStringSubmatch(challenge); named != nil {
		urls = named[1:]
	}
	for _, url := range urls {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			break
		}
		_, metadata, _ := askJSON(client, request)
		if servers := metadata.Get("authorization_servers").Strings(); len(servers) > 0 {
			return "sign in at " + strings.Join(servers, " or ")
		}
	}
	if challenge == "" {
		return "it does not say where to sign in"
	}
	return "it asks for " + challenge
}

// askJSON returns an answer's status and, if it is JSON, its body.
func askJSON(client *http.Client, request *http.Request) (int, jsondoc.Value, error) {
	request.Header.Set("Accept", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return 0, jsondoc.Value{}, err
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, limits.PreviewBytes)) // what is cut short does not parse
	tree, syntax := jsondoc.Parse(body)
	if syntax != nil {
		return response.StatusCode, jsondoc.Value{}, nil
	}
	return response.StatusCode, tree.Root(), nil
}
