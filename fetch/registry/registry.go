// Package registry searches ARD registries.
package registry

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/secret"
	"github.com/cardwalk/cardwalk/model/text"
)

// Pager reads the answers to one query, a page at a time.
type Pager struct {
	Ref       model.Ref // of the search endpoint
	PageSize  int
	Referrals bool // ask for other registries to be listed, not merged in
	Least     int  // pages that are wanted without being asked for one by one
	model.Search

	tokens []string
}

type request struct {
	Query struct {
		Text string `json:"text"`
	} `json:"query"`
	Federation string `json:"federation,omitzero"`
	PageSize   int    `json:"pageSize"`
	PageToken  string `json:"pageToken,omitzero"`
}

// Next returns the pager after one more page, which it asks for at url. The receiver is left as it was.
func (p Pager) Next(ctx context.Context, client *http.Client, url string, secrets *secret.Set) Pager {
	p.Pending, p.More = false, false
	page, root, err := p.getPage(ctx, client, url, secrets)
	if err != nil {
		p.Problem = err.Error()
		return p
	}
	results, token := doc.ReadResults(root)
	catalog := &doc.Catalog{}
	p.Results = slices.Clone(p.Results)
	for _, r := range results {
		repeated := slices.ContainsFunc(p.Results, func(earlier doc.Result) bool {
			return bytes.Equal(earlier.JSON, r.JSON)
		})
		if !repeated && len(p.Results) < limits.SearchResults {
			p.Results = append(p.Results, r)
			catalog.Entries = append(catalog.Entries, r.Entry)
		}
		if len(p.Results) == limits.SearchResults {
			break
		}
	}
	page.Content = &doc.Content{Kind: doc.KindCatalog, Format: doc.JSON, Catalog: catalog}
	p.Pages = append(slices.Clip(p.Pages), page)
	more := token != "" && !slices.Contains(p.tokens, token)
	p.Cut = more && (len(p.Results) == limits.SearchResults || len(p.Pages) == limits.SearchPages)
	p.More = more && !p.Cut
	p.tokens = append(slices.Clip(p.tokens), token)
	p.Pending = p.More && len(p.Pages) < p.Least
	return p
}

func (p Pager) getPage(
	ctx context.Context, client *http.Client, url string, secrets *secret.Set,
) (*model.Document, jsondoc.Value, error) {
	body := request{PageSize: p.PageSize}
	body.Query.Text = p.Query
	if p.Referrals {
		body.Federation = "referrals"
	}
	if len(p.tokens) > 0 {
		body.PageToken = p.tokens[len(p.tokens)-1]
	}
	encoded, _ := json.Marshal(body, jsontext.AllowInvalidUTF8(true)) // strings and a number always encode
	response, raw, err := post(ctx, client, url, encoded)             //nolint:bodyclose // post has read and closed it
	if failure, ok := errors.AsType[*model.Failure](err); ok {
		err = failure
	} else if err != nil {
		err = errors.New(secrets.Text(err.Error(), ""))
	}
	if err != nil {
		return nil, jsondoc.Value{}, err
	}
	served, _ := jsondoc.Decode(raw)
	decoded := secrets.Blank(served, url)
	var root jsondoc.Value
	if tree, syntax := jsondoc.Parse(served); syntax == nil {
		tree.ShowAs(decoded)
		root = tree.Root()
	}
	switch said := root.First("message", "detail").Text(); {
	case response.StatusCode != http.StatusOK && said != "":
		return nil, root, fmt.Errorf("it answers %d: %s", response.StatusCode, text.Quote(said))
	case response.StatusCode != http.StatusOK:
		return nil, root, fmt.Errorf("it answers %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	case !root.Get("results").Is(jsondoc.Array):
		return nil, root, errors.New(`its answer is not JSON with a "results" array`)
	}
	answer := &model.Response{
		URL: url, Status: response.StatusCode, Text: decoded, Size: int64(len(raw)),
		Private: web.CameFromPrivate(response),
	}
	return &model.Document{Response: answer, Asked: p.Ref.URL, Base: url}, root, nil
}

func post(ctx context.Context, client *http.Client, url string, body []byte) (*http.Response, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	raw, err := io.ReadAll(response.Body)
	return response, raw, err
}
