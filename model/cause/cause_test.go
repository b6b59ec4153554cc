package cause

import (
	"strings"
	"testing"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

const link = "https://cards.orchard.example/a.json"

func failed(cause model.Cause) *model.Response {
	return &model.Response{URL: link, Failure: &model.Failure{Cause: cause, Detail: "it failed"}}
}

func answered(status int, headers model.Headers) *model.Response {
	return &model.Response{URL: link, Status: status, Headers: headers}
}

func TestWhoseFaultAMissIs(t *testing.T) {
	public, local, silent := answered(404, model.Headers{}), answered(404, model.Headers{}), failed(model.LookupFailed)
	local.Private = true
	for _, c := range []struct {
		got, beside  *model.Response
		state        model.State
		label, words string
	}{
		{failed(model.LookupFailed), public, model.Dead, "DNS failure", "name servers of cards."},
		{failed(model.LookupFailed), silent, model.Unverified, "our network failed", "this machine"},
		{failed(model.LookupFailed), local, model.Unverified, "our network failed", "this machine"},
		{failed(model.Unreachable), local, model.Dead, "unreachable", "cards.orchard.example exists"},
		{failed(model.Unfinished), local, model.Skipped, "did not finish", "it failed"},
		{answered(302, model.Headers{}), local, model.Dead, "302", "302 Found and names no Location"},
		{answered(403, model.Headers{Platform: model.S3}), local, model.Unverified, "forbidden: 403", "missing file"},
		{
			answered(403, model.Headers{}), local, model.Unverified, "forbidden: 403",
			"Your --header goes only to https://orchard.example.",
		},
		{
			answered(503, model.Headers{Challenge: true, Platform: model.Cloudflare}), local, model.Unverified,
			"bot challenge", "challenge (Cloudflare)",
		},
	} {
		graph := &model.Graph{Documents: map[model.Ref]*model.Document{{}: {Response: c.beside}}}
		graph.URL, graph.HeaderOrigin = "https://orchard.example/", "https://orchard.example"
		m := New(graph).Explain(&model.Document{Response: c.got, Asked: link}, nil)
		if m.State != c.state || m.Label != c.label || !strings.Contains(m.Cause+" "+m.Hint, c.words) {
			t.Errorf("got %+v, want %s, %s and %q", m, c.state, c.label, c.words)
		}
	}
}

func TestAMovedFileWithoutAURLIsNamedAndNotWritten(t *testing.T) {
	d := &model.Document{Response: &model.Response{URL: "file:///site/a.json", Path: "a.json", Status: 404}}
	d.Detour.Set(model.Detour{MovedTo: "new/a.json"})
	m := New(&model.Graph{}).Explain(d, nil)
	if m.Moved != "" || !strings.Contains(m.Hint, "now at new/a.json. Correct the URL") {
		t.Errorf("got %+v", m)
	}
}

func TestAPageAboutSigningInMayRedirectToItself(t *testing.T) {
	page := &model.Response{URL: "https://orchard.example/sso/", Status: 200, Content: &doc.Content{}}
	page.Content.Kind = doc.KindHTML
	for asked, keptOut := range map[string]bool{link: true, "https://orchard.example/sso": false} {
		d := &model.Document{Response: page, Asked: asked}
		d.Detour.Set(model.Detour{Hops: []*model.Response{{URL: asked, Status: 301}}})
		if m := New(&model.Graph{}).Explain(d, nil); (m != nil) != keptOut {
			t.Errorf("%s gives %+v", asked, m)
		}
	}
}
